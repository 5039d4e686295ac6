from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binned_statistic

from statproof.calibration import binning as proved
from statproof.kernel import evaluate
from statref.calibration import expected_calibration_error, fit_binning
from statref.errors import InvalidInput
from tests.support.tolerance import assert_close


@st.composite
def near_edges(draw):
    """Scores on the floats nearest to the bins' edges, and anywhere else."""
    n_bins = draw(st.integers(1, 50))
    edges = np.arange(n_bins + 1) / n_bins
    close = np.concatenate([np.nextafter(edges, 0), edges, np.nextafter(edges, 1)])
    score = st.sampled_from(close.tolist()) | st.floats(0, 1)
    pairs = draw(st.lists(st.tuples(score, st.integers(0, 1)), min_size=1, max_size=20))
    return *map(np.array, zip(*pairs, strict=True)), n_bins


@given(near_edges())
def test_each_score_gets_the_proved_rate_of_its_exact_bin(data):
    scores, labels, n_bins = data
    bins = np.array([min(int(Fraction(s) * n_bins), n_bins - 1) for s in scores])
    fit = fit_binning(scores, labels, n_bins)
    rates = [evaluate(proved.rate, {proved.y: labels[bins == k]}) for k in bins]
    assert fit.predict(scores).tolist() == rates
    assert fit.counts.tolist() == np.bincount(bins, minlength=n_bins).tolist()


@given(near_edges())
def test_the_result_is_calibrated_on_its_own_sample(data):
    scores, labels, n_bins = data
    fitted = fit_binning(scores, labels, n_bins).predict(scores)
    assert_close(expected_calibration_error(fitted, labels, 1000), 0, scale=1)


def test_agrees_with_scipy_at_ten_bins_by_default():
    rng = np.random.default_rng(0)
    scores, labels = rng.random(200), rng.integers(0, 2, 200)
    theirs = binned_statistic(scores, labels, bins=10, range=(0, 1)).statistic
    assert_close(fit_binning(scores, labels).values, theirs)


def test_a_float_is_the_exact_number_that_it_is():
    counts = fit_binning([0, 0.1, 0.3, 0.5, 1], [0] * 5).counts
    assert np.flatnonzero(counts).tolist() == [0, 1, 2, 5, 9]


def test_an_empty_bin_predicts_its_midpoint():
    assert fit_binning([0.3], [True], 4).predict([0, 0.25, 0.5, 1]).tolist() == [
        1 / 8,
        1,
        5 / 8,
        7 / 8,
    ]


@pytest.mark.parametrize("n_bins", [0, 2.5, 10**6 + 1])
def test_a_bad_number_of_bins_is_refused(n_bins):
    with pytest.raises(InvalidInput, match="n_bins must be a whole number, from 1 to 1000000,"):
        fit_binning([0.5], [1], n_bins)


def test_each_score_needs_one_label():
    with pytest.raises(InvalidInput, match="labels has 2 entries, but 1"):
        fit_binning([0.5], [0, 1])


def test_scores_outside_the_unit_interval_are_refused():
    with pytest.raises(InvalidInput, match="scores must lie"):
        fit_binning([1.5], [1])
    with pytest.raises(InvalidInput, match="scores must lie"):
        fit_binning([0.5], [1]).predict([-0.5])
