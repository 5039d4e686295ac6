"""Linear inequalities, settled exactly by non-negative least squares."""

from __future__ import annotations

import numpy as np

from statref.oracle.truths._arrays import Numbers, rational, solve, times


def cone_residual(A: Numbers, target: Numbers) -> Numbers:
    """Aᵀu − target, at the u ≥ 0 that makes it shortest.

    This is Lawson and Hanson's method. In exact arithmetic the rows in use stay independent
    and the residual shortens in every round, so it ends, and it ends with A·residual ≥ 0.
    """
    u = rational(np.zeros(len(A), int))
    residual = -target
    while (slopes := times(A, residual)).min() < 0:
        used = np.append(np.flatnonzero(u), slopes.argmin())
        while True:
            best = solve(times(A[used], A[used].T), times(A[used], target))
            if not (blocked := best < 0).any():
                break
            now = u[used]
            u[used] += (best - now) * (now[blocked] / (now - best)[blocked]).min()
            used = used[u[used] > 0]
        u[used] = best
        residual = times(A[used].T, best) - target
    return residual


def separable(margins: Numbers) -> bool:
    """Is there a direction v with margins·v ≥ 0 in every row, and > 0 in one?

    Take the shortest r = marginsᵀ(1 + u) with u ≥ 0. If r is not zero, it is such a direction.
    If it is zero, a positive combination of the rows vanishes, and there can be none.
    """
    return bool(cone_residual(margins, -margins.sum(axis=0)).any())


def shortest(G: Numbers, h: Numbers) -> Numbers:
    """The shortest x with Gx ≥ h, which must be feasible: least-distance programming."""
    residual = cone_residual(np.column_stack([G, h]), rational(np.eye(G.shape[1] + 1)[-1]))
    return -residual[:-1] / residual[-1]
