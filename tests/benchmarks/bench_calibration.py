import numpy as np
from sklearn.isotonic import IsotonicRegression

from statref.calibration import fit_gp_beta, fit_isotonic
from tests.benchmarks.race import Budget, Race


def scored(n):
    """Scores on a grid, since the peer pools those that are closer than 1e-15."""
    rng = np.random.default_rng(0)
    scores = rng.integers(0, 2**40, n) / 2**40
    return scores, (rng.random(n) < scores**2).astype(float)


def gp_beta():
    rng = np.random.default_rng(0)
    mean = rng.uniform(-5, 5, 2000)
    y = rng.normal(mean, np.exp(mean / 5))
    return fit_gp_beta(y, mean, variance=1).predict(mean, variance=1).log_density(y)


RACES = [
    Race(
        work="isotonic",
        peer="IsotonicRegression",
        target=3,
        sizes=(1_000_000, 10_000_000),
        data=scored,
        ours=lambda scores, labels: fit_isotonic(scores, labels).predict(scores),
        theirs=lambda scores, labels: IsotonicRegression().fit_transform(scores, labels),
    )
]
BUDGETS = [Budget("GP-Beta, 2,000 points", gp_beta, seconds=30, megabytes=500)]
