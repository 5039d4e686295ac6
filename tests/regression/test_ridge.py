import numpy as np
import pytest
from hypothesis import given
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

from statproof.kernel import evaluate
from statproof.regression import ridge as proved
from statref.errors import InvalidInput
from statref.regression import fit_ridge
from tests.support.strategies import positives, regressions
from tests.support.tolerance import assert_close


def closed_form(Phi, y, penalty):
    return evaluate(proved.w_ridge, {proved.Phi: Phi, proved.y: y, proved.lam: penalty})


def assert_ridge_weights(got, exact, Phi, y, penalty):
    condition = np.linalg.cond(Phi.T @ Phi + penalty * np.eye(Phi.shape[1]))
    scale = max(abs(exact).max(), np.linalg.norm(y) / np.sqrt(np.sum(Phi**2) + penalty))
    assert_close(got, exact, condition=condition, scale=scale)


@given(regressions(), positives)
def test_no_intercept_is_the_proved_closed_form(data, penalty):
    X, y = data
    fit = fit_ridge(X, y, penalty, intercept="none")
    assert_ridge_weights(fit.coef, closed_form(X, y, penalty), X, y, penalty)
    assert fit.intercept == 0


@given(regressions(), positives)
def test_a_penalised_intercept_is_a_column_of_ones(data, penalty):
    X, y = data
    Phi = np.column_stack([X, np.ones(len(X))])
    fit = fit_ridge(X, y, penalty, intercept="penalised")
    got = np.append(fit.coef, fit.intercept)
    assert_ridge_weights(got, closed_form(Phi, y, penalty), Phi, y, penalty)


def test_agrees_with_scikit_learn_on_diabetes():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    ours, theirs = fit_ridge(X, y, 3.0), Ridge(alpha=3.0, solver="svd").fit(X, y)
    assert_close(ours.coef, theirs.coef_, condition=np.linalg.cond(X))
    assert_close(ours.predict(X), theirs.predict(X), condition=np.linalg.cond(X))


def test_a_free_intercept_ignores_where_the_origin_is():
    X, y = np.array([[0.0, 1], [1, 5], [2, 2], [4, 3]]), [1, 3, 2, 6]
    assert_close(fit_ridge(X + 1.7e9, y, 0.5).coef, fit_ridge(X, y, 0.5).coef)


def test_a_negative_penalty_is_refused_by_name():
    with pytest.raises(InvalidInput, match="penalty"):
        fit_ridge([0, 1], [0, 1], -1)
