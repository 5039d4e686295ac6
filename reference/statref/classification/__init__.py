"""Classification: linear scores, generative and discriminative models, and the widest margin."""

from statref.classification._linear import LinearClassifier
from statref.classification.logistic import (
    LogisticFit,
    LogisticPosterior,
    fit_bayesian_logistic,
    fit_logistic,
)
from statref.classification.softmax import SoftmaxFit, fit_softmax

__all__ = [
    "LinearClassifier",
    "LogisticFit",
    "LogisticPosterior",
    "SoftmaxFit",
    "fit_bayesian_logistic",
    "fit_logistic",
    "fit_softmax",
]
