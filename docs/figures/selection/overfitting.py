import numpy as np
from matplotlib.figure import Figure

from statref.selection import error_curves, fit_polynomial


def noisy_sine(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    x = np.linspace(0, 1, n)
    return x, np.random.default_rng(seed).normal(np.sin(2 * np.pi * x), 0.3)


def degrees(figure: Figure) -> None:
    grid, cases = np.linspace(0, 1, 150), [(1, 10), (3, 10), (9, 10), (9, 100)]
    figure.set_figheight(4.4)
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    for axes, (degree, n) in zip(panels.flat, cases, strict=True):
        x, y = noisy_sine(n, seed=3)
        axes.plot(grid, np.sin(2 * np.pi * grid), "--", color="C4")
        axes.plot(x, y, "o", color="C0", markersize=4 if n == 10 else 2)
        axes.plot(grid, fit_polynomial(x, y, degree).predict(grid), color="C1")
        axes.set(title=f"degree {degree}, {n} samples", ylim=(-2, 2), xticks=[0, 1])


def errors(figure: Figure) -> None:
    (x, y), (x_test, y_test) = noisy_sine(10, seed=3), noisy_sine(1000, seed=1)
    curves = error_curves(fit_polynomial, x, y, range(10), X_test=x_test, y_test=y_test)
    axes = figure.subplots()
    axes.plot(curves.training, "o-", label="training")
    axes.plot(curves.test, "s-", label="test")
    axes.axhline(0.3, color="C4", linestyle="--", label="noise")
    axes.set(xlabel="degree", ylabel=r"$E_\mathrm{RMS}$", xticks=range(10), ylim=(0, None))
    axes.legend(loc="upper center", ncols=3)
