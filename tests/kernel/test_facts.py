"""An assumption is used at the indices of which it speaks, and a claim keeps its relation."""

from statproof.kernel import Eq, Ne, element, grad, index, vector
from tests.support.letters import a, derives, u, v


def test_an_assumption_over_a_fixed_range_holds_at_each_number():
    m, g = index("m", 3), vector("g", 3)
    claim = Eq(g[0] + g[2], 2 * a)
    assert derives(claim, [Eq(g[m], a)])
    assert not derives(claim, [Eq(g[element("m_0", m)], a)])


def test_a_gradient_does_not_differ_from_its_value():
    slope = grad(u.T @ v, u)
    assert derives(Eq(slope, v))
    assert not derives(Ne(slope, v))
    assert not derives(Ne(v, slope))
