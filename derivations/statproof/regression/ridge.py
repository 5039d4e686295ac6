"""Ridge regression: its closed form is the one global minimum, and it is the MAP estimate.

Rows are samples, so our Φ is the transpose of the one in S, and y is a column.
"""

from statproof.kernel import (
    Eq,
    Ne,
    Proof,
    Sum,
    Term,
    above,
    define,
    equals,
    grad,
    identity,
    index,
    inv,
    log,
    log_normal,
    matrix,
    norm2,
    pi,
    scalar,
    sizes,
    vector,
)
from statproof.script import Claim, Refutation, run_script

n, d = sizes("n d")
i, j = index("i", n), index("j", d)
Phi, y, w = matrix(r"\Phi", n, d), vector("y", n), vector("w", d)
lam = scalar(r"\lambda", "positive")


def objective(w: Term, penalty: Term = lam) -> Term:
    return norm2(y - Phi @ w) + penalty * norm2(w)


def closed_form(penalty: Term) -> Term:
    return inv(Phi.T @ Phi + penalty * identity(d)) @ Phi.T @ y


def J(w: Term) -> Term:
    return define("J(#1)", objective(w), w)


w_ridge = define(r"\hat{w}", closed_form(lam))
gradient = -2 * Phi.T @ y + 2 * Phi.T @ Phi @ w + 2 * lam * w

# The closed form

S224 = Claim(
    "S224",
    "The gradient of the ridge objective, and its root",
    "holds",
    [
        Proof(
            grad(J(w), w),
            equals(gradient, "differentiate term by term"),
            twin=-2 * Phi.T @ y + 2 * Phi.T @ Phi @ w + lam * w,
        ),
        Proof(
            w,
            equals(
                closed_form(lam), r"$\Phi^\top\Phi + \lambda I$ is positive definite, so invertible"
            ),
            given=[Eq(gradient, 0)],
            twin=closed_form(2 * lam),
        ),
    ],
)

excess = norm2(Phi @ (w - w_ridge)) + lam * norm2(w - w_ridge)

S022 = Claim(
    "S022",
    "The ridge closed form is the one global minimum",
    "holds",
    [
        Proof(
            J(w),
            equals(J(w_ridge) + excess, r"expand about $\hat{w}$; the cross terms cancel"),
            above(J(w_ridge), "both squares are non-negative, and the second is not zero"),
            given=[Ne(w, w_ridge)],
            twin=J(w_ridge) >= J(closed_form(2 * lam)),
        )
    ],
    note=r"S announces that the penalty here is $\lambda w^\top w$, not its earlier "
    r"$\frac{\lambda}{2} w^\top w$.",
)

# The same weights as the mode of a posterior

noise_variance = scalar(r"\sigma^2", "positive")
prior_variance = scalar(r"\sigma_w^2", "positive")
ratio = noise_variance / prior_variance
w_map = define(r"w_\mathrm{MAP}", closed_form(ratio))
constant = define("c", -n / 2 * log(2 * pi * noise_variance) - d / 2 * log(2 * pi * prior_variance))


def log_joint(w: Term) -> Term:
    likelihood = Sum(i, log_normal(y[i], Phi[i].T @ w, noise_variance))
    return define(r"\log p(y, #1)", likelihood + Sum(j, log_normal(w[j], 0, prior_variance)), w)


def two_squares(w: Term) -> Term:
    return constant - norm2(y - Phi @ w) / (2 * noise_variance) - norm2(w) / (2 * prior_variance)


def log_joint_expanded(w: Term) -> Proof:
    return Proof(
        log_joint(w),
        equals(two_squares(w), "add up the exponents"),
        twin=two_squares(w) - norm2(w) / (2 * prior_variance),
    )


S227 = Claim(
    "S227",
    "The log posterior is two squares and a constant",
    "holds",
    [log_joint_expanded(w)],
    note=r"The posterior is $p(y, w)/p(y)$, and $p(y)$ does not depend on $w$.",
)

S229 = Claim(
    "S229",
    r"$\lambda = 2\sigma^2/\sigma_w^2$ is right for the penalty $\frac{\lambda}{2} w^\top w$",
    "holds",
    [
        Proof(
            2 * noise_variance * (constant - log_joint(w)),
            equals(objective(w, lam / 2), r"multiply through by $2\sigma^2$"),
            given=[Eq(lam, 2 * noise_variance / prior_variance)],
            twin=objective(w, lam),
        )
    ],
)

drop = norm2(Phi @ (w - w_map)) / (2 * noise_variance) + norm2(w - w_map) / (2 * prior_variance)

S230 = Claim(
    "S230",
    r"MAP is ridge at $\lambda = \sigma^2/\sigma_w^2$",
    "condition",
    [
        Proof(
            log_joint(w_map) - log_joint(w),
            equals(two_squares(w_map) - two_squares(w), "add up the exponents, as in S227"),
            equals(drop, r"expand about $w_\mathrm{MAP}$; the cross terms cancel"),
            above(0, "both squares are non-negative, and the second is not zero"),
            given=[Ne(w, w_map)],
            twin=log_joint(closed_form(2 * ratio)) >= log_joint(w_map),
        )
    ],
    printed=r"$w = (\phi(X)\phi(X)^\top + \lambda I)^{-1}\phi(X)y^\top$ and, later in the same "
    r"appendix, $\lambda = 2\sigma^2/\sigma_w^2$",
    correct=r"The closed form needs $\lambda = \sigma^2/\sigma_w^2$. The printed value belongs to "
    r"the penalty $\frac{\lambda}{2} w^\top w$ (S229).",
    against=[
        Refutation(
            Eq(closed_form(2 * ratio), w_map),
            at={Phi: [[1]], y: [1], noise_variance: 1, prior_variance: 1},
        )
    ],
    consequence="A program that takes both lines from the page shrinks as if the prior variance "
    "were half what it is.",
)

if __name__ == "__main__":
    run_script(globals())
