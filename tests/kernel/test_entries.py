"""Writing a matrix out keeps every index, and gives an entry no sign that it lacks."""

import pytest

from statproof.kernel import (
    E,
    Eq,
    Integral,
    Product,
    Sum,
    delta,
    det,
    index,
    inv,
    log,
    logdet,
    matrix,
    ones,
    scalar,
    sqrt,
    stack,
    tr,
    unit,
    vector,
)
from tests.support.letters import (
    A,
    I,
    In,
    P,
    S,
    a,
    d,
    derives,
    i,
    j,
    k,
    l,
    n,
    one,
    r,
    s,
    weights,
    y,
    z,
)

only, two = index("o", 1), index("m", 2)
g, h = vector("g", 2), vector("h", 2)
C, W = matrix("C", 2, 2), matrix("W", 2, n)
x = scalar("x_#1", over=(i,))
M, N = matrix("M_#1", d, d, over=(i,)), matrix("N_#1", d, d, over=(i,))
F = matrix("F_#1", 2, 2, "symmetric", over=(i,))
G = matrix("G_#1", d, d, "definite", over=(i,))
share = 1 / (1 + weights[i])

# left side, what it equals, what it does not, and any assumptions
EQUATIONS = {
    "a fixed product": (Product(two, g[two]), g[0] * g[1], g[0] + g[1]),
    "a fixed inner product": (g.T @ h, g[0] * h[0] + g[1] * h[1], g[0] * h[0] * g[1] * h[1]),
    "a fixed trace": (tr(C), C[0, 0] + C[1, 1], C[0, 0] * C[1, 1]),
    "the second of two entries": (g[1], ones(2).T @ g - g[0], g[0]),
    "unit vectors of length two": (Sum(two, unit(two)), ones(2), 2 * ones(2)),
    "a unit vector of length one": (Sum(i, y[i] * unit(only)), one.T @ y, 0),
    "the only column": (Sum(i, y[i, only]), one.T @ y, y[0]),
    "any row of a fixed number": (Sum(i, W[two, i] * y[i]), y.T @ W.T @ unit(two), (W @ y)[0]),
    "a factor on the right": (y * 2, stack(i, 2 * y[i]), 2 * y[0] * one),
    "a family": (Sum(i, delta(i, k) * x(i)), x(k), x(0)),
    "a symmetric matrix": (Sum((j, l), S[j, l] * A[j, l]), tr(S @ A), tr(S) * tr(A)),
    "a symmetric family": (Sum(i, F(i)[1, 0]), Sum(i, F(i))[0, 1], n * F(k)[1, 0]),
    "off the diagonal": (F(i)[1, 0], F(i)[0, 1], F(i)[1, 1]),
    "split as written": (Sum(i, share + y[i]), Sum(i, share) + one.T @ y, Sum(i, share)),
    "a determinant varies with its index": (
        Sum((i, k), det(M(i)) * (y[i] - y[k])),
        n * Sum(i, det(M(i)) * y[i]) - Sum(i, det(M(i))) * Sum(i, y[i]),
        0,
    ),
    "two indices in a determinant": (
        det(M(i) + N(k) + M(k)),
        det(M(i) + M(k) + N(k)),
        det(M(i) + N(k) + M(i)),
    ),
    "two indices in either order": (
        Sum((i, k), det(M(i) + N(k)) * y[i] * r[k] - det(N(k) + M(i)) * y[k] * r[i]),
        Sum((i, k), det(M(i) + N(k)) * y[i] * r[k] - det(N(i) + M(k)) * y[i] * r[k]),
        0,
    ),
    "a determinant without noise": (E(det(A) * (z.T @ z)), d * det(A), det(A)),
    "positive determinants": (
        log(Product(i, det(G(i)))),
        Sum(i, logdet(G(i))),
        logdet(Sum(i, G(i))),
    ),
    "an assumption entry by entry": (
        stack(i, y[i] ** 2),
        stack(i, r[i] ** 2),
        stack(i, r[i]),
        Eq(y, r),
    ),
    "an assumption on and off the diagonal": (
        stack(i, a * y[i] * unit(i)),
        Sum(i, y[i] * (unit(i) @ unit(i).T)),
        y @ one.T,
        Eq(a, 1),
    ),
}

# a true claim, a false neighbour, and any assumptions
CLAIMS = {
    "an index is not negative, but a point may be": (i >= 0, s >= 0),
    "so too under a sum": (
        Eq(Sum(i, sqrt(i**2)), Sum(i, i)),
        Eq(Integral(s, sqrt(s**2)), Integral(s, s)),
    ),
    "so too in a determinant": (det((i + 1) * P) > 0, det((s + 1) * P) > 0),
    "a definite matrix may have negative entries": (inv(P)[j, j] > 0, inv(P)[j, l] > 0),
    "the sign of a sum split as written": (
        Sum(i, share + y[i]) > one.T @ y,
        Sum(i, share + y[i]) > Sum(i, share),
    ),
    "an assumption of another shape": (  # it holds for every a if d = 1
        Eq(a * I, a * (ones(d) @ ones(d).T)),
        Eq(a * In, a * (one @ one.T)),
        Eq(a * I, a * (ones(d) @ ones(d).T)),
    ),
}


@pytest.mark.parametrize("name", EQUATIONS)
def test_equation(name):
    left, right, wrong, *given = EQUATIONS[name]
    assert derives(Eq(left, right), given)
    assert not derives(Eq(left, wrong), given)


@pytest.mark.parametrize("name", CLAIMS)
def test_claim(name):
    true, false, *given = CLAIMS[name]
    assert derives(true, given)
    assert not derives(false, given)
