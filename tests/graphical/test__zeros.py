from fractions import Fraction

import numpy as np
import pytest

from statref.graphical._zeros import _is_consistent


@pytest.mark.parametrize(
    "design",
    [
        [[2], [3]],
        [[1, 1, 0], [0, 1, 1], [1, 0, 1], [0, 0, 1]],
        [[4, 6], [6, 4], [9, 1]],
    ],
)
def test_elimination_is_exact_when_a_pivot_is_not_one(design):
    """In each design the last row is a combination of the others, so they fix its value."""
    design = np.array(design, dtype=object)
    potentials = np.array([Fraction(2, 3), Fraction(5), Fraction(1, 7)])[: design.shape[1]]
    values = (potentials**design).prod(axis=1)
    assert _is_consistent(design, values)
    values[-1] *= 2
    assert not _is_consistent(design, values)
