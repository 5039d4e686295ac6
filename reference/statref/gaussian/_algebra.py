"""The square-root arithmetic behind every Gaussian formula. Use it inside `refusing_overflow`."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import solve_triangular

from statref import _validation as valid
from statref._numerics import finite, graded_qr
from statref._validation import Array


def mean_and_root(mean: ArrayLike, covariance: ArrayLike) -> tuple[Array, Array]:
    """The checked mean, and the lower triangular C with CCᵀ = covariance."""
    mean = valid.vector("mean", mean)
    return mean, valid.cholesky("covariance", covariance, len(mean))


def forward(lower: Array, right: Array) -> Array:
    """lower⁻¹ right, by forward substitution."""
    return finite(solve_triangular(lower, right, lower=True, check_finite=False))


def affine(A: Array, x: Array, *offsets: Array) -> Array:
    """Ax plus the offsets, rounded only once, however much cancels."""
    products = [a * b for a in _halves(A) for b in _halves(x)]
    terms = np.column_stack([*products, *offsets])
    finite(abs(terms).sum(axis=1))
    return np.array([math.fsum(row) for row in terms.tolist()])


def _halves(value: Array) -> tuple[Array, Array]:
    """Two parts of 26 bits each, so that the product of two such parts is exact."""
    fraction, exponent = np.frexp(value)
    high = np.ldexp(np.round(fraction * 2**26), exponent - 26)
    return high, value - high


@dataclass(frozen=True)
class Square:
    """The sum of squares ‖Mx - t‖² with its square completed, by M[:, order] = QR.

    The Gaussian with that exponent has precision MᵀM, and its mean is the least squares
    solution. MᵀM is never formed, which would square the condition number.
    """

    Q: Array
    R: Array
    order: NDArray[np.intp]
    rest: Array  # an orthonormal basis of the directions in which Mx cannot move

    def mean(self, t: Array) -> Array:
        """The x that minimises ‖Mx - t‖²."""
        pivoted = solve_triangular(self.R, self.Q.T @ t, check_finite=False)
        return finite(pivoted)[np.argsort(self.order)]

    def whiten(self, rows: Array) -> Array:
        """Coordinates in which the inner product of rows u and v is uᵀ(MᵀM)⁻¹v."""
        return forward(self.R.T, rows[:, self.order].T).T

    def covariance(self) -> Array:
        """(MᵀM)⁻¹."""
        root = self.whiten(np.eye(len(self.R)))
        return finite(root @ root.T)


def complete_square(M: Array) -> Square:
    """Factor M. With heavy rows first and pivoted columns, QR is stable for any weights."""
    (Q, R, order), d = graded_qr(finite(M), "full"), M.shape[1]
    return Square(Q[:, :d], finite(R[:d]), order, Q[:, d:])
