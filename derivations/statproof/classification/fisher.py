"""Fisher's ratio is a ratio of quadratic forms, and an eigenvector maximises it.

The entry t[i, k] is one if sample i is in class k, and zero otherwise.
"""

from statproof.kernel import (
    Eq,
    Proof,
    Sum,
    Term,
    at_most,
    define,
    diag,
    equals,
    identity,
    index,
    inv,
    matrix,
    norm2,
    scalar,
    sizes,
    vector,
)
from statproof.script import Claim, Definition, run_script
from statref.classification import fisher_ratio

n, d, K = sizes("n d K")
i, j, k = index("i", n), index("j", d), index("k", K)
X, w, t = matrix("X", n, d), vector("w", d), matrix("t", n, K, entries="binary")
count = define("n_{#1}", Sum(i, t[i, k]), k)
occupied = count > 0


def scatters(embedded: Term, mark: str = "") -> tuple[Term, Term]:
    """The scatter within class k and between the classes, with `mark` on every name."""
    of_class = define(rf"\hat{{\mu}}{mark}_{{#1}}", Sum(i, t[i, k] * embedded) / count, k)
    of_all = define(rf"\hat{{\mu}}{mark}", Sum(i, embedded) / n)
    return (
        define(f"s{mark}_{{w,#1}}", Sum(i, t[i, k] * (embedded - of_class) ** 2), k),
        define(f"s{mark}_{{b,#1}}", count * (of_class - of_all) ** 2, k),
    )


s_within, s_between = scatters(w.T @ X[i])
ratio = Sum(k, s_between) / Sum(k, s_within)

mean = define("m_{#1}", Sum(i, t[i, k] * X[i]) / count, k)
centre = define("m", Sum(i, X[i]) / n)
S_within = define("S_{w,#1}", Sum(i, t[i, k] * ((X[i] - mean) @ (X[i] - mean).T)), k)
S_between = define("S_{b,#1}", count * ((mean - centre) @ (mean - centre).T), k)

quadratic_forms = [
    Proof(
        scatter,
        equals(w.T @ S @ w, "take $w$ outside the square"),
        given=[occupied],
        twin=w.T @ S @ w / n,
        title=f"The {name}-class scatter is a quadratic form",
    )
    for name, scatter, S in (("within", s_within, S_within), ("between", s_between, S_between))
]

# The maximum, in the basis of the solutions v of S_b v = ρ S_w v

S_w, S_b = matrix("S_w", d, d, "definite"), matrix("S_b", d, d, "symmetric")
V, c, rho, top = matrix("V", d, d), vector("c", d), vector(r"\rho", d), scalar(r"\rho_\text{max}")
eigenvectors = [Eq(V.T @ S_w @ V, identity(d)), Eq(V.T @ S_b @ V, diag(rho))]
along = define("w", V @ c)

no_ratio_beats_the_top_eigenvalue = Proof(
    along.T @ S_b @ along,
    equals(c.T @ diag(rho) @ c, "$S_b$ is diagonal in this basis"),
    at_most(
        top * norm2(c), "no eigenvalue is above the top", gap=Sum(j, (top - rho[j]) * c[j] ** 2)
    ),
    equals(top * (along.T @ S_w @ along), "$S_w$ is the identity in this basis"),
    given=[*eigenvectors, rho[j] <= top],
    example={S_w: inv(V @ V.T), S_b: inv(V).T @ diag(rho) @ inv(V)},
    twin=along.T @ S_b @ along >= top * (along.T @ S_w @ along),
    title="No direction beats the top eigenvalue",
)

v = vector("v", d)
top_eigenvector = Eq(S_b @ v, top * (S_w @ v))
its_eigenvector_attains_it = Proof(
    v.T @ (S_b @ v),
    equals(top * (v.T @ S_w @ v), "$v$ is an eigenvector", by=top_eigenvector),
    given=[top_eigenvector],
    twin=top * norm2(v),
    title="And its eigenvector attains it",
)

S096 = Claim(
    "S096",
    "Fisher's ratio of between-class to within-class scatter",
    "holds",
    [Definition(fisher_ratio)],
    illustrations=[*quadratic_forms, no_ratio_beats_the_top_eigenvalue, its_eigenvector_attains_it],
    note=r"S only defines the ratio $\sum_k s_{b,k} / \sum_k s_{w,k}$; the proofs show how to "
    r"maximise it. $S_w$ and $S_b$ are the sums over the classes, and the columns of $V$ solve "
    r"$S_b v = \rho S_w v$. That such a $V$ exists is the spectral theorem, which is assumed.",
)

threshold = scalar("w_0")
shifted_within, shifted_between = scatters(w.T @ X[i] + threshold, "'")

S097 = Claim(
    "S097",
    "Fisher's ratio cannot choose a threshold",
    "holds",
    [
        Proof(
            shifted,
            equals(unshifted, "the means move with the points"),
            given=[occupied],
            twin=unshifted + count * threshold**2,
        )
        for shifted, unshifted in ((shifted_within, s_within), (shifted_between, s_between))
    ],
    note=r"A prime marks the shifted embedding $w^\top x + w_0$. Every boundary "
    r"$w^\top x + w_0 = 0$ has the same two scatters, and so the same ratio.",
)

if __name__ == "__main__":
    run_script(globals())
