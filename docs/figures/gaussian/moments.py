import numpy as np
from matplotlib.figure import Figure

from statref import gaussian


def running_average(figure: Figure) -> None:
    mean, covariance = np.array([1.0, 2.0]), np.eye(2)
    X, counts = gaussian.sample(mean, covariance, 3000, seed=4), np.arange(1, 3001)
    true, printed = gaussian.second_moment(mean, covariance), mean @ mean + covariance
    shown = np.unique(np.geomspace(5, 2999, 120).astype(int))
    panels = figure.subplots(1, 3, sharey=True)
    for axes, (j, k) in zip(panels, [(0, 0), (0, 1), (1, 1)], strict=True):
        average = np.cumsum(X[:, j] * X[:, k]) / counts
        axes.axhline(true[j, k], color="black", linewidth=0.8, label=r"$\mu\mu^\top + \Sigma$")
        axes.axhline(printed[j, k], color="C1", linestyle="--", label="as printed")
        axes.semilogx(counts[shown], average[shown], color="C0", label="average")
        axes.set(title=f"$x_{j + 1}x_{k + 1}$", xlabel="samples", ylim=(0, 7))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
