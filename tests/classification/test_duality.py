from dataclasses import astuple

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statproof.classification import duality as proved
from statproof.kernel import evaluate
from statref.classification import quadratic_programme
from statref.errors import InvalidInput
from tests.support.strategies import arrays, covariances, sizes
from tests.support.tolerance import EPSILON, assert_close


@given(st.data(), st.integers(2, 4), sizes, sizes)
def test_the_lagrangian_and_the_dual_function_are_the_proved_ones(data, d, m, p):
    P = data.draw(covariances(d))
    shapes = [d], [m, d], [m], [p, d], [p], [d], [m], [p]
    q, G, h, A, b, x, lam, nu = values = [data.draw(arrays(*shape)) for shape in shapes]
    letters = [getattr(proved, name) for name in ("q", "G", "limits", "A", "b", "x", "lam", "nu")]
    at = {proved.P: P, **dict(zip(letters, values, strict=True))}
    problem = quadratic_programme(P, q, G=G, h=h, A=A, b=b)
    assert_close(
        problem.lagrangian(x, lam, nu), evaluate(proved.quadratic_lagrangian, at), scale=1e5
    )
    exact, condition = evaluate(proved.quadratic_dual, at), np.linalg.cond(P)
    got = problem.dual_function(lam, nu)
    assert_close(got, exact, condition=condition, scale=1e3 + abs(exact))


@pytest.mark.parametrize("seed", range(3))
def test_cvxpys_solution_meets_the_conditions_with_no_gap(seed):
    normal, x = np.random.default_rng(seed).normal, cp.Variable(4)
    root, q, G, A = normal(size=(6, 4)), normal(size=4), normal(size=(5, 4)), normal(size=(1, 4))
    h, b, P = G.sum(axis=1) + 1, A.sum(axis=1), root.T @ root
    constraints = [G @ x <= h, A @ x == b]
    best = cp.Problem(cp.Minimize(cp.quad_form(x, P) / 2 + q @ x), constraints).solve(cp.CLARABEL)
    problem = quadratic_programme(P, q, G=G, h=h, A=A, b=b)
    lam, nu = (constraint.dual_value for constraint in constraints)
    assert problem.objective(x.value) == pytest.approx(best)
    assert abs(problem.duality_gap(x.value, lam, nu)) < 1e-6
    assert problem.kkt_residuals(x.value, lam, nu).worst < 1e-6
    assert problem.duality_gap(x.value, lam + 1, nu) > 0.1


def test_each_residual_measures_its_own_condition():
    problem = quadratic_programme([[2]], [1], G=[[1], [-1]], h=[1, 4], A=[[2]], b=[13])
    residuals = problem.kkt_residuals([3], [5, -4], [-20])
    assert astuple(residuals) == (24, 2, 7, 4, 28)
    assert residuals.worst == 28
    assert astuple(quadratic_programme([[2]], [-2]).kkt_residuals([1])) == (0,) * 5


def test_a_slope_along_a_flat_direction_is_unbounded_but_rounding_is_not():
    linear = quadratic_programme([[0]], [0.3], G=[[-1], [-1]], h=[-2, -2])
    assert linear.dual_function([0.1, 0.2]) == pytest.approx(0.6)
    assert linear.dual_function([0.1, 0.2 + 1e-11]) == -np.inf
    assert linear.duality_gap([2], [0, 0]) == np.inf
    valley = [[1, 3], [3, 9]]
    assert_close(quadratic_programme(valley, [2, 6]).dual_function(), -2)
    assert quadratic_programme(valley, [2, 5]).dual_function() == -np.inf


def test_rounding_is_forgiven_in_the_multipliers_of_equalities_too():
    linear = quadratic_programme([[0]], [0.3], A=[[-1], [-1]], b=[-2, -2])
    assert_close(linear.dual_function(nu=[0.1, 0.2]), 0.6)


def test_a_variable_that_appears_nowhere_changes_nothing():
    assert_close(quadratic_programme(np.diag([1, 0]), [1, 0]).dual_function(), -0.5)


@pytest.mark.parametrize("unit", [1e-10, 1e10])
def test_a_valley_is_level_or_sloping_in_any_units(unit):
    valley = unit**2 * np.array([[1, 3], [3, 9]])
    assert_close(quadratic_programme(valley, [2 * unit, 6 * unit]).dual_function(), -2)
    assert quadratic_programme(valley, [2 * unit, 5 * unit]).dual_function() == -np.inf


@pytest.mark.parametrize("sign", [1, -1])
def test_a_curvature_within_the_rounding_of_a_long_sum_is_flat(sign):
    d = 100
    centring = np.eye(d) - (1 - sign * d * EPSILON) / d
    assert quadratic_programme(centring, np.ones(d)).dual_function() == -np.inf


def test_small_units_are_not_mistaken_for_flatness():
    assert_close(quadratic_programme(np.diag([1e20, 1e-20]), [1e10, 1e-10]).dual_function(), -1)
    assert quadratic_programme(np.diag([1, 0]), [1e9, 1e-9]).dual_function() == -np.inf


def test_a_negative_multiplier_gives_no_bound():
    problem = quadratic_programme([[2]], [0], G=[[1]], h=[1])
    assert_close(problem.dual_function([-2]), 1)
    assert problem.duality_gap([0], [0]) == 0
    with pytest.raises(InvalidInput, match=r"^lam must not be negative"):
        problem.duality_gap([0], [-2])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"P": [[1, 2], [2, 1]]}, "^P is not positive semidefinite"),
        ({"P": [[0, 1e-20], [1e-20, 1]]}, "^P is not positive semidefinite"),
        ({"P": [[1]]}, "^P has 1 rows"),
        ({"q": [0, np.inf]}, "^q holds"),
        ({"G": [[1, 1]]}, "^G and h must be given together"),
        ({"b": [1]}, "^A and b must be given together"),
        ({"G": [[1]], "h": [1]}, "^G has 1 columns"),
        ({"A": [[1, 1]], "b": [1, 1]}, "^b has 2 entries"),
    ],
)
def test_a_bad_problem_is_refused_by_name(change, cause):
    with pytest.raises(InvalidInput, match=cause):
        quadratic_programme(**{"P": np.eye(2), "q": [0, 0], **change})


@pytest.mark.parametrize("method", ["lagrangian", "duality_gap", "kkt_residuals"])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0, 0], [0]), "^x has 2"),
        (([0],), "^lam is empty"),
        (([0], [0], [1]), "^nu has 1"),
        (([1e200], [1e200]), "rescale the problem$"),
    ],
)
def test_a_bad_point_is_refused_by_name(method, arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        getattr(quadratic_programme([[2]], [0], G=[[1]], h=[1]), method)(*arguments)


def test_a_dual_function_that_overflows_is_refused():
    with pytest.raises(InvalidInput, match=r"rescale the problem$"):
        quadratic_programme([[2]], [1e200]).dual_function()
