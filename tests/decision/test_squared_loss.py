import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from statproof.decision import squared_loss as proved
from statproof.kernel import evaluate
from statref.decision import SquaredLoss, conditional_mean, decompose_squared_loss
from statref.errors import InvalidInput, NoAnswer
from tests.support.strategies import arrays
from tests.support.tables import joints
from tests.support.tolerance import assert_close


@given(joints(least=1), st.data())
def test_the_mean_and_the_two_parts_are_the_proved_ones(joint, data):
    targets, y = np.arange(joint.shape[1]), data.draw(arrays(len(joint)))
    at = {proved.joint: joint, proved.y: y}
    means = [evaluate(proved.mean, at | {proved.x: x}) for x in range(len(joint))]
    assert_close(conditional_mean(joint, targets), means)
    parts = decompose_squared_loss(joint, targets, y)
    exact = [evaluate(term, at) for term in (proved.excess, proved.noise, proved.expected)]
    assert_close([parts.excess, parts.noise, parts.total], exact)


@given(joints(), st.data())
def test_the_parts_add_up_for_any_targets_and_impossible_inputs(joint, data):
    targets, y = data.draw(arrays(joint.shape[1])), data.draw(arrays(len(joint)))
    direct = np.sum(joint * (y[:, None] - targets) ** 2)
    assert_close(decompose_squared_loss(joint, targets, y).total, direct)


def test_a_regression_tree_finds_the_same_means():
    joint, targets = np.random.default_rng(0).dirichlet(np.ones(12)).reshape(3, 4), [-2, 0, 1, 7]
    x, t = np.meshgrid(range(3), targets, indexing="ij")
    tree = DecisionTreeRegressor().fit(x.reshape(-1, 1), t.ravel(), sample_weight=joint.ravel())
    assert_close(conditional_mean(joint, targets), tree.predict([[0], [1], [2]]))


def test_an_offset_costs_no_digits():
    joint, targets, y = [[0.1, 0.2, 0], [0, 0.3, 0.4]], np.array([0, 1, 5]), np.array([2, 3])
    near = decompose_squared_loss(joint, targets, y)
    assert decompose_squared_loss(joint, targets + 1e12, y + 1e12) == near


def test_an_impossible_input_has_no_mean_and_costs_nothing():
    with pytest.raises(NoAnswer, match="row 1 of joint is zero"):
        conditional_mean([[0.5, 0.5], [0, 0]], [0, 2])
    assert decompose_squared_loss([[0.5, 0.5], [0, 0]], [0, 2], [3, 1e300]) == SquaredLoss(4, 1)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (conditional_mean, ([[0.5, 0.5]], [1]), "targets has 1 entries"),
        (conditional_mean, ([[0.5, 0.4]], [1, 2]), "joint must sum to 1"),
        (decompose_squared_loss, ([[0.5, 0.5]], [1], [1]), "targets has 1 entries"),
        (decompose_squared_loss, ([[0.5, 0.5]], [1, 2], [1, 2]), "predictions has 2 entries"),
        (decompose_squared_loss, ([[1]], [0], [1e200]), "rescale targets and predictions"),
        (  # each part is finite, but their total is not
            decompose_squared_loss,
            ([[0.5, 0.5]], [-1e154, 1e154], [1e154]),
            "rescale targets and predictions",
        ),
        (
            decompose_squared_loss,
            ([[0.5, 0.5]], [-1e200, 1e200], [0]),
            "rescale targets and predictions",
        ),
    ],
)
def test_bad_input_is_refused_by_name(function, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        function(*arguments)
