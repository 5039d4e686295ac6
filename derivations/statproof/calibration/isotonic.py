"""Isotonic calibration: why pooling gives the best rising fit, and why that fit can be too good."""

import numpy as np
from numpy.typing import NDArray

from statproof.kernel import Eq, Proof, Sum, at_least, equals, index, matrix, norm2, sizes, vector
from statproof.script import Claim, Experiment, run_script
from statref.calibration import brier_score, fit_isotonic

# D takes the differences of neighbours, so g rises if Dg ≥ 0. Pooling leaves the residual
# -Dᵀλ, where λ is its running sum: never negative, and zero wherever the fit steps up.

n, m = sizes("n m")
k = index("k", m)
y, g, fitted = vector("y", n), vector("g", n), vector(r"\hat{g}", n)
D, running_sum = matrix("D", m, n), vector(r"\lambda", m, "nonnegative")
rises = vector("r", m, "nonnegative")
stationary = Eq(y - fitted, -D.T @ running_sum)
slack, rising = Eq(running_sum.T @ D @ fitted, 0), Eq(D @ g, rises)
squares = norm2(y - fitted) + norm2(g - fitted)

optimal = Proof(
    norm2(y - g),
    equals(squares + 2 * (fitted - g).T @ (y - fitted), r"expand about $\hat{g}$"),
    equals(
        squares + 2 * (running_sum.T @ (D @ g)) - 2 * (running_sum.T @ D @ fitted),
        r"the residuals are differences of their running sums $\lambda$",
        by=stationary,
    ),
    equals(
        squares + 2 * Sum(k, running_sum[k] * rises[k]),
        r"$\lambda$ is zero wherever $\hat{g}$ steps up",
        by=[slack, rising],
    ),
    at_least(
        norm2(y - fitted),
        r"no square, running sum $\lambda_k$ or rise $r_k$ is negative",
        gap=norm2(g - fitted) + 2 * Sum(k, running_sum[k] * rises[k]),
    ),
    given=[slack, rising, stationary],
    twin=norm2(y - g) <= norm2(y - fitted),
    title=r"No $g$ with rises $r \ge 0$ is closer to the labels than a pooled fit $\hat{g}$",
)


def gain(generator: np.random.Generator, held_out: bool) -> NDArray[np.float64]:
    """How far isotonic calibration lowers the Brier score of 20 already calibrated scores."""
    gains = []
    for scores in generator.random((200, 20)):
        labels = generator.random(20) < scores
        fit = fit_isotonic(scores, labels)
        new = generator.random(200)
        scores, labels = (new, generator.random(200) < new) if held_out else (scores, labels)
        gains.append(brier_score(scores, labels) - brier_score(fit.predict(scores), labels))
    return np.array(gains)


S193 = Claim(
    "S193",
    "Isotonic calibration overfits a small sample",
    "holds",
    [
        Experiment(
            "On the 20 points that it was fitted to, it beats the true probabilities in Brier "
            "score",
            lambda generator: gain(generator, held_out=False),
            above=0.03,
        ),
        Experiment(
            "On new points its gain is negative",
            lambda generator: gain(generator, held_out=True),
            below=-0.02,
        ),
    ],
    illustrations=[optimal],
)

if __name__ == "__main__":
    run_script(globals())
