"""Classification: linear scores, generative and discriminative models, and the widest margin."""

from statref.classification._linear import LinearClassifier
from statref.classification.duality import KKTResiduals, QuadraticProgramme, quadratic_programme
from statref.classification.fisher import FisherFit, fisher_ratio, fit_fisher
from statref.classification.gaussian_classifier import GaussianClassifier, LDAFit, fit_lda, fit_qda
from statref.classification.least_squares_classifier import fit_least_squares_classifier
from statref.classification.logistic import (
    LogisticFit,
    LogisticPosterior,
    fit_bayesian_logistic,
    fit_logistic,
)
from statref.classification.naive_bayes import NaiveBayesFit, fit_naive_bayes
from statref.classification.softmax import SoftmaxFit, fit_softmax
from statref.classification.svm import SVMFit, fit_svm

__all__ = [
    "FisherFit",
    "GaussianClassifier",
    "KKTResiduals",
    "LDAFit",
    "LinearClassifier",
    "LogisticFit",
    "LogisticPosterior",
    "NaiveBayesFit",
    "QuadraticProgramme",
    "SVMFit",
    "SoftmaxFit",
    "fisher_ratio",
    "fit_bayesian_logistic",
    "fit_fisher",
    "fit_lda",
    "fit_least_squares_classifier",
    "fit_logistic",
    "fit_naive_bayes",
    "fit_qda",
    "fit_softmax",
    "fit_svm",
    "quadratic_programme",
]
