import numpy as np
from matplotlib.figure import Figure

from statref.regression.kernels import LinearKernel, PolynomialKernel, RBFKernel, fit_kernel_ridge

generator = np.random.default_rng(1)
x, grid = generator.uniform(-3, 3, 30), np.linspace(-4, 4, 240)
y = np.sin(2 * x) + x / 2 + generator.normal(scale=0.2, size=len(x))


def three_kernels(figure: Figure) -> None:
    axes = figure.subplots()
    kernels = {"linear": LinearKernel(), "degree 5": PolynomialKernel(5), "RBF": RBFKernel(1)}
    for label, kernel in kernels.items():
        axes.plot(grid, fit_kernel_ridge(x, y, 0.05, kernel=kernel).predict(grid), label=label)
    axes.plot(x, y, "o", color="black")
    axes.set(xlabel="$x$", ylabel="$y$", ylim=(-3, 3))
    figure.legend(loc="outside upper center", ncols=3)


def bandwidths(figure: Figure) -> None:
    for axes, bandwidth in zip(figure.subplots(1, 3, sharey=True), (0.1, 1, 5), strict=True):
        axes.plot(grid, fit_kernel_ridge(x, y, 0.05, kernel=RBFKernel(bandwidth)).predict(grid))
        axes.plot(x, y, ".", color="black")
        axes.set(title=rf"$\sigma = {bandwidth}$", xlabel="$x$")
