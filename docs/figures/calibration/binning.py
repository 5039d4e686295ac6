import numpy as np
from matplotlib.figure import Figure

from statref.calibration import fit_binning


def bins(figure: Figure) -> None:
    rng, grid = np.random.default_rng(0), np.linspace(0, 1, 200)
    scores = rng.random(300)
    labels = rng.random(300) < scores**2
    panels = figure.subplots(1, 3, sharey=True)
    for axes, n_bins in zip(panels, (3, 10, 50), strict=True):
        axes.stairs(
            fit_binning(scores, labels, n_bins).values,
            np.linspace(0, 1, n_bins + 1),
            baseline=None,
            linewidth=1.5,
        )
        axes.plot(grid, grid**2, "--", color="black", linewidth=1)
        axes.set(title=f"{n_bins} bins", xlabel="score")
    panels[0].set(ylabel="probability")
