"""Gaussian Markov networks: the graph is the pattern of zeros in the precision matrix."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from statref import _validation as valid
from statref._validation import Array
from statref.graphical import _graphs
from statref.graphical._completion import GaussianNetwork, complete, sample_covariance
from statref.graphical._graphs import Edges

__all__ = ["fit_gaussian_network", "graph_from_precision", "partial_correlations"]


def partial_correlations(precision: ArrayLike) -> Array:
    r"""Each pair's correlation given the rest, $-\Theta_{uv}/\sqrt{\Theta_{uu}\Theta_{vv}}$.

    Args:
        precision: $\Theta$, positive definite, of shape (d, d). The result has that shape, and
            ones on its diagonal.

    Examples:
        >>> partial_correlations([[4, -1], [-1, 1]])
        array([[1. , 0.5],
               [0.5, 1. ]])
    """
    precision = valid.covariance("precision", precision)
    scale = np.sqrt(np.diag(precision))
    correlations = 0 - precision / np.outer(scale, scale)
    np.fill_diagonal(correlations, 1)
    return correlations


def graph_from_precision(precision: ArrayLike, *, threshold: float = 0) -> list[tuple[int, int]]:
    r"""The edges $u < v$ with $\Theta_{uv} \ne 0$ (S156).

    Args:
        precision: $\Theta$, positive definite, of shape (d, d).
        threshold: Keep only edges whose partial correlation is larger than this in size. An
            inverted sample covariance has no exact zeros, so it needs one (S158).

    Examples:
        >>> graph_from_precision([[2, -1, 0], [-1, 2, -1], [0, -1, 2]])
        [(0, 1), (1, 2)]
    """
    linked = abs(partial_correlations(precision)) > valid.nonnegative("threshold", threshold)
    return [(u, v) for u, v in np.argwhere(np.triu(linked, 1)).tolist()]


def fit_gaussian_network(
    covariance: ArrayLike, edges: Edges, *, tolerance: float = 1e-10, max_iterations: int = 5000
) -> GaussianNetwork:
    r"""The maximum-likelihood precision for a known graph (S157).

    It minimises $\operatorname{tr}(S\Theta) - \log\det\Theta$ with $\Theta_{uv} = 0$ off the
    edges. Its inverse agrees with $S$ on the edges and the diagonal.

    Args:
        covariance: The sample covariance $S$, with divisor n, of shape (d, d). It may be
            singular if the graph is sparse enough.
        edges: Pairs of variables, in either order.
        tolerance: Stop when no missing edge has a partial correlation larger than this.
        max_iterations: The most sweeps over the variables.

    Raises:
        SingularCovariance: If the likelihood has no maximum.
        NotConverged: If the iterations run out, or rounding stalls them.

    Examples:
        >>> S = [[1, 0.5, 0.7], [0.5, 1, 0.5], [0.7, 0.5, 1]]
        >>> fit_gaussian_network(S, [(0, 1), (1, 2)]).covariance[0]
        array([1.  , 0.5 , 0.25])
    """
    S = sample_covariance(covariance)
    bounds = np.full(S.shape, np.inf)
    for v, neighbours in enumerate(_graphs.neighbours(len(S), edges)):
        bounds[v, [v, *neighbours]] = 0
    return complete(S, bounds, tolerance, max_iterations)
