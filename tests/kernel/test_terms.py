"""Building, evaluating and typesetting terms."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from statproof.kernel import (
    Definite,
    E,
    Eq,
    Integral,
    Ne,
    Product,
    Semidefinite,
    ShapeError,
    Sum,
    absolute,
    binomial,
    cos,
    cov,
    define,
    delta,
    det,
    diag,
    differential,
    evaluate,
    exp,
    grad,
    half,
    index,
    indicator,
    inv,
    log,
    log_normal,
    logdet,
    matrix,
    maximum,
    norm2,
    normal_cdf,
    pi,
    rank,
    sigmoid,
    sin,
    sqrt,
    stack,
    tex,
    tr,
    vector,
)
from statproof.kernel.exact import Undefined
from statproof.kernel.instances import instance_at, violation
from statproof.kernel.typeset import definitions, literal, plain
from tests.support.letters import (
    A,
    B,
    I,
    P,
    Q,
    S,
    U,
    X,
    a,
    b,
    bit,
    d,
    f,
    i,
    j,
    label,
    lam,
    n,
    nu,
    one_i,
    p,
    q,
    s,
    u,
    v,
    y,
    z,
)


@pytest.mark.parametrize(
    "build",
    [
        lambda: X @ X,
        lambda: u + y,
        lambda: u * v,
        lambda: A + 1,
        lambda: a / u,
        lambda: A**2,
        lambda: a**u,
        lambda: inv(X),
        lambda: tr(X),
        lambda: det(X),
        lambda: exp(u),
        lambda: Eq(u, u.T),
        lambda: u >= v,
        lambda: Definite(X),
        lambda: Semidefinite(X),
        lambda: y[j],
        lambda: y[1],
        lambda: y[-1],
        lambda: y[a],
        lambda: vector("g", 2)[2],
        lambda: X[j, i],
        lambda: p(s),
        lambda: p(s, s),
        lambda: f(0),
        lambda: a(i),
        lambda: f + 1,
        lambda: Eq(f, 1),
        lambda: Sum(one_i, y[one_i]),
        lambda: Product(s, f(s)),
        lambda: Product(i, X[i]),
        lambda: grad(u, u),
        lambda: grad(tr(S), S),
        lambda: grad(a, a + b),
        lambda: differential(a, u, y),
        lambda: differential(a, f, b),
        lambda: grad(z.T @ z, z),
        lambda: matrix("M", n, d, "symmetric"),
        lambda: matrix("M", n - 1, d),
        lambda: matrix("M", 0, d),
    ],
)
def test_nonsense_cannot_be_written(build):
    with pytest.raises(ShapeError):
        build()


def test_floats_and_unknown_kinds_and_chained_comparisons_are_refused():
    with pytest.raises(TypeError, match="not exact"):
        0.1 * a
    with pytest.raises(TypeError, match="chain"):
        _ = 0 < a < 1
    with pytest.raises(ValueError, match="structure must be one of"):
        matrix("M", d, d, "positive")


x_, a_, p_ = (
    np.array([[1.0, 2], [3, 5], [0, -1]]),
    np.array([[1.0, 2], [-1, 3]]),
    np.array([[2.0, 1], [1, 3]]),
)
u_, y_ = np.array([0.5, -2]), np.array([1.0, -4, 2])
VALUES = {X: x_, A: a_, P: p_, u: u_, y: y_, a: -1.5, lam: 4, f: [2, 5]}


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (X @ inv(A).T, x_ @ np.linalg.inv(a_).T),
        (y - X @ u / lam, y_ - x_ @ u_ / 4),
        (tr(A) * det(A) - n * d, 14),
        (rank(X) + rank(u @ u.T), 3),
        (norm2(X), (x_**2).sum()),
        (Sum(i, y[i] * X[i]), y_ @ x_),
        (Product(i, y[i]), -8),
        (Integral(s, (s + 1) * f(s)), 12),
        (diag(y), np.diag(y_)),
        (stack(i, y[i] * X[i]), y_[:, None] * x_),
        (Sum(i, delta(i, 0) * y[i]), 1),
        (cov(u + A @ z), a_ @ a_.T),
        (cov(z, A @ z), a_.T),
        (grad(u.T @ A @ u, A), np.outer(u_, u_)),
        (sqrt(lam) + lam**a, 2.125),
        (sqrt(lam / 2), math.sqrt(2)),
        (
            exp(a) + 2 * log(lam) + 3 * sin(a) + 5 * cos(a) + pi,
            math.exp(-1.5) + 2 * math.log(4) + 3 * math.sin(-1.5) + 5 * math.cos(-1.5) + math.pi,
        ),
        (exp(0) + 2 * log(1) + 3 * sin(0) + 5 * cos(0) + normal_cdf(0), 6.5),
        (normal_cdf(a), norm.cdf(-1.5)),
        (sigmoid(a), 1 / (1 + math.exp(1.5))),
        (absolute(a) + maximum(a, lam) + indicator(a - a) + 10 * indicator(a), 6.5),
        (binomial(n + 2, d), 10),
        (logdet(P), math.log(5)),
        (log_normal(u, A @ u, P), multivariate_normal(a_ @ u_, p_).logpdf(u_)),
        (log_normal(y, 0, lam), norm(0, 2).logpdf(y_).sum()),
    ],
    ids=lambda value: str(value)[:30],
)
def test_evaluation_agrees_with_numpy(term, expected):
    got = evaluate(term, VALUES)
    assert np.shape(got) == np.shape(expected)
    np.testing.assert_allclose(got, expected, rtol=1e-14)


def test_evaluation_is_exact_until_the_end():
    assert evaluate(a + b - a, {a: 1e30, b: 0.1}) == 0.1
    assert evaluate(3 * a, {a: "1/3"}) == 1
    assert evaluate(n, {vector("g", n + 1): [1, 2, 3]}) == 2


@pytest.mark.parametrize(
    "term", [inv(A), 1 / (a + 1), log(a), sqrt(a), indicator(exp(a) - exp(a))], ids=str
)
def test_an_undefined_value_is_an_error_and_not_a_nan(term):
    with pytest.raises(Undefined):
        evaluate(term, {A: [[1, 2], [2, 4]], a: -1})


@pytest.mark.parametrize(
    "values", [{X: x_, u: y_}, {X: u_, u: u_}, {X: x_}, {X: x_, u: u_, X @ u: y_}]
)
def test_values_must_fit_their_symbols(values):
    with pytest.raises(ShapeError):
        evaluate(X @ u, values)


@pytest.mark.parametrize(
    ("symbol", "good", "bad"),
    [
        (lam, "1/9", 0),
        (nu, 0, -1),
        (q, "1/2", 1),
        (q, "1/2", 0),
        (label, -1, 0),
        (bit, 0, -1),
        (S, [[0, 1], [1, 0]], [[0, 1], [2, 0]]),
        (P, [[2, 1], [1, 1]], [[1, 1], [1, 1]]),
        (P, [[2, 1], [1, 1]], [[2, 1], [0, 2]]),
        (Q, [[1, 1], [1, 1]], [[0, 0], [0, -1]]),
        (U, [[0, 1], [1, 0]], [[1, 1], [1, -1]]),
        (one_i, 2, 3),
        (one_i, 0, -1),
    ],
    ids=str,
)
def test_numbers_must_meet_their_declarations(symbol, good, bad):
    assert violation(instance_at({n: 3, symbol: good}), []) is None
    assert violation(instance_at({n: 3, symbol: bad}), [])


def test_a_comparison_is_true_false_or_left_open():
    at = instance_at({a: 1, y: [1, 0]})
    claims = [
        a >= 1,
        a > 1,
        a <= 1,
        a < 1,
        a < 2,
        Eq(a, 1),
        Ne(a, 1),
        Ne(y, 0),
        y[i] >= 0,
        y[i] > 0,
        exp(a) > 2,
    ]
    assert [at.truth(c) for c in claims] == [
        True,
        False,
        True,
        False,
        True,
        True,
        False,
        True,
        True,
        False,
        True,
    ]
    assert [at.truth(c) for c in (Eq(log(exp(a)), a), log(exp(a)) > a, Ne(log(exp(a)), a))] == [
        None
    ] * 3


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (inv(X.T @ X + lam * I) @ X.T @ y, "(Xᵀ X + λ I)⁻¹ Xᵀ y"),
        (a - (b - lam), "a - (b - λ)"),
        (a - b * lam, "a - b λ"),
        (-(a + b), "-(a + b)"),
        ((a + b) * lam, "(a + b) λ"),
        (a * -b, "a (-b)"),
        ((-a) ** 2, "(-a)²"),
        (-(a**2), "-a²"),
        ((A @ B).T, "(A B)ᵀ"),
        (inv(A.T), "(Aᵀ)⁻¹"),
        ((-a + b) * lam, "(-a + b) λ"),
        ((-a + b) / lam, "(-a + b)/λ"),
        (a - (-b + lam), "a - (-b + λ)"),
        (a + (-b - lam), "a - b - λ"),
        (Sum(i, y[i] + a), "Σᵢ (yᵢ + a)"),
        (Sum(i, y[i]) * a, "(Σᵢ yᵢ) a"),
        (a * Sum(i, y[i]) * b, "(a Σᵢ yᵢ) b"),
        (Sum(i, y[i]) ** 2, "(Σᵢ yᵢ)²"),
        (log(lam) * a, "(log λ) a"),
        (log(lam * q), "log (λ q)"),
        (a / (b * lam), "a/(b λ)"),
        (f(s) / (f(s) * f(s)), "f(s)/(f(s) f(s))"),
        (-log(lam) / 2, "-log λ/2"),
        (X[i].T @ u, "xᵢᵀ u"),
        (2 * (3 * a), "2 · 3 a"),
        (sqrt(u.T @ u) * sqrt(lam), "√(uᵀ u) √λ"),
        (E(z @ z.T), "E[z zᵀ]"),
        (Integral(s, f(s)), "∫ f(s) ds"),
        (Sum(index("j", d + 1), a), "Σⱼ₌₀^d a"),
        (define("s", a + b) * lam, "s λ"),
    ],
    ids=str,
)
def test_a_term_is_typeset_as_written_with_the_brackets_it_needs(term, printed):
    assert str(term) == printed


def test_tex_and_numbers():
    assert tex(half * norm2(u) >= -a / b) == r"\tfrac{1}{2} \lVert u\rVert^{2} \ge -\frac{a}{b}"
    assert plain(f"${literal([[Fraction(-1, 2), 3], [0, 1]])}$") == "[[-1/2, 3], [0, 1]]"


def test_one_name_over_two_ranges_is_two_definitions():
    names = [define("p(#1)", body, at) for body, at in [(y[i], i), (u[j], j), (y[one_i], one_i)]]
    assert list(map(str, definitions(names))) == ["p(i) = yᵢ", "p(j) = uⱼ"]


def test_a_name_is_explained_after_the_names_it_uses():
    inner = define("s", a + b)
    assert list(map(str, definitions([define("t", inner * inner) + inner]))) == [
        "s = a + b",
        "t = s s",
    ]
