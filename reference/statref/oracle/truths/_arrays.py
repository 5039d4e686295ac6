"""Rationals and balls in numpy arrays, so that a solver reads like its formula."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[Any]


class Undecided(ArithmeticError):
    pass


def _rational(x: Any) -> fmpq:
    if isinstance(x, arb):
        return x.mid().fmpq()
    return x if isinstance(x, fmpq) else fmpq(*x.as_integer_ratio())


def rational(values: Any) -> Any:
    return np.frompyfunc(_rational, 1, 1)(values)


def ball(values: Any) -> Any:
    return np.frompyfunc(arb, 1, 1)(values)


def middle(values: Any) -> Any:
    return np.frompyfunc(arb.mid, 1, 1)(values)


def _matrix(*arrays: Numbers) -> list[Any]:
    kind = arb_mat if any(isinstance(a.flat[0], arb) for a in arrays if a.size) else fmpq_mat
    return [kind(len(a), int(np.prod(a.shape[1:])), a.ravel().tolist()) for a in arrays]


def _array(matrix: Any, shape: tuple[int, ...]) -> Numbers:
    return np.fromiter(matrix.entries(), object).reshape(shape)


def times(A: Numbers, B: Numbers) -> Numbers:
    left, right = _matrix(A, B)
    return _array(left * right, A.shape[:1] + B.shape[1:])


def solve(A: Numbers, B: Numbers) -> Numbers:
    left, right = _matrix(A, B)
    return _array(left.solve(right), B.shape)


def inverse(A: Numbers) -> Numbers:
    return _array(_matrix(A)[0].inv(), A.shape)


def determinant(A: Numbers) -> Any:
    return _matrix(A)[0].det()


def pivots(A: Numbers) -> list[int]:
    reduced, rank = _matrix(A)[0].rref()
    return [int(np.flatnonzero(row)[0]) for row in _array(reduced, A.shape)[:rank]]


def definite(A: Numbers) -> bool:
    return all(determinant(A[:k, :k]) > 0 for k in range(1, len(A) + 1))
