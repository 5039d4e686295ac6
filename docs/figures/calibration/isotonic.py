import numpy as np
from matplotlib.figure import Figure

from statref.calibration import fit_isotonic


def steps(figure: Figure) -> None:
    rng, grid = np.random.default_rng(1), np.linspace(0, 1, 500)
    panels = figure.subplots(1, 2, sharey=True)
    for axes, n in zip(panels, (20, 2000), strict=True):
        scores = rng.random(n)
        labels = rng.random(n) < scores**2
        axes.plot(grid, grid**2, "--", color="black", linewidth=1)
        axes.plot(grid, fit_isotonic(scores, labels).predict(grid))
        axes.set(title=f"{n:,} points", xlabel="score")
        if n == 20:
            axes.plot(scores, labels, "o", color="C1")
    panels[0].set(ylabel="probability")
