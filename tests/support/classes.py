"""Labelled data for the classification tests: drawn by hypothesis, or shipped by scikit-learn."""

from functools import cache

import numpy as np
from hypothesis import strategies as st
from sklearn import datasets

from tests.support.strategies import arrays

REAL = [(name, scaled) for name in ("iris", "wine", "breast_cancer") for scaled in (False, True)]


@cache
def real(name, scaled=False):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return ((X - X.mean(axis=0)) / X.std(axis=0) if scaled else X), y


@st.composite
def labelled(draw, most_classes=2):
    """Every class occurs. Ties, d > n, constant columns and separable labels are all in range."""
    K, d = draw(st.integers(2, most_classes)), draw(st.integers(1, 4))
    y = np.array([*range(K), *draw(st.lists(st.integers(0, K - 1), max_size=6))])
    return draw(arrays(len(y), d)), y


@st.composite
def clouds(draw):
    """Classes of unequal sizes that each vary in every direction."""
    K, d = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    cross = 3 * np.vstack([np.eye(d), -np.eye(d)])
    groups = [np.vstack([cross + draw(arrays(d)), draw(arrays(k + 1, d))]) for k in range(K)]
    return np.vstack(groups), np.repeat(range(K), list(map(len, groups)))


def one_hot(y):
    return (y[:, None] == np.unique(y)).astype(int)
