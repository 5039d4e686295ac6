import mpmath
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from statproof.calibration import beta as proved
from statproof.kernel import evaluate
from statref.calibration import BetaFit, PlattFit, beta_map, fit_beta, fit_platt
from statref.errors import InvalidInput, NoAnswer, NotConverged
from tests.support.strategies import positives, reals
from tests.support.tolerance import assert_close

CLIP = 2.0**-52
scores = st.sampled_from([0, 1e-30, 1e-9, 1 - 1e-9, 1]) | st.integers(1, 19).map(lambda k: k / 20)


def features(s):
    s = np.clip(s, CLIP, 1 - CLIP)
    return np.column_stack([np.log(s), -np.log1p(-s), np.ones(len(s))])


def sample(a, b, c, n=400):
    rng = np.random.default_rng(0)
    s = rng.random(n)
    return s, rng.random(n) < expit(features(s) @ [a, b, c])


@given(st.integers(1, 999), positives, positives, reals)
def test_the_map_is_the_proved_one(thousandths, a, b, c):
    q = thousandths / 1000
    exact = evaluate(proved.beta, {proved.q: q, proved.a: a, proved.b: b, proved.c: c})
    assert_close(beta_map(q, a, b, c), exact, condition=1 + a + b)


def test_the_map_takes_its_limits_at_the_ends():
    assert beta_map([0, 1], 1, 2, 3).tolist() == [0, 1]
    assert beta_map([0, 1], 0, 0, 0).tolist() == [0.5, 0.5]
    assert beta_map([1e-9, 1 - 1e-9], 1e308, 1e308, 0).tolist() == [0, 1]
    assert beta_map(0.2, 1e308, 0, -1e308) == 0
    assert_close(beta_map(1e-30, 1, 1, 0), 1e-30)


@given(st.lists(st.tuples(scores, st.integers(0, 1)), min_size=1, max_size=12))
@example([(0, 1), (1 - 1e-9, 0), (1, 0), (1, 1)])
@example([(0.7, 1), (0.9, 1), (0, 1), (1e-9, 0), (0, 0), (0.25, 1)])
@example([(1e-9, 1), (1e-9, 1), (0.1, 0), (1, 0), (0, 0), (0.3, 0), (0.5, 0)])
def test_the_fit_meets_the_kkt_conditions_unless_a_step_would_do_better(pairs):
    s, y = map(np.array, zip(*pairs, strict=True))
    X = features(s)
    falls = any(u > v for u in X[y == 0, 0] for v in X[y == 1, 0])
    if len(set(y)) == 1 or not (falls or len(set(X[:, 0])) == 1):
        with pytest.raises(NoAnswer, match="no maximum"):
            fit_beta(s, y)
        return
    fit = fit_beta(s, y)
    gradient = X.T @ (fit.predict(s) - y) / len(y)
    assert min(fit.a, fit.b) >= 0
    assert abs(np.append(np.minimum([fit.a, fit.b], gradient[:2]), gradient[2])).max() < 1e-6
    assert fit.kkt_residual < 1e-6


@pytest.mark.parametrize(
    ("truth", "free"),
    [((2, 1, 1), [1, 1]), ((2, -1, 2), [1, 0]), ((-1, 2, -2), [0, 1]), ((-1, -1, 1), [0, 0])],
)
def test_each_case_agrees_with_a_general_bounded_optimiser(truth, free):
    s, y = sample(*truth)
    X, fit = features(s), fit_beta(s, y)
    theirs = minimize(
        lambda w: np.logaddexp(0, (1 - 2 * y) * (X @ w)).mean(),
        [1, 1, 0],
        jac=lambda w: X.T @ (expit(X @ w) - y) / len(y),
        bounds=[(0, None), (0, None), (None, None)],
        tol=1e-15,
    )
    np.testing.assert_allclose([fit.a, fit.b, fit.c], theirs.x, atol=1e-6)
    assert [fit.a > 0, fit.b > 0] == free
    assert 0 <= fit.kkt_residual < 1e-12


def test_a_map_that_meets_every_rate_wins_however_narrowly():
    s = [0.1, 0.2, 0.4]  # odds of 1/20, 1/5 and 4/5 would be met with b = 0
    counts = [1, 20, 1, 5, 5, 6]
    fit = fit_beta(np.repeat(np.repeat(s, 2), counts), np.repeat([1, 0] * 3, counts))
    assert_close(fit.predict(s), [1 / 21, 1 / 6, 5 / 11], condition=100)


def test_scores_that_point_the_wrong_way_are_ignored():
    s = [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9]
    for y in (
        [1, 1, 0, 1, 0, 1, 0, 0],
        [1, 1, 1, 1, 0, 0, 0, 0],
    ):  # betacal 1.1.0's first map falls
        fit = fit_beta(s, y)
        assert (fit.a, fit.b, fit.c) == (0, 0, 0)


