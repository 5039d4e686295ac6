"""The test of separability, with each of its two sources of evidence left to work alone."""

from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import OptimizeResult

from statref.classification import _likelihood
from statref.classification._likelihood import TOUCHING, _design, _is_separable
from statref.errors import NotConverged

MIXED = [0, 0, 1, 0, 1, 1]


def is_separable(X, y, heading=None):
    Z, y = np.column_stack([X, np.ones(len(y))]).T, np.array(y)
    return _is_separable(Z, y, np.zeros((y.max() + 1, len(Z))) if heading is None else heading)


def overlapping_by(overlap):
    return np.array([-1, -0.5, 0, overlap, 0.5, 1])


@pytest.fixture
def failing_programme(monkeypatch):
    failure = OptimizeResult(success=False, message="out of time")
    monkeypatch.setattr(_likelihood, "linprog", lambda *_, **__: failure)


@pytest.mark.parametrize(
    ("X", "y", "separable"),
    [
        ([-1, 1], [0, 1], True),
        ([0.5, 1], [0, 1], True),
        (overlapping_by(0), MIXED, True),
        (overlapping_by(1e-8), MIXED, False),
        ([-1, 0, 1], [0, 1, 0], False),
        ([-1, 0, 1], [0, 1, 2], True),
        ([-1, -0.5, 0, 1], [0, 1, 0, 2], True),
        ([-1, -0.5, 0, 0.5, 1], [0, 1, 2, 1, 0], False),
        # The first column all but separates, and must not distract from the second, which does.
        (np.column_stack([[*overlapping_by(1e-8), 0], np.eye(7)[6]]), [*MIXED, 1], True),
    ],
)
def test_the_programme_needs_no_heading_whichever_class_is_first(X, y, separable):
    for order in permutations(range(max(y) + 1)):
        assert is_separable(X, np.array(order)[y]) is separable


@pytest.mark.usefixtures("failing_programme")
@pytest.mark.parametrize("length", [1e-12, 1, 1e12])
@pytest.mark.parametrize(
    ("X", "y", "heading"),
    [
        (overlapping_by(TOUCHING), MIXED, [[0, 0], [1, 0]]),
        ([-1, 0, 1], [0, 1, 2], [[-2, 0], [0, 1], [2, 0]]),
        ([-1, -0.5, 0, 1], [0, 1, 0, 2], [[0, 0], [0, 0], [2, -1]]),
        # The programme cannot see the -1e-11, and would put that sample on the wrong side.
        (
            [[0, 0], [0, 0], [-1e-11, 1], [1, -1], [1, -1]],
            [0, 1, 1, 1, 1],
            [[0, 0, 0], [2, 1, 0]],
        ),
    ],
)
def test_a_heading_that_separates_needs_no_programme_whatever_its_length(X, y, heading, length):
    for common in 0, 4:  # what all the classes share ranks none above another
        assert is_separable(X, y, length * (np.array(heading) + common))


@pytest.mark.parametrize("length", [1e-12, 1, 1e12])
@pytest.mark.parametrize(("x", "y"), [(overlapping_by(1e-8), MIXED), ([0, 1e-15], [0, 1])])
def test_a_heading_that_errs_or_leads_only_by_rounding_proves_nothing(x, y, length):
    assert not is_separable(x, y, length * np.array([[0, 0], [1, 0]]))


@pytest.mark.usefixtures("failing_programme")
def test_a_programme_that_fails_gives_no_verdict():
    with pytest.raises(NotConverged, match=r"^could not tell whether X separates .*out of time$"):
        is_separable([-1, 1], [0, 1])


def test_independent_columns_are_only_shifted_and_scaled():
    X = np.array([[1.0, 5], [3, 5], [0, -3]])
    Z, units, basis = _design(X, X[0], penalty=0)
    assert (Z.tolist(), units.tolist()) == ([[0, 1, -0.5], [0, 0, -1], [1, 1, 1]], [2, 8])
    assert basis is None
