"""Regression as a probability model: targets are the function plus independent Gaussian noise."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from statref import _validation as valid
from statref._numerics import EPSILON, refusing_overflow
from statref._validation import Array
from statref.errors import NoAnswer
from statref.regression.least_squares import LeastSquaresFit, fit_least_squares, residuals

__all__ = ["MaximumLikelihoodFit", "fit_maximum_likelihood", "log_likelihood"]


@dataclass(frozen=True)
class MaximumLikelihoodFit(LeastSquaresFit):
    """A `LeastSquaresFit` whose weights and `noise_variance` maximise the likelihood.

    Attributes:
        log_likelihood: The maximum, one for each output.
    """

    log_likelihood: float | Array


def log_likelihood(y: ArrayLike, prediction: ArrayLike, noise_variance: float) -> float | Array:
    r"""$\sum_i \log\mathcal{N}(y_i \mid f_i, \sigma^2)$ (S004, S006, S220, D031).

    This is $-\frac{1}{2\sigma^2}\sum_i (y_i - f_i)^2 - \frac n2 \log 2\pi\sigma^2$.

    Args:
        y: The targets, of shape (n,), or (n, K) for a value for each of K outputs.
        prediction: Their means $f_i$, of the same shape.
        noise_variance: $\sigma^2 > 0$, which is $1/\beta$ in D.

    Examples:
        >>> round(float(log_likelihood([1, -1], [0, 0], noise_variance=1)), 4)
        -2.8379
    """
    errors = residuals(y, prediction)
    variance = valid.positive("noise_variance", noise_variance)
    with refusing_overflow("y, prediction and noise_variance"):
        z = errors / np.sqrt(variance)
        return -np.sum(z**2 + np.log(2 * np.pi) + np.log(variance), axis=0) / 2


def fit_maximum_likelihood(
    X: ArrayLike, y: ArrayLike, *, intercept: Literal["free", "none"] = "free"
) -> MaximumLikelihoodFit:
    r"""Maximise the likelihood over the weights and the noise variance (S007, S008, D033).

    The weights are those of least squares and $\sigma^2 = \mathrm{SSE}/n$, so the maximum is
    $-\frac n2 (1 + \log 2\pi\sigma^2)$.

    Args:
        X: The inputs, of shape (n, d).
        y: The targets, of shape (n,), or (n, K) for K outputs, each with its own variance.
        intercept: Whether $w_0$ is free or held at zero.

    Raises:
        NoAnswer: The fit is exact, so the likelihood grows without limit as $\sigma \to 0$.

    Examples:
        >>> fit = fit_maximum_likelihood([0, 0, 1, 1], [1, -1, 3, 1])
        >>> fit.coef, float(fit.noise_variance)
        (array([2.]), 1.0)
    """
    X = valid.samples("X", X)
    y = valid.targets("y", y, len(X))
    fit = fit_least_squares(X, y, intercept=intercept)
    rounding = np.max(EPSILON * abs(y) + abs(X) @ (EPSILON * abs(fit.coef)), axis=0)
    if np.any(fit.rms_error <= rounding):
        raise NoAnswer(
            "X fits y exactly, to within rounding, so the likelihood has no maximum: "
            "it grows without limit as the noise variance falls to zero"
        )
    maximum = -len(y) * (np.log(fit.rms_error) + (1 + np.log(2 * np.pi)) / 2)
    return MaximumLikelihoodFit(**vars(fit), log_likelihood=maximum)
