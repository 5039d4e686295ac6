from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

from statproof.decision import bayes_classifier as proved
from statproof.kernel import evaluate
from statref.decision import (
    bayes_classify,
    bayes_error,
    class_posterior,
    log_marginal,
    misclassification_rate,
)
from statref.errors import InvalidInput, NoAnswer
from tests.support.tables import joints
from tests.support.tolerance import assert_close


@given(joints(least=1))
def test_bayes_rule_is_the_proved_one(joint):
    prior = joint.sum(axis=0).clip(max=1)
    logs = np.log(joint / prior)
    posterior, marginal = class_posterior(logs, prior), np.exp(log_marginal(logs, prior))
    for x, k in np.ndindex(joint.shape):
        at = {proved.joint: joint, proved.x: x, proved.k: k}
        assert_close(posterior[x, k], evaluate(proved.generative.result, at))
        assert_close(marginal[x], evaluate(proved.total_probability.result, at))


@given(joints(), st.data())
def test_the_rate_is_the_proved_one(joint, data):
    m, K = joint.shape
    decisions = data.draw(st.lists(st.integers(0, K - 1), min_size=m, max_size=m))
    at = {proved.joint: joint, proved.rule: np.eye(K)[decisions]}
    exact = evaluate(proved.error_rate(proved.rule, "r"), at)
    assert_close(misclassification_rate(joint, decisions), exact)


@given(joints(columns=st.just(2)))
def test_the_bayes_error_is_that_of_the_proved_classifier(joint):
    at = {proved.minus: joint[:, 0], proved.plus: joint[:, 1]}
    assert_close(bayes_error(joint), evaluate(proved.mistakes(proved.f_best), at))


@given(joints(rows=st.integers(1, 3)))
def test_no_rule_beats_the_bayes_error(joint):
    rules = product(range(joint.shape[1]), repeat=len(joint))
    assert_close(bayes_error(joint), min(misclassification_rate(joint, rule) for rule in rules))


def test_two_gaussians_have_the_textbook_error():
    edges = np.linspace(-10, 10, 41)
    joint = np.diff(norm.cdf(edges[:, None], [-1, 1]), axis=0) / 2
    assert_close(bayes_error(joint), norm.sf(1))


def test_agrees_with_scikit_learn_on_iris():
    X, y = (part[:120] for part in load_iris(return_X_y=True))
    peer = GaussianNB().fit(X, y)
    logs = norm.logpdf(X[:, None], peer.theta_, np.sqrt(peer.var_)).sum(axis=2)
    posterior = class_posterior(logs, peer.class_prior_)
    assert_close(posterior, peer.predict_proba(X))
    assert (bayes_classify(posterior) == peer.predict(X)).all()


def test_tiny_numbers_keep_their_digits():
    assert bayes_error([[1, 1e-30]]) == 1e-30
    assert_close(class_posterior([0, 0], [1, 1e-30])[1], 1e-30)
    assert_close(class_posterior([-1e18, -1e18], [0.25, 0.75]), [0.25, 0.75])
    assert_close(log_marginal([-2000, -2000], [0.25, 0.75]), -2000)


def test_an_impossible_class_gets_nothing():
    assert class_posterior([-np.inf, -3], [0.5, 0.5]).tolist() == [0, 1]
    assert class_posterior([1e308, -1e308], [0.5, 0.5]).tolist() == [1, 0]
    assert_close(class_posterior([1e18, 0, 0], [0, 0.25, 0.75]), [0, 0.25, 0.75])


def test_an_impossible_input_has_no_posterior():
    with pytest.raises(NoAnswer, match="input 1 has density zero"):
        class_posterior([[0, 0], [-np.inf, 0]], [1, 0])


def test_a_tie_goes_to_the_first_class_and_one_input_gives_one_class():
    assert bayes_classify([0.2, 0.4, 0.4]) == 1
    assert np.ndim(bayes_classify([0.2, 0.8])) == 0


def test_pandas_and_float32_are_accepted():
    table = pd.DataFrame(np.float32([[0.1, 0.2], [0.4, 0.3]]))
    assert bayes_error(table) == pytest.approx(0.4)
    assert_close(class_posterior(pd.DataFrame([[0, 0]]), pd.Series([0.25, 0.75])), [[0.25, 0.75]])


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (class_posterior, ([0, np.nan], [0.5, 0.5]), "log_densities holds NaN"),
        (class_posterior, ([0, np.inf], [0.5, 0.5]), "log_densities holds an infinity"),
        (class_posterior, (["a", "b"], [0.5, 0.5]), "log_densities must be a rectangular"),
        (class_posterior, ([[0], [0, 1]], [0.5, 0.5]), "log_densities must be a rectangular"),
        (class_posterior, (np.ma.array([0, 1], mask=[0, 1]), [1, 0]), "log_densities has masked"),
        (class_posterior, ([[[0]]], [1]), "log_densities must be 1-D or 2-D"),
        (class_posterior, ([0, 0], [1]), "prior has 1 entries"),
        (log_marginal, ([0, 0], [0.5, 0.6]), "prior must sum to 1"),
        (bayes_classify, ([0.5, 0.6],), "probabilities must sum to 1"),
        (bayes_error, ([0.5, 0.5],), "joint must be 2-D"),
        (bayes_error, ([[0.5, 0.50002]],), "joint must sum to 1 .* not 1.00002"),
        (bayes_error, ([[1, -0.5, 0.5]],), "joint must lie in"),
        (misclassification_rate, ([[0.5, 0.5]], [2]), "decisions .* from 0 to 1"),
        (misclassification_rate, ([[0.5, 0.5]], [-1]), "decisions .* from 0 to 1"),
        (misclassification_rate, ([[0.5, 0.5]], [0.5]), "decisions .* from 0 to 1"),
        (misclassification_rate, ([[0.5, 0.5]], [0, 1]), "decisions has 2 entries"),
    ],
)
def test_bad_input_is_refused_by_name(function, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        function(*arguments)
