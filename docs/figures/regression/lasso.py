import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_diabetes

from statref.regression import fit_lasso, fit_ridge


def threshold(figure: Figure) -> None:
    x, slopes = np.array([-1, 1]) / np.sqrt(2), np.linspace(-2, 2, 41)
    axes = figure.subplots()
    axes.plot(slopes, slopes, "--", color="C4", label="least squares")
    axes.plot(slopes, [fit_ridge(x, slope * x, 1).coef[0] for slope in slopes], label="ridge")
    axes.plot(slopes, [fit_lasso(x, slope * x, 1).coef[0] for slope in slopes], label="lasso")
    axes.set(xlabel="least-squares weight", ylabel="fitted weight")
    axes.legend()


def path(figure: Figure) -> None:
    X, y = load_diabetes(return_X_y=True)
    penalties = np.logspace(-0.5, 3.5, 50)
    axes = figure.subplots()
    axes.semilogx(penalties, [fit_lasso(X, y, penalty).coef for penalty in penalties])
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel=r"penalty $\lambda$", ylabel="weight")
