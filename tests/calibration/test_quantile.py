import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import norm, rankdata

from statproof.calibration import quantile as proved
from statproof.kernel import evaluate
from statref.calibration import fit_quantile_map, quantile_calibration_curve
from statref.errors import InvalidInput
from tests.support.tolerance import assert_close

levels = st.lists(st.sampled_from([0, 5e-324, 1e-320, 1e-30, 0.5, 1]) | st.floats(0, 1), min_size=1)


@given(st.lists(st.integers(1, 5), min_size=1, max_size=5))
def test_the_knots_lie_on_the_proved_map(counts):
    grid, weights = np.arange(1, len(counts) + 1) / 8, np.array(counts) / (sum(counts) + 1)
    exact = [
        evaluate(proved.C(proved.u), {proved.h: weights, proved.u: k}) for k in range(len(grid))
    ]
    assert_close(fit_quantile_map(np.repeat(grid, counts)).predict(grid), exact)


@given(levels, levels)
@example([2**-54, 1 - 2**-53], [0.5])  # low + (high - low) rounds to less than high
def test_it_rises_from_corner_to_corner_through_the_ranks(training, new):
    training, fit = np.array(training), fit_quantile_map(training)
    inside = (training > 0) & (training < 1)
    ranks = rankdata(training, "max") / (len(training) + 1)
    assert np.array_equal(fit.predict(training)[inside], ranks[inside])
    assert np.array_equal(fit.nominal_level(ranks)[inside], training[inside])
    for direction in (fit.predict, fit.nominal_level):
        mapped = direction([0, *sorted(new), 1])
        assert (mapped[0], mapped[-1]) == (0, 1)
        assert (np.diff(mapped) >= 0).all()


def test_it_is_straight_between_knots_however_close():
    fit = fit_quantile_map([0, 2e-320, 4e-320, 1])
    assert (fit.nominal.tolist(), fit.actual.tolist()) == ([0, 2e-320, 4e-320, 1], [0, 0.4, 0.6, 1])
    assert_close(fit.predict([1e-320, 3e-320, 0.25]), [0.2, 0.5, 0.7])


def test_it_repairs_the_coverage_of_new_outcomes():
    y, new = np.random.default_rng(0).normal(0.5, 1.5, (2, 10_000))
    tau = np.array([0.1, 0.5, 0.9])
    quantiles = norm.ppf(fit_quantile_map(norm.cdf(y)).nominal_level(tau))
    assert abs(quantile_calibration_curve(new, np.tile(quantiles, (10_000, 1))) - tau).max() < 0.03


def test_it_cannot_see_errors_that_cancel_between_forecasts():
    draws = np.random.default_rng(0).random((2, 10_000))
    larger, smaller = draws.max(axis=0), draws.min(axis=0)
    fit = fit_quantile_map(np.append(larger, smaller))
    assert abs(fit.actual - fit.nominal).max() < 0.015
    coverage = np.mean(fit.predict(larger) <= 0.5)
    assert coverage == pytest.approx(evaluate(proved.larger, {proved.tau: 0.5}), abs=0.02)


def test_levels_outside_the_unit_interval_are_refused_by_name():
    fit = fit_quantile_map([0.5])
    for function, name in [
        (fit_quantile_map, "cdf_values"),
        (fit.predict, "cdf_values"),
        (fit.nominal_level, "levels"),
    ]:
        with pytest.raises(InvalidInput, match=f"{name} must lie"):
            function([1.5])
