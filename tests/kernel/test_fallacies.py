"""Arguments that look sound and are not, and true claims that numbers must not refute."""

import pytest

from statproof.kernel import Eq, Ne, Sum, check, det, indicator
from statproof.kernel.checker import is_safe
from tests.support.letters import P, a, bit, d, derives, i, k, n, y


falling = 2 / (n * d) - 1  # 1 at n = d = 1, then 0, then negative


@pytest.mark.parametrize(
    "claim",
    [
        Ne(falling, 0),
        Ne(20 / ((i + 1) * d) - 1, 0),
        Eq(falling / falling, 1),
        Eq(bit**falling, bit),
    ],
    ids=str,
)
def test_a_reciprocal_of_sizes_is_not_least_at_the_least_sizes(claim):
    assert not derives(claim)


def test_a_certificate_cannot_divide_by_a_difference_of_reciprocals():
    assert not is_safe(1 / (2 / (n.data * d.data) - 1))
    assert check(Ne(2 / (n * d) + 1, 0))


def test_a_case_at_one_index_says_nothing_of_a_determinant_at_another():
    # Where yᵢ > 0 the sum counts, and at odd d another yₖ can make it as negative as one likes.
    factor = 1 + (1 - indicator(-y[i])) * Sum(k, det(y[k] * P)) / 10**6
    assert not derives(det(factor * P) > 0)
    assert derives(Sum(k, det(y[k] * P)) + a**2 > 0, [y[i] > 0])
