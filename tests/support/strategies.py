"""Inputs for hypothesis to draw. Zeros, ties and dependent columns are all in range."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

sizes = st.integers(1, 6)
reals = st.integers(-1000, 1000).map(lambda k: k / 100)  # most are not exact in binary
positives = st.integers(-20, 20).map(lambda k: 10 ** (k / 10))


def arrays(*shape, elements=reals):
    return hnp.arrays(float, shape, elements=elements, fill=st.nothing())


@st.composite
def regressions(draw, n=sizes, d=sizes):
    """X and y, with d > n as likely as not."""
    n, d = draw(n), draw(d)
    return draw(arrays(n, d)), draw(arrays(n))


@st.composite
def covariances(draw, d):
    """Exactly symmetric and positive definite."""
    factor = draw(arrays(d, d))
    product = factor @ factor.T + draw(positives) * np.eye(d)
    return (product + product.T) / 2
