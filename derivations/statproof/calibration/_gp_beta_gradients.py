"""The gradient of GP-Beta's bound, one stage of its computation at a time.

A bar marks the derivative of the bound in a quantity. If a stage makes X from Z, the chain rule
says that Z̄ is the gradient in Z of tr(X̄ᵀX), with X̄ held fixed.
"""

from statproof.calibration._gp_beta_link import a, b, beta, beta_slope, c, kernel, theta
from statproof.kernel import (
    Definite,
    E,
    Proof,
    Term,
    define,
    delta,
    diag,
    differential,
    equals,
    grad,
    index,
    inv,
    log,
    log_normal,
    logdet,
    matrix,
    noise,
    norm2,
    pi,
    scalar,
    sizes,
    sqrt,
    stack,
    tr,
    vector,
)


def rule(
    value: Term, variable: Term, gradient: Term, twin: Term, why: str, title: str = ""
) -> Proof:
    return Proof(grad(value, variable), equals(gradient, why), twin=twin, title=title)


# The link. The Gaussian's own density is a constant factor.

q = scalar("q", "probability")
log_slope = define(r"\ell", log(beta_slope(q)))
pull, total = 1 - 2 * beta(q), a / q + b / (1 - q)
in_log_a = a / q / total + pull * a * log(q)
in_log_b = b / (1 - q) / total - pull * b * log(1 - q)
SIGMOID = r"$\log \sigma(f)\sigma(-f)$ has the slope $1 - 2\sigma(f)$"

w, gamma, offset = scalar("w"), scalar(r"\gamma", "positive"), scalar(r"\delta")
c_bar = scalar(r"\bar{c}")
affine = c_bar * (w / gamma + offset)

link = [
    Proof(
        a * grad(log_slope, a),
        equals(in_log_a, SIGMOID),
        twin=pull * a * log(q),
        title=r"The log density in $\log a$, $\log b$ and $c$",
    ),
    Proof(b * grad(log_slope, b), equals(in_log_b, "likewise"), twin=-pull * b * log(1 - q)),
    rule(log_slope, c, pull, 1 - beta(q), "likewise"),
    rule(
        affine,
        w,
        c_bar / gamma,
        c_bar * gamma,
        "it is linear",
        r"Each of those is $w/\gamma + \delta$",
    ),
    Proof(
        gamma * grad(affine, gamma),
        equals(-c_bar * w / gamma, r"in $\log\gamma$"),
        twin=c_bar * w / gamma,
    ),
    rule(affine, offset, c_bar, c_bar / gamma, "it is linear"),
]

# One draw of the latent values at n forecasts, from m inducing points and P outputs.

P, m, n, d = sizes("P m n d")
i = index("i", n)
M, V, A = matrix("M", P, P), matrix("V", P, m), matrix("A", m, n)
sd, epsilon, w_bar = vector("s", n), matrix(r"\varepsilon", P, n), matrix(r"\bar{W}", P, n)
g = define("G", V @ A + epsilon @ diag(sd))
g_bar = define(r"\bar{G}", M.T @ w_bar)
drawn = tr(w_bar.T @ M @ g)

v_mean, R, eta, v_bar = (
    vector(r"\nu", d),
    matrix("R", d, d),
    vector(r"\eta", d),
    vector(r"\bar{v}", d),
)
shifted = v_bar.T @ (v_mean + R @ eta)

draws = [
    rule(
        drawn, M, w_bar @ g.T, g @ w_bar.T, "it is linear", "A draw of the latent values, $W = MG$"
    ),
    rule(drawn, V, g_bar @ A.T, M @ w_bar @ A.T, "likewise"),
    rule(drawn, A, V.T @ g_bar, V.T @ w_bar, "likewise"),
    rule(
        drawn,
        sd,
        stack(i, (epsilon.T @ g_bar)[i, i]),
        stack(i, (epsilon.T @ w_bar)[i, i]),
        "likewise",
    ),
    rule(
        shifted,
        v_mean,
        v_bar,
        -v_bar,
        "it is linear",
        r"$V$ holds a draw $v = \nu + R\eta$ from $q$",
    ),
    rule(shifted, R, v_bar @ eta.T, eta @ v_bar.T, "likewise"),
]

# The divergence of q(v) from the prior.

z, S = noise("z", d), R @ R.T
v = define("v", v_mean + R @ z)
divergence = define(r"\mathrm{KL}", (norm2(R) + norm2(v_mean) - d - logdet(S)) / 2)
log_prior = define(r"\log p(v)", -(norm2(v) + d * log(2 * pi)) / 2)

