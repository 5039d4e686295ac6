"""Quantile recalibration: one map of [0, 1] that corrects the levels of every forecast."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from statref._validation import Array
from statref.calibration._inputs import unit_scores

__all__ = ["QuantileFit", "fit_quantile_map"]


@dataclass(frozen=True)
class QuantileFit:
    """A strictly increasing, piecewise linear map $C$ from (0, 0) to (1, 1).

    Attributes:
        nominal: The knots: levels as the forecaster states them.
        actual: How often an outcome falls at or below the quantile of that level.
    """

    nominal: Array
    actual: Array

    def predict(self, cdf_values: ArrayLike) -> Array:
        """The recalibrated distribution function $C(F(y))$, from the forecaster's $F(y)$."""
        return _interpolate(unit_scores("cdf_values", cdf_values), self.nominal, self.actual)

    def nominal_level(self, levels: ArrayLike) -> Array:
        r"""$C^{-1}(\tau)$: the level to ask the forecaster for, to get a true $\tau$-quantile."""
        return _interpolate(unit_scores("levels", levels), self.actual, self.nominal)


def fit_quantile_map(cdf_values: ArrayLike) -> QuantileFit:
    r"""Estimate $C(u) = P(F(Y) \le u)$, the law of the forecasts' own levels (S186).

    The $k$-th smallest of $n$ values is sent to $k/(n + 1)$, which is the chance that a new one
    falls below it, and the knots are joined by straight lines. Equal values take their highest
    rank. Values of exactly 0 and 1 count in the ranks, but $C(0) = 0$ and $C(1) = 1$ always.

    Args:
        cdf_values: Each forecast's distribution function at its own outcome, $F_i(y_i)$, of
            shape (n,).

    Examples:
        >>> fit = fit_quantile_map([0.1, 0.2, 0.6])
        >>> fit.predict([0.2, 0.8]), fit.nominal_level(0.5)
        (array([0.5  , 0.875]), array([0.2]))
    """
    cdf_values = unit_scores("cdf_values", cdf_values)
    nominal, counts = np.unique(cdf_values, return_counts=True)
    actual = np.cumsum(counts) / (len(cdf_values) + 1)
    inside = (nominal > 0) & (nominal < 1)
    return QuantileFit(np.r_[0, nominal[inside], 1], np.r_[0, actual[inside], 1])


def _interpolate(x: Array, knots: Array, heights: Array) -> Array:
    """As `np.interp`, whose slopes overflow between the tiny levels of a far tail."""
    left = np.searchsorted(knots[1:-1], x, side="right")
    along = (x - knots[left]) / (knots[left + 1] - knots[left])
    low, high = heights[left], heights[left + 1]
    return np.minimum(low + along * (high - low), high)
