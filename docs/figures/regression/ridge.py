import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_diabetes

from statref.regression import fit_ridge, polynomial_features


def curves(figure: Figure) -> None:
    x, grid = np.linspace(0, 1, 10), np.linspace(0, 1, 200)
    y = np.sin(2 * np.pi * x) + np.random.default_rng(3).normal(scale=0.2, size=len(x))
    penalties = {"0": 0, "10^{-5}": 1e-5, "1": 1}
    for axes, (name, penalty) in zip(
        figure.subplots(1, 3, sharey=True), penalties.items(), strict=True
    ):
        fit = fit_ridge(polynomial_features(x, 9), y, penalty)
        axes.plot(grid, np.sin(2 * np.pi * grid), "--", color="C4")
        axes.plot(grid, fit.predict(polynomial_features(grid, 9)), color="C0")
        axes.plot(x, y, "o", color="black")
        axes.set(xlabel="$x$", ylim=(-2, 2), yticks=[-2, 0, 2], title=rf"$\lambda = {name}$")


def path(figure: Figure) -> None:
    X, y = load_diabetes(return_X_y=True)
    penalties = np.logspace(-4, 2, 50)
    axes = figure.subplots()
    axes.semilogx(penalties, [fit_ridge(X, y, penalty).coef for penalty in penalties])
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel=r"penalty $\lambda$", ylabel="weight")
