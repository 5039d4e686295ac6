from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.isotonic import IsotonicRegression

from statproof.calibration import isotonic as proved
from statproof.script import Witness
from statref.calibration import fit_isotonic
from statref.calibration.isotonic import pool_adjacent_violators, pool_in_sweeps
from statref.errors import InvalidInput
from tests.support.tolerance import assert_close

AWKWARD = [-1e308, -0.0, 0, 5e-324, 1e-30, 0.5, 0.5 + 2**-53, 1 - 2**-53, 1, 1e308]
scores = st.sampled_from(AWKWARD) | st.floats(0, 1)
samples = st.lists(st.tuples(scores, st.integers(0, 1)), min_size=1, max_size=15)


@given(samples)
def test_it_is_the_max_min_formula_exactly(pairs):
    s, y = map(np.array, zip(*pairs, strict=True))
    exact = [
        max(min(y[(low <= s) & (s <= high)].mean() for high in s[s >= x]) for low in s[s <= x])
        for x in s
    ]
    assert fit_isotonic(s, y).predict(s).tolist() == exact


@given(st.lists(st.integers(0, 1), min_size=2, max_size=12))
def test_it_meets_the_assumptions_of_the_proof_of_optimality(labels):
    n = len(labels)
    values = fit_isotonic(range(n), labels).predict(range(n))
    fitted = np.array([Fraction(value).limit_denominator(n) for value in values])
    at = {
        proved.y: labels,
        proved.fitted: fitted,
        proved.g: fitted,
        proved.D: np.diff(np.eye(n, dtype=int), axis=0),
        proved.rises: np.diff(fitted),
        proved.running_sum: np.cumsum(labels - fitted)[:-1],
    }
    finding = Witness(proved.optimal.given, at=at).run()
    assert finding.passed, finding.detail


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 5)), min_size=1, max_size=40))
def test_sweeps_do_not_change_the_answer(blocks):
    positives, negatives = map(np.array, zip(*blocks, strict=True))
    plain = pool_adjacent_violators(positives, positives + negatives)
    quick = pool_adjacent_violators(*pool_in_sweeps(positives, positives + negatives))
    assert np.array_equal(plain, quick)
    assert (np.diff(plain[0] / plain[1]) > 0).all()


def test_sweeps_go_on_while_they_remove_a_quarter_of_the_blocks():
    positives, sizes = pool_in_sweeps(np.array([1, 2, 3, 4, 5, 0]), np.full(6, 9))
    assert positives.tolist() == [1, 2, 3, 4, 5, 0]
    positives, sizes = pool_in_sweeps(np.array([1, 2, 8, 8]), np.full(4, 9))
    assert (positives.tolist(), sizes.tolist()) == ([1, 2, 16], [9, 9, 18])


def test_agrees_with_scikit_learn_on_many_tied_scores():
    rng = np.random.default_rng(0)
    s = rng.random(5000).round(3)
    y = rng.random(5000) < s**2
    assert_close(fit_isotonic(s, y).predict(s), IsotonicRegression().fit_transform(s, y))


def test_tiny_scores_are_not_ties():
    s = [1e-30, 1e-20, 1e-17, 0.5]  # scikit-learn 1.9.1 gives the first three a third each
    assert fit_isotonic(s, [0, 0, 1, 1]).predict(s).tolist() == [0, 0, 1, 1]


def test_new_scores_get_the_step_at_or_below_them():
    fit = fit_isotonic([4, 1, 2, 3, 6], [1, 0, 1, 0, 1])
    assert (fit.thresholds.tolist(), fit.values.tolist()) == ([1, 2, 4], [0, 0.5, 1])
    assert fit.predict([-9, 1.9, 2, 3.9, 4, 9]).tolist() == [0, 0, 0.5, 0.5, 1, 1]


def test_bad_input_is_refused_by_name():
    with pytest.raises(InvalidInput, match="labels must be 0 or 1"):
        fit_isotonic([1, 2], [1, 2])
    with pytest.raises(InvalidInput, match="labels has 3 entries, but 2"):
        fit_isotonic([1, 2], [0, 1, 1])
    with pytest.raises(InvalidInput, match="scores holds NaN"):
        fit_isotonic([np.nan], [1])
    with pytest.raises(InvalidInput, match="scores holds NaN"):
        fit_isotonic([1], [1]).predict([np.nan])
