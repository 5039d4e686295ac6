"""Least squares, ridge and the lasso beside scikit-learn."""

import numpy as np
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from statref.regression import fit_lasso, fit_least_squares, fit_ridge
from tests.benchmarks.race import Race

LASSO_ALPHA = 0.02  # scikit-learn's; our penalty is 2n times this


def dense(n):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(n, 50))
    return X, X @ generator.normal(size=50) + generator.normal(size=n)


def sparse(n):
    """One weight in ten matters, and each column has correlation 0.5 with its neighbour."""
    generator = np.random.default_rng(0)
    X = generator.normal(size=(n, 201))
    X = (X[:, 1:] + X[:, :-1]) / np.sqrt(2)
    w = generator.normal(size=200) * (np.arange(200) % 10 == 0)
    return X, X @ w + generator.normal(size=n)


RACES = [
    Race(
        "least squares, n × 50",
        "LinearRegression",
        1.5,
        (100_000, 1_000_000),
        dense,
        lambda X, y: fit_least_squares(X, y).coef,
        lambda X, y: LinearRegression().fit(X, y).coef_,
    ),
    Race(
        "ridge, n × 50",
        'Ridge(solver="svd")',
        1.0,
        (100_000, 1_000_000),
        dense,
        lambda X, y: fit_ridge(X, y, 10.0).coef,
        lambda X, y: Ridge(alpha=10.0, solver="svd").fit(X, y).coef_,
    ),
    Race(
        "lasso, n × 200",
        "Lasso(tol=1e-10)",
        3.0,
        (10_000, 100_000),
        sparse,
        lambda X, y: fit_lasso(X, y, 2 * len(X) * LASSO_ALPHA).coef,
        lambda X, y: Lasso(alpha=LASSO_ALPHA, tol=1e-10).fit(X, y).coef_,
    ),
]
