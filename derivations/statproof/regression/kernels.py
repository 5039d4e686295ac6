"""Kernel ridge regression is ridge regression, and the features that three kernels stand for.

Rows are samples, so our Φ is the transpose of the one in S, and y and k are columns.
"""

from itertools import product

import numpy as np

from statproof.kernel import (
    Eq,
    Proof,
    Sum,
    Term,
    at_least,
    at_most,
    binomial,
    define,
    equals,
    exp,
    half,
    identity,
    index,
    inv,
    lemmas,
    matrix,
    norm2,
    ones,
    rank,
    scalar,
    sizes,
    sqrt,
    stack,
    tr,
    vector,
)
from statproof.script import Claim, Exhaustive, Refutation, run_script
from statref._validation import Array
from statref.regression.kernels import PolynomialKernel, fit_kernel_ridge

n, d, p, b = sizes("n d p b")
i, l = index("i", n), index("l", n)
X, x, z, y = matrix("X", n, d), vector("x", d), vector("z", d), vector("y", n)
Phi, phi, lam = matrix(r"\Phi", n, p), vector(r"\phi", p), scalar(r"\lambda", "positive")

# The dual form

K, k = define("K", Phi @ Phi.T), define("k", Phi @ phi)
primal = phi.T @ inv(Phi.T @ Phi + lam * identity(p)) @ Phi.T @ y
dual = k.T @ inv(K + lam * identity(n)) @ y

gram, a = matrix("K", n, n, "semidefinite"), vector("a", n)
a_hat = define(r"\hat{a}", inv(gram + lam * identity(n)) @ y)


def J(a: Term) -> Term:
    return define("J(#1)", norm2(y - gram @ a) + lam * a.T @ gram @ a, a)


S071 = Claim(
    "S071",
    "Ridge regression needs only inner products of the features",
    "holds",
    [
        Proof(
            primal,
            equals(
                phi.T @ Phi.T @ inv(Phi @ Phi.T + lam * identity(n)) @ y,
                r"push $\Phi^\top$ through the inverse, by "
                r"$\Phi^\top(\Phi\Phi^\top + \lambda I) = (\Phi^\top\Phi + \lambda I)\Phi^\top$",
            ),
            equals(dual, "each entry of $k$ and of $K$ is an inner product"),
            twin=k.T @ inv(K + lam / 2 * identity(n)) @ y,
        ),
        Proof(
            J(a) - J(a_hat),
            equals(
                norm2(gram @ (a - a_hat)) + lam * ((a - a_hat).T @ gram @ (a - a_hat)),
                r"expand about $\hat{a}$; the cross terms cancel",
            ),
            at_least(0, "$K$ is positive semidefinite"),
            twin=J(a_hat) >= J(inv(gram + 2 * lam * identity(n)) @ y),
            title=r"With no features in sight: the best $w = \sum_i a_i\phi(x_i)$",
        ),
    ],
    note=r"The penalty is $\lambda w^\top w$, and there is no separate intercept.",
)

linear_K = define("K", stack(i, stack(l, X[i].T @ X[l])))
linear_k = define("k", stack(i, x.T @ X[i]))

S072 = Claim(
    "S072",
    "The linear kernel gives ridge regression on the inputs themselves",
    "holds",
    [
        Proof(
            linear_k.T @ inv(linear_K + lam * identity(n)) @ y,
            equals(
                (X @ x).T @ inv(X @ X.T + lam * identity(n)) @ y,
                "gather the inner products into matrices",
                by=[
                    Proof(linear_K, equals(X @ X.T, "entry by entry")),
                    Proof(linear_k, equals(X @ x, "entry by entry")),
                ],
            ),
            equals(x.T @ inv(X.T @ X + lam * identity(d)) @ X.T @ y, "push through, as in S071"),
            twin=x.T @ inv(X.T @ X + lam * identity(d)) @ X.T @ y + x.T @ x,
        )
    ],
)

# The polynomial kernel

j = index("j", b + 1)
polynomial = (x.T @ z + 1) ** b
u, v = vector("u", p), vector("v", p)
s, t = scalar("x"), scalar("x'")

S073 = Claim(
    "S073",
    "The features of the polynomial kernel are weighted, and include the cross terms",
    "error",
    [
        Proof(
            Sum(j, sqrt(binomial(b, j)) ** 2 * (x.T @ z) ** j),
            equals(Sum(j, binomial(b, j) * (x.T @ z) ** j), "the two weights multiply"),
            equals(polynomial, "add up the blocks", by=lemmas.binomial_theorem(x.T @ z, b)),
            twin=Sum(j, (x.T @ z) ** j),
            title="The inner product of the features, block by block",
        ),
        Proof(
            tr((u @ x.T).T @ (v @ z.T)),
            equals((u.T @ v) * (x.T @ z), r"the entries of $ux^\top$ are those of $u \otimes x$"),
            equals((x.T @ z) ** (b + 1), "the hypothesis of the induction"),
            given=[Eq(u.T @ v, (x.T @ z) ** b)],
            twin=(x.T @ z) ** b,
            title=r"By induction from $b = 1$: $\langle x^{\otimes b}, z^{\otimes b}\rangle = "
            r"(x^\top z)^b$",
        ),
    ],
    printed=r"$(\langle x_i, x_j\rangle + 1)^b$ has $\phi(x) = [1, x, \dots, x^b]$",
    correct=r"$\phi(x)$ has the blocks $\sqrt{\binom{b}{j}}\,x^{\otimes j}$ for $j = 0, \dots, b$, "
    r"where $x^{\otimes j}$ lists every product of $j$ coordinates.",
    against=[
        Refutation(
            Eq((s * t + 1) ** 2, 1 + s * t + s**2 * t**2),
            at={s: 1, t: 1},
            title="One input, degree 2",
        )
    ],
    consequence="Ridge regression on the printed features is not the kernel's fit: the powers "
    "are penalised differently and, with several inputs, the cross terms are missing.",
    note=r"The induction gives block $j$ the inner product $\binom{b}{j}(x^\top z)^j$, and the "
    "first proof adds the blocks up. The printed map is right for $b = 1$.",
)

