"""What the calibrators ask of their labels, and what they do with scores of 0 and 1."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from statref import _validation as valid
from statref._validation import Array
from statref.errors import InvalidInput

CLIP = 2.0**-52


def unit_scores(name: str, value: ArrayLike) -> Array:
    """A 1-D array of numbers from 0 to 1."""
    return valid.probabilities(name, valid.vector(name, value))


def class_numbers(value: ArrayLike, length: int, n_classes: int = 2) -> NDArray[np.int64]:
    """Labels from 0 to `n_classes` - 1. False and True count as 0 and 1."""
    labels = valid.vector("labels", value, length)
    strays = labels[(labels < 0) | (labels >= n_classes) | (labels != np.floor(labels))]
    if strays.size:
        wanted = "0 or 1" if n_classes == 2 else f"whole numbers from 0 to {n_classes - 1}"
        raise InvalidInput(f"labels must be {wanted}, but one is {strays[0]:g}")
    return labels.astype(np.int64)


def clipped(probabilities: Array) -> Array:
    """Moved into [2⁻⁵², 1 − 2⁻⁵²], where log p and log(1 − p) are both finite."""
    return np.clip(probabilities, CLIP, 1 - CLIP)
