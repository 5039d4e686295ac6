import numpy as np
import pytest

from statref.errors import SingularCovariance
from statref.graphical._completion import _best_row, _clear_row, _solve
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


def test_the_lasso_of_a_row_is_solved_from_any_start():
    """A wild start sends several weights across zero at once. Dropping the wrong one cycles."""
    rng, d, bound = np.random.default_rng(0), 8, 0.5
    for _ in range(100):
        X = rng.normal(size=(d + 1, d)) + 3 * rng.normal(size=(d + 1, 1))
        W, s, start = X.T @ X / len(X), rng.normal(size=d), np.append(0, rng.normal(size=d - 1))
        beta, _ = _best_row(W, s, np.full(d, bound), start, 0)
        pull, on = (s - W @ beta)[1:], beta[1:] != 0
        assert beta[0] == 0 and (abs(pull[~on]) <= bound).all()
        assert_close(pull[on], bound * np.sign(beta[1:][on]), scale=(abs(W) @ abs(beta)).max())
