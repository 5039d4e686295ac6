"""The graphical lasso: learn the graph of a Gaussian by charging for each entry of Θ."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from statref import _validation as valid
from statref.graphical._completion import GaussianNetwork, complete, sample_covariance

__all__ = ["fit_graphical_lasso"]


def fit_graphical_lasso(
    covariance: ArrayLike,
    penalty: float,
    *,
    diagonal: Literal["penalised", "free"] = "penalised",
    tolerance: float = 1e-10,
    max_iterations: int = 5000,
) -> GaussianNetwork:
    r"""Minimise $\operatorname{tr}(S\Theta) - \log\det\Theta + \lambda\lVert\Theta\rVert_1$ (S162).

    The norm is $\sum_{u,v}\lvert\Theta_{uv}\rvert$, so each edge is charged twice. The solver
    maximises $\log\det W$ subject to $\lvert W_{uv} - S_{uv}\rvert \le \lambda$, one row at a
    time, and $\Theta = W^{-1}$ is exactly zero wherever that bound is slack.

    Args:
        covariance: The sample covariance $S$, with divisor n, of shape (d, d). It may be singular.
        penalty: $\lambda \ge 0$. On the scale of the log likelihood it is $n\lambda/2$ (S161).
        diagonal: Whether $\Theta_{uu}$ is penalised too (as in S) or free (as in scikit-learn).
        tolerance: Stop when no missing edge has a partial correlation larger than this.
        max_iterations: The most sweeps over the variables.

    Raises:
        SingularCovariance: If no minimum exists: $S$ is singular and the penalty is zero or lost
            in its rounding, or the diagonal is free and a variable has no variance.
        NotConverged: If the iterations run out, or rounding stalls them. That can happen when a
            variable is repeated, the diagonal is free and the penalty is tiny.

    Examples:
        >>> fit = fit_graphical_lasso([[1, 0.6, 0.1], [0.6, 1, 0.1], [0.1, 0.1, 1]], 0.2)
        >>> fit.edges, fit.precision[0].round(4)
        ([(0, 1)], array([ 0.9375, -0.3125,  0.    ]))
    """
    S = sample_covariance(covariance)
    bounds = np.full(S.shape, valid.nonnegative("penalty", penalty))
    if valid.choice("diagonal", diagonal, ("penalised", "free")) == "free":
        np.fill_diagonal(bounds, 0)
    return complete(S, bounds, tolerance, max_iterations)
