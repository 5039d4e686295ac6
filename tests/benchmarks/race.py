"""What a benchmark file declares: a list `RACES`, a list `BUDGETS`, or both."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Race:
    """Our function beside a peer's, on the same data."""

    work: str
    peer: str
    target: float  # our time over the peer's, at most
    sizes: tuple[int, int]  # the usual one and the large one
    data: Callable  # size -> arguments
    ours: Callable  # arguments -> an array
    theirs: Callable  # arguments -> the same array


@dataclass(frozen=True)
class Budget:
    """Work that has no peer, with limits of its own."""

    work: str
    run: Callable
    seconds: float
    megabytes: float | None = None
