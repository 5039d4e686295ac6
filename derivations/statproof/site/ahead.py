"""Drawing figures and running examples on a spare core, before their page asks for them."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

from statproof.runner import workers

T = TypeVar("T")
Job = tuple[Callable[..., Any], tuple[Hashable, ...]]

_started: dict[Job, Future[Any]] = {}


def start(jobs: Iterable[Job]) -> None:
    if spare := min((os.cpu_count() or 1) - 1, 4):
        pool = workers(spare)
        _started.update({job: pool.submit(job[0], *job[1]) for job in dict.fromkeys(jobs)})
        pool.shutdown(wait=False)


def result(function: Callable[..., T], *arguments: Hashable) -> T:
    """Each result is used once, so a page that is built again is computed again."""
    future = _started.pop((function, arguments), None)
    return function(*arguments) if future is None or future.cancel() else future.result()
