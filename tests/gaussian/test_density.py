import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from statproof.gaussian import density as proved
from statproof.kernel import evaluate
from statref import gaussian
from statref.errors import InvalidInput, TooLarge
from tests.support.strategies import arrays, covariances, sizes
from tests.support.tolerance import assert_close

MEAN, SIGMA = np.array([1.0, -2, 3]), np.array([[2.0, 1, 0], [1, 9, -2], [0, -2, 4]])
POINTS = np.array([[0.0, 1, 2], [5, -3, 1]])
laws = sizes.flatmap(lambda d: st.tuples(arrays(2, d), arrays(d), covariances(d)))


@given(laws)
def test_the_density_and_the_distance_are_the_checked_formulas(law):
    X, mean, covariance = law
    at = [{proved.x: x, proved.mu: mean, proved.Sigma: covariance} for x in X]
    squares = np.array([evaluate(proved.distance2, values) for values in at])
    logs = np.array([evaluate(proved.log_p, values) for values in at])
    condition = np.linalg.cond(covariance)
    assert_close(gaussian.mahalanobis(*law), np.sqrt(squares), condition=condition)
    assert_close(gaussian.log_density(*law), logs, condition=condition, scale=squares.max() + 20)


@given(laws)
def test_whitening_is_the_proved_map(law):
    X, mean, covariance = law
    at = {proved.mu: mean, proved.C: np.linalg.cholesky(covariance)}
    exact = [evaluate(proved.whitened, at | {proved.x: x}) for x in X]
    assert_close(gaussian.whiten(*law), exact, condition=np.linalg.cond(covariance))


@given(sizes.flatmap(covariances))
def test_the_principal_axes_are_orthonormal_and_rebuild_the_covariance(covariance):
    variances, U = gaussian.principal_axes(covariance)
    assert_close(U.T @ U, np.eye(len(U)))
    assert_close(U * variances @ U.T, covariance)
    assert (np.diff(variances) <= 0).all()


def test_the_density_is_a_product_along_the_principal_axes():
    variances, U = gaussian.principal_axes(SIGMA)
    factors = stats.norm.logpdf((POINTS - MEAN) @ U, scale=np.sqrt(variances))
    assert_close(gaussian.log_density(POINTS, MEAN, SIGMA), factors.sum(axis=1))


def test_small_principal_variances_survive_mixed_units():
    units = np.array([1e-5, 1e6, 1.0])
    variances, _ = gaussian.principal_axes(SIGMA * np.outer(units, units))
    assert_close(variances.prod(), np.linalg.det(SIGMA) * units.prod() ** 2)


def test_agrees_with_scipy():
    theirs = stats.multivariate_normal(MEAN, SIGMA).logpdf(POINTS)
    assert_close(gaussian.log_density(POINTS, MEAN, SIGMA), theirs)


def test_variances_far_apart_are_ordinary_input():
    got = gaussian.log_density([[0, 0]], [0, 0], np.diag([1e6, 1e-5]))
    assert_close(got, [-np.log(2 * np.pi) - np.log(10) / 2])


@pytest.mark.parametrize("units", [[1e-5, 1e6, 1], [1e-100] * 3, [1e100, 1, 1e-100]])
def test_units_change_only_the_volume(units):
    scaled = POINTS * units, MEAN * units, SIGMA * np.outer(units, units)
    assert_close(gaussian.mahalanobis(*scaled), gaussian.mahalanobis(POINTS, MEAN, SIGMA))
    expected = gaussian.log_density(POINTS, MEAN, SIGMA) - np.log(units).sum()
    assert_close(gaussian.log_density(*scaled), expected)


def test_the_origin_does_not_matter():
    far = gaussian.log_density(POINTS + 1.7e9, MEAN + 1.7e9, SIGMA)
    assert_close(far, gaussian.log_density(POINTS, MEAN, SIGMA))


def test_a_distance_whose_square_is_out_of_range():
    assert gaussian.mahalanobis([-1e200, 1e-200], 0, 1).tolist() == [1e200, 1e-200]


@pytest.mark.parametrize(("level", "d"), [(0.95, 1), (0.5, 2), (0.01, 7), (0.999, 300)])
def test_the_radius_is_a_quantile_of_chi(level, d):
    assert_close(gaussian.confidence_radius(level, d), stats.chi.ppf(level, d))


def test_the_region_is_closed_and_holds_95_percent_by_default():
    edge = gaussian.confidence_radius(0.95, 2)
    X = [[edge, 0], [0, np.nextafter(edge, 9)]]
    assert gaussian.in_confidence_region(X, [0, 0], np.eye(2)).tolist() == [True, False]
    assert gaussian.in_confidence_region(X, [0, 0], np.eye(2), level=0.96).all()


def test_samples_whiten_to_the_seeded_normals():
    normals = np.random.default_rng(3).standard_normal((5, 3))
    assert_close(gaussian.whiten(gaussian.sample(MEAN, SIGMA, 5, seed=3), MEAN, SIGMA), normals)
    assert gaussian.sample(0, 1, 1, seed=0).shape == (1, 1)


def test_pandas_and_float32_are_accepted():
    got = gaussian.log_density(pd.DataFrame(POINTS), pd.Series(MEAN), SIGMA.astype(np.float32))
    assert_close(got, gaussian.log_density(POINTS, MEAN, SIGMA))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gaussian.log_density([[0, 0]], [0, 0], np.ones((2, 2))), "^covariance is not pos"),
        (
            lambda: gaussian.log_density([[0, 0]], [0, 0], [[2, 1], [0, 2]]),
            "^covariance is not sym",
        ),
        (lambda: gaussian.log_density(POINTS, MEAN, np.eye(2)), "^covariance has 2 rows"),
        (lambda: gaussian.log_density([0, 1], MEAN, SIGMA), "^X has 1 columns"),
        (lambda: gaussian.log_density([0], np.nan, 1), "^mean holds NaN"),
        (lambda: gaussian.log_density([1e200], 0, 1), "rescale X, mean or covariance$"),
        (lambda: gaussian.whiten([1e308], -1e308, 1), "rescale X, mean or covariance$"),
        (
            lambda: gaussian.mahalanobis([[1.5e308] * 2], [0, 0], np.eye(2)),
            "rescale X, mean or cov",
        ),
        (lambda: gaussian.whiten([1e300], 0, 1e-99), "rescale X, mean or covariance$"),
        (lambda: gaussian.principal_axes([[1.5e308, 1e308], [1e308, 1.5e308]]), "rescale cov"),
        (lambda: gaussian.principal_axes(-1), "^covariance is not positive"),
        (lambda: gaussian.confidence_radius(0, 1), "^level must lie strictly"),
        (lambda: gaussian.confidence_radius(1, 1), "^level must lie strictly"),
        (lambda: gaussian.confidence_radius(np.nan, 1), "^level holds NaN"),
        (lambda: gaussian.confidence_radius(0.5, 0), "^dimension must"),
        (lambda: gaussian.sample(0, 1, 0, seed=0), "^n must"),
        (lambda: gaussian.sample(0, 1, 1, seed=-1), "^seed must"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_a_huge_sample_is_refused():
    with pytest.raises(TooLarge, match=r"^a sample of n points would need 300,000,000 "):
        gaussian.sample(MEAN, SIGMA, 10**8, seed=0)
