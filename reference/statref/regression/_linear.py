"""What every linear fit returns, and the guard that keeps overflow out of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from statref import _validation as valid
from statref._validation import Array
from statref.errors import InvalidInput


@dataclass(frozen=True)
class LinearFit:
    r"""The function $f(x) = w^\top x + w_0$ (S001), or $W^\top x + w_0$ for K outputs (D046).

    Attributes:
        coef: $w$, of shape (d,), or (d, K) for K outputs.
        intercept: $w_0$, a number, or of shape (K,).
    """

    coef: Array
    intercept: float | Array

    def predict(self, X: ArrayLike) -> Array:
        """The value of $f$ at each row of `X`, which has shape (m, d)."""
        X = valid.samples("X", X, columns=len(self.coef))
        with refusing_overflow("X"):
            return finite(X @ self.coef + self.intercept)


@contextmanager
def refusing_overflow(names: str) -> Iterator[None]:
    """Turn an overflow in the block into an error that names the arguments behind it."""
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise", under="ignore"):
            yield
    except FloatingPointError:
        raise InvalidInput(f"the result overflows float64: rescale {names}") from None


def finite(values: Array) -> Array:
    """Signal the overflow that BLAS and LAPACK pass over in silence."""
    if not np.isfinite(values).all():
        raise FloatingPointError
    return values
