"""Markov networks: factorising over a graph gives its independences; the converse needs p > 0.

A group of nodes counts as one variable, whose states are the combinations of theirs.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations, product
from operator import mul
from typing import Any

import numpy as np

from statproof.graphical._joint import Group, Joint, table, variables
from statproof.kernel import (
    Eq,
    Product,
    Proof,
    Sum,
    Term,
    define,
    element,
    equals,
    index,
    scalar,
    sizes,
    tex,
)
from statproof.script import (
    Claim,
    Counterexample,
    Definition,
    Example,
    Exhaustive,
    Theorem,
    run_script,
)
from statref.graphical import (
    factorises,
    is_markov,
    is_separated,
    joint_from_potentials,
    marginal,
    maximal_cliques,
)

S143 = Claim(
    "S143",
    "A graph asserts an independence wherever it has a separation",
    "holds",
    [Definition(is_separated)],
)
S149 = Claim(
    "S149",
    "To factorise is to be a product over cliques",
    "holds",
    [Definition(joint_from_potentials)],
)

# Figure 1

FIGURE_1 = [(0, 1), (0, 2), (1, 2), (2, 3)]
nodes = a, b, c, d = variables("a b c d")
g1, g2, N = table("g_1", a, b, c), table("g_2", c, d), scalar("N", "positive")
P = Joint(lambda a, b, c, d: g1(a, b, c) * g2(c, d) / N, *nodes)


def letters(group: Group) -> str:
    return ", ".join(tex(v).upper() for v in group)


def read_off(id: str, others: Group, given: Group) -> Claim:
    """D is independent of `others`, given `given`, whatever the potentials."""
    statement = rf"D \perp {letters(others)} \mid {letters(given)}"
    hidden = [v for v in (a, b) if v not in (*others, *given)]
    near, far = Sum(tuple(hidden), g1(a, b, c)), Sum((*hidden, *others), g1(a, b, c))
    sides = P.independent([d], others, given)
    proof = Proof(
        sides.left,
        equals(near * g2(c, d) * far * Sum(d, g2(c, d)) / N**2, "each sum meets one potential"),
        equals(sides.right, "pair the four factors the other way"),
        twin=P(d, *given) * P(*others),
    )
    sets = [[nodes.index(v) for v in group] for group in ([d], others, given)]
    blocked = Example(
        "Every path is blocked", lambda: {f"({statement})": is_separated(4, FIGURE_1, *sets)}, bool
    )
    return Claim(id, f"Figure 1: ${statement}$", "holds", [proof], illustrations=[blocked])


S144 = read_off("S144", [a], [c])
S145 = read_off("S145", [b], [c])
S146 = read_off("S146", [a], [b, c])
S147 = read_off("S147", [a, b], [c])
S148 = read_off("S148", [b], [a, c])

every_clique = [
    [nodes[v] for v in subset]
    for k in range(1, 5)
    for subset in combinations(range(4), k)
    if set(combinations(subset, 2)) <= set(FIGURE_1)
]
on_cliques = [table(f"f_{{{k + 1}}}", *clique)(*clique) for k, clique in enumerate(every_clique)]
F = Joint(lambda *_: reduce(mul, on_cliques), *nodes)

S150 = Claim(
    "S150",
    r"Figure 1: a product over all nine cliques is some $g_1(a, b, c)\,g_2(c, d)$",
    "holds",
    [
        Proof(
            F(a, b, c, d),
            equals(F(a, b, c) * F(d, given=[c]), "all that is summed over cancels"),
            given=[F(c) > 0],
            twin=F(a, b, c) * F(d),
        )
    ],
    illustrations=[
        Example(
            "The maximal cliques",
            lambda: {
                f"c_{k + 1}": letters([nodes[v] for v in clique])
                for k, clique in enumerate(maximal_cliques(4, FIGURE_1))
            },
            lambda *cliques: cliques == ("A, B, C", "C, D"),
        )
    ],
)

# From factors to independences, in any graph

n_nodes, n_left, n_right = sizes("m k_1 k_2")
u, v, j, k = index("u", n_nodes), index("v", n_nodes), index("j", n_left), index("k", n_right)
left, right, member = (table(f"{name}_{{#1}}", u, entries="binary") for name in "LRC")
linked = table("A_{#1 #2}", u, v, entries="binary")  # or equal
coin, other_coin = (table(name, u, entries="binary") for name in ("coin", "other"))
one, another = element("u", u), element("v", v)

no_clique_straddles = Proof(
    member(one) * left(one) * member(another) * right(another),
    equals(
        member(one) * member(another) * (left(one) * linked(one, another) * right(another)),
        "any two members of a clique $C$ are linked",
    ),
    equals(0, "no edge runs from $L$ to $R$"),
    given=[
        Eq(member(u) * member(v) * linked(u, v), member(u) * member(v)),
        Eq(left(u) * linked(u, v) * right(v), 0),
    ],
    example={
        right: (1 - left(u)) * coin(u),
        linked: 1 - left(u) * right(v) - left(v) * right(u),
        member: (1 - right(u)) * other_coin(u),
    },
    twin=Eq(member(one) * left(one) * member(another) * (1 - left(another)), 0),
    title="Let $L$ mark the nodes that $X$ reaches without passing $Z$, and $R$ those that are in "
    "neither $L$ nor $Z$. No clique has a node in each",
)

x, s, y, t, z = variables("x s y t z")
g, h = table("g_{#1}(#2, #3, #4)", j, x, s, z), table("h_{#1}(#2, #3, #4)", k, y, t, z)
G, H = (
    define("G(x, s, z)", Product(j, g(j, x, s, z))),
    define("H(y, t, z)", Product(k, h(k, y, t, z))),
)
A = Joint(lambda *_: G * H / N, x, s, y, t, z)

S151 = Claim(
    "S151",
    "A distribution that factorises has every independence of its graph",
    "slip",
    [
        no_clique_straddles,
        Proof(
            A(x, y, z) * A(z),
            equals(
                Sum(s, G) * Sum(t, H) * Sum((x, s), G) * Sum((y, t), H) / N**2,
                "each sum meets the potentials of one side only",
            ),
            equals(A(x, z) * A(y, z), "pair the four factors the other way"),
            twin=A(x, z) * A(y),
            title="So, with $s$ the rest of $L$ and $t$ the rest of $R$, the potentials fall into "
            "two groups",
        ),
    ],
    note="If $Z$ separates $X$ from $Y$, then $Y$ lies in $R$. By the first proof each potential "
    "omits $R$, and is one of the $g_j$, or omits $L$, and is one of the $h_k$. The second then "
    "gives the independence, in the form of S139.",
    printed="If $p$ factorizes over $G$, then $p$ satisfies all conditional dependence "
    "represented by $G$.",
    correct="It satisfies every conditional *independence*. An edge allows a dependence but does "
    "not force one.",
    against=[
        Counterexample(
            "Two bits joined by an edge, with the potential 1",
            lambda: {
                "p": (p := joint_from_potentials({(0, 1): [[1, 1], [1, 1]]})),
                "p(x)p(y)": np.outer(marginal(p, 0), marginal(p, 1)),
            },
            lambda together, apart: (together != apart).any(),
        )
    ],
)

# From independences to factors

CYCLE = [(0, 1), (1, 2), (2, 3), (3, 0)]
MOUSSOURIS = np.zeros((2, 2, 2, 2), dtype=int)
for state in ("0000", "1000", "1100", "1110", "1111", "0111", "0011", "0001"):
    MOUSSOURIS[tuple(map(int, state))] = 1


def states_that_no_edge_rules_out() -> int:
    """A product of potentials is positive wherever each edge shows a pair that is possible."""
    seen = {edge: np.sign(marginal(MOUSSOURIS, edge)) for edge in CYCLE}
    return int(np.count_nonzero(joint_from_potentials(seen)))


p = table("p", *nodes, entries="positive")
a1, b1, c1, d1 = (element(tex(node), node) for node in nodes)
sides_of_cycle = [table(f"e_{m + 1}", nodes[m], nodes[n])(nodes[m], nodes[n]) for m, n in CYCLE]


def across_ac(b: Any, d: Any) -> Term:
    """p(a, b, c, d), if A and C are independent given the rest."""
    return p(a1, b, 0, d) * p(0, b, c1, d) / p(0, b, 0, d)


def across_bd(a: Any, c: Any) -> Term:
    return p(a, b1, c, 0) * p(a, 0, c, d1) / p(a, 0, c, 0)


corners: list[tuple[Any, Any]] = [(a1, 0), (0, c1), (0, 0)]
four_cycle = Proof(
    p(a1, b1, c1, d1),
    equals(across_ac(b1, d1), r"$A \perp C \mid B, D$"),
    equals(
        across_bd(a1, 0) * across_bd(0, c1) / across_bd(0, 0),
        r"$B \perp D \mid A, C$, in each factor; none now has two nodes that are not linked",
    ),
    given=[
        Eq(p(a1, b1, c1, d1), across_ac(b1, d1)),
        *(Eq(p(at_a, b1, at_c, d1), across_bd(at_a, at_c)) for at_a, at_c in corners),
    ],
    example={p: reduce(mul, sides_of_cycle)},
    twin=across_bd(a1, 0) * across_bd(0, c1),
    title="The cycle of four nodes, with any numbers of states. Each independence is written as "
    "a ratio of entries, with some variables moved to their state 0",
)


def small_positive_tables() -> Iterator[tuple[Any, list[tuple[int, int]]]]:
    for entries in product((1, 2), repeat=7):
        yield np.reshape([1, *entries], (2, 2, 2)), [(0, 1), (1, 2)]


S152 = Claim(
    "S152",
    "Hammersley–Clifford: a positive distribution with a graph's independences factorises",
    "condition",
    [
        Theorem(
            "the Hammersley–Clifford theorem",
            [
                four_cycle,
                Exhaustive(
                    "Both directions, for a chain, on every table of three bits "
                    "with weights 1 or 2 and a first weight of 1",
                    small_positive_tables,
                    holds=lambda case: is_markov(*case) == factorises(*case),
                    twin=lambda case: is_markov(*case) == factorises(case[0], case[1][1:]),
                ),
            ],
        )
    ],
    printed="If $p$ satisfies all conditional independence represented by $G$, then $p$ "
    "factorizes over $G$.",
    correct="This holds if $p$ is positive in every state. With zeros it can fail.",
    against=[
        Counterexample(
            "Moussouris's four bits on a cycle, equally likely to be 0000, 1000, 1100, 1110, "
            "1111, 0111, 0011 or 0001",
            lambda: {
                r"\text{all independences hold}": is_markov(MOUSSOURIS, CYCLE),
                r"\text{possible states}": int(MOUSSOURIS.sum()),
                r"\text{states that no edge can rule out}": states_that_no_edge_rules_out(),
            },
            lambda markov, possible, forced: not markov or possible == forced,
        )
    ],
)

if __name__ == "__main__":
    run_script(globals())
