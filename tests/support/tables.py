"""Joint probability tables for hypothesis to draw. Zeros and ties are common."""

from hypothesis import strategies as st

from tests.support.strategies import arrays

few = st.integers(1, 4)


@st.composite
def joints(draw, rows=few, columns=few, least=0):
    """A table that sums to one, from counts of `least` or more."""
    counts = draw(arrays(draw(rows), draw(columns), elements=st.integers(least, 9)))
    counts[0, 0] += not counts.any()
    return counts / counts.sum()
