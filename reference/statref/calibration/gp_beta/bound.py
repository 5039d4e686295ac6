"""The variational bound, estimated from a mini-batch and a few draws, and its gradient."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from statref._validation import Array
from statref.calibration.gp_beta import link
from statref.calibration.gp_beta.inducing import Gaussians, project, project_gradient
from statref.calibration.gp_beta.posterior import Parameters, divergence


class Noise(NamedTuple):
    """Standard normal draws. Once they are fixed, the estimate is a smooth function."""

    eta: Array  # for the inducing values, (S, 3m)
    epsilon: Array  # for what those leave open at each forecast, (S, 3, batch)


def draw_noise(rng: np.random.Generator, n_draws: int, m: int, batch: int) -> Noise:
    return Noise(rng.standard_normal((n_draws, 3 * m)), rng.standard_normal((n_draws, 3, batch)))


def bound_and_gradient(
    p: Parameters, forecasts: Gaussians, tails: link.Tails, n: int, noise: Noise
) -> tuple[float, Parameters]:
    r"""Estimate $\sum_i \mathbb{E}_{q(w_i)} \log p(t_i \mid w_i) - \mathrm{KL}$ (S210).

    The batch stands for all n points, without bias. `x_bar` is the derivative in x, and the
    second half of the function is the first half read backwards.
    """
    n_draws, _, batch = noise.epsilon.shape
    weight = n / (batch * n_draws)
    R, gamma, inducing = p.R, p.gamma, p.inducing

    at = project(inducing, forecasts, p.theta)
    V = (p.v_mean + noise.eta @ R.T).reshape(n_draws, 3, -1)
    g = V @ at.A + at.sd * noise.epsilon
    w = p.mixing @ g
    a, b, c = link.beta_parameters(w, gamma, p.delta)
    bound = weight * link.log_density(tails, a, b, c).sum() - divergence(p)

    link_bar = weight * np.stack(link.log_density_gradient(tails, a, b, c), axis=1)
    w_bar = link_bar / gamma[:, None]
    g_bar = p.mixing.T @ w_bar
    v_bar = (g_bar @ at.A.T).reshape(n_draws, -1)
    R_bar = v_bar.T @ noise.eta - R
    A_bar = np.tensordot(V, g_bar, axes=([0, 1], [0, 1]))
    sd_bar = (g_bar * noise.epsilon).sum(axis=(0, 1))
    log_theta_bar, mean_bar, variance_bar = project_gradient(
        inducing, forecasts, p.theta, at, A_bar, sd_bar
    )
    return bound, Parameters(
        log_theta=log_theta_bar,
        inducing_mean=mean_bar,
        inducing_log_variance=variance_bar * inducing.variance,
        mixing=np.tensordot(w_bar, g, axes=([0, 2], [0, 2])),
        log_gamma=-(w_bar * w).sum(axis=(0, 2)),
        delta=link_bar.sum(axis=(0, 2)),
        v_mean=v_bar.sum(axis=0) - p.v_mean,
        v_log_scale=np.diag(R_bar) * np.diag(R) + 1,
        v_lower=np.tril(R_bar, -1),
    )
