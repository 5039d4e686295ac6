import numpy as np
from matplotlib.figure import Figure

from statref.classification import quadratic_programme


def bounds(figure: Figure) -> None:
    problem = quadratic_programme([[2]], [0], G=[[-1]], h=[-1])
    xs, prices = np.linspace(-0.5, 2, 40), np.linspace(0, 4, 40)
    left, right = figure.subplots(1, 2, sharey=True)
    left.axvspan(1, 2, color="black", alpha=0.08, linewidth=0)
    left.plot(xs, [problem.objective(x) for x in xs], color="black")
    right.plot(prices, [problem.dual_function(price) for price in prices], color="black")
    for k, price in enumerate((0.7, 2, 3.6)):
        left.plot(xs, [problem.lagrangian(x, price) for x in xs], color=f"C{k}", linewidth=1)
        for axes, where in ((left, price / 2), (right, price)):
            axes.plot(where, problem.dual_function(price), "o", color=f"C{k}")
    for axes in (left, right):
        axes.axhline(1, color="black", linestyle=":", linewidth=0.8)
    left.set(xlabel="$x$", title=r"$L(x, \lambda)$", xlim=(-0.5, 2), ylim=(-0.2, 3))
    right.set(xlabel=r"$\lambda$", title=r"$l(\lambda)$")
