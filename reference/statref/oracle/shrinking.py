"""Making a failure small enough to read."""

from __future__ import annotations

import time
from contextlib import suppress
from random import Random

import numpy as np

from statref.oracle.asking import Respondent
from statref.oracle.cases import drawn
from statref.oracle.draws import Rejected
from statref.oracle.judging import Outcome, assess
from statref.oracle.verdicts import Verdict

MOST_TRIES = 80  # for one failure
MOST_SECONDS = 2.0  # for all the failures of a run
NOT_SHRUNK = (Verdict.TIMED_OUT, Verdict.MISSING, Verdict.UNDECIDED)


class _Enough(BaseException):
    """Leaves hypothesis's search, which would take an `Exception` for one more failure."""


def _size(outcome: Outcome) -> tuple[int, int]:
    values = outcome.case.inputs.values()
    return sum(map(np.size, values)), sum(len(str(np.asarray(v).tolist())) for v in values)


def shrink(failures: list[Outcome], respondent: Respondent, seconds: float) -> Outcome:
    """The smallest failure like these, of one family and verdict, that hypothesis can find."""
    smallest = min(failures, key=_size)
    task, family, verdict = smallest.case.task, smallest.case.family, smallest.verdict
    if family is None or verdict in NOT_SHRUNK:
        return smallest

    import hypothesis  # slow to import, and a run that passes does not need it
    from hypothesis import strategies as st

    tries, deadline = 0, time.monotonic() + seconds

    def fails(data: st.DataObject) -> bool:
        nonlocal smallest, tries
        if (tries := tries + 1) > MOST_TRIES or time.monotonic() > deadline:
            raise _Enough
        try:
            case = drawn(task, family, lambda count, _: data.draw(st.integers(0, count - 1)))
        except Rejected:
            return False
        outcome = assess(case, respondent.ask(case))
        if outcome.verdict is verdict:
            smallest = min(smallest, outcome, key=_size)
        return outcome.verdict is verdict

    settings = hypothesis.settings(
        database=None,
        deadline=None,
        derandomize=False,
        max_examples=MOST_TRIES,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    with suppress(_Enough, hypothesis.errors.NoSuchExample, hypothesis.errors.Flaky):
        hypothesis.find(st.data(), fails, settings=settings, random=Random(0))
    return smallest
