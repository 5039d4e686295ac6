"""What is visibly positive. Trusted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache

import sympy

from statproof.kernel.entries import Entries
from statproof.kernel.facts import instances
from statproof.kernel.operations import Eq
from statproof.kernel.scalars import Expr, Stuck
from statproof.kernel.terms import (
    Relation,
    Term,
    bind,
    fresh,
    opened,
    replace,
    subterms,
    term,
)


class Sign(IntEnum):
    """Of a scalar; or of a symmetric matrix, as semidefinite and definite."""

    UNKNOWN = 0
    NONNEGATIVE = 1
    POSITIVE = 2


PROMISED = dict.fromkeys((">", "<", "definite"), Sign.POSITIVE)
PROMISED |= dict.fromkeys((">=", "<=", "semidefinite"), Sign.NONNEGATIVE)


def _sympy_sign(value: Expr) -> Sign:
    return Sign(bool(value.is_positive) + bool(value.is_nonnegative))


def _chain(node: Term) -> list[Term]:
    """The factors of a matrix product."""
    if node.op == "matmul":
        return _chain(node.args[0]) + _chain(node.args[1])
    if node.op == "transpose" and node.args[0].op == "matmul":
        return [factor.T for factor in reversed(_chain(node.args[0]))]
    return [node]


class Signs:
    """The signs of core terms, given some facts in core form."""

    def __init__(self, facts: Sequence[Relation]) -> None:
        self.facts = tuple(facts)
        self.entries = Entries(self.is_definite)
        self.of = cache(self._of)
        self._asking: set[Term] = set()

    def is_definite(self, node: Term) -> bool:
        if node in self._asking:  # a fact about a determinant leads back to the same question
            return False
        self._asking.add(node)
        try:
            return self.of(node) == Sign.POSITIVE
        finally:
            self._asking.remove(node)

    def _of(self, node: Term) -> Sign:
        best = Sign.UNKNOWN
        for find in (self._by_form, self._by_facts, self._by_cases):
            best = max(best, find(node))
            if best == Sign.POSITIVE:
                break
        return best

    def _by_form(self, node: Term) -> Sign:
        a, b = (node.args[0], node.args[-1]) if node.args else (node, node)
        match node.op:
            case "identity" | "exp" | "normal_cdf":
                return Sign.POSITIVE
            case "zero" | "indicator" | "rank" | "binomial":
                return Sign.NONNEGATIVE
            case "symbol" | "apply":
                return Sign({"semidefinite": 1, "definite": 2}.get(a.data.structure, 0))
            case "add" if b.op == "number" or b.op == "negate":
                return self._of_difference(a, b)
            case "add":
                return max(self.of(a), self.of(b)) if self.of(a) and self.of(b) else Sign.UNKNOWN
            case "scale" if a is b:
                return self._of_square(a)
            case "scale" | "divide":
                return min(self.of(a), self.of(b))
            case "power" if b.op == "number" and b.data % 2 == 0:
                return self._of_square(a)
            case "power" | "transpose" | "trace" | "det" | "expectation":
                return self.of(a)
            case "inverse":  # semidefinite and, by the recorded assumption, invertible
                return Sign.POSITIVE if self.of(a) else Sign.UNKNOWN
            case "sum" | "product":
                return self.of(opened(node, fresh(a)))
            case "matmul":
                return self._of_sandwich(_chain(node))
        return Sign.UNKNOWN

    def _of_difference(self, a: Term, b: Term) -> Sign:
        """The sign of a + b, where b is a number or a negated term."""
        less = b.args[0] if b.op == "negate" else term(-b.data)
        if less.op == "zero" or less is term(0):
            return self.of(a)
        if a.op == less.op == "sum" and a.args[0].data.range == less.args[0].data.range:
            i = fresh(a.args[0])
            return self.of(bind("sum", i, opened(a, i) - opened(less, i), None))
        if a.op == "add" and less in a.args:
            return self.of(a.args[a.args[0] is less])
        return max(self.of(a), self.of(b)) if self.of(a) and self.of(b) else Sign.UNKNOWN

    def _of_square(self, root: Term) -> Sign:
        return Sign.POSITIVE if self.is_nonzero(root) else Sign.NONNEGATIVE

    def _of_sandwich(self, factors: list[Term]) -> Sign:
        """AᵀMA is semidefinite if M is, and definite if M is and A is a non-zero column."""
        key = self.entries.words.key
        if len(factors) < 2:
            return self.of(factors[0]) if factors else Sign.POSITIVE
        outer = factors[-1]
        if key(factors[0].T) != key(outer):
            return Sign.UNKNOWN
        inner = self._of_sandwich(factors[1:-1])
        orthogonal = any(
            p.op == "symbol" and p.data.structure == "orthogonal" for p in (outer, factors[0])
        )
        if orthogonal or (outer.shape[1] == 1 and self.is_nonzero(outer)):
            return inner
        return min(inner, Sign.NONNEGATIVE)

    def _known(self, node: Term) -> Iterator[Relation]:
        for fact in self.facts:
            if fact.left.shape == node.shape:
                yield from instances(fact, node)

    def _by_facts(self, node: Term) -> Sign:
        known = [(f.excess, PROMISED[f.kind]) for f in self._known(node) if f.kind in PROMISED]
        zeros = [f.excess for f in self._known(node) if f.kind == "=" and node.is_scalar]
        known += [(side, Sign.NONNEGATIVE) for zero in zeros for side in (zero, -zero)]
        if not node.is_scalar:
            key = self.entries.words.key
            return max(
                (sign for fact, sign in known if key(fact) == key(node)), default=Sign.UNKNOWN
            )
        try:
            value = sympy.factor(self.entries.scalar(node))
            best = _sympy_sign(value)
            for fact, sign in known:
                if best < sign and (excess := self.entries.scalar(fact)) != 0:
                    ratio, rest = sympy.factor(value / excess), sympy.factor(value - excess)
                    best = max(best, min(sign, _sympy_sign(ratio)))
                    best = max(best, sign, _sympy_sign(rest)) if _sympy_sign(rest) else best
        except Stuck:
            return Sign.UNKNOWN
        return best

    def _by_cases(self, node: Term) -> Sign:
        split = [Signs([*self.facts, fact]).of(case) for fact, case in self.cases(node)]
        return min(split, default=Sign.UNKNOWN)

    def is_nonzero(self, node: Term) -> bool:
        key = self.entries.words.key
        declared = (fact.excess for fact in self._known(node) if fact.kind == "!=")
        if any(key(node) in (key(fact), key(-fact)) for fact in declared):
            return True
        if not node.is_scalar:
            return node.op in ("ones", "basis")
        if node.op == "scale" and all(map(self.is_nonzero, node.args)):
            return True
        if node.op in ("power", "divide", "negate") and self.is_nonzero(node.args[0]):
            return True
        if self.of(node) == Sign.POSITIVE or self.of(-node) == Sign.POSITIVE:
            return True
        try:
            return bool(self.entries.scalar(node).is_nonzero)
        except Stuck:
            return False

    def cases(self, node: Term) -> list[tuple[Relation, Term]]:
        """The term in cases that cover everything, if it has an indicator or a ±1 label."""
        for part in subterms(node):
            if part.is_random or any(leaf.op not in ("symbol", "element") for leaf in part.free):
                continue
            if part.op == "indicator":
                split = self._sides_of_zero(part.args[0])
            elif _is_label(part):
                split = [(Eq(part, value), value) for value in (1, -1)]
            else:
                continue
            return [(fact, replace(node, part, term(value))) for fact, value in split]
        return []

    def _sides_of_zero(self, test: Term) -> list[tuple[Relation, int]]:
        """What may be true of an indicator's argument, and the indicator's value then."""
        if self.of(-test) == Sign.POSITIVE:
            return [(test < 0, 0)]
        at_least = Eq(test, 0) if self.of(-test) else test >= 0
        return [(at_least, 1)] if self.of(test) else [(at_least, 1), (test < 0, 0)]


def _is_label(node: Term) -> bool:
    *before, last = _chain(node)
    picked = not before or [part.op for part in subterms(*before)][1:] == ["basis", "transpose"]
    if last.op == "symbol" and last.data.over:
        return False
    symbol = last.args[0] if last.op == "apply" else last
    labels = symbol.op == "symbol" and symbol.data.entries == "label"
    return node.is_scalar and len(before) <= 1 and picked and labels