def test_an_overlap_lost_in_rounding_is_an_error_and_not_a_flat_map():
    y = [0, 1, 0, 1]
    assert_close(fit_beta([0.1, 0.3, 0.3 + 1e-9, 0.9], y).predict([0.1, 0.3]).round(6), [0, 0.5])
    with pytest.raises(NotConverged, match="too close together"):
        fit_beta([0.3, np.nextafter(0.3, 1), 0.5, 0.9], [1, 0, 1, 1])


def test_a_narrow_range_of_scores_still_tells_a_from_b():
    s, y = 0.3 + np.arange(6) / 1e5, [0, 0, 1, 0, 1, 1]
    fit = fit_beta(s, y)

    def gradient(*abc):
        X = mpmath.matrix([[mpmath.log(score), -mpmath.log1p(-score), 1] for score in s])
        return list(X.T * ((X * mpmath.matrix(abc)).apply(mpmath.sigmoid) - mpmath.matrix(y)))

    with mpmath.workdps(50):
        exact = mpmath.findroot(gradient, (fit.a, fit.b, fit.c))
    assert_close([fit.a, fit.b, fit.c], list(exact), condition=1e8)  # one ulp of s moves it 6e-8


def test_scores_of_zero_and_one_are_clipped():
    y = [0, 0, 1, 0, 1, 0, 1, 1]
    fit = fit_beta([0, 1e-30, 0, 0.5, 0.5, 1, 1, 1], y)
    assert fit == fit_beta([CLIP] * 3 + [0.5] * 2 + [1 - CLIP] * 3, y)
    assert_close(fit.predict([0, 0.5, 1]), [1 / 3, 1 / 2, 2 / 3])
    assert fit.predict(0) == fit.predict(CLIP) < fit.predict(1.5 * CLIP)


def test_beta_leaves_calibrated_scores_alone_and_platt_cannot():
    s, y = sample(1, 1, 0, n=20_000)
    assert abs(fit_beta(s, y).predict(s) - s).max() < 0.02
    assert abs(fit_platt(s, y).predict(s) - s).max() > 0.06


def test_platt_agrees_with_scikit_learn():
    s, y = sample(-1, -2, 0)
    ours = fit_platt(s, y)
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(s[:, None], y)
    np.testing.assert_allclose(
        [ours.slope, ours.intercept], np.append(theirs.coef_, theirs.intercept_)
    )
    np.testing.assert_allclose(ours.predict(s), theirs.predict_proba(s[:, None])[:, 1])
    assert 0 <= ours.gradient_norm < 1e-9
    assert ours.predict([-1e308, 1e308]).tolist() == [1, 0]


def test_platt_recovers_the_proved_line_from_normal_scores():
    rng = np.random.default_rng(0)
    y = rng.random(20_000) < 1 / 3
    fit = fit_platt(rng.normal(np.where(y, 3, 1), 2), y)
    at = {proved.mean_0: 1, proved.mean_1: 3, proved.variance: 4, proved.prior_odds: 0.5}
    assert fit.slope == pytest.approx(evaluate(proved.gaussian_slope, at), abs=0.04)
    assert fit.intercept == pytest.approx(evaluate(proved.gaussian_intercept, at), abs=0.12)


def test_a_constant_score_gives_the_rate_of_positives():
    for fit in (fit_platt, fit_beta):
        assert_close(fit([0.3] * 4, [0, 1, 1, 1]).predict([0.1, 0.3]), [0.75, 0.75])


@pytest.mark.parametrize(
    ("fit", "labels", "message"),
    [
        (fit_platt, [1, 1, 1, 1], "every label is 1"),
        (fit_beta, [0, 0, 0, 0], "every label is 0"),
        (fit_beta, [0, 0, 1, 1], "threshold on the scores"),
        (fit_platt, [0, 0, 1, 1], "threshold on the scores"),
        (fit_platt, [1, 0, 1, 0], "threshold on the scores"),
    ],
)
def test_no_maximum_is_reported_as_such(fit, labels, message):
    with pytest.raises(NoAnswer, match=message):
        fit([0.1, 0.5, 0.5, 0.9], labels)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (beta_map, (2, 1, 1, 0), "q must lie"),
        (beta_map, (0.5, -1, 1, 0), "a must not be negative"),
        (beta_map, (0.5, 1, -1, 0), "b must not be negative"),
        (beta_map, (0.5, 1, 1, np.nan), "c holds NaN"),
        (fit_beta, ([0.5, 2], [0, 1]), "scores must lie"),
        (fit_platt, ([0.5, np.inf], [0, 1]), "scores holds an infinity"),
        (fit_beta, ([0.5, np.nan], [0, 1]), "scores holds NaN"),
        (fit_beta, ([0.2, 0.5], [0, 1, 0]), "labels has 3 entries, but 2"),
        (fit_platt, ([0.2, 0.5], [0, 1, 0]), "labels has 3 entries, but 2"),
        (BetaFit(1, 1, 0, 0).predict, ([2],), "scores must lie"),
        (PlattFit(1, 0, 0).predict, ([np.nan],), "scores holds NaN"),
    ],
)
def test_bad_input_is_refused_by_name(function, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        function(*arguments)
