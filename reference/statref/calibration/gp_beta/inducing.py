"""Inducing points: a Gaussian process at n forecasts, told through its values at m others.

Write those m values as u = Lv, where LLᵀ is their covariance, so that v is standard normal.
Given v, the process at forecast i has mean vᵀAᵢ and variance kᵢᵢ − ‖Aᵢ‖², where A = L⁻¹K_uw.
No n × n matrix is needed.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from statref._validation import Array
from statref.calibration.gp_beta.prior import kernel, kernel_gradient

# The variance of a little noise on u. It keeps L invertible when inducing points meet, and
# leaves the prior of the process itself, and so the validity of the bound, untouched.
JITTER = 1e-6


class Gaussians(NamedTuple):
    """Forecasts, as inputs of the kernel."""

    mean: Array
    variance: Array

    def against(self, other: Gaussians) -> tuple[Array, Array]:
        """The gap and the spread of every pair."""
        return self.mean[:, None] - other.mean, self.variance[:, None] + other.variance

    def against_itself(self) -> tuple[Array, Array]:
        """The gap and the spread of each forecast with itself."""
        return np.zeros_like(self.mean), 2 * self.variance


class Projection(NamedTuple):
    """One latent function at n forecasts is vᵀA + sd·ε, with ε standard normal."""

    L: Array  # (m, m)
    A: Array  # (m, n)
    sd: Array  # (n,)


def project(inducing: Gaussians, forecasts: Gaussians, theta: float) -> Projection:
    """Condition the process at the forecasts on its values at the inducing points."""
    K_uu = kernel(*inducing.against(inducing), theta)
    L = cholesky(K_uu + JITTER * np.eye(len(K_uu)), lower=True)
    A = solve_triangular(L, kernel(*inducing.against(forecasts), theta), lower=True)
    return Projection(
        L, A, np.sqrt(kernel(*forecasts.against_itself(), theta) - (A**2).sum(axis=0))
    )


def project_gradient(
    inducing: Gaussians,
    forecasts: Gaussians,
    theta: float,
    at: Projection,
    A_bar: Array,
    sd_bar: Array,
) -> tuple[Array, Array, Array]:
    """Carry derivatives in A and sd back to log θ and the inducing means and variances.

    Throughout, `x_bar` is the derivative of the objective in x.
    """
    L, A, sd = at
    diagonal_bar = sd_bar / (2 * sd)
    A_bar = A_bar - 2 * A * diagonal_bar

    # Through A = L⁻¹K_uw, and then through the Cholesky factor of K_uu.
    K_uw_bar = solve_triangular(L.T, A_bar)
    lower_half = (np.tri(len(L)) - np.eye(len(L)) / 2) * (A_bar @ A.T)
    K_uu_bar = -solve_triangular(L.T, solve_triangular(L.T, lower_half.T).T)

    # Through the kernel. An inducing point is in both a row and a column of K_uu.
    cross = (K_uw_bar * kernel_gradient(*inducing.against(forecasts), theta)).sum(axis=2)
    own = ((K_uu_bar + K_uu_bar.T) * kernel_gradient(*inducing.against(inducing), theta)).sum(
        axis=2
    )
    diagonal = kernel_gradient(*forecasts.against_itself(), theta) @ diagonal_bar
    log_theta_bar = cross[2].sum() + own[2].sum() / 2 + diagonal[2]
    return log_theta_bar, cross[0] + own[0], cross[1] + own[1]
