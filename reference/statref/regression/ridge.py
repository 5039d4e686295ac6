"""Ridge regression: least squares with a price on the size of the weights."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr, solve_triangular

from statref import _validation as valid
from statref._numerics import centre
from statref._validation import Array
from statref.regression._linear import LinearFit

__all__ = ["fit_ridge"]


def fit_ridge(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    *,
    intercept: Literal["free", "penalised", "none"] = "free",
) -> LinearFit:
    r"""Minimise $\lVert y - Xw - w_0\rVert^2 + \lambda\,w^\top w$ (S022, S224).

    With no intercept the minimiser is $w = (X^\top X + \lambda I)^{-1} X^\top y$. It is found as
    least squares on $X$ stacked over $\sqrt\lambda\,I$, so $X^\top X$ is never formed.

    Args:
        X: The inputs, of shape (n, d).
        y: The targets, of shape (n,), or (n, K) for K outputs.
        penalty: $\lambda > 0$.
        intercept: Whether $w_0$ is free, penalised like a weight (as in S), or held at zero.

    Examples:
        >>> fit = fit_ridge([0, 1], [1, 1], penalty=1, intercept="penalised")
        >>> fit.coef.round(6), round(float(fit.intercept), 6)
        (array([0.2]), 0.6)
    """
    X = valid.samples("X", X)
    y = valid.targets("y", y, len(X))
    penalty = valid.positive("penalty", penalty)
    valid.choice("intercept", intercept, ("free", "penalised", "none"))
    (n, d), (x_mean, X), (y_mean, y) = X.shape, centre(X), centre(y)

    # The intercept takes a share of the mean residual; the rest is one more row to fit.
    share = {"free": 1.0, "penalised": n / (n + penalty), "none": 0.0}[intercept]
    rest = {"free": 0.0, "penalised": penalty / (n + penalty), "none": 1.0}[intercept]
    data = np.linalg.qr(np.column_stack([X, y]), mode="r")[:d]
    means = np.sqrt(n * rest) * np.append(x_mean, y_mean)
    prior = np.sqrt(penalty) * np.eye(d, len(means))
    coef = _solve_rows(np.vstack([data, means, prior]), d).reshape(d, *y.shape[1:])
    return LinearFit(coef, share * (y_mean - x_mean @ coef))


def _solve_rows(rows: Array, d: int) -> Array:
    """Least squares for the later columns on the first d, stable for rows of any weight."""
    heaviest_first = rows[np.argsort(-abs(rows[:, :d]).max(axis=1))]
    Q, R, order = qr(heaviest_first[:, :d], mode="economic", pivoting=True)
    return solve_triangular(R, Q.T @ heaviest_first[:, d:])[np.argsort(order)]
