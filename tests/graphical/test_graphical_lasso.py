import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.covariance import graphical_lasso
from sklearn.datasets import load_breast_cancer, load_wine

from statproof.graphical import graphical_lasso as proved
from statproof.kernel import evaluate
from statref.errors import InvalidInput, NotConverged, SingularCovariance
from statref.graphical import fit_graphical_lasso
from tests.graphical.networks import assert_optimal
from tests.support.strategies import arrays, covariances, positives
from tests.support.tolerance import assert_close

diagonals = st.sampled_from(["penalised", "free"])
WINE = np.corrcoef(load_wine().data.T)


def bounds_of(d, penalty, diagonal):
    return penalty * (1 - (diagonal == "free") * np.eye(d))


def few_samples(n, d, seed=0):
    return np.cov(np.random.default_rng(seed).standard_normal((d, n)), bias=True)


@given(st.integers(1, 4).flatmap(covariances), positives, st.sampled_from([1e-10, 0.1]))
def test_the_gap_is_the_proved_objective_less_the_proved_bound(S, penalty, tolerance):
    fit = fit_graphical_lasso(S, penalty, tolerance=tolerance)
    values = {
        proved.S: S,
        proved.lam: penalty,
        proved.Theta: fit.precision,
        proved.W: fit.covariance,
    }
    gap = evaluate(proved.f - proved.dual, values)
    assert_close(fit.duality_gap, gap, condition=np.linalg.cond(fit.covariance), scale=1)
    assert 0 <= fit.duality_gap <= tolerance
    assert abs(fit.covariance - S).max() <= penalty + 1e-15 * fit.covariance.max()


def test_a_gap_that_is_not_yet_small_is_reported_truly():
    fit = fit_graphical_lasso(WINE[:8, :8], 0.05, tolerance=0.1)
    values = {
        proved.S: WINE[:8, :8],
        proved.lam: 0.05,
        proved.Theta: fit.precision,
        proved.W: fit.covariance,
    }
    assert fit.duality_gap > 1e-10
    assert_close(fit.duality_gap, evaluate(proved.f - proved.dual, values), scale=1)


def test_the_proved_example_has_its_one_edge():
    fit = fit_graphical_lasso(proved.SOLVED[proved.S], proved.SOLVED[proved.lam])
    assert fit.edges == [(0, 1)]
    assert_close(fit.precision, proved.SOLVED[proved.Theta])
    assert_close(fit.covariance, proved.SOLVED[proved.W])


@given(st.data(), st.integers(1, 6), st.integers(2, 5), positives, diagonals)
def test_is_optimal_with_few_samples_ties_and_unlike_units(data, n, d, penalty, diagonal):
    X = np.vstack([data.draw(arrays(n, d)), np.ones(d)])
    X *= 10.0 ** data.draw(arrays(d, elements=st.integers(-9, 2)))
    S = X.T @ X / len(X)
    fit = fit_graphical_lasso(S, penalty, diagonal=diagonal)
    assert_optimal(fit, S, bounds_of(d, penalty, diagonal))
    assert (fit.precision == fit.precision.T).all()


@pytest.mark.parametrize("diagonal", ["penalised", "free"])
@pytest.mark.parametrize(
    ("S", "penalty"),
    [
        (few_samples(3, 6), 1e-9),
        (few_samples(4, 6, seed=1) * np.outer(*2 * [[1e11, 1e10, 1, 1, 1, 1]]), 0.05),
        (few_samples(3, 5) * 1e-290, 1e-291),
        (few_samples(3, 5) * 1e290, 1e289),
        (1 + 1e-8 * few_samples(20, 6), 1e-9),
        (few_samples(3, 6).astype(np.float32).astype(float), 0.01),
    ],
    ids=["nearly no penalty", "unlike units", "tiny", "huge", "one common factor", "float32"],
)
def test_is_optimal_on_hard_covariances(S, penalty, diagonal):
    fit = fit_graphical_lasso(S, penalty, diagonal=diagonal)
    assert_optimal(fit, S, bounds_of(len(S), penalty, diagonal))
    assert fit.duality_gap < 1e-4


@pytest.mark.parametrize("diagonal", ["penalised", "free"])
def test_agrees_with_scikit_learn_on_wine(diagonal):
    shifted = WINE + 0.1 * (diagonal == "penalised") * np.eye(13)
    theirs = graphical_lasso(shifted, 0.1, tol=1e-11, enet_tol=1e-13, max_iter=1000)[1]
    ours = fit_graphical_lasso(WINE, 0.1, diagonal=diagonal)
    assert_close(ours.precision, theirs, condition=1e5)
    assert ((ours.precision == 0) == (theirs == 0)).all()


@pytest.mark.parametrize("diagonal", ["penalised", "free"])
def test_agrees_with_cvxpy_with_fewer_samples_than_variables(diagonal):
    S, Theta = few_samples(4, 7), cp.Variable((7, 7), symmetric=True)
    price = cp.sum(cp.multiply(bounds_of(7, 0.2, diagonal), cp.abs(Theta)))
    cp.Problem(cp.Minimize(cp.trace(S @ Theta) - cp.log_det(Theta) + price)).solve(
        solver="SCS", eps=1e-10
    )
    assert_close(
        fit_graphical_lasso(S, 0.2, diagonal=diagonal).precision, Theta.value, condition=1e7
    )


