"""Over-fitting: the training error can only fall, an exact fit is easy, and more data help."""

from itertools import combinations, pairwise

import sympy

from statproof.kernel import (
    E,
    Eq,
    Proof,
    Term,
    at_least,
    at_most,
    define,
    equals,
    inv,
    matrix,
    noise,
    norm2,
    scalar,
    sizes,
    vector,
)
from statproof.script import (
    Claim,
    Counterexample,
    Definition,
    Exhaustive,
    Refutation,
    Theorem,
    run_script,
)
from statproof.selection import bias_variance
from statref.selection import fit_polynomial

n, b, a, m = sizes("n b a m")
Phi, y = matrix(r"\Phi", n, b), vector("y", n)
sigma = scalar(r"\sigma", "positive")


def residual(Phi: Term) -> Term:
    return norm2(y - bias_variance.projection(Phi) @ y)


def powers(x: list[int], degree: int) -> sympy.Matrix:
    return sympy.Matrix([[value**j for j in range(degree + 1)] for value in x])


# The two curves

S, v, w_hat = matrix("S", b, a), vector("v", a), vector(r"\hat{w}", b)
other, GRID = matrix(r"\Phi_0", n, a), [-2, -1, 0, 1, 2]

S014 = Claim(
    "S014",
    "More features never raise the training error, if they include the old ones",
    "condition",
    [
        Proof(
            norm2(y - Phi @ S @ v),
            equals(
                norm2(y - Phi @ w_hat) + norm2(Phi @ (S @ v - w_hat)),
                "the larger model's residual is orthogonal to all its features",
            ),
            at_least(norm2(y - Phi @ w_hat), "a square is not negative"),
            given=[Eq(Phi.T @ Phi @ w_hat, Phi.T @ y)],
            twin=norm2(y),
        )
    ],
    printed="As the number of parameters $b$ increases, the training error continues to decrease.",
    correct="It cannot rise if the feature sets are nested, as polynomials are and redrawn RBF "
    "centres are not. It may stay level.",
    against=[
        Refutation(
            residual(Phi) <= residual(other),
            at={Phi: [[1, x**2, x**4] for x in GRID], other: [[1, x] for x in GRID], y: GRID},
            title="For $y = x$, the features $1, x^2, x^4$ do worse than $1, x$",
        )
    ],
    note=r"The smaller model's features are $\Phi S$, and $v$ is any choice of their weights.",
)


def errors_for_a_cubic() -> dict[str, sympy.Rational]:
    """The exact in-sample error at each degree, for g = x³ and σ = 1."""
    g, errors = powers(GRID, 3)[:, 3], {}
    for degree in range(1, 5):
        features = powers(GRID, degree)
        bias = g - features * features.solve_least_squares(g)
        errors[f"E_{degree}"] = 1 + (bias.dot(bias) + degree + 1) / len(GRID)
    return errors


def falls_then_rises(*errors: sympy.Rational) -> bool:
    rises = [bool(later > earlier) for earlier, later in pairwise(errors)]
    return rises == sorted(rises)


S015 = Claim(
    "S015",
    "The test error falls only while features remove more bias than they add variance",
    "remark",
    [bias_variance.balance],
    printed="As $b$ increases, the testing error decreases and then increases again.",
    correct="That is a tendency. The curve may never fall, or may have several dips.",
    against=[
        Counterexample(
            r"The expected error on fresh targets at degrees 1 to 4, for $g = x^3$ on "
            r"$x = -2, \dots, 2$ and $\sigma = 1$",
            errors_for_a_cubic,
            falls_then_rises,
        )
    ],
)

# Exact fits

D023 = Claim(
    "D023",
    "It is the degree that is chosen",
    "slip",
    [Definition(fit_polynomial)],
    printed="But how do we choose $N$? We may want to minimise $N$.",
    correct=r"The degree $M$. $N$ is the sample size, and is right in $E_\mathrm{RMS}$.",
)


def determinant_and_differences(count: int) -> tuple[sympy.Expr, sympy.Expr]:
    """The determinant of the matrix of powers, and the product of the inputs' differences."""
    x = list(sympy.symbols(f"x:{count}"))
    differences = sympy.prod(later - earlier for earlier, later in combinations(x, 2))
    return sympy.expand(powers(x, count - 1).det(method="laplace")), sympy.expand(differences)


