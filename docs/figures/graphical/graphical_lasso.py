import numpy as np
from matplotlib.figure import Figure

from statref.graphical import fit_graphical_lasso, partial_correlations


def path(figure: Figure) -> None:
    d, n = 6, 80
    Sigma = 0.6 ** abs(np.subtract.outer(range(d), range(d)))
    X = np.random.default_rng(1).multivariate_normal(np.zeros(d), Sigma, n, method="cholesky")
    penalties = np.geomspace(0.003, 1, 30)
    fits = [fit_graphical_lasso(X.T @ X / n, penalty, tolerance=1e-4) for penalty in penalties]
    paths = np.array([partial_correlations(fit.precision) for fit in fits])
    axes, (u, v) = figure.subplots(), np.triu_indices(d, 1)
    for chosen, colour, label in (
        (v - u == 1, "C0", "edges of the chain"),
        (v - u > 1, "C1", "other pairs"),
    ):
        axes.semilogx(penalties, paths[:, u[chosen], v[chosen]], color=colour)[0].set_label(label)
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel=r"penalty $\lambda$", ylabel="partial correlation")
    axes.legend()
