"""Regression: least squares, its penalised forms, features, kernels and the Bayesian view."""

from statref.regression._linear import LinearFit
from statref.regression.ridge import fit_ridge

__all__ = ["LinearFit", "fit_ridge"]
