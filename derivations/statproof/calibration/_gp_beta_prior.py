"""GP-Beta's kernel and prior: the proofs behind S196 to S200."""

from fractions import Fraction
from typing import Any

import numpy as np

from statproof.calibration._gp_beta_link import kernel, theta
from statproof.kernel import (
    Eq,
    Integral,
    Proof,
    Sum,
    at_least,
    cov,
    define,
    element,
    equals,
    index,
    lemmas,
    log,
    log_normal,
    matrix,
    noise,
    norm2,
    pi,
    point,
    scalar,
    sizes,
    sqrt,
    vector,
)
from statproof.script import Counterexample, Refutation

mean_i, mean_j = scalar(r"\mu_i"), scalar(r"\mu_j")
variance_i, variance_j = scalar(r"\sigma_i^2", "positive"), scalar(r"\sigma_j^2", "positive")
gap, spread = mean_i - mean_j, variance_i + variance_j
embedding = define("K_{ij}", kernel(gap, spread))

# The kernel is the mean of an RBF kernel over the difference r of two draws.

r, shrink = scalar("r"), define(r"\rho", theta**2 / (spread + theta**2))
rest = log_normal(r, shrink * gap, shrink * spread)

is_a_mean = Proof(
    -(r**2) / (2 * theta**2) + log_normal(r, gap, spread),
    equals(
        log(embedding) + rest,
        "complete the square in $r$. The last term is a log density, so the integral of the "
        "exponential is $K_{ij}$",
        by=[lemmas.gaussian_affine(), lemmas.gaussian_integral()],
    ),
    twin=log(kernel(gap, sqrt(variance_i) + sqrt(variance_j))) + rest,
    title="The difference $r$ of two independent draws is Gaussian. Take the logarithm of the "
    "RBF kernel times its density",
)
with_standard_deviations = Refutation(
    Eq(kernel(gap, sqrt(variance_i) + sqrt(variance_j)), embedding),
    at={mean_i: 0, mean_j: 0, variance_i: 4, variance_j: 4, theta: 1},
)

# It is also an inner product of two bumps, so it is positive semidefinite.

t = scalar("x")
width_i, width_j = variance_i + theta**2 / 2, variance_j + theta**2 / 2
width = define("v", width_i * width_j / (width_i + width_j))
overlap = log_normal(t, define("m", width * (mean_i / width_i + mean_j / width_j)), width)
bumps = log_normal(t, mean_i, width_i) + log_normal(t, mean_j, width_j)

is_an_inner_product = Proof(
    log(2 * pi * theta**2) / 2 + bumps,
    equals(
        log(embedding) + overlap,
        r"complete the square in $x$. The last term is a log density, so "
        r"$K_{ij} = \int \phi_i \phi_j$",
        by=lemmas.gaussian_integral(),
    ),
    twin=log(kernel(gap, spread + theta**2)) + overlap,
    title=r"Let $\phi_i(x) = (2\pi\theta^2)^{1/4}\,\mathcal{N}(x \mid \mu_i, \sigma_i^2 + "
    r"\theta^2/2)$, and take the logarithm of $\phi_i \phi_j$",
)

n, P = sizes("n P")
i, j, x = index("i", n), index("j", n), point("x")
weights, phi = vector(r"\alpha", n), scalar(r"\phi_{#1}(#2)", over=(i, x))
form = Sum((i, j), weights[i] * weights[j] * Integral(x, phi(i, x) * phi(j, x)))

is_semidefinite = Proof(
    form,
    equals(Integral(x, Sum(i, weights[i] * phi(i, x)) ** 2), "take the sums inside the integral"),
    at_least(0, "a square is not negative"),
    twin=Eq(form, Integral(x, Sum(i, weights[i] ** 2 * phi(i, x) ** 2))),
    title="Any matrix of inner products is positive semidefinite",
)

# Coregionalisation, with B = MMᵀ and K = LLᵀ.

p, q = index("p", P), index("r", P)
M, L, X = matrix("M", P, P), matrix("L", n, n), matrix("X", P, n)
B, K = define("B", M @ M.T), define("K", L @ L.T)
joint_form = Sum((p, i, q, j), X[p, i] * B[p, q] * K[i, j] * X[q, j])

is_a_covariance = Proof(
    joint_form,
    equals(norm2(M.T @ X @ L), "regroup the sums"),
    at_least(0, "a square is not negative"),
    twin=Eq(joint_form, norm2(M @ X @ L)),
    title="If output $p$ at point $i$ and output $r$ at point $j$ have covariance "
    "$B_{pr}K_{ij}$, no weighted sum of them has a negative variance",
)

# Three independent processes Lzₖ, mixed by the columns mₖ of M.

m_1, m_2, m_3 = (vector(f"m_{k}", P) for k in "123")
z_1, z_2, z_3 = (noise(f"z_{k}", n) for k in "123")
W = define("W", m_1 @ (L @ z_1).T + m_2 @ (L @ z_2).T + m_3 @ (L @ z_3).T)
mixed = define("B", m_1 @ m_1.T + m_2 @ m_2.T + m_3 @ m_3.T)
first, second = element("p", p), element("r", p)  # any two outputs
here, there = element("i", i), element("j", i)  # any two points
output_block, point_block = mixed[first, second] * K, K[here, there] * mixed

by_output = Proof(
    cov(*(define("w_{#1}", W[p], p) for p in (first, second))),
    equals(
        output_block,
        "the $z_k$ are uncorrelated, each with covariance $I$",
        by=lemmas.gaussian_affine(),
    ),
    twin=mixed[first, second] * (L.T @ L),
    title=r"Row $p$ of $W$ is one latent function at all the points. These blocks make up "
    r"$B \otimes K$",
)
by_point = Proof(
    cov(*(define("w^{(#1)}", W.T[i], i) for i in (here, there))),
    equals(
        point_block,
        "the $z_k$ are uncorrelated, each with covariance $I$",
        by=lemmas.gaussian_affine(),
    ),
    twin=(L.T @ L)[here, there] * mixed,
    title=r"Column $i$ of $W$ is all the latent functions at one point. These blocks make "
    r"up $K \otimes B$",
)


def second_entry() -> dict[str, Any]:
    B = np.array([[2, 1, 0], [1, 2, 0], [0, 0, 1]])
    K = np.array([[4, 1], [1, 4]]) * Fraction(1, 4)
    return {
        "B": B,
        "K": K,
        r"\operatorname{cov}[w_a^{(1)}, w_b^{(1)}]": B[0, 1] * K[0, 0],
        r"(B \otimes K)_{12}": np.kron(B, K)[0, 1],
    }


same_matrix = Counterexample(
    "The first two entries of the restacked vector",
    second_entry,
    lambda B, K, covariance, entry: covariance == entry,
)
