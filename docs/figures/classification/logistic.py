import numpy as np
from matplotlib.figure import Figure

from statref.classification import fit_bayesian_logistic, fit_logistic

x, y = np.array([-3, -2, -1.5, -0.5, 0.5, 1, 2, 3]), np.repeat([0, 1], 4)


def separable(figure: Figure) -> None:
    grid, axes = np.linspace(-4, 4, 300), figure.subplots()
    for penalty in (1, 0.1, 0.0001):
        curve = fit_logistic(x, y, penalty).probabilities(grid)[:, 1]
        axes.plot(grid, curve, label=rf"$\lambda = {penalty}$")
    axes.scatter(x, y, color="black", s=14, zorder=3)
    axes.set(xlabel="$x$", ylabel=r"$p(+1 \mid x)$")
    axes.legend(loc="center right")


def laplace(figure: Figure) -> None:
    grid, axes = np.linspace(-6, 6, 200), figure.subplots()
    posterior = fit_bayesian_logistic(x, y, 0.1)
    axes.plot(grid, posterior.mode.probabilities(grid)[:, 1], "--", label="MAP weights")
    axes.plot(grid, posterior.probabilities(grid)[:, 1], label="posterior average")
    axes.scatter(x, y, color="black", s=14, zorder=3)
    axes.set(xlabel="$x$", ylabel=r"$p(+1 \mid x)$")
    axes.legend(loc="upper left")
