"""Each place where sympy's own matrix algebra is silently wrong, and tests at 2×2 mislead."""

import numpy as np
import pytest

from statproof.kernel import (
    Definite,
    Eq,
    Ne,
    ShapeError,
    Sum,
    check,
    cov,
    det,
    differential,
    evaluate,
    grad,
    identity,
    inv,
    logdet,
    matrix,
    ones,
    tr,
)
from tests.support.letters import A, I, In, P, S, T, X, i, k, n, one, u, v, y, z


def test_the_derivative_of_a_log_determinant_is_not_zero():
    assert check(Eq(differential(logdet(P), P, S), tr(inv(P) @ S)))
    assert check(Eq(differential(logdet(P), P, S), 0)).status == "refuted"


def test_the_gradient_of_an_inner_product_is_not_zero():
    assert check(Eq(grad(u.T @ v, u), v))
    assert check(Eq(grad(u.T @ v, u), 0)).status == "refuted"


def test_a_product_of_symmetric_matrices_is_not_symmetric():
    assert check(Eq((S @ T).T, S @ T)).status == "refuted"


def test_a_gram_matrix_need_not_be_definite():
    assert check(Definite(X.T @ X)).status == "refuted"
    assert check(Definite((wide := matrix("X", 2, 3)).T @ wide)).status == "refuted"


def test_a_singular_matrix_has_no_inverse_to_cancel():
    outcome = check(Eq(inv(u @ v.T) @ (u @ v.T), I))
    assert outcome.status == "unknown"
    assert "assumptions hold" in outcome.detail


def test_a_matrix_plus_its_transpose_must_be_square():
    with pytest.raises(ShapeError, match="n×d matrix and a d×n matrix"):
        X + X.T


def test_a_matrix_less_itself_is_zero():
    assert check(Eq(A - A, 0))
    assert check(Ne(A - A, 0)).status == "refuted"


def test_the_derivative_of_a_sum_in_one_entry_is_one():
    assert check(Eq(grad(Sum(i, y[i]), y)[k], 1))
    assert check(Eq(grad(Sum(i, y[i]), y)[k], n)).status == "refuted"


def test_the_cross_term_of_a_variance():
    assert check(Eq(cov(z + A @ z), I + A + A.T + A @ A.T))
    assert check(Eq(cov(z + A @ z), I + 2 * A + A @ A.T)).status == "refuted"


def test_a_name_in_tex_does_not_make_a_product_elementwise():
    Sigma, values = matrix(r"\Sigma", n, n), np.array([[1, 2], [3, 4]])
    assert evaluate(Sigma @ Sigma, {Sigma: values}).tolist() == (values @ values).tolist()


def test_what_is_true_only_at_two_by_two_is_not_true_for_all_sizes():
    assert check(Eq(det(-A), det(A))).status == "refuted"
    assert check(Eq(tr(In - one @ one.T / n), n / 2)).status == "refuted"
    assert check(Eq(tr(identity(2) - ones(2) @ ones(2).T / 2), 1)).strength == "fixed-size"


def test_inverses_that_cannot_both_exist_prove_nothing():
    assert check(Eq(inv(X @ X.T) @ X, X @ inv(X.T @ X))).status == "unknown"
    square = {X: [[1, 2], [3, 5]]}
    assert check(Eq(inv(X @ X.T) @ X, X @ inv(X.T @ X)), example=square).status == "unknown"
