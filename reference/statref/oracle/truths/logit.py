r"""Logistic and softmax regression by Newton's method in balls, with a certificate.

Both minimise a function of one form. Sample i has a row $a_{ij}$ for each rival j of its own
class, and $a_{ij}^\top\theta$ is the margin by which its class beats that rival:

$$f(\theta) = \sum_i \log\Big(1 + \sum_j e^{-a_{ij}^\top\theta}\Big) + \theta^\top P\theta.$$

Along a line of unit speed in the norm of the Hessian H, $\lvert f'''\rvert \le \rho f''$ with
$\rho = 2\max\lVert a_{ij}\rVert_{H^{-1}}$, because a third central moment is at most the range
times the variance. So if the Newton decrement δ has ρδ < ½, then f is rising in every direction
at the distance 2δ, and the minimiser lies within that distance.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from flint import arb

from statref.errors import NoAnswer
from statref.oracle.truths._arrays import (
    Numbers,
    Undecided,
    ball,
    inverse,
    middle,
    pivots,
    rational,
    times,
)
from statref.oracle.truths.cones import separable

MOST_STEPS = 2000  # under a penalty of 1e-300, separable data gain one unit of margin a step
DECREMENT = arb(2) ** -80


@dataclass(frozen=True)
class Objective:
    """The function f. `margins` is samples × rivals × parameters."""

    margins: Numbers
    penalty: Numbers

    def odds(self, theta: Numbers) -> Numbers:
        n, rivals, p = self.margins.shape
        return np.exp(-times(self.margins.reshape(n * rivals, p), theta)).reshape(n, rivals)

    def value(self, theta: Numbers) -> arb:
        return np.log1p(self.odds(theta).sum(axis=1)).sum() + theta @ times(self.penalty, theta)

    def derivatives(self, theta: Numbers) -> tuple[Numbers, Numbers]:
        odds = self.odds(theta)
        weighted = self.margins * (odds / (1 + odds.sum(axis=1, keepdims=True)))[:, :, None]
        means = weighted.sum(axis=1)
        second = times(weighted.reshape(-1, len(theta)).T, self.margins.reshape(-1, len(theta)))
        gradient = 2 * times(self.penalty, theta) - means.sum(axis=0)
        return gradient, second - times(means.T, means) + 2 * self.penalty


def minimise(f: Objective) -> Numbers:
    """Balls that hold the minimiser of a strictly convex f."""
    theta = ball(np.zeros(len(f.penalty)))
    value = f.value(theta)
    largest = np.abs(middle(f.margins)).max(axis=(0, 1)) * 2  # bounds the balls too
    for _ in range(MOST_STEPS):
        gradient, hessian = f.derivatives(theta)
        covariance = inverse(hessian)
        step = -times(covariance, gradient)
        decrement = (-gradient @ step).abs_upper().sqrt()
        reach = np.sqrt(np.diag(covariance))
        if decrement * 2 * (largest @ reach) < DECREMENT:
            return theta + reach * decrement * arb(0, 2)
        theta, value = _descend(f, theta, value, step, decrement**2)
    raise Undecided("Newton's method did not settle")


def _descend(
    f: Objective, theta: Numbers, value: arb, step: Numbers, promise: arb
) -> tuple[Numbers, arb]:
    """Halve the step until it gains a quarter of what it promises."""
    for halvings in range(200):
        trial = middle(theta + step / 2**halvings)
        if (reached := f.value(trial)) < value - promise / 2 ** (halvings + 2):
            return trial, reached
    raise ZeroDivisionError("the balls are too wide to show a descent")


def softmax(X: Numbers, y: Numbers, penalty: Numbers) -> Numbers:
    """One minimiser, with a row of coefficients for each class and the intercept last.

    `penalty` weighs the square of each column of that table.
    """
    n, classes = len(X), max(int(y.max()) + 1, 2)
    Z = np.column_stack([X, rational(np.ones(n))])
    own, rival = np.eye(classes, dtype=int)[y], np.eye(classes, dtype=int)
    contrasts = np.array([np.delete(own[i] - rival, y[i], axis=0) for i in range(n)])
    margins = (contrasts[:, :, :, None] * Z[:, None, None, :]).reshape(n, classes - 1, -1)
    return fit(margins, np.tile(penalty, classes)).reshape(classes, -1)


def logistic(X: Numbers, y: Numbers, penalty: Numbers) -> Numbers:
    """One minimiser for labels ±1, with the intercept last."""
    Z = np.column_stack([X, rational(np.ones(len(X)))])
    return fit((y[:, None] * Z)[:, None, :], penalty)


def fit(margins: Numbers, penalty: Numbers) -> Numbers:
    """One minimiser of f for a diagonal P. Parameters that repeat earlier ones are left at zero."""
    free = np.flatnonzero(penalty == 0)
    unpenalised = rational(margins[:, :, free].reshape(len(margins) * margins.shape[1], len(free)))
    if len(free) and separable(unpenalised):
        raise NoAnswer(
            "the likelihood has no maximum: a class is missing, or a plane separates the "
            "classes (perhaps with some points on it) and no penalty holds the coefficients"
        )
    kept = [*np.flatnonzero(penalty != 0), *free[pivots(unpenalised)]]
    theta = ball(np.zeros(len(penalty)))
    theta[kept] = minimise(Objective(ball(margins[:, :, kept]), ball(np.diag(penalty[kept]))))
    return theta


def normalised(scores: Numbers) -> Numbers:
    """The softmax of each row. Balls do not overflow."""
    weights = np.exp(ball(scores))
    return weights / weights.sum(axis=1, keepdims=True)
