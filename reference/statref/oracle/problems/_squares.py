"""The exact minimiser of a sum of squared errors, with or without a ridge penalty."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from statref._validation import Array
from statref.oracle import exact
from statref.oracle.exact import Exact
from statref.oracle.fields import Field
from statref.oracle.truth import Condition, Target, Truth, Values, lengths, near, one_of_many

DATA = {"X": Field("n d", "one sample a row"), "y": Field("n", "the targets")}
LINE = {"coef": Field("d", "w"), "intercept": Field("", "b")}


@dataclass(frozen=True)
class Design:
    """Exact data, centred if the intercept is free, and their products."""

    X: Exact
    y: Exact
    x_mean: Exact
    y_mean: Exact
    gram: Exact
    moments: Exact

    @classmethod
    def of(cls, X: Array, y: Array, *, centred: bool) -> Design:
        exact.affordable("columns", X.shape[1])
        data = exact.rational(np.column_stack([X, y]))
        mean, data = exact.centre(data) if centred else (0 * data[0], data)
        products = exact.product(data.T, data)[:-1]
        return cls(
            data[:, :-1], data[:, -1], mean[:-1], mean[-1], products[:, :-1], products[:, -1]
        )

    def spread(self) -> float:
        """The length of y or, if that is zero, what stands in for it."""
        return float(lengths(self.y) or abs(exact.floats(self.y_mean)) or 1.0)

    def weights(self, w: Exact, rank: int, penalty: float = 0.0) -> Target:
        """The target for w, from the problem with its columns scaled to unit length."""
        X, sizes = exact.floats(self.X), lengths(self.X)
        units = np.hypot(sizes, np.sqrt(penalty))
        units[units == 0] = units.max() or 1.0
        rows = np.vstack([X, np.sqrt(penalty) * np.eye(len(units))]) / units
        if not np.isfinite(rows).all():
            raise exact.Undecided("the data are beyond the range of float64")
        singular = np.linalg.svd(rows, compute_uv=False)
        kappa = singular[0] / singular[rank - 1] if rank else 1.0
        # Under a heavy penalty every weight is small, and so must its error be.
        size = max(self.spread() * ((sizes / units).max() or 1.0), lengths(exact.floats(w) * units))
        misfit = lengths(exact.floats(self.y) - X @ exact.floats(w)) / max(size, self.spread())
        return near(w, size / units, condition=kappa + kappa**2 * min(misfit, 1.0))

    def intercept(self, w: Exact, weights: Target) -> Target:
        """The target for b = ȳ − x̄ᵀw, which inherits the error allowed in w."""
        scale = (
            self.spread() / np.sqrt(len(self.y)) + abs(exact.floats(self.x_mean)) @ weights.scale
        )
        return near(
            self.y_mean - self.x_mean @ w,
            scale,
            condition=weights.condition,
            magnitude=abs(exact.floats(self.y_mean)),
        )

    def through_the_means(self, answer: Values, weights: Target) -> Iterator[Condition]:
        """Far from the origin, b must make up for the very w that comes with it."""
        if {"coef", "intercept"} <= answer.keys():
            got = self.x_mean @ exact.rational(answer["coef"]) + exact.rational(answer["intercept"])
            terms = abs(exact.floats(self.x_mean)) @ weights.scale + abs(exact.floats(self.y_mean))
            scale = self.spread() / np.sqrt(len(self.y))
            target = near(self.y_mean, scale, condition=weights.condition, magnitude=terms)
            yield Condition("the fitted value at the mean of X", got, target)

    def same_fit(self, answer: Values, w: Exact, weights: Target) -> Iterator[Condition]:
        """All minimisers have the same fitted values."""
        if "coef" in answer:
            target = near(exact.product(self.X, w), self.spread(), condition=weights.condition)
            got = exact.product(self.X, exact.rational(answer["coef"]))
            yield Condition(
                "(X - its means) @ coef" if self.x_mean.any() else "X @ coef", got, target
            )


def minimise(X: Array, y: Array, penalty: float, intercept: str) -> Truth:
    """The truth for SSE + penalty·‖w‖². Of many minimisers, the shortest is shown."""
    if intercept == "penalised":
        both = minimise(np.column_stack([X, np.ones(len(X))]), y, penalty, "none").outputs["coef"]
        coef = near(both.value[:-1], both.scale[:-1], condition=both.condition)
        bias = near(both.value[-1], both.scale[-1], condition=both.condition)
        return Truth({"coef": coef, "intercept": bias})

    design, d = Design.of(X, y, centred=intercept == "free"), X.shape[1]
    null = exact.eye(d)[:, :0] if penalty else exact.null_space(design.gram)
    # Adding NNᵀ, for N the null space, makes the system regular and picks the shortest solution.
    system = design.gram + exact.rational(penalty) * exact.eye(d) + exact.product(null, null.T)
    w = exact.solve(system, design.moments)
    coef = design.weights(w, d - null.shape[1], penalty)
    bias = design.intercept(w, coef)

    def conditions(answer: Values) -> Iterator[Condition]:
        if null.size:
            yield from design.same_fit(answer, w, coef)
        yield from design.through_the_means(answer, coef)

    outputs = {
        "coef": one_of_many(coef) if null.size else coef,
        "intercept": one_of_many(bias) if (design.x_mean @ null != 0).any() else bias,
    }
    return Truth(outputs, conditions)
