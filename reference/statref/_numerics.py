"""Floating-point care that several chapters share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import qr

from statref._validation import Array
from statref.errors import InvalidInput

EPSILON = float(np.finfo(float).eps)


def centre(X: Array) -> tuple[Array, Array]:
    """The column means, and the rows less those means.

    Far from the origin the mean is rounded by more than the spread can bear, so the rows
    are first measured from one of their own. A constant column comes out exactly zero.
    """
    shifted = X - X[0]
    mean = shifted.mean(axis=0)
    shifted -= mean
    return X[0] + mean, shifted


@contextmanager
def refusing_overflow(names: str) -> Iterator[None]:
    """Turn an overflow in the block into an error that names the arguments behind it."""
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise", under="ignore"):
            yield
    except FloatingPointError:
        raise InvalidInput(f"the result overflows float64: rescale {names}") from None


def finite(values: Array) -> Array:
    """Signal to `refusing_overflow` an overflow that BLAS and LAPACK pass over in silence."""
    if not np.isfinite(values).all():
        raise FloatingPointError
    return values


def graded_qr(A: Array, mode: str = "economic") -> tuple[Array, Array, NDArray[np.intp]]:
    """A[:, order] = QR, accurate in every row however much the rows differ in size."""
    heaviest_first = np.argsort(-abs(A).max(axis=1, initial=0), kind="stable")
    Q, R, order = qr(A[heaviest_first], mode=mode, pivoting=True)
    return Q[np.argsort(heaviest_first)], R, order


def eliminate(definite: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """Gauss–Jordan elimination on a positive definite matrix, for numbers that LAPACK lacks."""
    table = np.column_stack([definite, right])
    for k in range(len(table)):
        if table[k, k] <= 0:
            raise np.linalg.LinAlgError
        row = table[k, k:] / table[k, k]
        table[:, k:] -= np.outer(table[:, k], row)
        table[k, k:] = row
    return table[:, -1]
