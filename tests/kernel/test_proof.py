"""Chains of steps, what they may lean on, and the strength that they earn."""

from itertools import islice

import pytest

from statproof.kernel import (
    Definite,
    E,
    Eq,
    Ne,
    Proof,
    ShapeError,
    Sum,
    above,
    at_least,
    at_most,
    below,
    check,
    det,
    equals,
    exp,
    inv,
    lemmas,
    log,
    logdet,
    matrix,
    norm2,
    tr,
    vector,
)
from statproof.kernel.sampling import draw_instances
from statproof.kernel.scalars import Stuck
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
    d,
    derives,
    i,
    j,
    lam,
    n,
    nu,
    one,
    q,
    r,
    u,
    v,
    weights,
    y,
    z,
)


def test_the_three_outcomes():
    assert str(check(Eq(inv(A) @ A, I))) == "proved (all-sizes), if A is invertible"
    refuted = check(Eq(a + 1, a))
    assert refuted.status == "refuted" and not refuted
    assert "at a = " in str(refuted)
    unknown = check(Eq(det(A @ B), det(A) * det(B)))
    assert unknown.status == "unknown" and not unknown


def test_a_claim_must_be_a_relation():
    with pytest.raises(TypeError, match="claim must be a relation"):
        check(A == A)


@pytest.mark.parametrize(
    "given",
    [
        [a > 1, a < 0],
        [Eq(a, 1), Eq(a, 2)],
        [Eq(X.T @ X, -I)],
        [Eq(lam, 0)],
        [Ne(a, a)],
        [Definite(-P)],
        [exp(a) > exp(a)],
    ],
    ids=str,
)
def test_assumptions_that_cannot_hold_prove_nothing(given):
    assert check(Eq(b, b), given).status == "unknown"


def test_an_undeclared_divisor_is_named():
    assert "divisor is not declared non-zero" in check(Eq(a / a, 1)).detail
    assert check(Eq(a / a, 1), [Ne(a, 0)])


def test_an_assumption_cannot_vouch_for_its_own_divisor():
    assert not derives(Eq(a, a), [1 / a > 0])
    assert derives(Eq(a, a), [Ne(a, 0), 1 / a > 0])


def test_an_inverse_is_recorded_wherever_it_enters():
    detour = Proof(u, equals(inv(A) @ A @ u, ""), equals(u, ""))
    assert detour.outcome.invertible == (A,)
    assert Proof(u, equals(u, "", by=detour)).outcome.invertible == (A,)
    assert check(Eq(u, u), [Eq(inv(B) @ v, u)]).invertible == (B,)
    assert check(Eq(inv(P + Q) @ (P + Q), I)).invertible == ()


@pytest.mark.parametrize(
    ("steps", "kind"),
    [
        ([equals], "="),
        ([equals, at_least], ">="),
        ([at_least, above, equals], ">"),
        ([below, at_most], "<"),
        ([at_most], "<="),
    ],
)
def test_a_chain_concludes_what_its_steps_allow(steps, kind):
    conclusion = Proof(a, *(step(b, "") for step in steps)).conclusion
    assert (conclusion.left, conclusion.kind, conclusion.right) == (a, kind, b)


def test_a_chain_cannot_turn_round_or_be_empty():
    for steps in ([above(b, ""), below(a, "")], []):
        with pytest.raises(ShapeError):
            _ = Proof(a, *steps).conclusion


def test_every_step_is_checked_and_not_only_the_ends():
    wrong = Proof(a, equals(a + 1, ""), equals(a, ""))
    assert wrong.outcome.status == "refuted"
    with pytest.raises(Stuck):
        wrong.derive()


