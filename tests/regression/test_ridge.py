import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

from statproof.kernel import evaluate
from statproof.regression import ridge as proved
from statref.errors import InvalidInput
from statref.regression import fit_least_squares, fit_ridge
from tests.regression.exact import exact_ridge
from tests.regression.hard import condition, hard_regressions
from tests.support.strategies import positives, regressions
from tests.support.tolerance import assert_close


def closed_form(Phi, y, penalty):
    return evaluate(proved.w_ridge, {proved.Phi: Phi, proved.y: y, proved.lam: penalty})


def assert_ridge_weights(got, exact, Phi, y, penalty):
    magnified = np.linalg.cond(Phi.T @ Phi + penalty * np.eye(Phi.shape[1]))
    scale = max(abs(exact).max(), np.linalg.norm(y) / np.sqrt(np.sum(Phi**2) + penalty))
    assert_close(got, exact, condition=magnified, scale=scale)


@given(regressions(), positives)
def test_no_intercept_is_the_proved_closed_form(data, penalty):
    X, y = data
    fit = fit_ridge(X, y, penalty, intercept="none")
    assert_ridge_weights(fit.coef, closed_form(X, y, penalty), X, y, penalty)
    assert fit.intercept == 0


@given(regressions(), positives)
def test_a_penalised_intercept_is_a_column_of_ones(data, penalty):
    X, y = data
    Phi = np.column_stack([X, np.ones(len(X))])
    fit = fit_ridge(X, y, penalty, intercept="penalised")
    got = np.append(fit.coef, fit.intercept)
    assert_ridge_weights(got, closed_form(Phi, y, penalty), Phi, y, penalty)


def test_agrees_with_scikit_learn_on_diabetes():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    ours, theirs = fit_ridge(X, y, 3.0), Ridge(alpha=3.0, solver="svd").fit(X, y)
    assert_close(ours.coef, theirs.coef_, condition=np.linalg.cond(X))
    assert_close(ours.predict(X), theirs.predict(X), condition=np.linalg.cond(X))


def test_a_free_intercept_ignores_where_the_origin_is():
    X, y = np.array([[0.0, 1], [1, 5], [2, 2], [4, 3]]), [1, 3, 2, 6]
    assert_close(fit_ridge(X + 1.7e9, y, 0.5).coef, fit_ridge(X, y, 0.5).coef)


@given(regressions(), positives)
def test_the_half_penalty_of_the_notes_is_half_of_ours(data, penalty):
    X, y = data
    exact = evaluate(proved.w_half, {proved.Phi: X, proved.y: y, proved.lam: penalty})
    got = fit_ridge(X, y, penalty / 2, intercept="none").coef
    assert_ridge_weights(got, exact, X, y, penalty / 2)


@given(regressions(), positives, positives)
def test_is_the_proved_posterior_mode(data, noise, prior):
    X, y = data
    values = {proved.noise_variance: noise, proved.prior_variance: prior}
    exact = evaluate(proved.w_map, values | {proved.Phi: X, proved.y: y})
    got = fit_ridge(X, y, noise / prior, intercept="none").coef
    assert_ridge_weights(got, exact, X, y, noise / prior)


@given(regressions(), positives)
def test_a_free_intercept_is_the_proved_mean_residual(data, penalty):
    X, y = data
    fit = fit_ridge(X, y, penalty)
    exact = evaluate(proved.offset, {proved.Phi: X, proved.y: y, proved.w: fit.coef})
    assert_close(fit.intercept, exact, scale=np.max(abs(y) + abs(X) @ abs(fit.coef)))


@given(hard_regressions(), positives)
def test_offsets_units_and_dependent_columns_cost_no_digits(data, penalty):
    X, y, plain = data
    exact = exact_ridge(X, y, penalty, free=True)
    size = np.sqrt(np.sum((X - X.mean(axis=0)) ** 2, axis=0))
    scale = max(abs(exact).max(), np.linalg.norm(y) * np.max(size / (size**2 + penalty)))
    magnified = condition(plain - plain.mean(axis=0)) ** 2
    assert_close(fit_ridge(X, y, penalty).coef, exact, condition=magnified, scale=scale)


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_large_repeated_columns_share_their_weight_without_an_intercept(offset):
    x, z = np.array([1.0, 2, 4, 9, 3]) * 2**30, np.array([3.0, 1, 4, 1, 5]) + offset
    X, y = np.column_stack([x, x, 2 * x, z]), [1, -3, 2, 6, 0]
    got = fit_ridge(X, y, 1e-3, intercept="none").coef
    assert_close(got / exact_ridge(X, y, 1e-3), np.ones(4), condition=10)


