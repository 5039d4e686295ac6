"""The graphical lasso against scikit-learn's, on a sparse network with twice as many samples as
variables. Both are run until they agree to about seven digits."""

import numpy as np
from sklearn.covariance import graphical_lasso

from statref.graphical import fit_graphical_lasso
from tests.benchmarks.race import Race

PENALTY = 0.1


def correlations(d):
    generator = np.random.default_rng(0)
    links = np.triu(generator.uniform(-1, 1, (d, d)) * (generator.random((d, d)) < 4 / d), 1)
    precision = links + links.T
    precision += (0.2 - np.linalg.eigvalsh(precision)[0]) * np.eye(d)
    X = np.linalg.solve(np.linalg.cholesky(precision).T, generator.standard_normal((d, 2 * d)))
    return (np.corrcoef(X),)


RACES = [
    Race(
        work="graphical lasso",
        peer="graphical_lasso(tol=1e-8, enet_tol=1e-10)",
        target=2,
        sizes=(200, 600),
        data=correlations,
        ours=lambda S: fit_graphical_lasso(S, PENALTY, diagonal="free").precision,
        theirs=lambda S: graphical_lasso(S, PENALTY, tol=1e-8, enet_tol=1e-10, max_iter=1000)[1],
    )
]
