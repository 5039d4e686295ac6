import numpy as np
import pytest
from hypothesis import given
from sklearn.linear_model import RidgeClassifier

from statproof.classification import least_squares_classifier as proved
from statproof.kernel import evaluate
from statref import classification
from statref.classification import LinearClassifier, fit_least_squares_classifier
from statref.errors import InvalidInput
from tests.support.classes import REAL, clouds, real
from tests.support.tolerance import assert_close

FITTERS = ["least_squares_classifier", "lda", "qda", "naive_bayes", "logistic", "softmax", "svm"]


@given(clouds())
def test_each_score_is_the_least_squares_formula(data):
    X, y = data
    fit, Phi = fit_least_squares_classifier(X, y), np.column_stack([X, np.ones(len(X))])
    exact = evaluate(proved.w_ls, {proved.Phi: Phi, proved.y: np.where(y == y.max(), 1, -1)})
    got = np.append(np.atleast_2d(fit.coef)[-1], np.ravel(fit.intercept)[-1])
    assert_close(got, exact, condition=np.linalg.cond(Phi) ** 2, scale=1)


@pytest.mark.parametrize(("name", "scaled"), REAL)
def test_agrees_with_scikit_learn(name, scaled):
    X, y = real(name, scaled)
    ours, theirs = fit_least_squares_classifier(X, y), RidgeClassifier(0, solver="svd").fit(X, y)
    assert_close(ours.scores(X), theirs.decision_function(X), condition=np.linalg.cond(X))
    assert (ours.predict(X) == theirs.predict(X)).all()


def test_scores_keep_their_digits_far_from_the_origin():
    x, y = np.array([0.0, 1, 3, 7]), [0, 1, 0, 1]
    near, far = (fit_least_squares_classifier(x + shift, y) for shift in (0, 1e9))
    assert_close(far.scores(x + 1e9), near.scores(x))


def test_a_tie_goes_to_the_first_class():
    one = LinearClassifier(np.array(["a", "b"]), np.ones(1), np.zeros(1), 0.0)
    assert one.predict([-0.5, 0, 0.5]).tolist() == ["a", "a", "b"]
    many = LinearClassifier(np.arange(3), np.array([[0.0], [1], [1]]), np.zeros(1), np.zeros(3))
    assert many.predict([0, 1]).tolist() == [0, 1]


@pytest.mark.parametrize("name", FITTERS)
@pytest.mark.parametrize("labels", [("yes", "no"), (-7, 2**60 + 1), (True, False), (3.0, 1.0)])
def test_every_classifier_returns_labels_as_given(name, labels):
    y = np.array(labels)[[0, 0, 0, 1, 0, 1, 1, 1]]
    fit = getattr(classification, f"fit_{name}")([0, 0, 1, 2, 3, 4, 5, 5], y)
    assert fit.classes.tolist() == sorted(labels)
    assert fit.predict([0, 5]).tolist() == list(labels)
    assert fit.predict([0, 5]).dtype == y.dtype
    with pytest.raises(InvalidInput, match=r"^X has 2 columns"):
        fit.predict([[0, 0]])


@pytest.mark.parametrize("name", [*FITTERS, "fisher"])
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([0, 1], [1, 1], "^y must hold (at least|exactly) two classes, but holds 1"),
        ([0, 1, 2], [0, 1], "^y has 2 entries"),
        ([0, np.nan], [0, 1], "^X holds NaN"),
        ([-1.7e308, 1.7e308, 0, 1], [0, 0, 1, 1], "rescale X|for X and y"),
    ],
)
def test_every_classifier_refuses_bad_data_by_name(name, X, y, cause):
    with pytest.raises(InvalidInput, match=cause):
        getattr(classification, f"fit_{name}")(X, y)


@pytest.mark.parametrize("name", ["least_squares_classifier", "lda", "qda", "logistic", "svm"])
def test_every_score_that_overflows_is_refused(name):
    options = {"slack_weight": 1e6} if name == "svm" else {}
    fit = getattr(classification, f"fit_{name}")(np.arange(6) / 100, [0, 0, 1, 0, 1, 1], **options)
    with pytest.raises(InvalidInput, match=r"rescale X$"):
        fit.predict([1e308])
