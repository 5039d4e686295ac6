from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from tests.oracle.zoo import right, wrong


@right("least_squares", intercept="none")
@wrong("least_squares", "another convention", "intercept=none")
def normal_equations(X, y):
    return {"coef": np.linalg.inv(X.T @ X) @ X.T @ y, "intercept": 0.0}


@right("least_squares")
@wrong("least_squares", "refused a valid input", family="dependent_columns")
def with_a_column_of_ones(X, y):
    w = normal_equations(np.column_stack([np.ones_like(y), X]), y)["coef"]
    return {"coef": w[1:], "intercept": w[0]}


def centred(X, y, solve):
    w = solve(X - X.mean(axis=0), y - y.mean())
    return {"coef": w, "intercept": y.mean() - X.mean(axis=0) @ w}


@wrong("least_squares", "wrong", family="column_scales")
def rank_cut_off(X, y):
    return centred(X, y, lambda X, y: np.linalg.lstsq(X, y, rcond=1e-6)[0])


@wrong("least_squares", "inaccurate", family="nearly_dependent")
def centred_normal_equations(X, y):
    return centred(X, y, lambda X, y: np.linalg.solve(X.T @ X, X.T @ y))


@wrong("least_squares", "wrong", "without its −x̄ᵀw")
def intercept_of_the_centred_columns(X, y):
    return with_a_column_of_ones(X, y) | {"intercept": y.mean()}


@wrong("least_squares", "inaccurate", "1.001 times")
def off_by_a_thousandth(X, y):
    return {"coef": 1.001 * with_a_column_of_ones(X, y)["coef"]}


def coordinate_descent(X, y, threshold, change=1e-10):
    w, gram, moments = np.zeros_like(X[0]), X.T @ X, X.T @ y
    for _ in range(100_000):
        before = w.copy()
        for j in np.flatnonzero(np.diag(gram)):
            pull = moments[j] - gram[j] @ w + gram[j, j] * w[j]
            w[j] = np.sign(pull) * max(abs(pull) - threshold, 0) / gram[j, j]
        if abs(w - before).max() <= max(change, 10 * np.finfo(w.dtype).eps * abs(w).max()):
            break
    return w


@right("lasso")
def by_coordinates(X, y, penalty):
    return centred(X, y, partial(coordinate_descent, threshold=penalty / 2))


@wrong("lasso", "another convention", "SSE/2 +")
def threshold_is_the_penalty(X, y, penalty):
    return by_coordinates(X, y, 2 * penalty)


@wrong("lasso", "another convention", "roughly matches SSE/(2n)")
def sklearn_with_our_penalty(X, y, penalty):
    from sklearn.linear_model import Lasso

    return {"coef": Lasso(alpha=penalty / 1.0001).fit(X, y).coef_}


@wrong("lasso", "inaccurate", "stops early")
def stopped_early(X, y, penalty):
    return centred(X, y, partial(coordinate_descent, threshold=penalty / 2, change=3e-3))


@wrong("lasso", "wrong")
def thresholded_least_squares(X, y, penalty):
    w = with_a_column_of_ones(X, y)["coef"]
    return {"coef": np.sign(w) * np.maximum(abs(w) - penalty / 2 / len(y) / X.var(axis=0), 0)}


def dual(kernel, X, y, X_new, penalty):
    system = kernel(X, X).astype(y.dtype) + penalty * np.eye(len(X), dtype=y.dtype)
    return {"prediction": kernel(X_new, X) @ np.linalg.solve(system, y)}


@right("kernel_ridge")
def rbf(bandwidth, **data):
    return dual(lambda Z, X: np.exp(-cdist(Z, X, "sqeuclidean") / bandwidth**2), **data)


@right("kernel_ridge", kernel="polynomial")
def polynomial(degree, **data):
    return dual(lambda Z, X: (Z @ X.T + 1) ** degree, **data)


@wrong("kernel_ridge", "wrong", "S073", kernel="polynomial")
def printed_features(X, y, X_new, penalty, degree):
    def features(Z):
        return np.column_stack([np.ones(len(Z)), *(Z**j for j in range(1, degree + 1))])

    F = features(X)
    w = np.linalg.solve(F.T @ F + penalty * np.eye(F.shape[1]), F.T @ y)
    return {"prediction": features(X_new) @ w}