def test_a_gap_must_be_the_difference_and_have_the_sign():
    assert Proof(norm2(u) + norm2(v), at_least(2 * u.T @ v, "", gap=norm2(u - v))).outcome
    assert Proof(2 * u.T @ v, at_most(norm2(u) + norm2(v), "", gap=norm2(u - v))).outcome
    for step in (
        at_least(2 * u.T @ v, "", gap=norm2(u + v)),
        above(2 * u.T @ v, "", gap=norm2(u - v)),
        at_least(norm2(u) + norm2(v) - a, "", gap=a),
    ):
        with pytest.raises(Stuck):
            Proof(norm2(u) + norm2(v), step).derive()


def test_a_step_cannot_lean_on_what_is_not_assumed():
    assert not derives(Eq(a, b), by=[Eq(a, b)])
    conditional = Proof(a, equals(b, ""), given=[Eq(a, b)])
    assert not derives(Eq(a, b), by=[conditional])
    assert derives(Eq(exp(a), exp(b)), [Eq(b - a, 0)], by=[conditional])


def test_a_step_cannot_lean_on_a_proof_that_failed():
    assert not derives(Eq(a, b), by=[Proof(a, equals(b, ""))])
    determinants = Eq(det(A @ B), det(A) * det(B))
    assert not derives(determinants, by=[Proof(determinants.left, equals(determinants.right, ""))])


def test_a_lemma_needs_its_premises():
    assert not derives(logdet(S) - logdet(P) <= tr(inv(P) @ S) - d, by=[lemmas.logdet_bound(S, P)])
    average = lemmas.jensen(i, weights[i], exp(y[i]))
    assert not derives(average.conclusions[0], by=[average])
    assert derives(average.conclusions[0], [Eq(one.T @ weights, 1)], by=[average])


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


USES = {
    lemmas.log_bound: (lam,),
    lemmas.log_increasing: (q, lam),
    lemmas.exp_bound: (a,),
    lemmas.jensen: (i, weights[i], exp(y[i])),
    lemmas.binomial_theorem: (a, n),
    lemmas.det_product: (A, B),
    lemmas.logdet_inverse: (P,),
    lemmas.logdet_spectral: (P, U, vector("v", d, "positive"), j),
    lemmas.logdet_scaled: (lam, P),
    lemmas.determinant_lemma: (P, X.T, matrix("C", n, n, "definite")),
    lemmas.logdet_bound: (P, Q + U @ P @ U.T),
    lemmas.rank_product: (X @ u @ v.T, X.T),
    lemmas.gaussian_affine: (),
    lemmas.gaussian_integral: (),
}


def test_every_lemma_is_tried_here():
    assert {lemma(*arguments).name for lemma, arguments in USES.items()} == lemmas.LEMMAS.keys()


@pytest.mark.parametrize("lemma", USES, ids=lambda lemma: lemma.__name__)
def test_a_lemma_is_true_of_numbers(lemma):
    citation = lemma(*USES[lemma])
    instances = list(islice(draw_instances(citation.conclusions, citation.premises, {}), 12))
    assert len(instances) == 12
    assert all(at.truth(claim) is not False for at in instances for claim in citation.conclusions)


def test_a_twin_must_be_false_and_on_the_subject():
    step = equals(a * a, "")
    assert Proof(a**2, step, twin=2 * a).refute_twin().status == "refuted"
    assert Proof(a**2, step, twin=a * a + 0).refute_twin().status == "unknown"
    assert Proof(a**2, step, given=[Eq(a, 2)], twin=2 * a).refute_twin().status == "unknown"
    with pytest.raises(ShapeError, match="twin"):
        Proof(a**2, step, twin=Eq(b, 0))


def test_an_assumption_is_about_the_law_of_the_noise_and_not_one_outcome():
    with pytest.raises(ShapeError, match="outcome"):
        check(Eq(E(z), u), [Eq(z, u)])
    assert check(Eq(tr(A), 1), [Eq(E(z.T @ A @ z), 1)])


def test_constrained_symbols_are_drawn_exactly():
    given = [Eq(Sum(i, weights[i]), 1), Eq(X.T @ r, 0), nu > 2]
    assert check(Eq(Sum(i, weights[i]) + u.T @ X.T @ r, 1), given, example={n: 5})
