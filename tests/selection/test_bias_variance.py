from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from statproof.kernel import evaluate
from statproof.selection import bias_variance as proved
from statref.errors import InvalidInput, TooLarge
from statref.regression import fit_ridge
from statref.selection import exact_bias_variance, fit_polynomial, simulate_bias_variance
from tests.support.strategies import arrays
from tests.support.tolerance import assert_close

X = np.array([0, 1, 2, 4, 5.0])
line = partial(fit_polynomial, degree=1)


def fit_median(X, y):
    return lambda X_new: np.full(len(X_new), np.median(y))


@given(st.integers(1, 3), st.integers(1, 8), st.data())
def test_any_linear_smoother_has_the_proved_errors(n, quarters, data):
    H, g, sigma = data.draw(arrays(n, n)), data.draw(arrays(n)), quarters / 4

    def fit(_, y):
        return lambda rows: (H @ y)[rows.astype(int)]

    found = exact_bias_variance(fit, range(n), lambda rows: g[rows.astype(int)], sigma**2)
    at = {proved.H: H, proved.g: g, proved.sigma: sigma}
    terms = [proved.in_sample(proved.H), proved.training(proved.H), proved.optimism.result]
    exact = [evaluate(term, at) for term in terms]
    scale = (1 + np.sum(H**2)) * (sigma**2 + g @ g)
    assert_close([found.in_sample_error, found.training_error, found.optimism], exact, scale=scale)
    assert_close(found.bias_squared.sum(), evaluate(proved.bias(proved.H), at), scale=scale)
    assert found.out_of_sample_error == found.in_sample_error


@pytest.mark.parametrize("degree", range(5))
def test_least_squares_has_the_proved_error_and_optimism(degree):
    found = exact_bias_variance(partial(fit_polynomial, degree=degree), X, np.sin, 0.25)
    at = {proved.Phi: np.vander(X, degree + 1), proved.g: np.sin(X), proved.sigma: 0.5}
    assert_close(found.in_sample_error, evaluate(proved.least_squares_error.result, at))
    assert_close(found.optimism, evaluate(proved.least_squares_optimism.result, at))


def test_new_inputs_agree_with_statsmodels():
    new = np.array([-1, 3, 9.0])
    peer = sm.OLS(np.sin(X), sm.add_constant(X)).fit().get_prediction(sm.add_constant(new))
    found = exact_bias_variance(line, X, np.sin, peer.var_resid, X_new=new[:, None])
    bias_squared = (np.sin(new) - peer.predicted_mean) ** 2
    assert_close(found.variance, peer.var_pred_mean)
    assert_close(found.bias_squared, bias_squared)
    assert_close(found.out_of_sample_error, np.mean(bias_squared + peer.se_obs**2))
    assert found.optimism == exact_bias_variance(line, X, np.sin, peer.var_resid).optimism


def test_a_matrix_of_inputs_and_a_fit_that_overwrites_its_targets():
    def fit(X, y):
        model = fit_ridge(X, y, 1)
        y[:] = 7
        return model

    inputs, truth = np.column_stack([X, X**2]), partial(np.sum, axis=1)
    for decompose in (exact_bias_variance, partial(simulate_bias_variance, repeats=3)):
        found = decompose(fit, inputs, truth, 1, X_new=[[1, 2]])
        clean = decompose(partial(fit_ridge, penalty=1), inputs, truth, 1, X_new=[[1, 2]])
        assert found.training_error == clean.training_error
        assert found.variance.shape == (1,)


def test_the_simulation_is_the_plain_average_over_its_data_sets():
    datasets = np.random.default_rng(0).normal(np.sin(X), 2, (200, 5))
    medians = np.median(datasets, axis=1)
    found = simulate_bias_variance(fit_median, X, np.sin, 4, X_new=[3])
    assert_close(found.variance, [medians.var()])
    assert_close(found.bias_squared, [(np.sin(3) - medians.mean()) ** 2])
    assert_close(found.training_error, np.mean((datasets - medians[:, None]) ** 2))
    assert_close(found.in_sample_error, 4 + np.mean((np.sin(X) - medians[:, None]) ** 2))


