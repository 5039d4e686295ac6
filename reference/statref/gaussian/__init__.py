"""The multivariate Gaussian: its density, moments, parts, linear models and estimation."""

from statref.gaussian.density import (
    confidence_radius,
    in_confidence_region,
    log_density,
    mahalanobis,
    principal_axes,
    sample,
    whiten,
)
from statref.gaussian.linear_model import linear_joint, linear_marginal, linear_posterior
from statref.gaussian.mle import fit_gaussian, log_likelihood
from statref.gaussian.moments import Gaussian, affine_image, second_moment
from statref.gaussian.partition import conditional, conditional_from_precision, marginal

__all__ = [
    "Gaussian",
    "affine_image",
    "conditional",
    "conditional_from_precision",
    "confidence_radius",
    "fit_gaussian",
    "in_confidence_region",
    "linear_joint",
    "linear_marginal",
    "linear_posterior",
    "log_density",
    "log_likelihood",
    "mahalanobis",
    "marginal",
    "principal_axes",
    "sample",
    "second_moment",
    "whiten",
]
