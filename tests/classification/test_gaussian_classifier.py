from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from statproof.classification import gaussian_classifier as proved
from statproof.kernel import evaluate
from statref.classification import LDAFit, fit_lda, fit_qda
from statref.errors import InvalidInput, SingularCovariance, TooLarge
from tests.support.classes import REAL, clouds, one_hot, real
from tests.support.tolerance import assert_close

both = pytest.mark.parametrize("fit", [fit_lda, fit_qda])


def by_class(formula, at, K):
    return np.array([evaluate(formula, {**at, proved.k: k}) for k in range(K)])


@given(clouds())
def test_the_estimates_are_the_proved_maximisers(data):
    X, y = data
    counts, K = np.bincount(y), y.max() + 1
    at = {proved.X: X, proved.t: one_hot(y), proved.count: counts}
    pooled, own = evaluate(proved.Sigma_hat, at), by_class(proved.Sigma_class, at, K)
    for fit in fit_lda(X, y), fit_qda(X, y):
        assert_close(fit.priors, by_class(proved.prior_hat, at, K))
        assert_close(fit.means, by_class(proved.mu_hat, at, K), scale=abs(X).max())
    assert_close(fit_lda(X, y).covariance, pooled)
    assert_close(fit_qda(X, y).covariances, own)
    assert_close(fit_lda(X, y, divisor="unbiased").covariance, pooled * len(y) / (len(y) - K))
    unbiased = own * (counts / (counts - 1))[:, None, None]
    assert_close(fit_qda(X, y, divisor="unbiased").covariances, unbiased)


@given(clouds())
def test_the_scores_are_the_proved_ones(data):
    X, y = data
    lda, qda, k, K = fit_lda(X, y), fit_qda(X, y), proved.k, y.max() + 1
    at = {proved.mu: lda.means, proved.prior: lda.priors, proved.x: X[0]}
    at |= {proved.Sigma: lda.covariance, proved.own: qda.covariances}
    condition = np.linalg.cond(qda.covariances).max()
    assert_close(lda.coef, by_class(proved.weights(k), at, K), condition=condition)
    assert_close(lda.intercept, by_class(proved.intercept(k), at, K), condition=condition)
    posterior = by_class(proved.posterior(k), at, K)
    assert_close(lda.probabilities(X)[0], posterior, condition=condition)
    joint = by_class(proved.log_joint(k, proved.own(k)), at, K)
    assert_close(qda.log_joint(X)[0], joint, condition=condition)


@pytest.mark.parametrize(("name", "scaled"), REAL)
def test_agrees_with_scikit_learn(name, scaled):
    X, y = real(name, scaled)
    peers = LinearDiscriminantAnalysis(), QuadraticDiscriminantAnalysis(tol=0)
    for fit, peer in zip((fit_lda(X, y), fit_qda(X, y)), peers, strict=True):
        theirs = peer.fit(X, y).predict_proba(X)
        assert_close(fit.probabilities(X), theirs, condition=10 * np.linalg.cond(X))
        assert (fit.predict(X) == peer.predict(X)).all()


def test_small_units_are_a_valid_fit():
    fit = fit_qda([0, 0.004, 0.005, 0.009], [0, 0, 1, 1])
    assert_close(fit.probabilities([0.002]), softmax([[0, -(2.5**2) / 2]]))


@both
@pytest.mark.parametrize("units", [[2.0**37, 1, 2.0**-9, 1], 2.0**-600])
def test_origin_and_units_change_nothing(fit, units):
    X, y = np.round(10 * real("iris")[0]), real("iris")[1]
    moved = (X + 1e9) * units
    assert_close(fit(moved, y).probabilities(moved), fit(X, y).probabilities(X), condition=100)


def test_a_distant_class_or_point_costs_the_others_no_digits():
    for order in map(list, permutations(range(3))):
        fit = fit_lda([-1e9 - 1, -1e9 + 1, -1, 1, 0, 2], np.repeat(order, 2))
        assert_close(fit.probabilities([1.5])[:, order], softmax([[-np.inf, 0, 1]]))
    fit = fit_lda([[-1, 0], [1, 0], [1, -1], [1, 1], [0, 0]], [0, 0, 1, 1, 2])
    assert_close(fit.probabilities([[0.5, 1e9]]), fit.probabilities([[0.5, 0]]))


def test_nearly_dependent_columns_keep_their_digits():
    X, y = np.round(10 * real("iris")[0][:, :2]), real("iris")[1]
    mixed = X @ [[1, 1], [0, 2.0**-26]]
    got = fit_qda(mixed, y).probabilities(mixed)
    assert_close(got, fit_qda(X, y).probabilities(X), condition=2.0**26)


@both
def test_samples_follow_the_model(fit):
    X, y = real("iris")
    model = fit(X[30:, :2], np.array(list("abc"))[y[30:]])
    drawn, labels = model.sample(40_000, seed=1)
    again = fit(drawn, labels)
    for field in "priors", "means", "covariances":  # six standard errors, or more
        np.testing.assert_allclose(getattr(again, field), getattr(model, field), atol=0.04)
    assert (model.sample(1, seed=2)[0] == model.sample(1, seed=2)[0]).all()
    with pytest.raises(InvalidInput, match=r"^n must"):
        model.sample(0, seed=0)
    with pytest.raises(InvalidInput, match=r"^seed "):
        model.sample(1, seed=-1)
    with pytest.raises(TooLarge, match=r"^n samples"):
        model.sample(2**27 + 1, seed=0)


@both
@pytest.mark.parametrize("column", [np.full(6, 0.1), 3 * np.array([0, 1, 5, 2, 4, 9])])
def test_a_constant_or_dependent_column_is_singular(fit, column):
    with pytest.raises(SingularCovariance, match=r"^the .*covariance.* constant or depends"):
        fit(np.column_stack([[0, 1, 5, 2, 4, 9], column]), [0, 0, 0, 1, 1, 1])


def test_a_column_that_depends_on_others_but_for_rounding_is_singular():
    X, y = real("iris")
    with pytest.raises(SingularCovariance, match="constant or depends"):
        fit_lda(np.column_stack([X, 100 + X @ [0.1, 0.7, 0.3, 0.9]]), y)


@pytest.mark.parametrize(
    ("unit", "field"), [(1e200, "covariance"), (1e200, "covariances"), (1e-308, "coef")]
)
def test_a_field_that_overflows_is_refused(unit, field):
    roots = np.full((2, 1, 1), unit)
    fit = LDAFit(np.arange(2), np.full(2, 0.5), np.array([[0.0], [1]]), np.zeros((2, 1)), roots)
    with pytest.raises(InvalidInput, match=r"rescale X$"):
        getattr(fit, field)


def test_a_one_sample_class_can_only_share_a_covariance():
    assert_close(fit_lda([0, 2, 5], list("aab")).covariance, [[2 / 3]])
    with pytest.raises(SingularCovariance, match=r"class 'b'.*at most 0 of the 1"):
        fit_qda([0, 2, 5], list("aab"))
    with pytest.raises(SingularCovariance, match=r"pooled.*at most 1 of the 3"):
        fit_lda(np.eye(3), list("aab"))


@both
def test_an_unknown_divisor_is_refused(fit):
    with pytest.raises(InvalidInput, match=r"^divisor"):
        fit([0, 1, 2, 3], [0, 0, 1, 1], divisor="n")
