import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from statproof.classification import softmax as proved
from statproof.kernel import evaluate
from statref.classification import fit_logistic, fit_softmax
from statref.errors import InvalidInput, NoAnswer, NotConverged, TooLarge
from tests.support.classes import REAL, labelled, one_hot, real
from tests.support.strategies import positives
from tests.support.tolerance import assert_close


@given(labelled(4), positives)
def test_the_proved_gradient_balances_the_penalty(data, penalty):
    X, y = data
    fit = fit_softmax(X, y, penalty)
    size = 1 + abs(X).max() * abs(fit.coef).sum()
    p = np.array([evaluate(proved.p, {proved.f: f}) for f in X @ fit.coef.T + fit.intercept])
    assert_close(fit.probabilities(X), p, condition=size)
    pull = (one_hot(y) - p).T @ np.column_stack([X, np.ones(len(X))])
    price = np.column_stack([2 * penalty * fit.coef, np.zeros(len(pull))])
    assert_close(price, pull, condition=size, scale=1 + abs(X).sum())
    objective = -np.log(p[range(len(y)), y]).sum() + penalty * (fit.coef**2).sum()
    assert_close(fit.objective, objective, condition=size, scale=len(y))
    assert_close(fit.intercept.sum(), 0, scale=size)


@given(labelled(3), st.sampled_from([1e-9, 1.0, 1e11]), st.sampled_from([1e-9, 1.0, 1e5]))
def test_any_units_converge_to_a_level_point(data, first, rest):
    X, y = data
    fit = fit_softmax(X * np.where(np.arange(X.shape[1]), rest, first), y, 1)
    assert fit.gradient_norm < 1e-8


@pytest.mark.parametrize(("name", "scaled"), REAL)
def test_agrees_with_scikit_learn(name, scaled):
    X, y = real(name, scaled)
    C = 1 / 2 if y.max() == 1 else 1 / 4
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    ours = fit_softmax(X, y, 2)
    np.testing.assert_allclose(ours.probabilities(X), theirs.predict_proba(X), atol=1e-8)
    assert ours.iterations < 15


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1]])
def test_a_separable_class_under_a_faint_penalty_leaves_the_others_their_own_fit(order):
    X, y = real("iris")
    W = fit_softmax(1e10 * X, np.array(order)[y], 1).coef[order] * 1e10
    assert_close(W[2] - W[1], fit_logistic(X[50:], y[50:]).coef, condition=1e4)
    assert_close(W, fit_softmax(X, y, 1e-20).coef, condition=1e4)


def test_one_separable_class_is_enough_to_leave_no_maximum():
    with pytest.raises(NoAnswer, match=r"^no maximum exists"):
        fit_softmax(*real("iris"))


def test_bad_input_is_refused_by_name():
    with pytest.raises(InvalidInput, match=r"^penalty"):
        fit_softmax([0, 1], [0, 1], -1)
    with pytest.raises(InvalidInput, match="at least two classes"):
        fit_softmax([0, 1], [0, 0])
    with pytest.raises(NotConverged, match="max_iterations = 2 "):
        fit_softmax(*real("iris"), 1, max_iterations=2)
    with pytest.raises(TooLarge, match=r"^the Hessian .* 324,000,000 "):
        fit_softmax(np.arange(9000), np.arange(9000), 1)
