import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_diabetes

from statref.regression import fit_ridge


def path(figure: Figure) -> None:
    X, y = load_diabetes(return_X_y=True)
    penalties = np.logspace(-4, 2, 60)
    axes = figure.subplots()
    axes.semilogx(penalties, [fit_ridge(X, y, penalty).coef for penalty in penalties])
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel=r"penalty $\lambda$", ylabel="weight")
