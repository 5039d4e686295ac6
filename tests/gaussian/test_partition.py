import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from statproof.gaussian import partition as proved
from statproof.kernel import evaluate, inv
from statref import gaussian
from statref.errors import InvalidInput
from tests.support.strategies import arrays, covariances
from tests.support.tolerance import assert_close

MEAN, SIGMA = np.array([1.0, -2, 3]), np.array([[2.0, 1, 0.5], [1, 9, -2], [0.5, -2, 4]])
FORMS = [gaussian.conditional, gaussian.conditional_from_precision]


@st.composite
def partitions(draw):
    """A mean, a definite matrix, hidden and observed indices, and the observed values."""
    d = draw(st.integers(2, 6))
    order, k = draw(st.permutations(range(d))), draw(st.integers(1, d - 1))
    return draw(arrays(d)), draw(covariances(d)), sorted(order[k:]), order[:k], draw(arrays(k))


def assert_law(got, mean, covariance, at, matrix):
    condition, exact = np.linalg.cond(matrix), evaluate(mean, at)
    assert_close(got.mean, exact, condition=condition, scale=20 + abs(exact).max())
    assert_close(got.covariance, evaluate(covariance, at), condition=condition)


@given(partitions())
def test_the_covariance_form_is_the_proved_formula(case):
    mean, S, a, b, values = case
    at = {proved.mu_a: mean[a], proved.mu_b: mean[b], proved.x_b: values}
    at |= {proved.S_aa: S[a][:, a], proved.S_ab: S[a][:, b], proved.S_bb: S[b][:, b]}
    got = gaussian.conditional(mean, S, b, values)
    assert_law(got, proved.mean_by_covariance, proved.schur_complement, at, S)


@given(partitions())
def test_the_precision_form_is_the_proved_formula(case):
    mean, T, a, b, values = case
    at = {proved.mu_a: mean[a], proved.mu_b: mean[b], proved.x_b: values}
    at |= {proved.T_aa: T[a][:, a], proved.T_ab: T[a][:, b]}
    got = gaussian.conditional_from_precision(mean, T, b, values)
    assert_law(got, proved.mean_by_precision, inv(proved.T_aa), at, T)


def test_marginal_times_conditional_is_scipys_joint():
    x = np.array([0.5, 1, -1])
    seen = gaussian.marginal(MEAN, SIGMA, [2, 0])
    rest = gaussian.conditional(MEAN, SIGMA, [2, 0], x[[2, 0]])
    product = gaussian.log_density([x[[2, 0]]], seen.mean, seen.covariance)
    product += gaussian.log_density([x[1]], rest.mean, rest.covariance)
    assert_close(product, [stats.multivariate_normal(MEAN, SIGMA).logpdf(x)])


def test_mixed_units_and_an_offset_cost_no_digits():
    units, offset = np.array([1e-5, 2.0**20, 1]), np.array([0, 1.7e9, 0])
    moved = MEAN * units + offset, SIGMA * np.outer(units, units)
    got = gaussian.conditional(*moved, [1], [4 * units[1] + offset[1]])
    plain, kept = gaussian.conditional(MEAN, SIGMA, [1], [4]), units[[0, 2]]
    assert_close(got.mean / kept, plain.mean)
    assert_close(got.covariance / np.outer(kept, kept), plain.covariance)


@pytest.mark.parametrize(("form", "matrix"), [(FORMS[0], SIGMA), (FORMS[1], np.linalg.inv(SIGMA))])
def test_observing_nothing_changes_nothing(form, matrix):
    got = form(MEAN, matrix, [], [])
    assert_close(got.mean, MEAN)
    assert_close(got.covariance, SIGMA)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("mean", "observed", "values", "message"),
    [
        (MEAN, [0, 1, 2], [0, 0, 0], "^observed holds every index"),
        (MEAN, [3], [0], "^observed must hold whole numbers from 0 to 2"),
        (MEAN, [1, 1], [0, 0], "^observed repeats"),
        (MEAN, [1], [0, 0], "^values has 2 entries"),
        (MEAN, [1], [], "^values is empty"),
        (MEAN, [], [0], "^values has 1 entries"),
        ([0, 0], [1], [0], "^(covariance|precision) has 3 rows"),
        ([0, np.inf, 0], [1], [0], "^mean holds an infinity"),
        ([0, -1e308, 0], [1], [1e308], "rescale mean, .* or values$"),
    ],
)
def test_a_bad_observation_is_refused_by_name(form, mean, observed, values, message):
    with pytest.raises(InvalidInput, match=message):
        form(mean, SIGMA, observed, values)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gaussian.marginal(MEAN, SIGMA, []), "^kept is empty"),
        (lambda: gaussian.marginal(MEAN, SIGMA, [-1]), "^kept must hold"),
        (lambda: gaussian.marginal(MEAN, -SIGMA, [0]), "^covariance is not positive"),
        (lambda: gaussian.marginal([0], SIGMA, [0]), "^covariance has 3 rows"),
        (lambda: gaussian.marginal([], SIGMA, [0]), "^mean is empty"),
        (lambda: FORMS[0]([0, 0], [[1, 2], [2, 1]], [0], [0]), "^covariance is not positive"),
        (lambda: FORMS[1]([0, 0], [[1, 2], [2, 1]], [0], [0]), "^precision is not positive"),
        (lambda: FORMS[1](0, 1e-310, [], []), "rescale mean, precision or values$"),
    ],
)
def test_a_bad_law_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()
