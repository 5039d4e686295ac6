"""Model selection: why the best fit is not the best model, and how to choose a better one."""

from statref.selection.bias_variance import (
    BiasVariance,
    exact_bias_variance,
    simulate_bias_variance,
)
from statref.selection.cross_validation import (
    CrossValidation,
    Selection,
    cross_validate,
    leave_one_out,
    ridge_leave_one_out,
    select_by_cross_validation,
    split_folds,
)
from statref.selection.evidence import (
    EvidenceMaximum,
    average_models,
    log_evidence,
    maximise_evidence,
    model_posterior,
    occam_log_evidence,
)
from statref.selection.overfitting import ErrorCurves, PolynomialFit, error_curves, fit_polynomial

__all__ = [
    "BiasVariance",
    "CrossValidation",
    "ErrorCurves",
    "EvidenceMaximum",
    "PolynomialFit",
    "Selection",
    "average_models",
    "cross_validate",
    "error_curves",
    "exact_bias_variance",
    "fit_polynomial",
    "leave_one_out",
    "log_evidence",
    "maximise_evidence",
    "model_posterior",
    "occam_log_evidence",
    "ridge_leave_one_out",
    "select_by_cross_validation",
    "simulate_bias_variance",
    "split_folds",
]
