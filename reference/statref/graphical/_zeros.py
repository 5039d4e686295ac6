"""Whether a table that has zeros is a product of potentials.

Two things must hold. A zero has to come from some potential, so each impossible state must
show some clique a pattern that no possible state shows it. And over the possible states,
log p must be a sum of one number for each clique's pattern, which is a linear system.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from statref import _validation as valid
from statref.graphical._tables import MOST_FRACTIONS, Table, is_exact


def factorises_with_zeros(p: Table, cliques: Sequence[Sequence[int]], tolerance: float) -> bool:
    possible, allowed = p > 0, np.ones(p.shape, dtype=bool)
    for clique in cliques:
        allowed &= possible.any(axis=tuple(set(range(p.ndim)) - set(clique)), keepdims=True)
    if (allowed != possible).any():
        return False
    design = _design(p, cliques)
    if is_exact(p):
        return _is_consistent(design.astype(object), p[possible])
    logs = np.log(p[possible])
    return bool(abs(design @ np.linalg.lstsq(design, logs)[0] - logs).max() <= tolerance)


def _design(p: Table, cliques: Sequence[Sequence[int]]) -> Table:
    """A row for each possible state, with a one for each entry of a potential that it uses."""
    states = np.argwhere(p > 0)
    patterns = [np.unique(states[:, c], axis=0, return_inverse=True)[1].ravel() for c in cliques]
    entries = len(states) * sum(int(pattern.max()) + 1 for pattern in patterns)
    most = MOST_FRACTIONS if is_exact(p) else valid.MOST_ENTRIES
    valid.fits_in_memory("the linear system for a table with zeros", entries, most)
    return np.hstack([pattern[:, None] == np.unique(pattern) for pattern in patterns]).astype(int)


def _is_consistent(design: Table, values: Table) -> bool:
    """Whether design @ t = log(values) has a solution: Gaussian elimination with no logarithm.

    To subtract a multiple of an equation is to divide by a power of its value.
    """
    pivots: list[tuple[int, Table, Table]] = []
    for row, value in zip(design, values, strict=True):
        for column, pivot_row, pivot_value in pivots:
            if row[column]:
                common = math.gcd(pivot_row[column], row[column])
                mine, theirs = pivot_row[column] // common, row[column] // common
                row, value = mine * row - theirs * pivot_row, value**mine / pivot_value**theirs
        if row.any():
            pivots.append((int(np.flatnonzero(row)[0]), row, value))
        elif value != 1:
            return False
    return True
