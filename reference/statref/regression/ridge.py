"""Ridge regression: least squares with a price on the size of the weights."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from statref import _validation as valid
from statref._validation import Array
from statref.regression._linear import LinearFit, finite, refusing_overflow
from statref.regression._reduction import graded_qr, reduce
from statref.regression.least_squares import fit_least_squares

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
    least squares on $X$ stacked over $\sqrt\lambda\,I$, within the span of the rows of $X$. So
    $X^\top X$ is never formed, nor any $d \times d$ matrix when $d > n$.

    Args:
        X: The inputs, of shape (n, d).
        y: The targets, of shape (n,), or (n, K) for K outputs.
        penalty: $\lambda \ge 0$. Zero gives the limit, the shortest least-squares solution.
        intercept: Whether $w_0$ is free, penalised like a weight (as in S), or held at zero.

    Examples:
        >>> fit = fit_ridge([0, 1], [1, 1], penalty=1, intercept="penalised")
        >>> fit.coef.round(6), round(float(fit.intercept), 6)
        (array([0.2]), 0.6)
    """
    X = valid.samples("X", X)
    y = valid.targets("y", y, len(X))
    penalty = valid.nonnegative("penalty", penalty)
    valid.choice("intercept", intercept, ("free", "penalised", "none"))
    if penalty == 0:
        return _unpenalised(X, y, intercept)

    # The intercept takes a share of the mean residual; the rest is one more row to fit.
    n, outputs = len(X), y.shape[1:]
    share = {"free": 1.0, "penalised": n / (n + penalty), "none": 0.0}[intercept]
    rest = {"free": 0.0, "penalised": penalty / (n + penalty), "none": 1.0}[intercept]
    with refusing_overflow("X, y or penalty"):
        data, weight = reduce(X, y.reshape(n, -1), centred=True), np.sqrt(n * rest)
        basis, rows = _in_own_span(np.vstack([data.M, weight * data.x_mean]))
        A = np.vstack([data.R @ rows[:-1], rows[-1]])
        W = finite(basis @ _solve_stacked(A, np.vstack([data.C, weight * data.y_mean]), penalty))
        w0 = finite(share * (data.y_mean - data.x_mean @ W)) + 0.0
    return LinearFit(W.reshape(-1, *outputs), w0.reshape(outputs)[()])


def _in_own_span(rows: Array) -> tuple[Array, Array]:
    """An orthonormal basis for the span of the rows, and their coordinates in it."""
    basis, R, order = graded_qr(rows.T)
    return basis, R.T[np.argsort(order)]


def _solve_stacked(A: Array, Y: Array, penalty: float) -> Array:
    """Least squares for Y stacked over zeros, on A stacked over √λ I."""
    Q, R, order = graded_qr(np.vstack([A, np.sqrt(penalty) * np.eye(A.shape[1])]))
    return solve_triangular(R, Q[: len(A)].T @ Y)[np.argsort(order)]


def _unpenalised(X: Array, y: Array, intercept: Literal["free", "penalised", "none"]) -> LinearFit:
    if intercept == "penalised":  # it then counts towards the length that breaks ties
        weights = fit_least_squares(np.column_stack([X, np.ones(len(X))]), y, intercept="none").coef
        return LinearFit(weights[:-1], weights[-1])
    fit = fit_least_squares(X, y, intercept=intercept)
    return LinearFit(fit.coef, fit.intercept)