penalty = [
    Proof(
        E(log_normal(v, v_mean, S) - log_prior),
        equals(
            (norm2(R) + norm2(v_mean) - tr(R.T @ inv(S) @ R) - logdet(S)) / 2,
            r"$z$ has mean 0 and covariance $I$",
        ),
        equals(divergence, "the trace is that of the identity"),
        given=[Definite(S)],
        twin=divergence + d / 2,
        title=r"The divergence of $q(v) = \mathcal{N}(\nu, RR^\top)$ from $\mathcal{N}(0, I)$",
    ),
    Proof(
        grad(divergence, v_mean),
        equals(v_mean, "it is a square"),
        given=[Definite(S)],
        twin=v_mean / 2,
    ),
    Proof(
        grad(divergence, R),
        equals(R - inv(R).T, r"$\log\lvert RR^\top\rvert$ has the gradient $2R^{-\top}$"),
        given=[Definite(S)],
        twin=R - inv(R),
    ),
]

# The projection A = L⁻¹K_uw, with LLᵀ = K_uu, and the standard deviation that it leaves.

own, column, sd_bar = scalar("k_{ii}"), vector("A_i", m), scalar(r"\bar{s}")
left_over = define("s", sqrt(own - norm2(column)))
L, K_uw, A_bar = matrix("L", m, m), matrix("K_{uw}", m, n), matrix(r"\bar{A}", m, n)
projected = tr(A_bar.T @ inv(L) @ K_uw)
T = matrix("T", m, m)
moved = define(r"\mathrm{d}K_{uu}", differential(L @ L.T, L, L @ T))

# `below` is 1 at no two mirrored places, like the part of a matrix below its diagonal.
j, k = index("j", m), index("k", m)
pattern, free = matrix("Z", m, m, entries="binary"), matrix("X", m, m)


def below(j: Term, k: Term) -> Term:
    return define("[#1 > #2]", pattern[j, k] * (1 - pattern[k, j]), j, k)


def triangular(j: Term, k: Term) -> Term:
    return define("T_{#1 #2}", (below(j, k) + delta(j, k)) * free[j, k], j, k)


both = triangular(j, k) + triangular(k, j)

projection = [
    Proof(
        grad(sd_bar * left_over, own),
        equals(sd_bar / (2 * left_over), "the slope of a square root"),
        given=[own - norm2(column) > 0],
        twin=sd_bar / left_over,
        example={own: norm2(column) + 1},
        title="The standard deviation that the inducing values leave",
    ),
    Proof(
        grad(sd_bar * left_over, column),
        equals(-sd_bar / left_over * column, "likewise"),
        given=[own - norm2(column) > 0],
        twin=sd_bar / left_over * column,
        example={own: norm2(column) + 1},
    ),
    rule(projected, K_uw, inv(L).T @ A_bar, inv(L) @ A_bar, "it is linear", "$A = L^{-1}K_{uw}$"),
    Proof(
        differential(projected, L, L @ T),
        equals(-tr((A_bar @ (inv(L) @ K_uw).T).T @ T), "the differential of an inverse"),
        twin=-tr(A_bar @ (inv(L) @ K_uw).T @ T),
        title="A move $LT$ of the Cholesky factor, with $T$ lower triangular",
    ),
    Proof(
        inv(L) @ moved @ inv(L).T,
        equals(T + T.T, r"$K_{uu} = LL^\top$"),
        twin=2 * T,
    ),
    Proof(
        (below(j, k) + delta(j, k) / 2) * both,
        equals(
            triangular(j, k),
            r"so $T$ is the lower triangle of $T + T^\top$, with half its diagonal",
        ),
        twin=both / 2,
    ),
]

# The kernel.

gap, spread = scalar(r"\Delta"), scalar(r"\Sigma", "positive")
K, s = define("k", kernel(gap, spread)), spread + theta**2
in_gap = -K * gap / s
in_spread = K * (gap**2 / s - 1) / (2 * s)
in_log_theta = K + 2 * theta**2 * in_spread

embedding = [
    rule(
        K,
        gap,
        in_gap,
        in_gap / 2,
        "only the exponent moves",
        r"The kernel, in the gap $\Delta$ between the means, the sum $\Sigma$ of the variances, "
        r"and $\log\theta$",
    ),
    rule(K, spread, in_spread, K * gap**2 / (2 * s**2), "the exponent and the root both move"),
    Proof(
        theta * grad(K, theta),
        equals(in_log_theta, r"$\theta^2$ acts as $\Sigma$ does"),
        twin=2 * theta**2 * in_spread,
    ),
]
