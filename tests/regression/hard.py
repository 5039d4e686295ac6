"""Regression problems with dependent columns, offsets and mixed units, all held exactly."""

import numpy as np
from hypothesis import strategies as st

from tests.support.strategies import arrays, sizes


@st.composite
def hard_regressions(draw):
    """X and y, and X before it was moved and rescaled. Whole numbers keep dependence exact."""
    n, d = draw(st.integers(1, 8)), draw(sizes)
    plain, y = draw(arrays(n, d, elements=st.integers(-9, 9))), draw(arrays(n))
    if draw(st.booleans()):
        plain[:, -1] = plain @ draw(arrays(d, elements=st.integers(-1, 2)))
    offsets = draw(arrays(d, elements=st.sampled_from([0, 1e4, 1.7e9])))
    units = draw(arrays(d, elements=st.sampled_from([1, 2.0**-18, 2.0**18])))
    return (plain + offsets) * units, y, plain


def condition(X):
    """Of the columns at unit length, leaving out the directions in which they are dependent."""
    length = np.linalg.norm(X, axis=0)
    values = np.linalg.svd(X / np.where(length, length, 1), compute_uv=False)
    return values[0] / values[values > 1e-12].min() if values[0] else 1.0
