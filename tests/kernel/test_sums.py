"""The standard form of sums, products and expectations joins what is equal, and nothing else."""

import pytest

from statproof.kernel import (
    E,
    Eq,
    Integral,
    Product,
    Sum,
    cos,
    delta,
    element,
    index,
    scalar,
    sin,
    sqrt,
    vector,
)
from tests.support.letters import (
    A,
    X,
    Z,
    a,
    b,
    derives,
    f,
    i,
    j,
    k,
    l,
    lam,
    n,
    one_i,
    p,
    s,
    t,
    weights,
    y,
    z,
)

m, other_i = index("m", n), element("i_1", i)
cube, masses = scalar("H_{#1 #2 #3}", over=(i, k, m)), vector("g", n, "nonnegative")
negative = cos(2) * weights[i] - 1


def modulus(value):
    return sqrt(value**2)


def nested(body, outer, middle, inner):
    """Three sums that cannot be merged."""
    return Sum(outer, sin(Sum(middle, sin(Sum(inner, body)))))


# a true claim, a false neighbour, and any assumptions
VARIABLES = {
    "an index starts at zero": (i >= 0, i > 0),
    "an index is not negative": (i + 1 > 0, i < 0),
    "a point is only real": (s * s - 2 * s + 1 >= 0, s >= 0),
    "a bound point is only real": (
        Eq(modulus(Sum(i, i)), Sum(i, i)),
        Eq(Integral(s, modulus(s) * f(s)), Integral(s, s * f(s))),
    ),
    "and so it stays when integrals merge": (
        Eq(Sum((i, j), modulus(j) * X[i, j]), Sum((i, j), j * X[i, j])),
        Eq(Integral((s, t), modulus(t) * p(s, t)), Integral((s, t), t * p(s, t))),
    ),
}

SUMS = {
    "three sums merge": (
        Eq(
            Sum((i, j, l), X[i, j] * A[j, l] * Z[i, l]), Sum((l, j, i), X[i, j] * A[j, l] * Z[i, l])
        ),
        Eq(
            Sum((i, j, l), X[i, j] * A[j, l] * Z[i, l]), Sum((i, j, l), X[i, j] * A[l, j] * Z[i, l])
        ),
    ),
    "three depths keep their indices apart": (
        Eq(nested(cube(i, k, m), i, k, m), nested(cube(k, m, i), k, m, i)),
        Eq(nested(cube(i, k, m), i, k, m), nested(cube(k, i, m), i, k, m)),
    ),
    "a squared delta": (Eq(Sum(i, delta(i, k) ** 2 * y[i]), y[k]), Eq(Sum(i, delta(i, k) ** 2), n)),
    "no dividing by a delta": (
        lam * delta(one_i, other_i) * a >= 0,
        a >= 0,
        delta(one_i, other_i) * a >= 0,
    ),
    "the mean of a constant": (Eq(E(a + b), a + b), Eq(E(a + b), 0)),
    "the mean of zero": (Eq(E(a - a), 0), Eq(E(a - a), 1)),
    "brackets inside a mean": (
        Eq(E(a + z[j] * (z[j] + 1)), a + 1),
        Eq(E(a + z[j] * (z[j] + 1)), a),
    ),
}

PRODUCTS = {
    "negative factors": (Sum(i, negative) < 0, Product(i, negative) < 0),
    **{
        f"a constant beside {kind}": (
            Eq(Product(i, 2 * factor), 2**n * Product(i, factor)),
            Eq(Product(i, 2 * factor), Product(i, factor)),
        )
        for kind, factor in [
            ("a weight", weights[i]),
            ("a real", y[i]),
            ("a root", sqrt(masses[i])),
        ]
    },
    **{
        f"a product of {kind} may be zero": (
            Eq(Product(i, 2 * factor), 0),
            Eq(a, 0),
            Eq(Product(i, factor), 0),
        )
        for kind, factor in [("reals", y[i]), ("roots", sqrt(masses[i]))]
    },
}

CLAIMS = VARIABLES | SUMS | PRODUCTS


@pytest.mark.parametrize("name", CLAIMS)
def test_claim(name):
    true, false, *given = CLAIMS[name]
    assert derives(true, given)
    assert not derives(false, given)
