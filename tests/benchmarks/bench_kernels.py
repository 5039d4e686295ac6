"""Kernel ridge regression with the RBF kernel: one fit, and predictions at 500 new points."""

import numpy as np
from sklearn.kernel_ridge import KernelRidge

from statref.regression.kernels import RBFKernel, fit_kernel_ridge
from tests.benchmarks.race import Race

DIMENSION = 20


def data(n):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(n + 500, DIMENSION))
    return X[:n], np.sin(X[:n, 0]) + generator.normal(scale=0.1, size=n), X[n:]


def ours(X, y, new):
    return fit_kernel_ridge(X, y, 1, kernel=RBFKernel(np.sqrt(DIMENSION))).predict(new)


def theirs(X, y, new):
    return KernelRidge(alpha=1, kernel="rbf", gamma=1 / DIMENSION).fit(X, y).predict(new)


RACES = [Race("kernel ridge", "KernelRidge", 1, (3000, 9000), data, ours, theirs)]
