import numpy as np
from matplotlib.figure import Figure
from scipy.stats import gamma

from statref.decision import conditional_mean


def regression_function(figure: Figure) -> None:
    x, t = np.linspace(0, 1, 61), np.linspace(-1.5, 5, 200)
    density = gamma.pdf(t, 2.5, loc=np.sin(2 * np.pi * x)[:, None] * 0.8 - 0.4, scale=0.4)
    axes = figure.subplots()
    for row in (6, 22, 38, 52):
        label = r"$p(t \mid x)$" if row == 6 else None
        axes.fill_betweenx(
            t, x[row], x[row] + density[row] / 7, color="C0", alpha=0.4, lw=0, label=label
        )
    axes.plot(x, conditional_mean(density / density.sum(), t), color="C1", label=r"$E[t \mid x]$")
    axes.set(xlabel="input $x$", ylabel="target $t$", ylim=(-1.5, 4))
    axes.legend(loc="upper right", ncols=2)
