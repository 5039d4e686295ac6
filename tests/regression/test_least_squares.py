import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes
from statsmodels.regression.linear_model import OLS

from statproof.kernel import evaluate
from statproof.regression import least_squares as proved
from statref.errors import InvalidInput
from statref.regression import LinearFit, fit_least_squares, polynomial_features, rms_error
from tests.regression.exact import centred, exact_least_squares, rational
from tests.regression.hard import condition, hard_regressions
from tests.support.strategies import arrays, regressions
from tests.support.tolerance import assert_close

tall = regressions(n=st.integers(5, 8), d=st.integers(1, 3))


def independent(X):
    return np.linalg.matrix_rank(X, rtol=1e-8) == X.shape[1]


def weight_scale(exact, X, y):
    return max(abs(exact).max(), np.linalg.norm(y) / (np.linalg.norm(X) or 1))


@given(tall)
def test_is_the_proved_closed_form_to_the_last_digits(data):
    X, y = data
    assume(independent(X))
    fit, exact = (
        fit_least_squares(X, y, intercept="none"),
        evaluate(proved.w_ls, {proved.X: X, proved.y: y}),
    )
    assert_close(fit.coef, exact, scale=weight_scale(exact, X, y))
    assert (fit.intercept, fit.rank) == (0, X.shape[1])


@given(tall)
def test_a_free_intercept_is_the_proved_centring(data):
    X, y = data
    assume(independent(np.column_stack([X, np.ones(len(X))])))
    fit, values = fit_least_squares(X, y), {proved.X: X, proved.y: y}
    exact = evaluate(proved.closed_form(proved.X_centred, proved.y_centred), values)
    scale = weight_scale(exact, X, y)
    assert_close(fit.coef, exact, scale=scale)
    intercept = evaluate(proved.best_intercept, values | {proved.w: exact})
    assert_close(fit.intercept, intercept, scale=scale * np.linalg.norm(X))


@given(tall)
def test_the_rms_error_is_the_proved_one(data):
    X, y = data
    fit = fit_least_squares(X, y, intercept="none")
    values = {proved.X: X, proved.y: y, proved.w: fit.coef}
    exact = evaluate(proved.root_mean_square.start, values)
    scale = np.max(abs(y) + abs(X) @ abs(fit.coef))
    assert_close([fit.rms_error, rms_error(y, fit.predict(X))], [exact] * 2, scale=scale)


@given(arrays(6, 2), arrays(6, 3))
def test_several_outputs_are_the_proved_separate_fits(X, Y):
    assume(independent(X))
    exact = evaluate(proved.closed_form(proved.X, proved.Y), {proved.X: X, proved.Y: Y})
    got = fit_least_squares(X, Y, intercept="none").coef
    assert_close(got, exact, scale=weight_scale(exact, X, Y))


def test_several_outputs_keep_their_axis_in_every_field():
    X, Y = [[0, 0], [1, 1], [2, 2], [3, 3]], [[1, 0], [3, 2], [5, 0], [7, 2]]
    fit = fit_least_squares(X, Y)
    assert_close(fit.coef, [[1, 0.2], [1, 0.2]])
    assert_close(fit.intercept, [1, 0.4])
    assert_close(fit.noise_variance, [0, 0.8])
    assert_close(rms_error(Y, fit.predict(X)), fit.rms_error, scale=7)
    assert fit_least_squares(X, [[1], [3], [5], [7]]).predict(X).shape == (4, 1)


def test_a_symmetric_design_gives_the_corrected_form():
    Phi, y = proved.symmetric_design.values()
    exact = evaluate(proved.interpolation.result, proved.symmetric_design)
    assert_close(fit_least_squares(Phi, y, intercept="none").coef, exact)


def test_a_deficient_rank_gives_the_proved_pseudo_inverse():
    y = [1, 5, -2]
    fit = fit_least_squares(proved.rank_one[proved.X], y, intercept="none")
    assert_close(fit.coef, evaluate(proved.shortest, proved.rank_one | {proved.y: y}))
    assert fit.rank == 1


@given(hard_regressions())
def test_the_rank_and_the_shortest_weights_are_exact_in_any_units(data):
    X, y, plain = data
    fit, exact = fit_least_squares(X, y), exact_least_squares(X, y, free=True)
    assert fit.rank == 1 + centred(rational(plain)).rank()
    scale = weight_scale(exact, X - X.mean(axis=0), y)
    assert_close(fit.coef, exact, condition=condition(plain - plain.mean(axis=0)) ** 2, scale=scale)
    assert_close(fit.predict(X).mean(), y.mean(), scale=np.max(abs(y) + abs(X).sum() * scale))


@pytest.mark.parametrize("degree", range(3, 10))
@pytest.mark.parametrize("noise", [0, 1e6])
def test_ill_conditioned_polynomials_get_every_digit(degree, noise):
    x = np.arange(21.0)
    X = polynomial_features(x, degree)
    differences = np.diff(np.eye(len(x)), degree + 1, axis=0)  # orthogonal to every column
    y = 1 + X.sum(axis=1) + noise * differences[::2].sum(axis=0)
    fit = fit_least_squares(X, y)
    assert [fit.intercept, *fit.coef] == [1] * (degree + 1)


def test_a_polynomial_far_from_the_origin_matches_the_exact_solution():
    generator = np.random.default_rng(0)
    x, y = generator.uniform(-9, -3, 80), generator.normal(size=80)
    Phi = polynomial_features(x, 10, constant=True)
    fit = fit_least_squares(Phi[:, 1:], y)
    assert_close(np.append(fit.intercept, fit.coef) / exact_least_squares(Phi, y), np.ones(11))


