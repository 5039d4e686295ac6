"""Cross-validation: score a method on data that it was not fitted to, by taking turns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from statref import _validation as valid
from statref._numerics import finite, refusing_overflow
from statref._validation import Array, Seed
from statref.errors import InvalidInput
from statref.regression import fit_ridge
from statref.selection import _models as models
from statref.selection._designs import ridge_diagnostics
from statref.selection._models import Fit

__all__ = [
    "CrossValidation",
    "Selection",
    "cross_validate",
    "leave_one_out",
    "ridge_leave_one_out",
    "select_by_cross_validation",
    "split_folds",
]

Loss: TypeAlias = Callable[[Any, Any], ArrayLike]
T = TypeVar("T")
LEAST_SLACK = 1e-3  # dividing by a smaller 1 - h would cost more than three digits


@dataclass(frozen=True)
class CrossValidation:
    """How a method did on held-out data.

    Attributes:
        fold_errors: The mean loss on each fold, of shape (folds,).
    """

    fold_errors: Array

    @property
    def error(self) -> float:
        """The average over the folds, each counting equally (S016)."""
        return float(self.fold_errors.mean())


@dataclass(frozen=True)
class Selection(Generic[T]):
    """The outcome of a choice by cross-validation.

    Attributes:
        best: The candidate with the least error; the first of them, if several tie.
        errors: The cross-validation error of each candidate, in the order given.
        model: What `fit` returns for the best candidate on all the data.
    """

    best: T
    errors: Array
    model: Any


def split_folds(n: int, folds: int, *, seed: Seed | None = None) -> list[NDArray[np.intp]]:
    """Split the rows 0 to n - 1 into disjoint folds whose sizes differ by at most one (S016).

    Args:
        n: The number of samples.
        folds: The number of folds, from 2 to n. S calls this k + 1.
        seed: Shuffles the rows first. Without one, each fold is a run of consecutive rows.

    Examples:
        >>> split_folds(5, 2)
        [array([0, 1, 2]), array([3, 4])]
    """
    n = valid.integer("n", n, least=2)
    folds = valid.integer("folds", folds, least=2, most=n)
    order = np.arange(n) if seed is None else valid.generator("seed", seed).permutation(n)
    return np.array_split(order, folds)


def cross_validate(
    fit: Fit,
    X: ArrayLike,
    y: ArrayLike,
    *,
    folds: int = 5,
    seed: Seed | None = None,
    loss: Loss | None = None,
) -> CrossValidation:
    r"""Hold out each fold in turn: $\frac{1}{K}\sum_k \mathrm{Err}(D_k, f^{(k)})$ (S016, D026).

    Args:
        fit: `fit(X, y)` returns a function of new inputs, or an object with `predict`.
        X: The inputs, of shape (n, d) or (n,).
        y: The targets, of shape (n,) or (n, outputs). With a `loss`, class labels will do too.
        folds: $K$, from 2 to n.
        seed: Shuffles the rows first. Give one if they are sorted by input or by class.
        loss: `loss(y, predicted)` returns one number a sample. The default is the squared
            error, summed over the outputs; `numpy.not_equal` counts misclassifications.

    Examples:
        >>> def fit_mean(X, y):
        ...     return lambda X_new: np.full(len(X_new), y.mean())
        >>> cross_validate(fit_mean, [0, 1, 2, 3], [0, 2, 2, 2], folds=2).fold_errors
        array([2., 1.])
    """
    X, y = _dataset(X, y, loss)
    return _validate(models.function("fit", fit), X, y, split_folds(len(X), folds, seed=seed), loss)


def leave_one_out(
    fit: Fit, X: ArrayLike, y: ArrayLike, *, loss: Loss | None = None
) -> CrossValidation:
    """`cross_validate` with one sample a fold, which takes n fits (S017, D026).

    Examples:
        >>> leave_one_out(lambda X, y: fit_ridge(X, y, 1), [0, 1], [0, 2]).fold_errors
        array([4., 4.])
    """
    return cross_validate(fit, X, y, folds=len(models.inputs("X", X)), loss=loss)


def select_by_cross_validation(
    fit: Fit,
    X: ArrayLike,
    y: ArrayLike,
    candidates: Iterable[T],
    *,
    folds: int = 5,
    seed: Seed | None = None,
    loss: Loss | None = None,
) -> Selection[T]:
    """Choose a degree, a penalty or any other setting by its cross-validation error (S016).

    `fit(X, y, candidate)` is scored for every candidate on the same folds. The other arguments
    are those of `cross_validate`.

    Examples:
        >>> x, y = [0, 1, 2, 3], [0, 1, 2, 3]
        >>> select_by_cross_validation(fit_ridge, x, y, [10, 0.1, 1], folds=4).best
        0.1
    """
    fit, candidates = models.function("fit", fit), models.listed("candidates", candidates)
    X, y = _dataset(X, y, loss)
    split = split_folds(len(X), folds, seed=seed)
    errors = np.array([_validate(fit, X, y, split, loss, c).error for c in candidates])
    best = candidates[errors.argmin()]
    return Selection(best, errors, fit(X, y, best))


def ridge_leave_one_out(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    *,
    intercept: Literal["free", "penalised", "none"] = "free",
) -> CrossValidation:
    r"""Leave-one-out from one fit: $y_i - f^{(i)}(x_i) = \frac{y_i - f(x_i)}{1 - h_{ii}}$.

    Here $h_{ii}$ is the leverage of sample $i$ (S017). Where it is so near one that the
    division would lose digits, that sample alone is left out by refitting.

    The arguments are those of `statref.regression.fit_ridge`, and the penalty is positive.

    Examples:
        >>> ridge_leave_one_out([0, 1], [0, 2], penalty=1).fold_errors.round(6)
        array([4., 4.])
    """
    X, y = _dataset(valid.samples("X", X), y, None)
    penalty = valid.positive("penalty", penalty)
    valid.choice("intercept", intercept, ("free", "penalised", "none"))
    with refusing_overflow("X, y or penalty"):
        if intercept == "free":  # the origin is then arbitrary, and a near one saves digits
            X, y = X - X[0], y - y[0]
        residuals, leverages = ridge_diagnostics(X, y.reshape(len(y), -1), penalty, intercept)
        errors = finite(np.sum(residuals**2, axis=1) / np.maximum(1 - leverages, LEAST_SLACK) ** 2)

    fit = partial(fit_ridge, penalty=penalty, intercept=intercept)
    doubtful = np.flatnonzero(1 - leverages < LEAST_SLACK)
    errors[doubtful] = _validate(fit, X, y, list(doubtful[:, None]), None).fold_errors
    return CrossValidation(errors)


def _dataset(X: ArrayLike, y: ArrayLike, loss: Loss | None) -> tuple[Array, NDArray[Any]]:
    X = models.inputs("X", X)
    if len(X) < 2:
        raise InvalidInput("X has one row, and cross-validation needs at least 2")
    if loss is None:
        return X, valid.targets("y", y, len(X))
    models.function("loss", loss)
    if any(isinstance(value, str) for value in np.asarray(y, dtype=object).flat):
        valid.labels("y", y, len(X))
        return X, np.array(y)
    numbers = valid.targets("y", y, len(X))
    return X, np.array(y) if np.asarray(y).dtype.kind in "biu" else numbers  # labels stay labels


def _validate(
    fit: Fit,
    X: Array,
    y: NDArray[Any],
    split: Sequence[NDArray[np.intp]],
    loss: Loss | None,
    *setting: Any,
) -> CrossValidation:
    errors = []
    for held in split:
        model = fit(np.delete(X, held, axis=0), np.delete(y, held, axis=0), *setting)
        errors.append(_losses(model, X[held], y[held], loss).mean())
    return CrossValidation(np.array(errors))


def _losses(model: Any, X: Array, y: NDArray[Any], loss: Loss | None) -> Array:
    if loss is None:
        return models.squared_error(y, models.predictions(model, X, y.shape[1:]))
    return valid.vector("the result of loss", loss(y, models.predictor(model)(X)), len(y))