square = matrix(r"\Phi", n, n)
interpolation = Proof(
    norm2(y - square @ define(r"\hat{w}", inv(square) @ y)),
    equals(0, "a square design of full rank spans every target"),
    twin=Eq(residual(Phi), 0),
    title="An invertible design fits exactly",
)


def a_repeated_input() -> dict[str, sympy.Rational]:
    """Both samples get the same prediction c, so the least error is that of the best c."""
    c = sympy.Symbol("c", real=True)
    return {"E(w^*)": sympy.minimum((c**2 + (c - 1) ** 2) / 2, c)}


D024 = Claim(
    "D024",
    "Degree $N - 1$ fits $N$ points exactly, if their inputs are distinct",
    "condition",
    [
        Theorem(
            "Polynomial interpolation",
            [
                Exhaustive(
                    "For symbolic inputs and $N$ from 1 to 5, the design's determinant is the "
                    "product of their differences",
                    lambda: map(determinant_and_differences, range(1, 6)),
                    holds=lambda sides: sides[0] == sides[1],
                    twin=lambda sides: sides[0] == -sides[1],
                ),
                interpolation,
            ],
        )
    ],
    printed="For polynomials of degree $N - 1$ we have a perfect match of $N$ points.",
    correct="The inputs must be distinct, though D earlier allows several targets at one input.",
    against=[
        Counterexample(
            "The targets 0 and 1 at the same input", a_repeated_input, lambda least: least == 0
        )
    ],
)

g, noisy, fresh = bias_variance.g, bias_variance.y, bias_variance.fresh
exact_fit = define("H", square @ inv(square))

D025 = Claim(
    "D025",
    "An exact fit copies the noise, and so doubles it",
    "holds",
    [
        interpolation,
        Proof(
            E(norm2(fresh - exact_fit @ noisy)) / n,
            equals(
                sigma**2 + (norm2(g - exact_fit @ g) + sigma**2 * norm2(exact_fit)) / n,
                "noise, bias and variance",
            ),
            equals(2 * sigma**2, "$H$ is the identity"),
            twin=sigma**2,
            title="Its expected error on fresh targets at the very same inputs",
        ),
    ],
)

# More data: m further samples, with the features Ψ

Psi, phi, truth = matrix(r"\Psi", m, b), vector(r"\phi", b), vector("w", b)
A, B = define("A", Phi.T @ Phi), define("B", Phi.T @ Phi + Psi.T @ Psi)
old = define("y", Phi @ truth + sigma * noise("z", n))
new = define("y'", Psi @ truth + sigma * noise("z'", m))
before = define(r"\hat{w}_n", inv(A) @ Phi.T @ old)
after = define(r"\hat{w}_{n+m}", inv(B) @ (Phi.T @ old + Psi.T @ new))
u, u0 = define("u", inv(B) @ phi), define("u_0", inv(A) @ phi)


def miss(weights: Term) -> Term:
    return E((phi.T @ weights - phi.T @ truth) ** 2)


def miss_after(bias: Term) -> Term:
    return bias**2 + sigma**2 * (norm2(Phi @ u) + norm2(Psi @ u))


D028 = Claim(
    "D028",
    "If the model is right, more data never raise the expected error at any input",
    "holds",
    [
        Proof(
            miss(after),
            equals(miss_after(u.T @ B @ truth - phi.T @ truth), "squared bias plus variance"),
            equals(sigma**2 * (phi.T @ inv(B) @ phi), "the bias is zero"),
            at_most(
                sigma**2 * (phi.T @ inv(A) @ phi),
                "the difference is a sum of squares",
                gap=sigma**2 * (norm2(Psi @ u) + norm2(Phi @ (u0 - u))),
            ),
            equals(
                (u0.T @ A @ truth - phi.T @ truth) ** 2 + sigma**2 * norm2(Phi @ u0),
                "the same steps backwards, without the new samples",
            ),
            equals(miss(before), "squared bias plus variance"),
            twin=miss(before) / 2,
        )
    ],
    note="One particular new sample can still make one particular fit worse.",
)

if __name__ == "__main__":
    run_script(globals())
