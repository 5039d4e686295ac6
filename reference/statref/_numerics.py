"""Floating-point care that several chapters share."""

from __future__ import annotations

from statref._validation import Array


def centre(X: Array) -> tuple[Array, Array]:
    """The column means, and the rows less those means.

    Far from the origin the mean is rounded by more than the spread can bear, so the rows
    are first measured from one of their own. A constant column comes out exactly zero.
    """
    shifted = X - X[0]
    mean = shifted.mean(axis=0)
    shifted -= mean
    return X[0] + mean, shifted
