"""Shapes that must be refused, and batches that must be decided row by row."""

import numpy as np
import pytest

from statref.decision._arguments import logarithms
from statref.decision.expected_loss import classify_or_reject, conditional_risk, total_risk
from statref.errors import InvalidInput


def test_each_row_gets_its_own_class():
    assert classify_or_reject([[0.9, 0.1], [0.2, 0.8], [0.5, 0.5]], threshold=0.6).tolist() == [
        0,
        1,
        2,
    ]


def test_the_loss_must_have_a_row_for_each_class():
    with pytest.raises(InvalidInput, match="loss"):
        conditional_risk([0.5, 0.5], np.ones((3, 2)))


def test_there_must_be_a_decision_for_each_input():
    with pytest.raises(InvalidInput, match="decisions"):
        total_risk(joint=np.full((2, 2), 0.25), loss=np.eye(2), decisions=[0, 1, 0])


@pytest.mark.parametrize("dtype", [float, int, object])
def test_logarithms_have_one_axis_or_two(dtype):
    for shape in [(2,), (2, 2)]:
        assert logarithms("scores", np.zeros(shape, dtype)).shape == shape
    with pytest.raises(InvalidInput, match="scores"):
        logarithms("scores", np.zeros((2, 2, 2), dtype))
