"""A pytest plugin that shortens the thousands of runs which `tests.tools.mutate` forks."""

import gc
import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st


def pytest_collection_modifyitems(items):
    """Quick tests go first, since one failure is enough."""
    record = Path("mutmut-stats.json")
    seconds = json.loads(record.read_text())["duration_by_test"] if record.exists() else {}
    items.sort(key=lambda item: (seconds.get(item.nodeid, 0), item.nodeid))


def pytest_collection_finish(session):
    """Work that the parent of the forks does once, so that none of them repeats it."""
    if session.config.option.collectonly:
        given(st.integers(0, 10**6))(lambda _: None)()  # hypothesis reads the sources' constants
        gc.freeze()
