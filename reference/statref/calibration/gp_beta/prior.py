"""The prior: forecasts that are alike get beta maps that are alike."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from statref import _validation as valid
from statref._numerics import refusing_overflow
from statref._validation import Array
from statref.calibration.gp_beta._inputs import gaussians


def embedding_kernel(
    mean: ArrayLike,
    variance: ArrayLike,
    other_mean: ArrayLike,
    other_variance: ArrayLike,
    bandwidth: float,
) -> Array:
    r"""The mean of $e^{-(u - v)^2/2\theta^2}$ over $u$ from one forecast and $v$ from another.

    It is $K_{ij} = \frac{\theta}{\sqrt{s}} \exp\left(-\frac{(\mu_i - \mu_j)^2}{2s}\right)$ with
    $s = \sigma_i^2 + \sigma_j^2 + \theta^2$: variances add, not standard deviations (S197, S198).

    Args:
        mean: The means of n Gaussians, of shape (n,).
        variance: Their variances, of shape (n,), or one for all.
        other_mean: The means of m Gaussians, of shape (m,).
        other_variance: Their variances.
        bandwidth: $\theta > 0$.

    Returns:
        K, of shape (n, m).

    Examples:
        >>> embedding_kernel([0], [4], [0, 3], [4, 4], bandwidth=1).round(4)
        array([[0.3333, 0.2022]])
    """
    mean, variance = gaussians(mean, variance)
    other_mean, other_variance = gaussians(other_mean, other_variance, prefix="other_")
    theta = np.float64(valid.positive("bandwidth", bandwidth))
    valid.fits_in_memory("the kernel matrix", len(mean) * len(other_mean))
    with refusing_overflow("the means, variances and bandwidth"):
        return kernel(mean[:, None] - other_mean, variance[:, None] + other_variance, theta)


def kernel(gap: Array, spread: Array, theta: float) -> Array:
    """The kernel of two forecasts whose means differ by `gap` and variances sum to `spread`."""
    s = spread + theta**2
    return theta / np.sqrt(s) * np.exp(-(gap**2) / (2 * s))


def kernel_gradient(gap: Array, spread: Array, theta: float) -> Array:
    """The derivatives of `kernel` in the gap, the spread and log θ, stacked on a first axis."""
    s = spread + theta**2
    log_slopes = [-gap / s, (gap**2 / s - 1) / (2 * s), (spread + theta**2 * (gap**2 / s)) / s]
    return kernel(gap, spread, theta) * np.array(log_slopes)


def coregionalised_covariance(
    B: ArrayLike, K: ArrayLike, *, stacking: Literal["output", "point"] = "output"
) -> Array:
    r"""The covariance of several latent functions at n points, as one matrix (S196, S199, S200).

    Output $p$ at point $i$ and output $r$ at point $j$ have covariance $B_{pr} K_{ij}$.

    Args:
        B: The covariance between the outputs, symmetric; 3 × 3 in GP-Beta.
        K: The kernel matrix, symmetric, of shape (n, n).
        stacking: "output" lists all n values of one function and then the next, and gives
            $B \otimes K$. "point" lists all the outputs at one point and then at the next, and
            gives $K \otimes B$.

    Examples:
        >>> B, K = [[2, 1], [1, 2]], [[1, 0.25], [0.25, 1]]
        >>> coregionalised_covariance(B, K)[0], coregionalised_covariance(B, K, stacking="point")[0]
        (array([2.  , 0.5 , 1.  , 0.25]), array([2.  , 1.  , 0.5 , 0.25]))
    """
    B, K = valid.symmetric("B", B), valid.symmetric("K", K)
    valid.choice("stacking", stacking, ("output", "point"))
    valid.fits_in_memory("the covariance", B.size * K.size)
    with refusing_overflow("B or K"):
        return np.asarray(np.kron(B, K) if stacking == "output" else np.kron(K, B), dtype=float)
