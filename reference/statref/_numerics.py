"""Floating-point care that several chapters share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from statref._validation import Array
from statref.errors import InvalidInput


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
