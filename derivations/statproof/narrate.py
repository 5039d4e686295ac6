"""A claim told as paragraphs and chains of formulas, for the terminal and the site alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from statproof.checks import Check, Finding, Refutation, Theorem, Witness, run
from statproof.claims import OWNERS, Claim
from statproof.kernel import Proof, Relation, Term, tex
from statproof.kernel.lemmas import Citation
from statproof.kernel.shorthand import size_term
from statproof.kernel.terms import subterms
from statproof.kernel.typeset import RELATIONS, definitions

_KINDS = {
    "positive": "positive",
    "nonnegative": "non-negative",
    "probability": "strictly between 0 and 1",
    "label": "±1",
    "binary": "0 or 1",
    "symmetric": "symmetric",
    "semidefinite": "positive semidefinite",
    "definite": "positive definite",
    "orthogonal": "orthogonal",
}


@dataclass(frozen=True)
class Line:
    formula: str  # TeX
    reason: str = ""


Block: TypeAlias = str | list[Line]  # a paragraph with $TeX$ in it, or a chain


def sentence(words: str) -> str:
    words = words[:1].upper() + words[1:]
    return words if not words or words.endswith((".", "?", ":")) else words + "."


def refutations(claim: Claim) -> Iterator[Block]:
    for check, finding in zip(claim.against, claim.result.findings, strict=False):
        yield from _told(check, finding, claim, set())


def derivation(claim: Claim) -> Iterator[Block]:
    """The claim's checks and illustrations, each with how it ended."""
    told: set[Proof] = set()
    for check, finding in list(zip(claim.evidence, claim.result.findings, strict=True))[
        len(claim.against) :
    ]:
        yield from _told(check, finding, claim, told)


def _told(check: Check, finding: Finding, claim: Claim, told: set[Proof]) -> Iterator[Block]:
    if isinstance(check, Proof):
        yield from _proof(check, finding.assumes, claim, told)
        yield sentence(finding.detail)
    elif isinstance(check, Theorem):
        yield sentence(f"This is a standard theorem, {check.title}, checked here but not proved")
        for instance in check.instances:
            yield from _told(instance, run(instance), claim, told)
    else:
        relations = (
            [check.printed]
            if isinstance(check, Refutation)
            else check.relations
            if isinstance(check, Witness)
            else []
        )
        named = _where([side for r in relations for side in (r.left, r.right)])
        yield " ".join(filter(None, map(sentence, (check.title, finding.detail, named))))


def _where(roots: Sequence[Term]) -> str:
    named = definitions(roots)
    return "here " + _listed([f"${tex(name)}$" for name in named]) if named else ""


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _proof(proof: Proof, assumes: Sequence[str], claim: Claim, told: set[Proof]) -> Iterator[Block]:
    if proof in told:
        return
    told.add(proof)
    for step in proof.steps:
        for used in step.by:
            if isinstance(used, Proof) and OWNERS.get(used, claim.id) == claim.id:
                yield from _proof(used, (), claim, told)
    yield " ".join(filter(None, map(sentence, (proof.title, *setting(proof, assumes)))))
    lines = [Line(tex(proof.start))]
    for step, link in zip(proof.steps, proof.links, strict=True):
        sources = dict.fromkeys(filter(None, (_source(used, claim) for used in step.by)))
        reason = step.reason + f" ({'; '.join(sources)})" * bool(sources)
        reason += f"; the difference is ${tex(step.gap)}$" if step.gap else ""
        lines.append(Line(f"{RELATIONS[step.kind]} {tex(link.right)}", reason))
    yield lines


def setting(proof: Proof, assumes: Sequence[str], whole: bool = True) -> tuple[str, str]:
    """What a proof, or its conclusion alone, assumes, and what its names stand for."""
    relations = [*proof.given, *(proof.links if whole else [proof.conclusion])]
    roots = [side for r in relations for side in (r.left, r.right)]
    kinds: dict[str, list[str]] = {}
    for part in subterms(*roots):
        if part.op == "symbol" and (kind := _kind(part)):
            kinds.setdefault(kind, []).append(f"${tex(part)}$")
    facts = [f"{_listed(names)} {kind}" for kind, names in kinds.items()]
    facts += [_assumption(assumption) for assumption in proof.given]
    facts += [f"${matrix}$ invertible" for matrix in assumes]
    return "take " + "; ".join(facts) if facts else "", _where(roots)


def _kind(symbol: Term) -> str:
    declared = symbol.data
    if declared.random:
        return "random, with mean 0 and covariance $I$"
    kind = _KINDS.get(declared.structure) or _KINDS.get(declared.entries, "")
    if symbol.is_scalar or declared.structure != "any" or not kind:
        fixed = [size for size in symbol.shape if size.is_Integer and size > 1]
        shape = r" \times ".join(tex(size_term(size)) for size in symbol.shape) if fixed else ""
        return f"{kind} of shape ${shape}$".strip() if fixed else kind
    return f"{kind} in each entry"


def _assumption(assumption: Relation) -> str:
    free = sorted(assumption.free, key=tex)
    every = [f"${tex(i)}$" for i in free if i.op == "index"]
    return f"${tex(assumption)}$" + (f" for every {_listed(every)}" if every else "")


def _source(used: Relation | Citation | Proof, claim: Claim) -> str:
    if isinstance(used, Citation):
        return f"cited: {used.name}"
    owner = OWNERS.get(used) if isinstance(used, Proof) else None
    return owner if owner and owner != claim.id else ""