# The RBF kernel

sigma = scalar(r"\sigma", "positive")
reach = define("r", norm2(x - z) / sigma**2)
rbf = define("k(x, z)", exp(-reach))
off, w = matrix("E", n, n, entries="nonnegative"), vector("w", n)
slack = half * Sum(
    (i, l), off[i, l] * (w[i] + w[l]) ** 2 + (1 / (2 * n) - off[i, l]) * (w[i] ** 2 + w[l] ** 2)
)

S074 = Claim(
    "S074",
    "No finite feature map gives the RBF kernel",
    "holds",
    [
        Proof(
            1 / rbf,
            equals(exp(reach), "the kernel"),
            at_least(1 + reach, "the tangent at zero", by=lemmas.exp_bound(reach)),
            at_least(2 * n, "the points are far apart"),
            given=[1 + reach >= 2 * n],
            example={z: x + 3 * sigma * ones(d)},
            twin=rbf <= exp(-2 * reach),
            title="Take any $n$, and space $n$ points widely along a line",
        ),
        Proof(
            w.T @ (identity(n) + off) @ w,
            at_least(half * norm2(w), "the difference is a sum of squares", gap=slack),
            given=[off[i, l] <= 1 / (2 * n)],
            example={off: stack(i, stack(l, 1 / (2 * n + (y[i] - a[l]) ** 2)))},
            twin=norm2(w),
            title="So $K = I + E$ with a small $E$, and $K$ has full rank $n$",
        ),
        Proof(
            rank(K),
            at_most(rank(Phi), "a factor", by=lemmas.rank_product(Phi, Phi.T)),
            at_most(p, "its number of columns", by=lemmas.rank_product(Phi, Phi.T)),
            twin=rank(K) <= p - 1,
            title=r"But $p$ features give a rank of at most $p$, so $p \ge n$ for every $n$",
        ),
    ],
    illustrations=[
        Proof(
            rbf,
            equals(
                exp(-norm2(x) / sigma**2) * exp(2 * x.T @ z / sigma**2) * exp(-norm2(z) / sigma**2),
                "the power series of the middle factor has a block of features for every degree",
            ),
            twin=exp(-norm2(x) / sigma**2) * exp(x.T @ z / sigma**2) * exp(-norm2(z) / sigma**2),
            title="Where the infinitely many features are",
        )
    ],
    note="For any $n$, spaced points make each entry of $K$ off the diagonal at most $1/(2n)$ "
    "(the first proof), so $K$ is definite and has rank $n$ (the second). A map with $p$ features "
    r"would then need $p \ge n$ (the third), and no $p$ does for every $n$.",
)

# The cost


def multiplications(n: Term) -> Term:
    return define("T(#1)", n * (n - 1) * (n + 4) / 6, n)


def kernel_values(case: tuple[int, int, int]) -> int:
    """How many values of the kernel a fit asks for."""
    (samples, dimension, degree), asked = case, []

    def kernel(X: Array, Z: Array) -> Array:
        asked.append(len(X) * len(Z))
        return PolynomialKernel(degree)(X, Z)

    fit_kernel_ridge(np.eye(samples, dimension), np.ones(samples), 1, kernel=kernel)
    return sum(asked)


S075 = Claim(
    "S075",
    r"A fit takes $n^2$ kernel values and about $n^3/6$ multiplications, whatever the degree",
    "holds",
    [
        Exhaustive(
            r"The reference asks for $n^2$ kernel values, for all $n \le 6$, $d \le 3$, $b \le 5$",
            lambda: product(range(1, 7), range(1, 4), range(1, 6)),
            lambda case: kernel_values(case) == case[0] ** 2,
            twin=lambda case: kernel_values(case) == case[0] ** 2 * case[2],
        ),
        Proof(
            multiplications(n) + n * (n + 1) / 2 + n,
            equals(
                multiplications(n + 1),
                "one more row of the Cholesky factor costs a forward substitution and a squared "
                "length; and $T(1) = 0$",
            ),
            twin=(n + 1) ** 3 / 6,
            title=r"Factoring $K + \lambda I$ takes $T(n)$ multiplications and divisions",
        ),
    ],
    note="A kernel value counts as one step. It takes $d$ multiplications and one power. The "
    "proof is the step of an induction on $n$.",
)

if __name__ == "__main__":
    run_script(globals())
