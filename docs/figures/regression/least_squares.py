import numpy as np
from matplotlib.figure import Figure

from statref.regression import fit_least_squares


def residuals(figure: Figure) -> None:
    x = np.linspace(0.5, 9.5, 10)
    y = 1 + 0.5 * x + np.random.default_rng(3).normal(scale=0.6, size=len(x))
    fit = fit_least_squares(x, y)
    line, bowl = figure.subplots(1, 2)
    line.vlines(x, y, fit.predict(x), color="C1")
    line.plot([0, 10], fit.predict([0, 10]), color="C0")
    line.plot(x, y, "o", color="black")
    line.set(xlabel="$x$", ylabel="$y$", title="the residuals")

    slope, intercept = np.meshgrid(np.linspace(0, 1, 80), np.linspace(-2, 4, 80))
    errors = np.sum((y - slope[..., None] * x - intercept[..., None]) ** 2, axis=-1)
    levels = len(x) * fit.noise_variance + np.array([1, 4, 9, 16, 25]) * 2
    bowl.contour(slope, intercept, errors, levels=levels, colors="C4", linewidths=1)
    bowl.plot(fit.coef, fit.intercept, "o", color="C0", markersize=6)
    bowl.set(xlabel="slope $w$", ylabel="intercept $w_0$", title="the squared error")
