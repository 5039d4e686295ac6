import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial.hermite_e import hermegauss

from statproof.gaussian import moments as proved
from statproof.kernel import E, cov, evaluate, matrix, size, vector
from statref import gaussian
from statref.errors import InvalidInput, TooLarge
from tests.support.strategies import arrays, covariances, sizes
from tests.support.tolerance import assert_close


@given(sizes.flatmap(lambda d: st.tuples(arrays(d), covariances(d))))
def test_the_second_moment_is_the_proved_formula(law):
    exact = evaluate(proved.second_moment, {proved.mu: law[0], proved.Sigma: law[1]})
    assert_close(gaussian.second_moment(*law), exact)


@given(st.data(), sizes, sizes)
def test_an_affine_image_has_the_moments_that_the_prover_computes(data, d, k):
    mean, covariance = data.draw(arrays(d)), data.draw(covariances(d))
    A, b = data.draw(arrays(k, d)), data.draw(arrays(k))
    slope, offset = matrix("A", size("k"), proved.d), vector("b", size("k"))
    at = {proved.mu: mean, proved.C: np.linalg.cholesky(covariance), slope: A, offset: b}
    image, got = slope @ proved.x + offset, gaussian.affine_image(mean, covariance, A, b)
    assert_close(got.mean, evaluate(E(image), at))
    assert_close(got.covariance, evaluate(cov(image), at), scale=np.sum(A**2) * covariance.max())


def test_the_density_integrates_to_these_moments():
    mean, covariance = np.array([0.5, -0.25]), np.array([[1, 0.25], [0.25, 0.75]])
    nodes, weights = hermegauss(60)
    X = np.stack(np.meshgrid(nodes, nodes), axis=-1).reshape(-1, 2)
    volumes = np.outer(weights, weights).ravel() * np.exp(np.sum(X**2, axis=1) / 2)
    mass = volumes * np.exp(gaussian.log_density(X, mean, covariance))
    assert_close(mass.sum(), 1)
    assert_close(mass @ X, mean)
    assert_close(X.T * mass @ X, gaussian.second_moment(mean, covariance))


def test_a_mean_that_cancels_keeps_its_digits():
    image = gaussian.affine_image([1e9 + 1, 1e9], np.eye(2), [[0.1, -0.1]], [0])
    assert image.mean.tolist() == [0.1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gaussian.second_moment([0, 0], 1), "^covariance has 1 rows"),
        (lambda: gaussian.second_moment(0, -1), "^covariance is not positive"),
        (lambda: gaussian.second_moment([], 1), "^mean is empty"),
        (lambda: gaussian.second_moment(1e200, 1), "rescale mean or covariance$"),
        (lambda: gaussian.affine_image(0, 1, [[1, 2]], 0), "^A has 2 columns"),
        (lambda: gaussian.affine_image(0, 1, [[1]], [0, 0]), "^b has 2 entries"),
        (lambda: gaussian.affine_image(1e300, 1, [[1e10]], 0), "rescale mean, covariance, A"),
        (lambda: gaussian.affine_image(1e308, 1, [[1]], 1e308), "rescale mean, covariance, A"),
        (lambda: gaussian.affine_image(0, 1, [[1e200]], 0), "rescale mean, covariance, A"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_a_huge_image_is_refused():
    with pytest.raises(TooLarge, match="rows of A would need 10,000,000,000 "):
        gaussian.affine_image(0, 1, np.ones((10**5, 1)), np.ones(10**5))
