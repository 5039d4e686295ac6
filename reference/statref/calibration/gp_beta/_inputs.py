"""What GP-Beta asks of Gaussian forecasts and their outcomes."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from statref import _validation as valid
from statref._validation import Array
from statref.errors import InvalidInput

FARTHEST = 1e150  # standard deviations; the square must not overflow


def positives(name: str, value: ArrayLike) -> Array:
    result = valid.array(name, value)
    if result.min() <= 0:
        raise InvalidInput(f"{name} must be positive, but holds {result.min():g}")
    return result


def gaussians(
    mean: ArrayLike, variance: ArrayLike, length: int | None = None, prefix: str = ""
) -> tuple[Array, Array]:
    """Means and variances, of shape (n,). A single variance serves every mean."""
    mean = valid.vector(f"{prefix}mean", mean, length)
    variance = positives(name := f"{prefix}variance", variance)
    variance = valid.vector(name, variance, None if variance.size == 1 else len(mean))
    return mean, np.broadcast_to(variance, mean.shape)


def standardised(y: Array, mean: Array, variance: Array) -> Array:
    """How many standard deviations each outcome lies above its forecast's mean."""
    with np.errstate(over="ignore"):
        t = (y - mean) / np.sqrt(variance)
    if abs(t).max() > FARTHEST:
        raise InvalidInput(f"y lies more than {FARTHEST:g} standard deviations from its mean")
    return t
