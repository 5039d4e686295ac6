"""The mean and the second moment of a Gaussian.

The density of x = μ + Cz, with CCᵀ = Σ, is that of d independent standard normals z. Of those,
only that they have mean 0 and variance 1 is used.
"""

from statproof.kernel import (
    E,
    Eq,
    Proof,
    Sum,
    define,
    equals,
    half,
    identity,
    index,
    inv,
    lemmas,
    log,
    log_normal,
    logdet,
    matrix,
    noise,
    norm2,
    ones,
    pi,
    size,
    tr,
    vector,
)
from statproof.script import Claim, Refutation, run_script

d = size("d")
j = index("j", d)
mu, Sigma = vector(r"\mu", d), matrix(r"\Sigma", d, d, "definite")
C, z, u = matrix("C", d, d), noise("z", d), vector("u", d)

root, rooted = Eq(C @ C.T, Sigma), {Sigma: C @ C.T}
x = define("x", mu + C @ z)

standardised = Proof(
    log_normal(mu + C @ u, mu, Sigma),
    equals(
        -half * (d * log(2 * pi) + logdet(Sigma) + u.T @ C.T @ inv(Sigma) @ C @ u),
        "write out the density",
    ),
    equals(
        -half * (d * log(2 * pi) + logdet(Sigma) + norm2(u)),
        r"$C^\top\Sigma^{-1}C = I$",
        by=Proof(
            u.T @ C.T @ inv(Sigma) @ C @ u,
            equals(u.T @ C.T @ inv(Sigma) @ C @ C.T @ inv(C).T @ u, "insert an identity"),
            equals(norm2(u), "cancel"),
            given=[root],
            example=rooted,
        ),
    ),
    equals(
        Sum(j, log_normal(u[j], 0, ones(1))) - half * logdet(Sigma),
        "independent standard normals, each of mean 0 and variance 1, less the change of volume",
        by=lemmas.gaussian_integral(),
    ),
    given=[root],
    example=rooted,
    twin=-half * (d * log(2 * pi) + norm2(u)),
    title=r"A Gaussian is $\mu + Cz$ for a standard normal $z$",
)

S045 = Claim(
    "S045",
    r"The mean of a Gaussian is $\mu$",
    "holds",
    [standardised, Proof(E(x), equals(mu, "$z$ has mean zero"), twin=mu + C @ ones(d))],
    note="The lemma is needed only for one standard normal.",
)

second_moment = mu @ mu.T + Sigma
I, J = identity(d), ones(d) @ ones(d).T
plain = define("x", mu + z)  # its covariance is I
outer, inner = E(plain @ plain.T), E(plain.T @ plain)
readings = {
    r"With $\Sigma = I$, add the number to every entry, as numpy would": Eq(
        outer, (mu.T @ mu) * J + I
    ),
    "Or add it to the diagonal": Eq(outer, (mu.T @ mu) * I + I),
    "Or take the left side for a number too, in every entry": Eq(inner * J, (mu.T @ mu) * J + I),
    "Or both numbers on the diagonal": Eq(inner * I, (mu.T @ mu) * I + I),
    r"Or take $x$ and $\mu$ for rows, which swaps the two products": Eq(inner * J, mu @ mu.T + I),
    "Or that, with the number on the diagonal": Eq(inner * I, mu @ mu.T + I),
}

S046 = Claim(
    "S046",
    "The second moment holds the outer product of the mean",
    "error",
    [
        Proof(
            E(x @ x.T),
            equals(
                mu @ mu.T + mu @ E(z).T @ C.T + C @ E(z) @ mu.T + C @ E(z @ z.T) @ C.T,
                "multiply out, and take the constants outside",
            ),
            equals(mu @ mu.T + C @ C.T, "$z$ has mean zero and covariance $I$"),
            equals(second_moment, r"$CC^\top = \Sigma$"),
            given=[root],
            example=rooted,
            twin=(mu.T @ mu) * identity(d) + Sigma,
        )
    ],
    printed=r"$\mathbb{E}[xx^\top] = \mu^\top\mu + \Sigma$",
    correct=r"$\mathbb{E}[xx^\top] = \mu\mu^\top + \Sigma$",
    against=[
        Refutation(reading, at={mu: [1, 2]}, title=title) for title, reading in readings.items()
    ],
    illustrations=[
        Proof(
            E(x.T @ x),
            equals(mu.T @ mu + tr(C @ C.T), "multiply out; $z$ has mean zero and covariance $I$"),
            equals(mu.T @ mu + tr(Sigma), r"$CC^\top = \Sigma$", by=root),
            given=[root],
            example=rooted,
            twin=mu.T @ mu + tr(Sigma) / d,
            title=r"Where $\mu^\top\mu$ does belong",
        )
    ],
    consequence="numpy adds the number to every entry without complaint, so the second moment "
    "comes out silently wrong in two or more dimensions.",
    note="As printed, a number is added to a matrix. The two forms agree when $d = 1$.",
)

if __name__ == "__main__":
    run_script(globals())
