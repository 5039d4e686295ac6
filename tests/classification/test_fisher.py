import numpy as np
import pytest
from hypothesis import given
from scipy.linalg import eigh
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from statproof.classification import fisher as proved
from statproof.kernel import evaluate
from statref.classification import fisher_ratio, fit_fisher
from statref.errors import InvalidInput, SingularCovariance
from tests.support.classes import REAL, clouds, one_hot, real
from tests.support.tolerance import assert_close


@given(clouds())
def test_the_ratios_are_those_defined_and_the_top_eigenvalues(data):
    X, y = data
    fit, at = fit_fisher(X, y), {proved.X: X, proved.t: one_hot(y)}
    S_b, S_w = (
        sum(evaluate(S, {**at, proved.k: k}) for k in range(y.max() + 1))
        for S in (proved.S_between, proved.S_within)
    )
    scale, condition = 1 + fit.ratios[0], np.linalg.cond(S_w)
    assert_close(fit.ratios, eigh(S_b, S_w)[0][::-1][: y.max()], condition=condition, scale=scale)
    for w, ratio in zip(fit.directions, fit.ratios, strict=True):
        exact = evaluate(proved.ratio, {**at, proved.w: w})
        assert_close([ratio, fisher_ratio(X, y, -3 * w)], [exact] * 2, scale=scale)


@pytest.mark.parametrize(("name", "scaled"), REAL)
def test_agrees_with_scikit_learn(name, scaled):
    X, y = real(name, scaled)
    fit, theirs = fit_fisher(X, y), LinearDiscriminantAnalysis().fit(X, y).scalings_
    theirs *= np.sign((X[y == y.max()].mean(axis=0) - X[y == 0].mean(axis=0)) @ theirs)
    theirs /= np.linalg.norm(theirs, axis=0)
    assert_close(fit.directions, theirs.T, condition=np.linalg.cond(X))
    assert_close(fit.project(X), X @ fit.directions.T)
    assert fit.classes.tolist() == sorted(set(y))


@pytest.mark.parametrize("units", [[1, 1, 1, 1], [2.0**37, 1, 2.0**-9, 1], [2.0**-600] * 4])
def test_origin_units_and_redundant_columns_change_nothing(units):
    X, y = real("iris")
    X = np.round(10 * X)
    moved = (X + 1e9) * units
    padded = np.column_stack([moved, moved[:, 0], np.full(len(X), 0.1)])
    assert_close(fit_fisher(padded, y).ratios, fit_fisher(X, y).ratios, condition=10)
    w = fit_fisher(moved, y).directions[0]
    assert_close(fisher_ratio(moved, y, w), fit_fisher(X, y).ratios[0], condition=10)


@pytest.mark.parametrize("X", [[0, 0, 1, 1], [3, 3, 3, 3], [[0, 0], [1, 1], [1, 0], [2, 1]]])
def test_an_unbounded_or_undefined_ratio_has_no_maximum(X):
    with pytest.raises(SingularCovariance, match="no maximum"):
        fit_fisher(X, [0, 0, 1, 1])


@pytest.mark.parametrize("length", [1e-300, 1e300])
def test_the_length_of_a_direction_does_not_matter(length):
    assert_close(fisher_ratio([0, 2, 4, 6], [0, 0, 1, 1], [length]), 4)


def test_a_ratio_or_a_projection_that_overflows_is_refused():
    with pytest.raises(InvalidInput, match=r"rescale X$"):
        fisher_ratio([0, 1e-200, 1, 1], [0, 0, 1, 1], [1])
    fit = fit_fisher([[0, 1], [1, 0], [0, 0], [3, 3]], [0, 0, 0, 1])
    with pytest.raises(InvalidInput, match=r"rescale X$"):
        fit.project([[1.7e308, 1.7e308]])


def test_bad_directions_are_refused():
    with pytest.raises(InvalidInput, match=r"^direction must not be zero"):
        fisher_ratio([0, 1, 2], [0, 0, 1], [0])
    with pytest.raises(InvalidInput, match=r"^direction has 2 entries"):
        fisher_ratio([0, 1, 2], [0, 0, 1], [1, 1])
    with pytest.raises(SingularCovariance, match="no ratio"):
        fisher_ratio([0, 0, 2], [0, 0, 1], [1])
    with pytest.raises(InvalidInput, match=r"^X has 2 columns"):
        fit_fisher([0, 1, 2], [0, 0, 1]).project([[0, 0]])
