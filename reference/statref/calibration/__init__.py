"""Calibration: measuring whether predicted probabilities can be believed, and repairing them."""

from statref.calibration.beta import BetaFit, PlattFit, beta_map, fit_beta, fit_platt
from statref.calibration.binning import BinningFit, fit_binning
from statref.calibration.dirichlet import DirichletFit, fit_dirichlet
from statref.calibration.gp_beta import (
    BetaDensity,
    CalibratedForecast,
    GlobalBetaFit,
    GPBetaFit,
    coregionalised_covariance,
    embedding_kernel,
    fit_global_beta,
    fit_gp_beta,
    gp_beta_density,
)
from statref.calibration.isotonic import IsotonicFit, fit_isotonic
from statref.calibration.measures import (
    ReliabilityCurve,
    brier_score,
    expected_calibration_error,
    log_loss,
    pinball_loss,
    quantile_calibration_curve,
    reliability_curve,
)
from statref.calibration.quantile import QuantileFit, fit_quantile_map

__all__ = [
    "BetaDensity",
    "BetaFit",
    "BinningFit",
    "CalibratedForecast",
    "DirichletFit",
    "GPBetaFit",
    "GlobalBetaFit",
    "IsotonicFit",
    "PlattFit",
    "QuantileFit",
    "ReliabilityCurve",
    "beta_map",
    "brier_score",
    "coregionalised_covariance",
    "embedding_kernel",
    "expected_calibration_error",
    "fit_beta",
    "fit_binning",
    "fit_dirichlet",
    "fit_global_beta",
    "fit_gp_beta",
    "fit_isotonic",
    "fit_platt",
    "fit_quantile_map",
    "gp_beta_density",
    "log_loss",
    "pinball_loss",
    "quantile_calibration_curve",
    "reliability_curve",
]
