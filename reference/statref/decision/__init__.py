"""Decision theory: the best action when the distribution of the data is known."""

from statref.decision.bayes_classifier import (
    bayes_classify,
    bayes_error,
    class_posterior,
    log_marginal,
    misclassification_rate,
)
from statref.decision.expected_loss import (
    bayes_decision,
    classify_or_reject,
    conditional_risk,
    total_risk,
    with_reject_option,
)
from statref.decision.squared_loss import SquaredLoss, conditional_mean, decompose_squared_loss

__all__ = [
    "SquaredLoss",
    "bayes_classify",
    "bayes_decision",
    "bayes_error",
    "class_posterior",
    "classify_or_reject",
    "conditional_mean",
    "conditional_risk",
    "decompose_squared_loss",
    "log_marginal",
    "misclassification_rate",
    "total_risk",
    "with_reject_option",
]
