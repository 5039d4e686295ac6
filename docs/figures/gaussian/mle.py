import numpy as np
from matplotlib.figure import Figure

from statref import gaussian


def divisor(figure: Figure) -> None:
    x = gaussian.sample(0, 1, 12, seed=2)
    fit = gaussian.fit_gaussian(x)
    best, grid = fit.covariance.item(), np.linspace(-7, 7, 200)
    left, right = figure.subplots(1, 2)
    variances = best * np.geomspace(0.3, 30, 60)
    left.semilogx(variances, [gaussian.log_likelihood(x, fit.mean, v) for v in variances], "black")
    for label, variance in (("scatter / $n$", best), ("scatter", len(x) * best)):
        left.plot(variance, gaussian.log_likelihood(x, fit.mean, variance), "o", markersize=7)
        right.plot(grid, np.exp(gaussian.log_density(grid, fit.mean, variance)), label=label)
    right.plot(x, np.zeros_like(x), "|", color="black", markersize=10)
    left.set(xlabel="variance", ylabel="log likelihood")
    right.set(xlabel="$x$", ylabel="density")
    figure.legend(loc="outside upper center", ncols=2)