def test_the_simulation_approaches_the_exact_answer():
    def fit_mean(X, y):
        return lambda X_new: np.full(len(X_new), y.mean())

    exact = exact_bias_variance(fit_mean, X, np.sin, 2)
    runs = [simulate_bias_variance(fit_mean, X, np.sin, 2, repeats=50, seed=s) for s in range(30)]
    for name in ("in_sample_error", "training_error", "optimism"):
        values = [getattr(run, name) for run in runs]
        assert abs(np.mean(values) - getattr(exact, name)) < 4 * np.std(values) / np.sqrt(30) < 0.2


@pytest.mark.parametrize("decompose", [exact_bias_variance, simulate_bias_variance])
def test_without_noise_there_is_only_bias(decompose):
    found = decompose(lambda X, y: np.zeros_like, [1, 3], lambda x: x, 0)
    assert (found.training_error, found.in_sample_error, found.variance.max()) == (5, 5, 0)


def fit_clipped_slope(X, y):
    """Its departures from linearity sum to zero over the inputs."""
    return lambda x: (x - X.mean()) * np.clip(y[-1] - y[0], -0.1, 0.1)


@pytest.mark.parametrize(
    "fit",
    [
        fit_median,
        fit_clipped_slope,
        lambda X, y: np.ones_like,
        lambda X, y: line(X, y + 1e-4 * y**2),
    ],
)
def test_a_fit_that_is_not_linear_is_sent_to_the_simulation(fit):
    with pytest.raises(InvalidInput, match="not linear in the targets"):
        exact_bias_variance(fit, X, np.sin, 1)


def test_no_truth_and_no_noise_give_no_error():
    assert exact_bias_variance(line, X, np.zeros_like, 0).in_sample_error == 0


@pytest.mark.parametrize(
    ("truth", "noise_variance"),
    [(lambda x: 100 * x, 1), (np.sin, 1e6), (lambda x: 100 * x, 500**2)],
    ids=["large truth", "large noise", "both as large"],
)
def test_a_fit_that_is_linear_only_for_small_targets_is_caught_too(truth, noise_variance):
    with pytest.raises(InvalidInput, match="not linear in the targets"):
        exact_bias_variance(lambda X, y: line(X, y.clip(-50, 50)), X, truth, noise_variance)


def test_the_trial_of_linearity_is_the_same_on_every_call():
    def targets_tried():
        tried = []

        def fit(X, y):
            tried.append(y.tolist())
            return line(X, y)

        exact_bias_variance(fit, X, np.sin, 1)
        return tried

    assert targets_tried() == targets_tried()


@pytest.mark.parametrize("decompose", [exact_bias_variance, simulate_bias_variance])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fit": 1}, "fit must be a function"),
        ({"truth": [1, 2]}, "truth must be a function"),
        ({"truth": lambda x: [1]}, "the result of truth has 1 entries"),
        ({"X": []}, "X is empty"),
        ({"X_new": [[1, 2]]}, "X_new has 2 columns"),
        ({"noise_variance": -1}, "noise_variance must not be negative"),
        ({"noise_variance": 1e308}, "overflow"),
    ],
)
def test_bad_input_is_refused_by_name(decompose, change, message):
    with pytest.raises(InvalidInput, match=message):
        decompose(**{"fit": line, "X": X, "truth": np.sin, "noise_variance": 1} | change)


def test_an_overflow_of_the_exact_errors_names_its_causes():
    with pytest.raises(InvalidInput, match="rescale truth or noise_variance"):
        exact_bias_variance(line, X, np.sin, 1e308)


def test_a_bad_seed_is_refused_by_name():
    with pytest.raises(InvalidInput, match="seed must be a whole number"):
        simulate_bias_variance(line, X, np.sin, 1, seed=-1)


def test_the_repeats_are_bounded_on_both_sides():
    assert simulate_bias_variance(line, X, np.sin, 1, repeats=2).variance.min() > 0
    with pytest.raises(InvalidInput, match="repeats must be a whole number, at least 2"):
        simulate_bias_variance(line, X, np.sin, 1, repeats=1)
    with pytest.raises(TooLarge, match="all the repeats would need 1,000,000,000 "):
        simulate_bias_variance(line, X, np.sin, 1, repeats=10**8)
