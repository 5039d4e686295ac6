"""Logistic regression, the Gaussian classifiers and the kernel SVM, beside scikit-learn."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from statref.classification import fit_lda, fit_logistic, fit_qda, fit_svm
from statref.regression import RBFKernel
from tests.benchmarks.race import Race

TALL = (100_000, 1_000_000)


def linear_log_odds(n):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(n, 50))
    return X, X @ generator.normal(size=50) / 4 + generator.logistic(size=n) > 0


def curved_boundary(n):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(n, 10))
    return X, X[:, 0] * X[:, 1] + X[:, 2] + generator.normal(size=n) / 2 > 0


RACES = [
    Race(
        "logistic regression, n × 50",
        'LogisticRegression(solver="newton-cholesky", tol=1e-10)',
        1,
        TALL,
        linear_log_odds,
        lambda X, y: fit_logistic(X, y, 0.5).coef,
        lambda X, y: LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(X, y).coef_[0],
    ),
    Race(
        "LDA, n × 50",
        "LinearDiscriminantAnalysis()",
        1,
        TALL,
        linear_log_odds,
        lambda X, y: fit_lda(X, y).probabilities(X[:100]),
        lambda X, y: LinearDiscriminantAnalysis().fit(X, y).predict_proba(X[:100]),
    ),
    Race(
        "QDA, n × 50",
        "QuadraticDiscriminantAnalysis()",
        1,
        TALL,
        linear_log_odds,
        lambda X, y: fit_qda(X, y).probabilities(X[:100]),
        lambda X, y: QuadraticDiscriminantAnalysis().fit(X, y).predict_proba(X[:100]),
    ),
    Race(
        "RBF SVM, n × 10",
        "SVC(tol=1e-6)",
        3,
        (3_000, 9_000),
        curved_boundary,
        lambda X, y: fit_svm(X, y, 2, kernel=RBFKernel(10**0.5)).scores(X[:100]),
        lambda X, y: SVC(gamma=0.1, tol=1e-6).fit(X, y).decision_function(X[:100]),
    ),
]