def test_a_small_column_beside_a_large_one_is_not_dropped():
    fit = fit_least_squares([[1e7, 0], [2e7, 1], [3e7, 1], [4e7, 0]], [1, 7, 8, 4])
    assert (fit.coef.tolist(), fit.rank) == ([1e-7, 5], 3)


@pytest.mark.parametrize("copies", [1, 200])
def test_a_column_that_repeats_another_up_to_its_own_rounding_is_dependent(copies):
    seconds = 1.7e9 + np.tile([0, 13, 200, 450, 999], copies)
    fit = fit_least_squares(np.column_stack([seconds, seconds / 60]), seconds - 1.7e9)
    assert fit.rank == 2
    assert_close(fit.coef, np.array([3600, 60]) / 3601, condition=1e7)


def test_the_rounding_of_a_repeated_column_does_not_stand_in_for_a_small_one():
    elapsed, small = np.array([0, 13, 200, 450, 999]), np.array([3, 1, 4, 1, 5])
    X = np.column_stack([1.7e9 + elapsed, (1.7e9 + elapsed) / 60, 1e-12 * small])
    fit = fit_least_squares(X, elapsed + small)
    assert_close(fit.coef / [3600 / 3601, 60 / 3601, 1e12], np.ones(3), condition=1e7)


@pytest.mark.parametrize(("gap", "rank"), [(1e-12, 2), (1e-15, 1)])
def test_the_rank_is_decided_at_the_level_of_rounding(gap, rank):
    assert fit_least_squares([[1, 1], [1, 1 + gap]], [0, 1], intercept="none").rank == rank


@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_extreme_units_scale_the_answer(unit):
    X, y = np.array([[0.0, 1, 1], [1, 5, 5], [2, 2, 2], [4, 3, 3]]), np.array([1, 3, 2, 6])
    plain, scaled = fit_least_squares(X, y), fit_least_squares(X / unit, y * unit)
    assert_close(scaled.coef / unit**2, plain.coef)
    assert_close(scaled.rms_error / unit, plain.rms_error)


def test_a_column_of_subnormal_numbers_is_still_a_column():
    x = np.array([0, 1, 3]) * 2.0**-1060
    assert fit_least_squares(x, 2 * x).coef.tolist() == [2]


def test_the_rms_error_of_one_sample_is_not_negative():
    assert rms_error([1], [4]) == 3


def test_many_samples_of_constant_columns_leave_the_mean():
    fit = fit_least_squares(np.full((60_000, 2), 0.1), np.tile([1, 2, 6], 20_000))
    assert (fit.coef.tolist(), fit.rank) == ([0, 0], 1)
    assert_close(fit.intercept, 3)


def test_constant_columns_leave_the_mean():
    fit = fit_least_squares([[0.1, 0]] * 3, [1, 2, 6])
    assert (fit.coef.tolist(), fit.intercept, fit.rank) == ([0, 0], 3, 1)
    fit = fit_least_squares([0, 0], [1, 7], intercept="none")
    assert (fit.coef.tolist(), fit.rank, fit.rms_error) == ([0], 0, pytest.approx(5))


@pytest.mark.parametrize("intercept", ["free", "none"])
def test_a_large_problem_is_right_without_refinement(intercept):
    generator = np.random.default_rng(0)
    X, y = generator.integers(0, 9, (30_000, 4)) * [1.0, 8, 64, 0], generator.normal(size=30_000)
    X[:, 3], y = X[:, 0] + X[:, 1], y + 5 + X[:, 2]
    fit = fit_least_squares(X, y, intercept=intercept)
    assert fit.rank == 3 + (intercept == "free")
    design = X - X.mean(axis=0) * (intercept == "free")
    assert_close(fit.coef, np.linalg.lstsq(design, y)[0], condition=100)
    assert_close(fit.rms_error, rms_error(y, fit.predict(X)), condition=10)


def test_agrees_with_statsmodels_on_diabetes():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    Phi = np.column_stack([X, np.ones(len(X))])
    ours, theirs = fit_least_squares(X, y), OLS(y, Phi).fit()
    assert_close(np.append(ours.coef, ours.intercept), theirs.params, condition=np.linalg.cond(Phi))
    assert_close(ours.noise_variance, theirs.ssr / len(y))


def test_takes_pandas_objects():
    fit = fit_least_squares(pd.DataFrame({"x": [0, 1, 2]}), pd.Series([1, 3, 5], dtype="float32"))
    assert fit.predict(pd.Series([10])).tolist() == [21]
    assert isinstance(fit.intercept, float) and isinstance(fit.rms_error, float)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_least_squares([0, np.nan], [0, 1]), "^X holds NaN"),
        (lambda: fit_least_squares([0, 1], [0, 1, 2]), "^y has 3 rows"),
        (lambda: fit_least_squares([0, 1], [0, 1], intercept="penalised"), "^intercept must"),
        (lambda: fit_least_squares([0, 1e-200], [0, 1e200]), "overflows.*X or y$"),
        (lambda: fit_least_squares([0, 0], [0, 1e200]).noise_variance, "overflows.* y$"),
        (lambda: LinearFit(np.ones(2), 0.0).predict([1, 2]), "^X has 1 columns"),
        (lambda: LinearFit(np.full(2, 1e200), 0.0).predict([[1e200, 1]]), "overflows.* X$"),
        (lambda: rms_error([1, 2], [[1], [2]]), r"^prediction has shape \(2, 1\), but y .*\(2,\)"),
        (lambda: rms_error([1, 2], [1, np.inf]), "^prediction holds"),
        (lambda: rms_error(1, 1), "^y must be 1-D or 2-D"),
        (lambda: rms_error([1e308], [-1e308]), "overflows.*y and prediction$"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()
