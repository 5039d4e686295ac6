import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.covariance import EmpiricalCovariance
from sklearn.datasets import load_iris

from statproof.gaussian import mle as proved
from statproof.kernel import evaluate
from statref import gaussian
from statref.errors import InvalidInput, TooLarge
from tests.support.strategies import arrays, covariances, regressions, sizes
from tests.support.tolerance import assert_close

IRIS = load_iris().data


@given(regressions())
def test_the_estimates_are_the_proved_formulas_singular_or_not(data):
    X, fit = data[0], gaussian.fit_gaussian(data[0])
    assert_close(fit.mean, evaluate(proved.mu_hat, {proved.X: X}), scale=abs(X).max())
    assert_close(fit.covariance, evaluate(proved.Sigma_hat, {proved.X: X}))


@given(sizes.flatmap(lambda d: st.tuples(arrays(3, d), arrays(d), covariances(d))))
def test_the_log_likelihood_is_the_proved_trace_form(case):
    at = dict(zip((proved.X, proved.mu, proved.Sigma), case, strict=True))
    exact = evaluate(proved.trace_form(proved.about_mu, proved.Sigma), at)
    got = gaussian.log_likelihood(*case)
    assert_close(got, exact, condition=np.linalg.cond(case[2]), scale=abs(exact) + 50)


@given(arrays(4), covariances(4), st.sampled_from([1e-4, 1e-2, 1]))
def test_no_other_gaussian_is_more_likely(shift, other, step):
    fit = gaussian.fit_gaussian(IRIS)
    rival = fit.mean + step * shift, (1 - step) * fit.covariance + step * other
    best = gaussian.log_likelihood(IRIS, fit.mean, fit.covariance)
    assert gaussian.log_likelihood(IRIS, *rival) < best


def test_agrees_with_scikit_learn_on_iris():
    ours, theirs = gaussian.fit_gaussian(IRIS), EmpiricalCovariance().fit(IRIS)
    assert_close(ours.mean, theirs.location_)
    assert_close(ours.covariance, theirs.covariance_)
    got = gaussian.log_likelihood(IRIS, ours.mean, ours.covariance)
    assert_close(got, len(IRIS) * theirs.score(IRIS), condition=np.linalg.cond(ours.covariance))


def test_the_covariance_ignores_where_the_origin_is():
    X = np.array([[0.0, 1], [1, 5], [3, 2]])
    assert_close(gaussian.fit_gaussian(X + 1e15).covariance, gaussian.fit_gaussian(X).covariance)


def test_a_constant_column_has_no_variance_and_no_likelihood():
    X = [[0.1, 1], [0.1, 2], [0.1, 4]]
    fit = gaussian.fit_gaussian(X)
    assert not fit.covariance[0].any()
    with pytest.raises(InvalidInput, match=r"^covariance is not positive definite"):
        gaussian.log_likelihood(X, fit.mean, fit.covariance)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gaussian.fit_gaussian([]), "^X is empty"),
        (lambda: gaussian.fit_gaussian([1e200, -1e200]), "rescale X$"),
        (lambda: gaussian.log_likelihood([1e154] * 9, 0, 1), "rescale X, mean or covariance$"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_a_huge_covariance_is_refused():
    with pytest.raises(TooLarge, match="columns of X would need 10,000,000,000 "):
        gaussian.fit_gaussian(np.ones((1, 10**5)))
