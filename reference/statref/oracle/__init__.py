"""Judge another implementation against certified answers, and say why it is wrong."""

from statref.errors import NoAnswer
from statref.oracle.adapters import adapter
from statref.oracle.api import check, identify, judge, reference, solve
from statref.oracle.causes import Match
from statref.oracle.estimators import estimator
from statref.oracle.exact import Undecided
from statref.oracle.problem import problem_names
from statref.oracle.protocol.program import Program
from statref.oracle.report import Report
from statref.oracle.verdicts import Verdict

__all__ = [
    "Match",
    "NoAnswer",
    "Program",
    "Report",
    "Undecided",
    "Verdict",
    "adapter",
    "check",
    "estimator",
    "identify",
    "judge",
    "problem_names",
    "reference",
    "solve",
]
