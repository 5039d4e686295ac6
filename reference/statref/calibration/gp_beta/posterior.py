"""What is learnt, and the approximate posterior over beta maps that it describes.

The three latent functions are w = Mg, a mixture of three independent processes g, so their
coregionalisation matrix is B = MMᵀ. The whitened inducing values of g, stacked by output in a
vector v of length 3m, have the prior N(0, I) and the approximate posterior q(v) = N(v̄, RRᵀ).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from statref._validation import Array
from statref.calibration.gp_beta.inducing import Gaussians, project


class Parameters(NamedTuple):
    """Each may take any real values, so what must be positive is kept as a logarithm."""

    log_theta: Array  # ()
    inducing_mean: Array  # (m,)
    inducing_log_variance: Array  # (m,)
    mixing: Array  # M, (3, 3)
    log_gamma: Array  # (3,)
    delta: Array  # (3,)
    v_mean: Array  # v̄, (3m,)
    v_log_scale: Array  # the log of R's diagonal, (3m,)
    v_lower: Array  # R below its diagonal, (3m, 3m)

    @property
    def theta(self) -> float:
        return np.float64(np.exp(self.log_theta))

    @property
    def gamma(self) -> Array:
        return np.exp(self.log_gamma)

    @property
    def inducing(self) -> Gaussians:
        return Gaussians(self.inducing_mean, np.exp(self.inducing_log_variance))

    @property
    def R(self) -> Array:
        return np.tril(self.v_lower, -1) + np.diag(np.exp(self.v_log_scale))


def divergence(p: Parameters) -> float:
    """KL(q(v) ‖ N(0, I)), which is also the divergence of q(u) from the prior of u."""
    return (np.sum(p.R**2) + p.v_mean @ p.v_mean - len(p.v_mean)) / 2 - p.v_log_scale.sum()


def latent_values(p: Parameters, forecasts: Gaussians, noise: Array) -> Array:
    """Turn standard normal draws (S, 3) into draws (S, 3, n) of w from q(wᵢ) at each forecast."""
    _, A, sd = project(p.inducing, forecasts, p.theta)
    R = p.R.reshape(3, len(A), -1)
    blocks = np.einsum("pjk,rlk->prjl", R, R)  # of RRᵀ, between outputs p and r
    covariance = np.einsum("prjn,jn->npr", blocks @ A, A) + sd[:, None, None] ** 2 * np.eye(3)
    spread = np.einsum("npr,sr->spn", np.linalg.cholesky(covariance), noise)
    return p.mixing @ (p.v_mean.reshape(3, -1) @ A + spread)
