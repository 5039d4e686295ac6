"""The manners that both commands share."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable


def exit_status(command: Callable[[], int]) -> int:
    """Run a command, with no traceback for Ctrl-C, a closed pipe or a terminal without Greek."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = command()
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
