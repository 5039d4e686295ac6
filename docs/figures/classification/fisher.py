import numpy as np
from matplotlib.figure import Figure

from statref.classification import fisher_ratio, fit_fisher


def projection(figure: Figure) -> None:
    y = np.repeat([0, 1], 150)
    X = np.random.default_rng(0).normal(size=(300, 2)) @ [[1.2, 1], [-0.25, 0.3]] + np.outer(
        y, [2, 0]
    )
    between = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
    directions = {
        "means": between / np.linalg.norm(between),
        "Fisher": fit_fisher(X, y).directions[0],
    }
    panels = figure.subplot_mosaic([["data", "means"], ["data", "Fisher"]])
    for k, marker in enumerate("o^"):
        panels["data"].scatter(X[y == k, 0], X[y == k, 1], s=6, color=f"C{k}", marker=marker)
    for name, w in directions.items():
        arrow = {"arrowstyle": "<-", "color": "black"}
        panels["data"].annotate(name, (1, 0), (1, 0) + 3.8 * w, arrowprops=arrow, ha="center")
        shadows = (X - X.mean(axis=0)) @ w
        for k in (0, 1):
            panels[name].hist(shadows[y == k], 50, range=(-5, 5), alpha=0.7)
        panels[name].set(title=f"{name}: ratio {fisher_ratio(X, y, w):.1f}", xticks=[], yticks=[])
    panels["data"].set(aspect="equal", xlim=(-4, 6.5), ylim=(-4.5, 4), xticks=[], yticks=[])
