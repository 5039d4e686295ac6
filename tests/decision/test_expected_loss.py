from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from statproof.decision import expected_loss as proved
from statproof.kernel import evaluate
from statref.decision import (
    bayes_classify,
    bayes_decision,
    classify_or_reject,
    conditional_risk,
    total_risk,
    with_reject_option,
)
from statref.errors import InvalidInput
from tests.support.strategies import arrays
from tests.support.tables import few, joints
from tests.support.tolerance import assert_close


@st.composite
def problems(draw):
    joint = draw(joints(least=1))
    return joint, joint / joint.sum(axis=1, keepdims=True), draw(arrays(joint.shape[1], draw(few)))


def exact_decision(p, loss):
    risks = [
        sum(Fraction(a) * Fraction(b) for a, b in zip(p, column, strict=True))
        for column in np.asarray(loss, float).T
    ]
    return risks.index(min(risks))


@given(problems())
def test_the_risks_are_the_proved_ones(problem):
    joint, p, loss = problem
    risk, decisions = conditional_risk(p, loss), bayes_decision(p, loss)
    at = {proved.joint: joint, proved.L: loss, proved.rule: np.eye(loss.shape[1])[decisions]}
    for x, j in np.ndindex(risk.shape):
        exact = evaluate(proved.risk, at | {proved.x: x, proved.j: j})
        assert_close(risk[x, j], exact, scale=abs(loss).max())
    exact = evaluate(proved.pointwise.result, at)
    assert_close(total_risk(joint, loss, decisions), exact, scale=abs(loss).max())


@given(problems())
def test_the_decision_is_exactly_the_first_of_least_risk(problem):
    _, p, loss = problem
    assert bayes_decision(p, loss).tolist() == [exact_decision(row, loss) for row in p]


def test_a_linear_program_over_randomised_rules_does_no_better():
    generator = np.random.default_rng(0)
    joint, loss = generator.dirichlet(np.ones(24)).reshape(8, 3), generator.uniform(size=(3, 4))
    peer = linprog((joint @ loss).ravel(), A_eq=np.kron(np.eye(8), np.ones(4)), b_eq=np.ones(8))
    decisions = bayes_decision(joint / joint.sum(axis=1, keepdims=True), loss)
    assert_close(total_risk(joint, loss, decisions), peer.fun)


@given(problems())
def test_the_zero_one_loss_gives_the_bayes_classifier(problem):
    _, p, _ = problem
    assert (bayes_decision(p, 1 - np.eye(p.shape[1])) == bayes_classify(p)).all()


def test_the_cancer_table_switches_at_one_in_1001():
    chances = np.array([0, 1e-30, 1 / 1001 - 1e-12, 1 / 1001 + 1e-12, 1])
    p = np.column_stack([chances, 1 - chances])
    assert bayes_decision(p, proved.CANCER).tolist() == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("p", "loss", "decision"),
    [
        ([1, 1e-30], [[1, 1], [2, 1]], 1),  # the difference is far below the rounding of the sum
        ([1, 1e-200], [[0, 0], [1e-200, 0]], 1),  # it underflows
        ([0.5, 0.5], [[1, 0, 1], [1, 1, 0]], 1),  # an exact tie
        ([0.25, 0.5, 0.25], [[4e16, 0], [1, 0.5], [-4e16, 0]], 1),  # it is lost in a cancellation
    ],
)
def test_near_ties_are_settled_exactly(p, loss, decision):
    assert bayes_decision(p, loss) == decision == exact_decision(p, loss)
    assert np.ndim(bayes_decision(p, loss)) == 0


@pytest.mark.parametrize("unit", [2.0**-200, 1, 2.0**200])
def test_risks_that_rounding_puts_in_the_wrong_order(unit):
    generator = np.random.default_rng(0)
    p = generator.dirichlet(np.ones(5), 200)
    loss = unit * (generator.integers(-3, 4, (5, 3)) / 8 - 1e15)
    exact = [exact_decision(row, loss) for row in p]
    assert (p @ loss).argmin(axis=1).tolist() != exact
    assert bayes_decision(p, loss).tolist() == exact


def test_a_loss_may_be_half_the_largest_float():
    half = np.finfo(float).max / 2
    loss = [[half, -half], [half, half]]
    assert conditional_risk([0.5, 0.5], loss).tolist() == [half, 0]
    assert bayes_decision([0.5, 0.5], loss) == 1


@given(st.integers(0, 16), st.integers(0, 16))
def test_a_threshold_is_a_cost_of_rejection(sixteenths, threshold):
    p, threshold = [sixteenths / 16, 1 - sixteenths / 16], threshold / 16
    loss = with_reject_option(1 - np.eye(2), 1 - threshold)
    assert classify_or_reject(p, threshold) == bayes_decision(p, loss)


def test_a_rejection_is_the_number_of_classes():
    p = [[0.25, 0.25, 0.5], [0.4, 0.3, 0.3]]
    assert classify_or_reject(p, 0.5).tolist() == [2, 3]
    assert isinstance(classify_or_reject(p[0], 0.5), np.integer)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (bayes_decision, ([0.5, 0.6], np.eye(2)), "probabilities must sum to 1"),
        (bayes_decision, ([0.5, 0.5], np.ones((3, 2))), "loss has 3 rows"),
        (bayes_decision, ([1], [[-1e308]]), "loss is so large"),
        (conditional_risk, ([1.5, -0.5], np.eye(2)), "probabilities must lie in"),
        (conditional_risk, ([1], [[np.inf]]), "loss holds an infinity"),
        (total_risk, ([[0.5, 0.5]], np.ones((2, 3)), [3]), "decisions .* from 0 to 2"),
        (total_risk, ([[0.5, 0.5]], np.ones((3, 2)), [0]), "loss has 3 rows"),
        (classify_or_reject, ([1], 1.5), "threshold must lie in"),
        (classify_or_reject, ([1], [0.5]), "threshold must be a single number"),
        (classify_or_reject, ([0.5], 0.5), "probabilities must sum to 1"),
        (with_reject_option, ([0, 1], 1), "loss must be 2-D"),
        (with_reject_option, ([[0]], np.nan), "cost holds NaN"),
    ],
)
def test_bad_input_is_refused_by_name(function, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        function(*arguments)
