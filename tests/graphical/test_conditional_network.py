import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression

from statproof.graphical import conditional_network as proved
from statproof.kernel import evaluate
from statref.errors import InvalidInput, NoAnswer, TooLarge
from statref.graphical import (
    conditional,
    conditional_from_potentials,
    fit_conditional_network,
    joint_from_potentials,
)
from tests.graphical.networks import counts, n_states
from tests.support.strategies import arrays, positives
from tests.support.tolerance import assert_close


@given(st.data(), st.integers(2, 8), st.integers(1, 4), positives)
def test_the_fitted_star_is_the_proved_conditional_with_w_twice_beta(data, n, d, penalty):
    X, x = data.draw(arrays(n, d)), data.draw(arrays(d))
    network = fit_conditional_network(X, np.arange(n) % 2, penalty)
    star = {proved.x: x, proved.beta: network.beta, proved.beta_0: network.beta_0}
    exact = evaluate(proved.p_plus, star)
    condition = 1 + 20 * abs(network.coef).sum()
    assert_close(network.probabilities([x])[0], [1 - exact, exact], condition=condition)
    assert_close(
        softmax(network.log_potentials([x]).sum(axis=2))[0], [1 - exact, exact], condition=condition
    )
    for proof, sign in zip(proved.S171.checks, (-1, 1, 1), strict=True):
        line = {proved.x: x, proved.w: sign * network.coef, proved.w_0: sign * network.intercept}
        assert_close(evaluate(proof.result, line), exact, condition=condition, scale=1)


def test_agrees_with_scikit_learn_on_breast_cancer():
    X, y = load_breast_cancer(return_X_y=True)
    y = np.array(["malignant", "benign"])[y]
    ours = fit_conditional_network(X, y, 2.0)
    theirs = LogisticRegression(C=1 / 4, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_close(2 * ours.beta, theirs.coef_[0], condition=np.linalg.cond(X))
    assert_close(2 * 30 * ours.beta_0, theirs.intercept_[0], condition=np.linalg.cond(X))
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


def test_separable_classes_have_no_maximum():
    with pytest.raises(NoAnswer):
        fit_conditional_network([0, 1], [-1, 1])


def test_log_potentials_refuses_bad_input():
    network = fit_conditional_network([0, 0.01], [-1, 1], 1e-9)
    with pytest.raises(InvalidInput, match="X has 2 columns"):
        network.log_potentials([[1, 2]])
    with pytest.raises(InvalidInput, match="overflows float64: rescale X"):
        network.log_potentials([1e308])


@given(st.data(), st.tuples(n_states, n_states, n_states, n_states))
def test_conditioning_the_potentials_is_conditioning_the_joint(data, shape):
    potentials = {
        (0, 1, 2): data.draw(counts(*shape[:3], least=1)),
        (2, 3): data.draw(counts(*shape[2:], least=1)),
    }
    seen = {
        v: data.draw(st.integers(0, shape[v] - 1)) for v in data.draw(st.sets(st.integers(0, 3)))
    }
    exact = conditional(joint_from_potentials(potentials), sorted({0, 1, 2, 3} - set(seen)), seen)
    assert conditional_from_potentials(potentials, seen).tolist() == exact.tolist()
    floats = {scope: table / 7 for scope, table in potentials.items()}
    assert_close(conditional_from_potentials(floats, seen), exact)


def test_a_star_of_a_thousand_features_needs_no_joint_table():
    potentials = {(0, i): [[0.3, 0.1], [0.1, 0.3]] for i in range(1, 1002)}
    posterior = conditional_from_potentials(potentials, {i: i % 2 for i in range(1, 1002)})
    assert_close(posterior, [0.25, 0.75], condition=2000)
    with pytest.raises(TooLarge):
        conditional_from_potentials(potentials, {0: 0})


def test_a_zero_among_the_observed_variables_does_not_cancel():
    with pytest.raises(NoAnswer, match="evidence has probability zero"):
        conditional_from_potentials({(0, 1): [[1, 2], [3, 4]], (1,): [0, 1]}, {1: 0})