@pytest.mark.parametrize("n", [10, 569])
def test_unscaled_breast_cancer_is_solved(n):
    S = np.cov(load_breast_cancer().data[:n].T, bias=True)
    fit = fit_graphical_lasso(S, 0.01, diagonal="free")
    scale = np.sqrt(np.diag(S))
    assert fit.duality_gap < 1e-10
    assert_close(
        (fit.precision @ fit.covariance) * scale[:, None] / scale, np.eye(30), condition=1e8
    )


@pytest.mark.parametrize(
    ("S", "penalty"),
    [
        (few_samples(3, 8, seed=86), 1e-4),
        (few_samples(5, 12, seed=666), 1e-4),
        (few_samples(3, 20).astype(np.float32).astype(float), 0.1),
    ],
    ids=["8 variables", "12 variables", "20 variables in float32"],
)
def test_meets_the_optimality_conditions_with_far_fewer_samples_than_variables(S, penalty):
    fit, bounds = (
        fit_graphical_lasso(S, penalty, diagonal="free"),
        bounds_of(len(S), penalty, "free"),
    )
    shift, on = fit.covariance - S, fit.precision != 0
    assert_close(shift.clip(-bounds, bounds), shift, scale=S.max())
    assert_close(shift[on], (bounds * np.sign(fit.precision))[on], scale=S.max())
    assert_close(np.linalg.inv(fit.covariance), fit.precision, condition=1e5)


def test_the_last_edge_goes_at_the_largest_covariance():
    largest = abs(np.triu(WINE, 1)).max()
    assert fit_graphical_lasso(WINE, 0.999 * largest).edges == [(5, 6)]
    assert_close(fit_graphical_lasso(WINE, largest).precision, np.eye(13) / (1 + largest))
    assert fit_graphical_lasso(WINE * 1e-200, 1e200, diagonal="free").edges == []


def test_no_penalty_inverts_the_covariance_if_it_can():
    assert_close(fit_graphical_lasso(WINE, 0).precision, np.linalg.inv(WINE), condition=100)
    for penalty in (0, 1e-30):
        with pytest.raises(SingularCovariance, match="no minimum exists, to working precision"):
            fit_graphical_lasso(few_samples(3, 4), penalty)


def test_an_inverse_is_returned_only_if_rounding_leaves_it_some_digits():
    r = 1 - 2**-40
    exact = np.array([[1, -r], [-r, 1]]) / ((1 - r) * (1 + r))
    assert fit_graphical_lasso([[1, r], [r, 1]], 0).precision == pytest.approx(exact, rel=1e-3)
    r = 1 - 2**-47  # one rounding more or less moves the inverse by 1 part in 64
    with pytest.raises(SingularCovariance, match="no minimum exists, to working precision"):
        fit_graphical_lasso([[1, r], [r, 1]], 0)


def test_a_constant_variable_needs_a_penalised_diagonal():
    assert_close(fit_graphical_lasso(np.diag([3, 0]), 1).precision, np.diag([0.25, 1]))
    with pytest.raises(SingularCovariance, match="variable 1 has no variance"):
        fit_graphical_lasso(np.diag([3, 0]), 1, diagonal="free")


@pytest.mark.parametrize("sweeps", [1, 2])
def test_running_out_of_sweeps_is_an_error(sweeps):
    with pytest.raises(NotConverged, match=f"max_iterations = {sweeps} "):
        fit_graphical_lasso(WINE, 0.05, max_iterations=sweeps)


def test_a_gap_that_will_not_close_is_an_error():
    """Repeated variables make all other partial correlations tiny, far from the minimum too."""
    X = np.array(
        [
            [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1],
            [-1, -1, -1, 1, 1, -1, 0, -1, 0, 0, 0, -1],
            [1, 0, 1, -1, 0, 0, -1, 1, 1, 1, 1, 0],
        ]
    )
    with pytest.raises(NotConverged, match="the duality gap stays at"):
        fit_graphical_lasso(X.T @ X / 3, 1e-9, diagonal="free")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"covariance": [[1, 0.5], [0, 1]]}, "covariance is not symmetric"),
        ({"covariance": [[1, 1.001], [1.001, 1]]}, "not positive semidefinite"),
        ({"covariance": [[1e-300, 1e300], [1e300, 1e-300]]}, "not positive semidefinite"),
        ({"covariance": [[0, 1e-9], [1e-9, 1]]}, "not positive semidefinite"),
        ({"covariance": [[-1e-9]]}, "not positive semidefinite"),
        ({"covariance": [[1e-320]], "penalty": 0}, "overflows float64"),
        ({"covariance": [[1e308]], "penalty": 1e308}, "rescale covariance and penalty"),
        ({"penalty": -1}, "penalty must not be negative"),
        ({"diagonal": "penalized"}, "diagonal must be one of"),
        ({"tolerance": 0}, "tolerance must be positive"),
        ({"max_iterations": 0}, "max_iterations must be a whole number"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        fit_graphical_lasso(**{"covariance": np.eye(2), "penalty": 1} | arguments)
