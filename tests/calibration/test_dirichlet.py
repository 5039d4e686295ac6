import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from statproof.calibration import dirichlet as proved
from statproof.kernel import evaluate
from statref.calibration import DirichletFit, fit_beta, fit_dirichlet
from statref.errors import InvalidInput, NoAnswer
from tests.support.strategies import arrays, positives
from tests.support.tolerance import assert_close


def sample(n=300):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, n)
    return np.array([rng.dirichlet(1 + np.eye(3)[k]) for k in labels]), labels


@given(arrays(3, 3), arrays(3), arrays(3, elements=positives))
def test_the_map_is_the_proved_one(W, intercept, weights):
    p = weights / weights.sum()
    exact = evaluate(proved.dirichlet_map, {proved.W: W, proved.intercept: intercept, proved.p: p})
    assert_close(DirichletFit(W, intercept, 0).predict([p])[0], exact, condition=1 + abs(W).sum())


@given(arrays(6, 3, elements=st.sampled_from([0, 1e-30, 1e-3, 1.0])), positives)
def test_the_gradient_vanishes_with_zeros_and_ones_clipped(weights, penalty):
    weights[weights.sum(axis=1) == 0] = 1
    p, labels = weights / weights.sum(axis=1, keepdims=True), [0, 1, 2, 0, 0, 1]
    fit = fit_dirichlet(p, labels, penalty)
    residuals = fit.predict(p) - np.eye(3)[labels]
    features = np.log(np.clip(p, 2.0**-52, 1 - 2.0**-52))
    assert abs(residuals.T @ features + 2 * penalty * fit.coef).max() < 1e-8
    assert abs(residuals.sum(axis=0)).max() < 1e-8
    assert 0 <= fit.gradient_norm < 1e-8


def test_agrees_with_scikit_learn():
    p, labels = sample()
    theirs = LogisticRegression(C=1 / (2 * 5), solver="newton-cholesky", tol=1e-12)
    expected = theirs.fit(np.log(p), labels).predict_proba(np.log(p))
    np.testing.assert_allclose(fit_dirichlet(p, labels, 5).predict(p), expected, atol=1e-9)


def test_with_two_classes_it_is_the_beta_map():
    p, labels = sample()
    s, y = p[:, 0], labels == 0
    both = np.column_stack([1 - s, s])
    assert_close(
        fit_dirichlet(both, y).predict(both)[:, 1], fit_beta(s, y).predict(s), condition=100
    )


def test_no_maximum_is_reported_as_such():
    with pytest.raises(NoAnswer, match="never holds class 1"):
        fit_dirichlet(np.eye(3), [0, 2, 2], 1)
    with pytest.raises(NoAnswer):
        fit_dirichlet(np.eye(3), [0, 1, 2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0.5, 0.5], [0, 1]), "probabilities must be 2-D"),
        (([[1], [1]], [0, 0]), "two or more classes"),
        (([[0.5, 0.6]], [0]), "probabilities must sum to 1"),
        ((np.eye(3), [0, 1, 3]), "labels must be whole numbers from 0 to 2"),
        ((np.eye(2), [0, 1], -1), "penalty"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        fit_dirichlet(*arguments)


def test_predictions_need_the_classes_of_the_fit():
    with pytest.raises(InvalidInput, match="probabilities has 3 columns, but 2"):
        fit_dirichlet(np.eye(2), [0, 1], 1).predict(np.eye(3))
