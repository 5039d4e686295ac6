"""One beta map for all forecasts: where GP-Beta starts from, and what it has to beat."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from statref import _validation as valid
from statref._validation import Array
from statref.calibration.gp_beta import link
from statref.calibration.gp_beta._inputs import gaussians, standardised
from statref.calibration.gp_beta.forecast import CalibratedForecast
from statref.errors import NoAnswer, NotConverged

TOLERANCE = 1e-5  # of the gradient of the mean log density


@dataclass(frozen=True)
class GlobalBetaFit:
    """The parameters `a`, `b` and `c` of one beta map.

    `gradient_norm` is the largest derivative of the mean log density in log a, log b and the
    mean log odds.
    """

    a: float
    b: float
    c: float
    gradient_norm: float

    def predict(self, mean: ArrayLike, variance: ArrayLike) -> CalibratedForecast:
        """Calibrate the Gaussian forecasts with these means and variances."""
        mean, variance = gaussians(mean, variance)
        a, b, c = (np.full((1, len(mean)), value) for value in (self.a, self.b, self.c))
        return CalibratedForecast(mean, variance, a, b, c)


def fit_global_beta(y: ArrayLike, mean: ArrayLike, variance: ArrayLike) -> GlobalBetaFit:
    r"""Maximise $\sum_i \log p(y_i \mid a, b, c, \mu_i, \sigma_i^2)$ over one beta map (S203).

    The log likelihood is concave in $(a, b, c)$, so it has no false summit.

    Args:
        y: The outcomes, of shape (n,).
        mean: The means of their Gaussian forecasts, of shape (n,).
        variance: The variances, of shape (n,), or one for all.

    Raises:
        NoAnswer: If every outcome has the same level in its forecast.

    Examples:
        >>> fit = fit_global_beta([-3, -1, 1, 3], mean=[0, 0, 0, 0], variance=1)
        >>> round(fit.a, 2), round(fit.b, 2)  # below 1: the forecasts were too narrow
        (0.34, 0.34)
    """
    y = valid.vector("y", y)
    t = standardised(y, *gaussians(mean, variance, len(y)))
    if t.min() == t.max():
        raise NoAnswer(
            "every y is the same number of standard deviations from its mean, so the likelihood "
            "grows without limit as the map steepens there"
        )
    tails = link.Tails.at(t)

    # Measure the log odds from its mean and in units of its spread, so that the search is as
    # easy for forecasts that are wrong by a factor of a thousand as for good ones.
    unit = 1 / np.ptp(tails.log_lower - tails.log_upper)
    lower, upper = tails.log_lower.mean(), tails.log_upper.mean()

    def parameters(x: Array) -> tuple[Array, Array, Array]:
        a, b = unit * np.exp(x[:2])
        return a, b, x[2] - a * lower + b * upper

    def loss(x: Array) -> tuple[float, Array]:
        a, b, c = parameters(x)
        in_a, in_b, in_c = np.mean(link.log_density_gradient(tails, a, b, c), axis=1)
        gradient = np.array([in_a - a * lower * in_c, in_b + b * upper * in_c, in_c])
        return -link.log_density(tails, a, b, c).mean(), -gradient

    with np.errstate(all="ignore"):  # a trial step may overflow; the gradient is the judge
        found = minimize(loss, np.zeros(3), jac=True, method="BFGS", options={"gtol": 1e-9})
    gradient_norm = float(abs(found.jac).max())
    if not gradient_norm <= TOLERANCE:
        raise NotConverged(f"the gradient for the global beta map is still {gradient_norm:.1e}")
    a, b, c = map(float, parameters(found.x))
    return GlobalBetaFit(a, b, c, gradient_norm)
