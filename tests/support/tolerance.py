"""The one place that says how close is close enough."""

import numpy as np

EPSILON = np.finfo(float).eps
ROUNDINGS = 200  # a generous count of the roundings behind one entry of a small problem


def assert_close(got, exact, *, condition=1.0, scale=None):
    """Each entry is within what rounding, magnified by the condition number, can explain.

    `scale` is the size against which errors are measured: by default the largest exact entry.
    Give it where cancellation can make the answer far smaller than its ingredients.
    """
    got, exact = np.asarray(got, dtype=float), np.asarray(exact, dtype=float)
    assert got.shape == exact.shape, f"shapes differ: {got.shape} and {exact.shape}"
    relative = ROUNDINGS * EPSILON * condition
    assert relative < 1e-3, f"a condition number of {condition:.1e} would let anything pass"
    bound = relative * (np.max(np.abs(exact), initial=0) if scale is None else scale)
    error = np.abs(got - exact)
    assert np.all(error <= bound + np.finfo(float).tiny), (
        f"off by {error.max():.2e}:\n{got}\n{exact}"
    )
