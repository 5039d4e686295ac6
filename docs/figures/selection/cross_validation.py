import numpy as np
from matplotlib.figure import Figure

from statref.regression import gaussian_basis
from statref.selection import fit_polynomial, ridge_leave_one_out, select_by_cross_validation


def curves(figure: Figure) -> None:
    x = np.linspace(0, 1, 25)
    y = np.random.default_rng(0).normal(np.sin(2 * np.pi * x), 0.3)
    by_degree = select_by_cross_validation(fit_polynomial, x, y, range(10), seed=0).errors
    features, penalties = gaussian_basis(x, x, 0.07), np.logspace(-3, 2, 30)
    by_penalty = np.array([ridge_leave_one_out(features, y, p).error for p in penalties])

    left, right = figure.subplots(1, 2, sharey=True)
    for axes, settings, errors in (
        (left, np.arange(10), by_degree),
        (right, penalties, by_penalty),
    ):
        axes.plot(settings, errors)
        axes.plot(settings[errors.argmin()], errors.min(), "o", markersize=7)
    left.set(title="five folds", xlabel="degree", ylabel="held-out squared error", ylim=(0, 0.8))
    left.set_xticks([0, 3, 6, 9])
    right.set(title="leave-one-out", xlabel=r"penalty $\lambda$", xscale="log")
