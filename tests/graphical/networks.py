"""Graphs and tables for the tests of this chapter, and a slow but sure Gaussian solver."""

from fractions import Fraction
from itertools import combinations, product

import mpmath
import numpy as np
from hypothesis import strategies as st

from tests.support.strategies import arrays
from tests.support.tolerance import assert_close

n_states = st.integers(1, 3)


def counts(*shape, least=0):
    """Whole weights, not all zero."""
    drawn = arrays(*shape, elements=st.integers(least, 9)).filter(np.any)
    return drawn.map(lambda table: table.astype(int))


def tables(n_axes, least=0):
    return st.tuples(*[n_states] * n_axes).flatmap(lambda shape: counts(*shape, least=least))


def normalised(table, axis=None):
    exact = np.asarray(table).astype(object) * Fraction(1)
    return exact / exact.sum(axis=axis, keepdims=True)


@st.composite
def graphs(draw, n_nodes):
    """Edges that have no directed cycle, between nodes that are numbered in any order."""
    order = draw(st.permutations(range(n_nodes)))
    return [pair for pair in combinations(order, 2) if draw(st.integers(0, n_nodes)) < 3]


@st.composite
def three_sets(draw, n_nodes):
    roles = ["a", "b"] + [draw(st.sampled_from("abzz---")) for _ in range(n_nodes - 2)]
    roles = draw(st.permutations(roles))
    return [{v for v in range(n_nodes) if roles[v] == role} for role in "abz"]


def subsets(items):
    items = list(items)
    return [list(chosen) for k in range(len(items) + 1) for chosen in combinations(items, k)]


def pair_questions(n_nodes):
    """Every pair of nodes, given every set of others."""
    for a, b in combinations(range(n_nodes), 2):
        for given in subsets(set(range(n_nodes)) - {a, b}):
            yield {a}, {b}, set(given)


def directed_graphs(n_nodes):
    """All those with at most one arrow between two nodes."""
    options = [([], [(u, v)], [(v, u)]) for u, v in combinations(range(n_nodes), 2)]
    return [[edge for part in choice for edge in part] for choice in product(*options)]


def assert_optimal(fit, S, bounds):
    """The fit is the minimum of tr(SΘ) - log det Θ + Σ bounds·|Θ|, to the digits it can have.

    Newton's method is run from it with 60 digits, keeping its zeros and signs. What that
    reaches must meet the optimality conditions, and be where the fit is.
    """
    d, signs = len(S), np.sign(fit.precision)
    free = [(u, v) for u in range(d) for v in range(u + 1) if signs[u, v]]
    scale = np.sqrt(np.diag(fit.covariance))
    units = np.outer(scale, scale)
    with mpmath.workdps(60):
        exact = np.vectorize(mpmath.mpf, otypes=[object])
        S, bounds = exact(S) / units, exact(bounds) / units
        Theta = mpmath.matrix((exact(fit.precision) * units).tolist())
        for _ in range(4):
            W = Theta**-1
            slope = [W[e] - S[e] - bounds[e] * signs[e] for e in free]
            curvature = [[W[u, s] * W[v, t] + W[u, t] * W[v, s] for s, t in free] for u, v in free]
            for (u, v), step in zip(free, mpmath.lu_solve(curvature, slope), strict=True):
                Theta[u, v] += step
                Theta[v, u] += step
        excess = (abs(np.array((Theta**-1).tolist()) - S) - bounds).astype(float)
        Theta = np.array(Theta.tolist(), dtype=float)
    assert np.linalg.eigvalsh(Theta)[0] > 0
    condition = max(np.linalg.cond(Theta), 1e5)  # the solver's tolerance is 1e-10
    assert excess.max() < 1e-9
    assert_close(np.where(bounds > 0, signs * abs(Theta), Theta), Theta, condition=condition)
    assert_close(fit.precision * units, Theta, condition=condition)
    assert_close(fit.covariance / units, np.linalg.inv(Theta), condition=condition)
