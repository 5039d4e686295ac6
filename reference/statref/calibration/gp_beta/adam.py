"""Adam: gradient ascent in which each coordinate moves by its gradient's signal-to-noise ratio."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from statref.calibration.gp_beta.posterior import Parameters

MEMORY, SQUARE_MEMORY = 0.9, 0.99  # of the running means of the gradient and of its square
FLOOR = 1e-8  # stops a gradient that is all rounding error from being followed


def ascend(
    objective: Callable[[Parameters], tuple[float, Parameters]],
    p: Parameters,
    n_steps: int,
    learning_rate: float,
) -> Iterator[tuple[float, Parameters]]:
    """Yield the objective before each step, and the parameters after it.

    The rate falls in a straight line towards zero, so that the noise dies down at the end.
    """
    means = squares = [np.zeros_like(x) for x in p]
    for step in range(1, n_steps + 1):
        value, gradient = objective(p)
        # These weights make each running mean a true weighted average from the first step.
        new = (1 - MEMORY) / (1 - MEMORY**step)
        new_square = (1 - SQUARE_MEMORY) / (1 - SQUARE_MEMORY**step)
        means = [m + new * (g - m) for m, g in zip(means, gradient, strict=True)]
        squares = [s + new_square * (g**2 - s) for s, g in zip(squares, gradient, strict=True)]
        rate = learning_rate * (1 - (step - 1) / n_steps)
        moves = (rate * m / (np.sqrt(s) + FLOOR) for m, s in zip(means, squares, strict=True))
        p = Parameters(*map(np.add, p, moves))
        yield value, p
