from itertools import combinations

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_wine

from statproof.graphical import gaussian_network as proved
from statproof.kernel import evaluate, inv
from statref.errors import InvalidInput, NotConverged, SingularCovariance
from statref.graphical import fit_gaussian_network, graph_from_precision, partial_correlations
from tests.graphical.networks import assert_optimal, graphs
from tests.support.strategies import arrays, covariances
from tests.support.tolerance import assert_close

CYCLE = [(0, 1), (1, 2), (2, 3), (0, 3)]
CHAIN = np.array([[2.0, -1, 0], [-1, 2, -1], [0, -1, 2]])


def bounds_of(d, edges):
    bounds = np.where(np.eye(d), 0, np.inf)
    for u, v in edges:
        bounds[u, v] = bounds[v, u] = 0
    return bounds


def directions(*degrees):
    """The covariance of two samples, in which each variable is a direction in the plane."""
    return np.cos(np.radians(np.subtract.outer(degrees, degrees)))


@given(st.data(), st.integers(1, 4))
def test_the_complete_graph_gives_the_proved_maximiser(data, d):
    X = np.vstack([data.draw(arrays(3, d)), np.eye(d)])
    S = evaluate(proved.S, {proved.X: X})
    fit = fit_gaussian_network(S, combinations(range(d), 2))
    exact = evaluate(inv(proved.S), {proved.X: X})
    assert_close(fit.precision, exact, condition=np.linalg.cond(S))


@given(st.data(), st.integers(2, 5))
def test_a_known_graph_is_fitted_optimally_in_any_units(data, d):
    S, edges = data.draw(covariances(d)), data.draw(graphs(d))
    scale = 10.0 ** data.draw(arrays(d, elements=st.integers(-100, 100)))
    S = S * np.outer(scale, scale)
    fit = fit_gaussian_network(S, edges)
    assert set(fit.edges) <= {tuple(sorted(edge)) for edge in edges}
    assert_optimal(fit, S, bounds_of(d, edges))
    assert 0 <= fit.duality_gap <= 1e-10


@given(st.data(), st.integers(2, 5))
def test_the_graph_is_the_proved_adjacency_and_a_fit_gives_it_back(data, d):
    edges = sorted(tuple(sorted(edge)) for edge in data.draw(graphs(d)))
    precision = np.where(bounds_of(d, edges) == 0, -1.0, 0) + (d + 1) * np.eye(d)
    assert graph_from_precision(precision) == edges
    linked = [
        (u, v)
        for u, v in combinations(range(d), 2)
        if evaluate(
            proved.Theta[proved.u, proved.v], {proved.Theta: precision, proved.u: u, proved.v: v}
        )
    ]
    fit = fit_gaussian_network(np.linalg.inv(precision), linked)
    assert fit.edges == edges
    assert_close(fit.precision, precision, condition=1e5)


@given(covariances(4))
def test_a_partial_correlation_is_that_of_the_conditional(Sigma):
    rest = Sigma[:2, :2] - Sigma[:2, 2:] @ np.linalg.solve(Sigma[2:, 2:], Sigma[2:, :2])
    scale = np.sqrt(np.diag(rest))
    got = partial_correlations(np.linalg.inv(Sigma))[:2, :2]
    assert_close(got, rest / np.outer(scale, scale), condition=np.linalg.cond(Sigma))


def test_the_threshold_is_on_partial_correlations_so_units_do_not_matter():
    precision = np.array([[4, -1, 0.25], [-1, 1, 0], [0.25, 0, 1]]) * np.outer(
        *2 * [[1, 2**-40, 2**40]]
    )
    assert graph_from_precision(precision) == [(0, 1), (0, 2)]
    assert graph_from_precision(precision, threshold=0.125) == [(0, 1)]
    assert graph_from_precision(precision, threshold=0.5) == []


def test_agrees_with_cvxpy_on_a_cycle_of_wine_measurements():
    S = np.corrcoef(load_wine().data[:, 4:8].T)
    Theta = cp.Variable((4, 4), symmetric=True)
    problem = cp.Problem(
        cp.Minimize(cp.trace(S @ Theta) - cp.log_det(Theta)), [Theta[0, 2] == 0, Theta[1, 3] == 0]
    )
    problem.solve(solver="SCS", eps=1e-10)
    assert_close(fit_gaussian_network(S, CYCLE).precision, Theta.value, condition=1e7)


def test_two_samples_can_be_enough_for_a_cycle_or_not():
    """Buhl's example: there is no maximum if the directions come in the order of the cycle."""
    S = directions(0, 80, 40, 130)
    assert_optimal(fit_gaussian_network(S, CYCLE), S, bounds_of(4, CYCLE))
    with pytest.raises(SingularCovariance, match="no minimum exists"):
        fit_gaussian_network(directions(0, 40, 80, 130), CYCLE)


def test_a_singular_clique_has_no_maximum():
    with pytest.raises(SingularCovariance, match="no minimum exists"):
        fit_gaussian_network(directions(0, 40, 80, 130), [(0, 1), (1, 2), (0, 2), (2, 3)])


def test_running_out_of_sweeps_is_an_error_and_a_looser_tolerance_needs_fewer():
    S = np.corrcoef(load_wine().data[:, 4:10].T)
    ring = [(v, (v + 1) % 6) for v in range(6)]
    with pytest.raises(NotConverged, match=r"max_iterations = 3 sweeps.*zero is \S+$"):
        fit_gaussian_network(S, ring, max_iterations=3)
    assert 0 < fit_gaussian_network(S, ring, max_iterations=3, tolerance=0.01).duality_gap < 0.01
    with pytest.raises(NotConverged, match="not yet feasible"):
        fit_gaussian_network(np.ones((2, 2)), [(0, 1)], max_iterations=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: graph_from_precision([[1, 2], [2, 1]]), "precision is not positive definite"),
        (lambda: graph_from_precision(CHAIN, threshold=-1), "threshold"),
        (lambda: fit_gaussian_network(CHAIN, [(0, 3)]), "edges must join nodes from 0 to 2"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()
