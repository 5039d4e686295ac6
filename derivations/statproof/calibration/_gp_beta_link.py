"""The letters of GP-Beta's link and kernel, which its claims and its gradients share."""

from statproof.kernel import (
    Term,
    define,
    exp,
    log,
    log_normal,
    normal_cdf,
    scalar,
    sigmoid,
    sqrt,
)

y, mean, variance = scalar("y"), scalar(r"\mu"), scalar(r"\sigma^2", "positive")
a, b, c = scalar("a", "positive"), scalar("b", "positive"), scalar("c")
level = define("q", normal_cdf((y - mean) / sqrt(variance)))


def beta(q: Term, a: Term = a, b: Term = b) -> Term:
    return define(r"\beta(#1)", sigmoid(a * log(q) - b * log(1 - q) + c), q)


def beta_slope(q: Term, a: Term = a, b: Term = b) -> Term:
    return (a / q + b / (1 - q)) * beta(q, a, b) * (1 - beta(q, a, b))


gaussian = define(r"\mathcal{N}(y \mid \mu, \sigma^2)", exp(log_normal(y, mean, variance)))
cdf, density = beta(level), beta_slope(level) * gaussian

theta = scalar(r"\theta", "positive")


def kernel(gap: Term, spread: Term, theta: Term = theta) -> Term:
    return theta / sqrt(spread + theta**2) * exp(-(gap**2) / (2 * (spread + theta**2)))
