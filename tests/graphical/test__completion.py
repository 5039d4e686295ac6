import numpy as np
import pytest

from statref.errors import SingularCovariance
from statref.graphical._completion import _clear_row, _solve
from tests.support.tolerance import assert_close


def test_clearing_a_row_of_the_inverse_moves_only_the_free_entries_of_the_covariance():
    """The best W₀₂ makes 0 and 2 independent given 1, so it is W₀₁W₁₂/W₁₁."""
    W = np.array([[4, 1, 3], [1, 2, 1], [3, 1, 5]])
    best = np.array([[4, 1, 0.5], [1, 2, 1], [0.5, 1, 5]])
    cleared = _clear_row(np.linalg.inv(W), 0, np.array([False, False, True]))
    assert_close(cleared, np.linalg.inv(best))


def test_a_singular_block_is_refused_like_a_singular_covariance():
    with pytest.raises(SingularCovariance, match="no minimum exists"):
        _solve(np.ones((2, 2)), np.ones(2))
