"""GP-Beta: a beta map for every Gaussian forecast, with parameters that vary smoothly with it.

The method is from Song, Diethe, Kull and Flach, "Distribution calibration for regression"
(2019). In reading order:

- `link`: what one beta map does to one Gaussian forecast.
- `forecast`: the distribution that results, with its density, CDF and quantiles.
- `baseline`: the best single map for all forecasts.
- `prior`: the kernel between forecasts, and the covariance of the three latent functions.
- `inducing`: the process at any forecast, given its values at a few.
- `posterior`: the parameters that are learnt, and the approximate posterior that they describe.
- `bound`: the variational bound and its gradient.
- `adam`: the optimiser.
- `training`: the fit.
"""

from statref.calibration.gp_beta.baseline import GlobalBetaFit, fit_global_beta
from statref.calibration.gp_beta.forecast import CalibratedForecast
from statref.calibration.gp_beta.link import BetaDensity, gp_beta_density
from statref.calibration.gp_beta.prior import coregionalised_covariance, embedding_kernel
from statref.calibration.gp_beta.training import GPBetaFit, fit_gp_beta

__all__ = [
    "BetaDensity",
    "CalibratedForecast",
    "GPBetaFit",
    "GlobalBetaFit",
    "coregionalised_covariance",
    "embedding_kernel",
    "fit_global_beta",
    "fit_gp_beta",
    "gp_beta_density",
]
