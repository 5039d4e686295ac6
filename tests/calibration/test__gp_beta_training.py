"""GP-Beta's private machinery: the bound, its gradient, the posterior and the optimiser."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import sem

from statproof.calibration import _gp_beta_gradients as proved
from statproof.kernel import evaluate
from statref.calibration import (
    coregionalised_covariance,
    embedding_kernel,
    fit_gp_beta,
    gp_beta_density,
)
from statref.calibration.gp_beta import link
from statref.calibration.gp_beta.adam import ascend
from statref.calibration.gp_beta.bound import Noise, bound_and_gradient, draw_noise
from statref.calibration.gp_beta.inducing import Gaussians
from statref.calibration.gp_beta.posterior import Parameters, divergence, latent_values
from statref.calibration.gp_beta.prior import kernel_gradient
from tests.support.strategies import positives, reals
from tests.support.tolerance import assert_close

seeds = st.integers(0, 10**6)


def problem(seed, m=3, n=4):
    rng = np.random.default_rng(seed)
    shapes = [(), m, m, (3, 3), 3, 3, 3 * m, 3 * m, (3 * m, 3 * m)]
    p = Parameters(*(rng.uniform(-0.5, 0.5, shape) for shape in shapes))
    p = p._replace(inducing_mean=p.inducing_mean + 2 * np.arange(m) - 2)
    forecasts = Gaussians(rng.normal(size=n), rng.uniform(0.1, 2, n))
    return p, forecasts, link.tails_at(rng.normal(size=n)), rng


@given(st.integers(-300, 300), positives, positives, reals)
def test_the_gradient_of_the_link_is_the_proved_one(hundredths, a, b, c):
    tails = link.tails_at(np.float64(hundredths / 100))
    at = {proved.q: np.exp(tails.log_lower), proved.a: a, proved.b: b, proved.c: c}
    exact = [evaluate(slope, at) for slope in (proved.in_log_a, proved.in_log_b, proved.pull)]
    got = link.log_density_gradient(tails, a, b, c)
    assert_close(got, exact, condition=np.exp(-tails.log_upper), scale=(1 + a + b) ** 2)


@given(reals, positives, positives)
def test_the_gradient_of_the_kernel_is_the_proved_one(gap, spread, theta):
    at = {proved.gap: gap, proved.spread: spread, proved.theta: theta}
    exact = [
        evaluate(slope, at) for slope in (proved.in_gap, proved.in_spread, proved.in_log_theta)
    ]
    assert_close(kernel_gradient(gap, spread, theta), exact, condition=1 + gap**2 / spread)


@given(seeds)
def test_the_divergence_is_the_proved_one(seed):
    p = problem(seed, m=1)[0]
    exact = evaluate(proved.divergence, {proved.R: p.R, proved.v_mean: p.v_mean})
    assert_close(divergence(p), exact, scale=10)
    assert_close(np.linalg.cholesky(p.R @ p.R.T), p.R, condition=10)


@given(seeds)
def test_the_gradient_in_every_parameter_agrees_with_finite_differences(seed):
    p, forecasts, tails, rng = problem(seed)
    rest, h = (forecasts, tails, 11, draw_noise(rng, 2, 3, 4)), 1e-6
    value, gradient = bound_and_gradient(p, *rest)
    for name, x, slope in zip(p._fields, p, gradient, strict=True):
        step = h * rng.normal(size=np.shape(x))
        up, down = (
            bound_and_gradient(p._replace(**{name: x + s}), *rest)[0] for s in (step, -step)
        )
        assert np.shape(slope) == np.shape(x)
        assert abs((up - down) / 2 - np.sum(slope * step)) < 1e-7 * h * (1 + abs(value)), name


def test_mini_batches_average_to_the_whole():
    p, forecasts, tails, rng = problem(0)
    noise = draw_noise(rng, 2, 3, 4)

    def estimate(rows):
        batch = Gaussians(*(x[rows] for x in forecasts)), link.Tails(*(x[rows] for x in tails))
        return bound_and_gradient(p, *batch, 4, Noise(noise.eta, noise.epsilon[..., rows]))[0]

    assert_close((estimate([0, 1]) + estimate([2, 3])) / 2, estimate([0, 1, 2, 3]))


def dense_posterior(p, forecasts):
    """The textbook q(w) and KL, from unwhitened inducing values and Kronecker products."""
    K_uu = embedding_kernel(*p.inducing, *p.inducing, p.theta) + 1e-6 * np.eye(3)
    B, root = p.mixing @ p.mixing.T, np.kron(p.mixing, np.linalg.cholesky(K_uu))
    prior, mean, S = (
        coregionalised_covariance(B, K_uu),
        root @ p.v_mean,
        root @ p.R @ p.R.T @ root.T,
    )
    gain = np.kron(B, embedding_kernel(*forecasts, *p.inducing, p.theta)) @ np.linalg.inv(prior)
    C = coregionalised_covariance(B, embedding_kernel(*forecasts, *forecasts, p.theta))
    ratio = np.linalg.solve(prior, S)
    kl = np.trace(ratio) + mean @ np.linalg.solve(prior, mean) - 9 - np.linalg.slogdet(ratio)[1]
    return gain @ mean, C + gain @ (S - prior) @ gain.T, kl / 2


def test_the_whitened_posterior_is_the_textbook_one():
    p, forecasts, _, _ = problem(0)
    mean, covariance, kl = dense_posterior(p, forecasts)
    centre, *moved = latent_values(p, forecasts, np.eye(4, 3, -1))
    roots = np.array(moved) - centre
    assert_close(centre.ravel(), mean, condition=1e4)
    marginals = np.einsum("piri->ipr", covariance.reshape(3, 4, 3, 4))
    assert_close(np.einsum("spi,sri->ipr", roots, roots), marginals, condition=1e4)
    assert_close(divergence(p), kl, condition=1e4)


def test_the_estimate_is_the_textbook_bound():
    p, forecasts, tails, rng = problem(0)
    mean, covariance, kl = dense_posterior(p, forecasts)
    w = rng.multivariate_normal(mean, covariance, 50_000).reshape(-1, 3, 4)
    draws = link.log_density(tails, *link.beta_parameters(w, p.gamma, p.delta)).sum(axis=1)
    ours, _ = bound_and_gradient(p, forecasts, tails, 4, draw_noise(rng, 50_000, 3, 4))
    assert ours == pytest.approx(draws.mean() - kl, abs=4 * draws.std() * np.sqrt(2 / 50_000))


@pytest.mark.parametrize("converged", [False, True])
def test_the_bound_is_below_the_log_marginal_likelihood_and_rises_to_meet_it(converged):
    rng, mean = np.random.default_rng(0), np.array([-3.0, -2, 2, 3])
    y = mean + np.array([-1.5, 0.5, -0.5, 2])
    fit = fit_gp_beta(
        y, mean, 2, n_inducing=2, n_steps=200 if converged else 40, learning_rate=0.05
    )

    # Plain Monte Carlo over the full prior, with no inducing points.
    K = embedding_kernel(mean, 2, mean, 2, fit.bandwidth)
    C = coregionalised_covariance(fit.coregionalisation, K)
    w = rng.multivariate_normal(np.zeros(12), C, 50_000, method="eigh").reshape(-1, 3, 4)
    log_a, log_b, c = (w / fit.gamma[:, None] + fit.delta[:, None]).transpose(1, 0, 2)
    density = gp_beta_density(y, mean, 2, np.exp(log_a), np.exp(log_b), c)
    likelihoods = np.exp(density.log_density.sum(axis=1))

    data = fit._units.convert(mean, np.full(4, 2)), link.tails_at((y - mean) / np.sqrt(2)), 4
    noises = (draw_noise(rng, 2000, 2, 4) for _ in range(20))
    bounds = np.array([bound_and_gradient(fit._parameters, *data, z)[0] for z in noises])
    bounds -= 2 * np.log(2)  # from the density of t to that of y
    gap = np.log(likelihoods.mean()) - bounds.mean()
    margin = 4 * np.hypot(sem(likelihoods) / likelihoods.mean(), sem(bounds))
    assert -margin < gap < 0.05 if converged else gap > margin
    assert abs(fit.bounds[-10:].mean() - bounds.mean()) < 4 * sem(fit.bounds[-10:])


def test_the_inducing_points_start_in_the_middles_of_equal_shares_of_the_forecasts():
    mean = np.random.default_rng(0).permutation(9) ** 2.0
    fit = fit_gp_beta(mean + np.sin(mean), mean, 1, n_inducing=3, n_steps=1, learning_rate=1e-30)
    middles = fit._units.convert(np.array([1, 16, 49]), np.ones(3))
    assert_close(fit._parameters.inducing, middles)


def test_adam_follows_its_usual_recurrence_with_a_falling_rate():
    start, x, m, s = problem(0)[0], problem(0)[0].delta, 0, 0
    ascent = ascend(lambda p: (p.delta[0], Parameters(*(-v for v in p))), start, 3, 0.6)
    for t, rate, (value, p) in zip([1, 2, 3], [0.6, 0.4, 0.2], ascent, strict=True):
        assert value == pytest.approx(x[0])
        m, s = 0.9 * m - 0.1 * x, 0.99 * s + 0.01 * x**2
        x = x + rate * m / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.99**t)) + 1e-8)
        assert_close(p.delta, x, condition=10)
