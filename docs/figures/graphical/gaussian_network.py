import numpy as np
from matplotlib.figure import Figure

from statref.graphical import fit_gaussian_network, partial_correlations


def chain(figure: Figure) -> None:
    d, n = 7, 40
    Sigma = 0.75 ** abs(np.subtract.outer(range(d), range(d)))
    X = np.random.default_rng(0).multivariate_normal(np.zeros(d), Sigma, n, method="cholesky")
    S, edges = X.T @ X / n, [(v, v + 1) for v in range(d - 1)]
    views = {
        r"true $\Sigma$": Sigma,
        r"true $\Theta$": partial_correlations(np.linalg.inv(Sigma)),
        "$S^{-1}$": partial_correlations(np.linalg.inv(S)),
        "fitted chain": partial_correlations(fit_gaussian_network(S, edges).precision),
    }
    figure.set_figheight(2)
    panels = figure.subplots(1, 4, gridspec_kw={"wspace": 0.15})
    for axes, (title, matrix) in zip(panels, views.items(), strict=True):
        colours = np.where(matrix.ravel() > 0, "C0", "C1")
        axes.scatter(*np.indices((d, d)), s=115 * abs(matrix), c=colours, marker="s", linewidths=0)
        axes.set(xlim=(-0.6, d - 0.4), ylim=(d - 0.4, -0.6), aspect="equal")
        axes.set_title(title, fontsize=14)
        axes.axis("off")
