import numpy as np
from matplotlib.figure import Figure

from statref.regression.bayesian import fit_bayesian_regression
from statref.regression.kernels import RBFKernel

grid = np.linspace(0, 1, 150)


def design(x: np.ndarray) -> np.ndarray:
    return RBFKernel(0.17)(x, np.linspace(0, 1, 11))


def band(figure: Figure) -> None:
    generator = np.random.default_rng(2)
    x = generator.uniform(size=25)
    t = np.sin(2 * np.pi * x) + generator.normal(scale=0.2, size=len(x))
    for axes, n in zip(figure.subplots(1, 3, sharey=True), (2, 6, 25), strict=True):
        fit = fit_bayesian_regression(design(x[:n]), t[:n], 2, 25)
        mean, spread = fit.predict(design(grid)), 2 * np.sqrt(fit.predictive_variance(design(grid)))
        axes.fill_between(grid, mean - spread, mean + spread, color="C0", alpha=0.25, linewidth=0)
        axes.plot(grid, mean, color="C0")
        axes.plot(grid, np.sin(2 * np.pi * grid), "--", color="C1", linewidth=1)
        axes.plot(x[:n], t[:n], "o", color="black")
        axes.set(title=f"$N = {n}$", xlabel="$x$")


def equivalent_kernel(figure: Figure) -> None:
    fit = fit_bayesian_regression(design(grid), np.zeros(len(grid)), 2, 25)
    queries, axes = np.array([0.2, 0.5, 0.8]), figure.subplots()
    weights = fit.equivalent_kernel(design(queries), design(grid))
    for query, row in zip(queries, weights, strict=True):
        axes.plot(grid, row, label=f"$x = {query}$")
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel="training input $x_n$", ylabel="weight $k(x, x_n)$")
    figure.legend(loc="outside upper center", ncols=3)
