"""The errors that the reference raises on purpose."""

__all__ = ["InvalidInput", "NoAnswer", "NotConverged", "SingularCovariance", "TooLarge"]


class InvalidInput(ValueError):
    """An argument is malformed. The message names it and says why."""


class TooLarge(InvalidInput):
    """The answer would need more memory than the stated limit. Nothing was allocated."""


class NoAnswer(ArithmeticError):
    """The input is well formed, but the quantity asked for does not exist."""


class SingularCovariance(NoAnswer):
    """A covariance estimated from the data has no inverse."""


class NotConverged(RuntimeError):
    """An iterative solver stopped before its evidence of optimality was good enough."""
