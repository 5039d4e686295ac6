"""The parts of Newton's method that an ordinary fit never needs, or would make up for."""

import numpy as np
import pytest

from statref.classification._newton import (
    Objective,
    _backtrack,
    _newton_step,
    _solve_damped,
    _start,
    minimise,
)
from tests.support.classes import one_hot
from tests.support.tolerance import EPSILON, assert_close

MIXED = [0, 0, 1, 0, 1, 1]


def problem(features, y, penalty=0.0):
    Z = np.vstack([*features, np.ones(len(y))])
    return Objective(Z, 1.0 * one_hot(np.array(y)).T, np.append([penalty] * len(features), 0))


def log_odds(*weights):
    """The weights of two classes that differ by these."""
    return np.outer([-0.5, 0.5], weights)


def test_one_hopeless_sample_costs_the_others_no_digits():
    point = problem([[0, 1]], [1, 0]).at(log_odds(1000, 0))
    assert_close(point.objective, np.log(2) + 1000)
    assert_close(point.probabilities, [[0.5, 0], [0.5, 1]])


@pytest.mark.parametrize(
    ("slope", "penalty", "unbounded"), [(1.5, 0, True), (0.5, 0, False), (1.5, 1e-30, False)]
)
def test_only_clear_leads_without_a_penalty_show_that_there_is_no_minimum(
    slope, penalty, unbounded
):
    objective = problem([[-1, 1]], [0, 1], penalty)
    assert objective.is_unbounded(objective.at(log_odds(slope, 0))) is unbounded


@pytest.mark.parametrize(
    ("objective", "W", "sizes"),
    [
        # Two terms are the penalty's. The sample with the large score has no residual to round.
        (problem([[0, 0, 1], [0, 0, 0]], [0, 1, 1], 1), log_odds(1e4, 1e-4, 0), [1e4, 1e-4, 1]),
        # Each score is zero, but is rounded like the large numbers that cancel in it.
        (problem([[1, 1]], [0, 1]), log_odds(1e4, -1e4), [1e4, 1e4]),
    ],
)
def test_each_entry_of_a_gradient_is_judged_by_the_size_of_its_own_terms(objective, W, sizes):
    point, rounding = objective.at(W), EPSILON * np.array([sizes, sizes])
    assert objective.is_level(point, rounding)
    for entry in np.eye(len(sizes)):
        assert not objective.is_level(point, 100 * rounding * entry)


@pytest.mark.parametrize("far", [2, 1e3, 1e12])
def test_an_ordinary_minimum_is_known_to_exist(far):
    descent = minimise(problem([np.array([-3, -2, -1, 0, 1, far]) / far], MIXED), 100)
    assert descent.converged
    assert descent.curved


def test_a_minimum_is_known_to_exist_whichever_rule_ends_the_descent():
    generator = np.random.default_rng(0)
    for slope in np.linspace(1, 6, 20):  # the last step is now above the threshold, now below
        x = generator.uniform(-1, 1, 3000)
        assert minimise(problem([x], slope * x > generator.logistic(size=3000)), 100).curved


def test_a_plateau_ends_the_descent_but_is_not_taken_for_a_minimum():
    descent = minimise(problem([[-1, -0.5, 0.25, 0.25, 0.5, 1]], MIXED), 100)
    assert descent.converged
    assert not descent.curved
    assert_close(descent.point.objective, 2 * np.log(2))


def test_the_heading_is_the_last_change_of_the_weights():
    before, after = (minimise(problem([range(6)], MIXED), steps) for steps in (1, 2))
    assert_close(after.heading, after.point.W - before.point.W)


def test_without_samples_to_spare_the_start_is_the_class_frequencies():
    y = np.arange(100) >= 25
    start = _start(problem([np.linspace(-1, 1, 100)], y))
    assert_close(start.probabilities.T, [[0.25, 0.75]] * 100)


def test_the_class_with_the_most_curved_intercept_stays_still():
    step, _ = _newton_step(np.diag([8.0, 1, 1, 4, 2, 2]), np.ones((3, 2)))
    assert_close(step, [[-1 / 8, -1], [0, 0], [-1 / 2, -1 / 2]])


@pytest.mark.parametrize("H", [[[1, 1], [1, 1 - 1e-13]], [[1, 0], [0, 0]]])
def test_a_hessian_that_rounding_or_underflow_left_singular_is_still_solved(H):
    H = np.array(H, float)
    assert_close(H @ _solve_damped(H, H[0]), H[0], condition=100)


@pytest.mark.parametrize(
    ("start", "target", "end"),
    [
        (1, 0, 0),
        (1, -0.9, 0.05),  # the whole step goes downhill, but by far less than it promises
        (1, -7, 0),
        (0.1, -0.3, -0.3),  # too short to be worth judging
    ],
)
def test_a_step_is_halved_until_it_is_fair_or_safe(start, target, end):
    objective = problem([], [0, 1])  # an even function of the log odds
    point = objective.at(log_odds(start))
    reached, whole = _backtrack(
        objective, point, log_odds(target - start), objective.gradient(point)
    )
    assert_close(reached.W, log_odds(end), scale=1)
    assert whole is (end == target)
