"""Marginals and conditionals of a joint distribution, as terms, written as a textbook would."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from statproof.kernel import Eq, Relation, Sum, Term, define, index, scalar, size

Group = Sequence[Term]
Entries = Literal["nonnegative", "positive", "binary"]


def variables(names: str) -> tuple[Term, ...]:
    """Random variables, each with its own number of states."""
    return tuple(index(name, size(f"n_{name}")) for name in names.split())


def slots(group: Group, after: int = 0) -> str:
    """The places of some arguments in a name: "#1, #2"."""
    return ", ".join(f"#{after + k + 1}" for k in range(len(group)))


def table(name: str, *over: Term, entries: Entries = "nonnegative") -> Term:
    """A function of some variables, about which nothing is known but its sign."""
    return scalar(name if "#" in name else f"{name}({slots(over)})", entries, over=over)


class Joint:
    """`P(x, z)` is a marginal and `P(x, given=[z])` a conditional.

    A variable is known by its range, so it may be given as an index or as one `element`.
    """

    def __init__(self, weight: Callable[..., Term], *variables: Term, name: str = "p") -> None:
        self.weight, self.variables, self.name = weight, variables, name

    def __call__(self, *kept: Term, given: Group = ()) -> Term:
        if given:
            name = rf"{self.name}({slots(kept)} \mid {slots(given, after=len(kept))})"
            return define(name, self(*kept, *given) / self(*given), *kept, *given)
        at = {v.data.range: v for v in kept}
        states = [at.get(v.data.range, v) for v in self.variables]
        summed = tuple(v for v in self.variables if v.data.range not in at)
        if summed:
            shown = [v for v in states if v not in summed]
            return define(f"{self.name}({slots(shown)})", Sum(summed, self(*states)), *shown)
        weight = self.weight(*states)
        name = f"{self.name}({slots(states)})"
        return weight if weight.op == "apply" else define(name, weight, *states)

    def independent(self, a: Group, b: Group, given: Group = ()) -> Relation:
        """p(a, b, z) p(z) = p(a, z) p(b, z), which needs no division; see S139."""
        together = self(*a, *b, *given) * self(*given) if given else self(*a, *b)
        return Eq(together, self(*a, *given) * self(*b, *given))
