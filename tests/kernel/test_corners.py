"""Corners in which a false statement could pass, or a true one be refuted."""

import pytest

from statproof.kernel import (
    Eq,
    Integral,
    ShapeError,
    Sum,
    binomial,
    check,
    det,
    differential,
    evaluate,
    exp,
    index,
    inv,
    log_normal,
    matrix,
    rank,
    scalar,
    sqrt,
    tex,
    tr,
    vector,
)
from statproof.script import Counterexample, Refutation
from tests.support.letters import (
    A,
    P,
    X,
    a,
    b,
    d,
    derives,
    f,
    i,
    j,
    k,
    lam,
    n,
    r,
    s,
    u,
    weights,
    y,
    z2,
)


def test_asking_for_a_sign_inside_a_sum_does_not_let_its_index_escape():
    weighted = Sum(i, r[i] * det(a * P) * (10 + weights[i]))
    assert not derives(weighted <= 0, [Sum(i, r[i]) <= 0, a > 0])


def test_each_inverse_under_a_sum_is_recorded_by_its_own_indices():
    G = matrix("G_{#1 #2}", d, d, over=(i, k))
    total = Sum((i, k), inv(G(i, k)) + inv(G(i, i)))
    assert [tex(m) for m in check(Eq(total, total)).invertible] == ["G_{i k}", "G_{i i}"]


def test_an_assumption_is_about_every_index_even_if_an_example_names_one():
    assert not Refutation(Sum(i, y[i]) >= 0, given=[y[i] >= 0], at={y: [1, -5], i: 0}).run().passed


def test_a_size_of_zero_refutes_nothing():
    assert not Refutation(n >= 1, at={n: 0}).run().passed


def test_a_predicate_that_returns_nothing_refutes_nothing():
    assert not Counterexample("", lambda: {"a": 1}, lambda a: None).run().passed


def test_an_assumption_that_bounds_a_size_fixes_it():
    assert check(Eq(n * tr(A), 2 * tr(A)), [Eq(n, 2)]).strength == "fixed-size"
    assert check(n * lam <= 3 * lam, [n <= 3]).strength == "fixed-size"
    assert check(n * lam < (d + 1) * lam, [n < d + 1]).strength == "all-sizes"


@pytest.mark.parametrize(
    "claim",
    [Eq(binomial(lam, 1), lam), Eq(binomial(n, i - 1), 1 + 0 * y[i]), rank(sqrt(2) * A) >= 0],
    ids=str,
)
def test_what_has_no_value_is_not_refuted(claim):
    assert check(claim).status == "unknown"


def test_extremes_end_in_an_answer():
    assert check(Eq(a**1000, a)).status == "refuted"
    assert check(Eq(log_normal(u, 0, 1), log_normal(-u, 0, 1)))
    assert evaluate((sqrt(lam) - sqrt(lam)) ** 2, {lam: 2}) == 0


def test_mistakes_are_named():
    for given in ([a == b], a > 0):
        with pytest.raises(TypeError, match="given must be"):
            check(Eq(a, a), given)
    for example in ({n: 0}, {n: 1.5}, {d: n}, {vector("g", n + 1): [1]}):
        with pytest.raises(ShapeError):
            check(Eq(X, X), example=example)


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (-Sum(i, y[i]) * r[i], r"-\left(\sum_{i} y_{i}\right) r_{i}"),
        (-3 * 2**n, r"-3 \cdot 2^{n}"),
        (1 * (-a + b) * lam, r"(-a + b) \lambda"),
        (-1 * (a + b), "-(a + b)"),
        (z2[j] ** 2, "(z'_{j})^{2}"),
        (scalar(r"w^{\mathrm{ML}}") ** 2, r"(w^{\mathrm{ML}})^{2}"),
        (exp(scalar("g", over=(i,))(k)), r"\exp(g_{k})"),
        (Sum((i, index("i", d)), X[i, index("i", d)]), r"\sum_{i} \sum_{i'} X_{i i'}"),
    ],
    ids=str,
)
def test_different_terms_do_not_print_alike(term, printed):
    assert tex(term) == printed


def test_only_a_one_by_one_matrix_is_its_own_determinant():
    assert det(a) is a
    assert det(matrix("M", 2, 2)).is_scalar


def test_a_family_is_differentiated_along_a_family():
    h = scalar("h(#1)", over=(s,))
    slope = differential(Integral(s, f(s) ** 2), f, h)
    assert derives(Eq(slope, Integral(s, 2 * f(s) * h(s))))
    assert not derives(Eq(slope, Integral(s, 2 * f(s))))
