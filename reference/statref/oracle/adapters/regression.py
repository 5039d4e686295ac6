"""Adapters for the regression problems."""

from __future__ import annotations

from statref._validation import Array
from statref.oracle.adapters import adapts
from statref.oracle.truth import Values


@adapts("ridge", "sklearn", "Ridge", only={"intercept": ("free", "none")})
def sklearn_ridge(X: Array, y: Array, penalty: float, intercept: str) -> Values:
    from sklearn.linear_model import Ridge

    fit = Ridge(alpha=penalty, fit_intercept=intercept == "free").fit(X, y)
    return {"coef": fit.coef_, "intercept": fit.intercept_}