@wrong("kernel_ridge", "another convention", "2·bandwidth²")
def gaussian_width(bandwidth, **data):
    return dual(lambda Z, X: np.exp(-0.5 * cdist(Z / bandwidth, X / bandwidth) ** 2), **data)


@wrong("kernel_ridge", "wrong", family="offsets")
def expanded_distances(bandwidth, **data):
    def kernel(Z, X):
        squares = (Z * Z).sum(axis=1)[:, None] - 2 * Z @ X.T + (X * X).sum(axis=1)
        return np.exp(-np.maximum(squares, 0) / bandwidth**2)

    return dual(kernel, **data)


@wrong("kernel_ridge", "inaccurate", "jitter")
def jittered_kernel(penalty, **rest):
    return rbf(penalty=penalty + 1e-6, **rest)


@right("bayesian_regression")
def posterior(X, y, X_new, prior_precision, noise_precision):
    identity = np.eye(X.shape[1], dtype=X.dtype)
    S = np.linalg.inv(prior_precision * identity + noise_precision * X.T @ X)
    mean = noise_precision * S @ X.T @ y
    marginal = X.astype(float) @ X.T / prior_precision + np.eye(len(X)) / noise_precision
    return {
        "mean": mean,
        "covariance": S,
        "predictive_mean": X_new @ mean,
        "predictive_variance": 1 / noise_precision + np.diag(X_new @ S @ X_new.T),
        "log_evidence": multivariate_normal(cov=marginal).logpdf(y),
    }


@wrong("bayesian_regression", "another convention", "without the noise")
def noiseless_variance(**inputs):
    fit = posterior(**inputs)
    return fit | {"predictive_variance": fit["predictive_variance"] - 1 / inputs["noise_precision"]}


@wrong("bayesian_regression", "another convention", "swapped")
def swapped(X, y, X_new, prior_precision, noise_precision):
    return posterior(X, y, X_new, noise_precision, prior_precision)


@wrong("bayesian_regression", "wrong")
def evidence_without_its_constant(**inputs):
    constant = len(inputs["y"]) / 2 * np.log(2 * np.pi)
    return {"log_evidence": posterior(**inputs)["log_evidence"] + constant}


@wrong("bayesian_regression", "wrong", family="wide")
def no_variance_in_the_null_space(X, y, X_new, prior_precision, noise_precision):
    _, s, Vt = np.linalg.svd(X, full_matrices=False)
    return {"covariance": Vt.T / (prior_precision + noise_precision * s**2) @ Vt}


def fixed_point(X, y, rounds=500, hyperprior=0.0, count_all=False):
    alpha, beta, eigenvalues = 1.0, 1.0, np.linalg.eigvalsh(X.T @ X)
    for _ in range(rounds):
        before = alpha
        w = np.linalg.solve(X.T @ X + alpha / beta * np.eye(X.shape[1]), X.T @ y)
        gamma = len(w) if count_all else (eigenvalues / (eigenvalues + alpha / beta)).sum()
        alpha = (gamma + hyperprior) / (w @ w + hyperprior)
        beta = (len(y) - gamma + hyperprior) / (((y - X @ w) ** 2).sum() + hyperprior)
        if abs(alpha / before - 1) < 1e-12 or alpha > 1e12:
            break
    return {"prior_precision": alpha, "noise_precision": beta}


@right("evidence_maximisation")
def by_fixed_point(X, y):
    return fixed_point(X, y)


@right("evidence_maximisation", float32=False)
def by_a_general_optimiser(X, y):
    s, U = np.linalg.eigh(X @ X.T)
    parts, energies = np.array([np.maximum(s, 0), np.ones(len(y))]), (U.T @ y) ** 2

    def objective(logs):
        v = np.exp(logs) @ parts
        return (np.log(v) + energies / v).sum(), np.exp(logs) * (parts @ (1 / v - energies / v**2))

    best = minimize(objective, np.log([1, y.var()]), jac=True, tol=1e-10).x
    return {"prior_precision": np.exp(-best[0]), "noise_precision": np.exp(-best[1])}


@wrong("evidence_maximisation", "another convention", "variances")
def variances(X, y):
    return {name: 1 / value for name, value in fixed_point(X, y).items()}


@wrong("evidence_maximisation", "wrong")
def every_weight_counts(X, y):
    return fixed_point(X, y, count_all=True)


@wrong("evidence_maximisation", "inaccurate", "stops early")
def hidden_hyperprior(X, y):
    return fixed_point(X, y, hyperprior=1e-4)
