"""What the steps of a proof leave on its record: inverses, lemmas and a strength."""

import pytest

from statproof.kernel import (
    Eq,
    Proof,
    Sum,
    at_least,
    at_most,
    check,
    define,
    differential,
    equals,
    inv,
    lemmas,
    log,
    matrix,
    size,
    tr,
)
from tests.support.letters import A, B, I, In, P, Q, a, d, i, j, k, lam, n, s, u, v

G, H = matrix("G_{#1 #2}", d, d, over=(i, k)), matrix("H_{#1 #2}", d, d, over=(i, k))
small, m = matrix("A", 2, 2), size("m")


def record(line, given=(), by=()):
    """What the rules alone say of a step that repeats its line."""
    return Proof(line, equals(line, "", by=by), given=given).derive()


def test_an_inverse_is_recorded_wherever_it_enters():
    detour = Proof(u, equals(inv(A) @ A @ u, ""), equals(u, ""))
    assert detour.outcome.invertible == (A,)
    assert Proof(u, equals(u, "", by=detour)).outcome.invertible == (A,)
    assert check(Eq(u, u), [Eq(inv(B) @ v, u)]).invertible == (B,)
    assert check(Eq(inv(P + Q) @ (P + Q), I)).invertible == ()


# What is met after an assumption that inverts B: further assumptions, and supports.
LATER = {
    "an assumption": lambda: ([a > 0], []),
    "a premise": lambda: ([], [lam > 0]),
    "a lemma": lambda: ([], [lemmas.exp_bound(a)]),
}


@pytest.mark.parametrize("name", LATER)
def test_an_inverse_stays_on_the_record(name):
    given, by = LATER[name]()
    assert record(u, [Eq(inv(B) @ v, u), *given], by).invertible == (B,)


# Two matrices that are given one name, and the number of assumptions that inverting both makes.
NAMESAKES = {
    "renamed indices": lambda: (G(i, k), G(k, i), 1),
    "a diagonal and the whole family": lambda: (G(i, k), G(i, i), 2),
    "indices of one range": lambda: (A - i * I, A - k * I, 1),
    "indices of two ranges": lambda: (A - i * I, A - j * I, 2),
    "a derivative and its value": lambda: (differential(G(i, k), G, H), H(i, k), 1),
}


@pytest.mark.parametrize("name", NAMESAKES)
def test_two_inverses_are_one_assumption_only_if_they_say_the_same(name):
    first, second, count = NAMESAKES[name]()
    assert len(record(inv(define("M", first)) + inv(define("M", second))).invertible) == count


def test_a_lemma_is_named_once():
    outcome = record(a, by=[lemmas.exp_bound(a), lemmas.exp_bound(lam)])
    assert outcome.lemmas == ("the tangent bound on the exponential",)
    assert outcome.detail == ""


def test_strength_follows_from_what_was_used():
    cited = Proof(log(lam), at_most(lam - 1, "", by=lemmas.log_bound(lam)))
    assert cited.outcome.strength == "cited"
    inherited = Proof(2 * log(lam), at_most(2 * lam - 2, "", by=cited)).outcome
    assert (inherited.strength, inherited.lemmas) == ("cited", cited.outcome.lemmas)
    small = matrix("A", 2, 2)
    fixed = Proof(tr(small.T), equals(tr(small), ""))
    assert fixed.outcome.strength == "fixed-size"
    assert Proof(a, equals(a, "", by=fixed)).outcome.strength == "fixed-size"
    assert check(Eq(a, a), [tr(small) > a]).strength == "fixed-size"
    assert check(Eq(a + a, 2 * a)).strength == "all-sizes"


# A proof that uses the matrix M in one place, and its strength if the size of M is a letter.
PLACES = {
    "a gap": (lambda M: Proof(a, at_least(a, "", gap=tr(M) - tr(M.T))).derive(), "all-sizes"),
    "a relation that is cited": (lambda M: record(a, by=[Eq(M, M)]), "all-sizes"),
    "a line that cites a proof": (
        lambda M: record(M, by=[Proof(a, equals(a, ""))]),
        "all-sizes",
    ),
    "a line that cites a lemma": (lambda M: record(M, by=[lemmas.exp_bound(a)]), "cited"),
}


@pytest.mark.parametrize("name", PLACES)
def test_a_fixed_size_counts_wherever_it_stands(name):
    outcome, strength = PLACES[name]
    assert outcome(A).strength == strength
    assert outcome(small).strength == "fixed-size"


@pytest.mark.parametrize(
    "limit",
    [n <= 100, n <= 4998, Eq(n, 1000), Eq(n, 5000), Eq(tr(In), 16), Eq(Sum(i, 1), 1000)],
    ids=str,
)
def test_a_generous_limit_on_a_size_still_fixes_it(limit):
    assert record(a, [limit]).strength == "fixed-size"


NO_LIMIT = {
    "a letter that is no size": a < n,
    "the measure of a space": Eq(Sum(s, 1), 1),
    "a lower bound": n >= 100,
    "one size twice another": Eq(n, 2 * d),
    "three sizes in a row": Eq((n - d - 1) ** 2 + (d - m - 1) ** 2, 0),
}


@pytest.mark.parametrize("name", NO_LIMIT)
def test_an_assumption_that_leaves_sizes_unbounded_keeps_the_strength(name):
    assert record(a, [NO_LIMIT[name]]).strength == "all-sizes"
