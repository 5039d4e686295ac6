r"""The graphical lasso by Newton's method on a pattern of signs, with a certificate.

Any positive definite W with $\lvert W - S\rvert \le \Lambda$ entry by entry bounds the optimum
from below by $\log\det W + d$. The objective is self-concordant, so a gap g < 0.1 puts the
minimiser within $2\sqrt g$ in the local norm, and its entry (i, j) within
$2\sqrt{g\,\Theta_{ii}\Theta_{jj}}$.
"""

from __future__ import annotations

import numpy as np
from flint import arb

from statref.errors import NoAnswer
from statref.oracle.truths._arrays import (
    Numbers,
    Undecided,
    ball,
    definite,
    determinant,
    inverse,
    middle,
    rational,
    solve,
)

MOST_STEPS = 2000
GAP = arb(2) ** -160


def graphical_lasso(S: Numbers, weights: Numbers, start: Numbers | None = None) -> Numbers:
    """Balls that hold the minimiser of tr(SΘ) − log det Θ + Σ weights·|Θ|.

    `start` only saves time, and is passed over if it is worse than the best diagonal matrix.
    """
    if not weights.any():
        if not definite(S):
            raise NoAnswer("without a penalty, the covariance must be positive definite")
        return ball(inverse(S))
    if min(np.diag(S + weights)) <= 0:
        raise NoAnswer("a variable has no variance, and nothing holds its precision")
    balls = ball(S), ball(weights)
    theta = middle(ball(np.diag(1 / np.diag(S + weights))))
    if start is not None and _objective(*balls, ball(start)) < _objective(*balls, theta):
        theta = ball(start)
    for _ in range(MOST_STEPS):
        if _linear_part(*balls, theta) < 0:
            raise NoAnswer("the covariance is indefinite, and the objective falls without bound")
        W = inverse(theta)
        inside = np.clip(rational(W), S - weights, S + weights)
        feasible = ball(np.where(theta == 0, inside, S + weights * _signs(theta)))
        gap = _objective(*balls, theta) - determinant(feasible).log() - len(S)
        if gap < GAP and definite(feasible):
            scale = np.sqrt(np.diag(theta))
            return theta + np.outer(scale, scale) * gap.abs_upper().sqrt() * arb(0, 2)
        theta = _descend(*balls, theta, _newton_step(*balls, theta, middle(W)))
    raise Undecided("Newton's method did not settle")


def _linear_part(S: Numbers, weights: Numbers, theta: Numbers) -> arb:
    return (S * theta + weights * abs(theta)).sum()


def _objective(S: Numbers, weights: Numbers, theta: Numbers) -> arb:
    if not definite(theta):
        return arb.pos_inf()
    return _linear_part(S, weights, theta) - determinant(theta).log()


def _signs(values: Numbers) -> Numbers:
    return (values > 0).astype(int) - (values < 0)


def _newton_step(S: Numbers, weights: Numbers, theta: Numbers, W: Numbers) -> Numbers:
    """The step on the non-zero entries, and on those zeros that would gain by moving.

    A zero that the step would push against its own gradient is held, and the step is redone.
    """
    zero = theta == 0
    signs = np.where(zero, _signs(W - S) * (abs(W - S) > weights), _signs(theta))
    gradient = S - W + weights * signs
    while True:
        i, j = np.nonzero(np.triu(signs))
        hessian = W[np.ix_(i, i)] * W[np.ix_(j, j)] + W[np.ix_(i, j)] * W[np.ix_(j, i)]
        upper = ball(np.zeros(S.shape))
        upper[i, j] = middle(solve(hessian, -gradient[i, j]))
        step = upper + upper.T
        if not (against := zero & (_signs(step) * signs < 0)).any():
            return step
        signs[against] = 0


def _descend(S: Numbers, weights: Numbers, theta: Numbers, step: Numbers) -> Numbers:
    """Halve the step until it gains, trying on the way the first point where an entry is zero."""
    value = _objective(S, weights, theta)
    crossing = _signs(theta) * _signs(step) < 0
    reach = np.full(S.shape, arb.pos_inf())
    reach[crossing] = middle(-theta[crossing] / step[crossing])
    lengths = [arb(2) ** -k for k in range(100)]
    for length in sorted([*lengths, min(reach.min(), lengths[0])], reverse=True):
        trial = np.where(reach <= length, arb(0), middle(theta + step * length))
        if _objective(S, weights, trial) < value:
            return trial
    raise ZeroDivisionError("the balls are too wide to show a descent")
