from functools import partial

import numpy as np
from matplotlib.figure import Figure

from statref.selection import exact_bias_variance, fit_polynomial

X, SIGMA = np.linspace(0, 1, 12), 0.4


def truth(x: np.ndarray) -> np.ndarray:
    return np.sin(2 * np.pi * x)


def refits(figure: Figure) -> None:
    grid, datasets = (
        np.linspace(0, 1, 80),
        np.random.default_rng(0).normal(truth(X), SIGMA, (12, 12)),
    )
    for axes, degree in zip(figure.subplots(1, 3, sharey=True), (1, 3, 9), strict=True):
        fits = [fit_polynomial(X, y, degree).predict(grid) for y in datasets]
        axes.plot(grid, np.transpose(fits), color="C1", alpha=0.5, linewidth=0.8)
        axes.plot(grid, truth(grid), "--", color="black")
        axes.set(title=f"degree {degree}", xlabel="$x$", xticks=[0, 1], ylim=(-2, 2))


def trade_off(figure: Figure) -> None:
    fits = [partial(fit_polynomial, degree=degree) for degree in range(10)]
    parts = [exact_bias_variance(fit, X, truth, SIGMA**2) for fit in fits]
    axes = figure.subplots()
    axes.plot([p.in_sample_error for p in parts], "o-", color="black", label="fresh targets")
    axes.plot([p.training_error for p in parts], "--", color="black", label="training targets")
    axes.plot([p.bias_squared.mean() for p in parts], "s-", label="squared bias")
    axes.plot([p.variance.mean() for p in parts], "^-", label="variance")
    axes.axhline(SIGMA**2, color="C4", linestyle=":", label="noise")
    axes.set(xlabel="degree", ylabel="expected squared error", xticks=range(10))
    axes.legend(ncols=2)