@pytest.mark.parametrize("mix", [(3, 0), (1, 1)])
@pytest.mark.parametrize("offset", [1e4, 1.7e9])
def test_the_rounding_of_a_dependent_columns_mean_is_not_fitted(offset, mix):
    independent = 2.0**30 * np.column_stack([np.array([1, 2, 4, 9, 3]) + offset, [3, 1, 4, 1, 5]])
    X, y = np.column_stack([independent, independent @ mix]), [1, -3, 2, 6, 0]
    assert_close(fit_ridge(X, y, 1e-3, intercept="none").coef, exact_ridge(X, y, 1e-3))


def test_a_column_that_varies_only_in_its_last_bit_is_still_data():
    x, y = np.array([0.0, 1, 0, 1]), [1, 3, 2, 6]
    assert_close(fit_ridge(2.0**52 + x, y, 0.5).coef, exact_ridge(x, y, 0.5, free=True))


def test_a_penalised_intercept_keeps_its_digits_far_from_the_origin():
    X, y = 1.7e9 + np.array([[0.0, 1], [1, 5], [2, 2], [4, 3]]), 1e8 + np.array([1, 3, 2, 6])
    fit = fit_ridge(X, y, 0.5, intercept="penalised")
    exact = exact_ridge(np.column_stack([X, np.ones(4)]), y, 0.5)
    assert_close(np.append(fit.coef, fit.intercept), exact)


def test_columns_far_smaller_than_the_penalty_keep_their_digits_beside_large_ones():
    generator = np.random.default_rng(0)
    X, y = generator.normal(size=(8, 4)) * [1e7, 1e-7, 1e-7, 1e7], generator.normal(size=8)
    assert_close(fit_ridge(X, y, 5).coef, exact_ridge(X, y, 5, free=True))


def test_many_more_columns_than_rows_need_no_square_matrix_of_them():
    generator = np.random.default_rng(0)
    X, y = generator.normal(size=(5, 30_000)), generator.normal(size=5)
    tracemalloc.start()
    got = fit_ridge(X, y, 2.0, intercept="none").coef
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * X.nbytes
    assert_close(got, X.T @ np.linalg.solve(X @ X.T + 2 * np.eye(5), y))


@pytest.mark.parametrize("intercept", ["free", "penalised", "none"])
def test_no_penalty_is_the_limit_of_a_small_one(intercept):
    X, Y = [[1, 2, 0], [3, 1, 1]], [[1, 0], [5, 2]]
    limit, small = (fit_ridge(X, Y, penalty, intercept=intercept) for penalty in (0, 1e-30))
    assert_close(limit.coef, small.coef)
    assert_close(limit.intercept, small.intercept)
    assert_close(limit.predict(X), Y)


def test_no_penalty_has_the_digits_of_least_squares():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    assert fit_ridge(X, y, 0).coef.tolist() == fit_least_squares(X, y).coef.tolist()


def test_several_outputs_are_separate_fits():
    X, Y = [[0, 1], [1, 5], [2, 2]], np.array([[1, 0, 2], [3, 2, 2], [2, 7, 2]])
    fit, alone = fit_ridge(X, Y, 0.5), [fit_ridge(X, y, 0.5) for y in Y.T]
    assert_close(fit.coef.T, [one.coef for one in alone])
    assert_close(fit.intercept, [one.intercept for one in alone])


@given(regressions(), positives)
def test_a_larger_penalty_shortens_the_weights(data, penalty):
    less, more = (np.linalg.norm(fit_ridge(*data, k * penalty).coef) for k in (1, 2))
    assert more <= less + 1e-10


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_ridge([0, 1], [0, 1], -1), "^penalty must not be negative"),
        (lambda: fit_ridge([0, 1], [0, 1], 1, intercept=True), "^intercept must be one of"),
        (lambda: fit_ridge([0, np.inf], [0, 1], 1), "^X holds an infinity"),
        (lambda: fit_ridge([0, 1], [0], 1), "^y has 1 rows"),
        (lambda: fit_ridge([0, 1e-100], [0, 1e300], 1e-300), "overflows.*X, y or penalty$"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()
