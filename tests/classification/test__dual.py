"""The moves of the dual solver, one at a time: a whole fit would hide a bad one by mending it."""

from unittest import mock

import numpy as np
import pytest

from statref.classification._dual import Ascent, _solve
from statref.classification._gram import Factored, Stored
from statref.errors import InvalidInput, NotConverged
from statref.regression import RBFKernel, kernel_matrix
from tests.support.classes import real
from tests.support.tolerance import EPSILON, assert_close

CRUMB, FLAT = 2.0**-30, np.zeros((2, 2))
either_sign = pytest.mark.parametrize("sign", [1, -1])


def standing_at(a, K, y, weight=1.0):
    ascent = Ascent(Stored(np.array(K, float)), np.array(y, float), np.float64(weight), EPSILON)
    ascent.a = np.array(a, float)
    ascent.slopes = ascent.targets - ascent.K.times(ascent.a) / 2
    return ascent


def on_iris(weight=1.0, epsilon=EPSILON):
    X, y = real("iris")
    K = Stored(kernel_matrix(RBFKernel(1), X[50::2]))
    return Ascent(K, 2.0 * y[50::2] - 3, np.float64(weight), epsilon)


@either_sign
@pytest.mark.parametrize(
    ("y", "a"),
    [
        ([1, -1, -1], [1, -0.5, -0.5 + CRUMB]),
        ([1, 1, -1], [CRUMB, CRUMB, 0]),
        ([1, 1, 1, -1, -1], [0, 1, 1, -1 + CRUMB, -1 + CRUMB]),
        ([1, -1], [1 + CRUMB, -1 - CRUMB]),
    ],
)
def test_a_rounded_start_is_made_feasible(y, a, sign):
    ascent = standing_at(np.zeros(len(y)), 100 * np.eye(len(y)), sign * np.array(y))
    ascent.start_from(sign * np.array(a))
    assert_close(ascent.a.sum(), 0, scale=1)
    assert ((ascent.low <= ascent.a) & (ascent.a <= ascent.high)).all()


@either_sign
def test_a_rounded_start_keeps_its_bounds_if_a_free_entry_can_take_up_the_error(sign):
    ascent = standing_at(np.zeros(3), 100 * np.eye(3), sign * np.array([1, -1, -1]))
    ascent.start_from(sign * np.array([1, -0.5, -0.5 + CRUMB]))
    assert_close(sign * ascent.a, [1, -0.5, -0.5])


@pytest.mark.parametrize(("unit", "weight"), [(1e-12, 1), (1e-30, 1e20)])
def test_pair_steps_reach_the_nearest_rival_in_any_units_and_then_stop(unit, weight):
    x = unit * np.array([0, 9, 3, 5])
    ascent = standing_at(np.zeros(4), np.outer(x, x), [-1, 1, 1, 1], weight)
    assert [ascent._move_pair(0) for _ in range(3)] == [True, True, False]
    assert (ascent.a.tolist(), ascent.steps) == ([-weight, 0, weight, 0], 2)


def test_a_pair_step_lands_exactly_on_its_bounds():
    assert 0.2 + (0.9 - 0.2) != 0.9
    ascent = standing_at([0.2, -0.2], FLAT, [1, -1], 0.9)
    ascent._move_pair(0)
    assert ascent.a.tolist() == [0.9, -0.9]


@pytest.mark.parametrize("weight", [1, 1e308])
def test_settling_finds_a_maximum_between_the_bounds(weight):
    ascent = standing_at([0.1, -0.1], 8 * np.eye(2), [1, -1], weight)
    ascent._settle()
    assert_close(ascent.a, [0.25, -0.25])


def test_settling_fixes_an_entry_at_its_bound_and_maximises_over_the_rest():
    ascent = standing_at([0.5, -0.4, -0.1], np.diag([1, 1, 3]), [1, -1, -1])
    ascent._settle()
    assert_close(ascent.a, [1, -0.75, -0.25])


@either_sign
@pytest.mark.parametrize("weight", [1e-20, 0.9, 1e20])
def test_settling_runs_along_a_flat_direction_to_the_bounds_and_never_past(weight, sign):
    y = np.array([sign, -sign])
    for share in np.arange(1, 40) / 41:
        ascent = standing_at(share * weight * y, FLAT, y, weight)
        ascent._settle()
        assert_close(ascent.a, weight * y)
        assert abs(ascent.a).max() <= weight


@pytest.mark.parametrize("move", [lambda ascent: ascent._move_pair(0), Ascent._settle])
def test_a_kernel_may_be_indefinite_by_the_rounding_of_float32_but_not_by_much_more(move):
    rounded, wrong = (
        standing_at([0.5, -0.5], 1 + excess * (1 - np.eye(2)), [1, -1]) for excess in (2**-23, 1e-4)
    )
    move(rounded)
    assert_close(rounded.a, [1, -1])
    with pytest.raises(InvalidInput, match=r"^kernel is not positive semidefinite"):
        move(wrong)


def test_damping_grows_until_it_is_enough_and_leaves_the_curved_directions_alone():
    H = np.diag([2, -1e-13])
    assert_close(_solve(H, np.array([1.0, 0]), EPSILON, most=1e-6), [0.5, 0], condition=100)
    assert_close(_solve(H, np.array([1.0, 0]), 1e-12, most=1e-12), [0.5, 0], condition=100)


@pytest.mark.parametrize("weight", [1e-4, 1])
def test_a_long_climb_goes_on_while_the_objective_rises_however_small_it_is(weight):
    X, y = real("iris")
    ascent = Ascent(Factored(X[:, 1:2] - 3), np.where(y == 1, 1.0, -1), weight, EPSILON)
    ascent.climb(1000)
    assert ascent.violation() < 1e-12


def test_a_long_climb_goes_on_from_a_start_whose_objective_is_negative():
    x = np.linspace(-1, 1, 200)
    y = np.sign(x)
    ascent = Ascent(Factored(x[:, None]), y, 1.0, EPSILON)
    ascent.start_from(y.copy())
    ascent.climb(1000)
    assert ascent.violation() < 1e-12


@pytest.mark.parametrize("weight", [0.3, 1, 10])
def test_a_climb_that_rounding_stalls_ends_at_the_top(weight):
    ascent = on_iris(weight, epsilon=EPSILON**2)  # asks for more digits than there are
    ascent.climb(20_000)
    assert ascent.violation() < 1e-13


def test_many_pair_steps_share_one_solve():
    ascent = on_iris()
    with mock.patch.object(ascent, "_settle", wraps=ascent._settle) as settle:
        ascent.climb(1000)
    assert ascent.steps > 10 * settle.call_count


@pytest.mark.parametrize("most", [3, 4, 5])
def test_a_climb_takes_no_more_steps_than_it_is_allowed(most):
    X, y = real("iris")
    ascent = Ascent(Factored(X[:, :1]), np.where(y == 1, 1.0, -1), 1.0, EPSILON)
    with pytest.raises(NotConverged, match=f"max_iterations = {most} "):
        ascent.climb(most)
    assert ascent.steps == most
