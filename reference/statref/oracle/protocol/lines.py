"""One JSON object a line, as other languages write it."""

from __future__ import annotations

import codecs
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from statref.errors import InvalidInput

FORMAT_VERSION = 1
LONGEST_LINE = 2**24  # characters
DEEPEST = 16  # arrays and objects inside one another

# How C, R, Julia, Go, MATLAB, JavaScript and Python spell what JSON has no number for.
SPECIAL = re.compile(r"([+-]?)(?:(inf(?:inity)?)|nan(?:\(\w*\))?|na)", re.IGNORECASE)
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*+"?|[\[\]{{}}]|{SPECIAL.pattern}', re.IGNORECASE)


def special(found: re.Match[str]) -> str:
    """The spelling that both `json` and `float` read."""
    return found[1].strip("+") + "Infinity" if found[2] else "NaN"


def unboxed(value: Any) -> Any:
    """R writes every scalar as an array of one."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def parse(line: str) -> dict[str, Any]:
    """The object on a line.

    Raises:
        InvalidInput: If there is none, if it is past a limit, or if its format is newer.
    """
    if len(line) > LONGEST_LINE:
        raise InvalidInput(f"it is longer than the limit of {LONGEST_LINE:,} characters")
    depth = 0

    def token(found: re.Match[str]) -> str:
        nonlocal depth
        depth += (found[0] in "[{") - (found[0] in "]}")
        if depth > DEEPEST:
            raise InvalidInput(f"it is nested deeper than the limit of {DEEPEST}")
        return found[0] if found[1] is None else special(found)

    strict = _TOKEN.sub(token, line)
    try:
        value = json.loads(strict, object_pairs_hook=_without_repeats, parse_int=_whole)
    except json.JSONDecodeError as error:
        reason = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InvalidInput(
            f"it is not one JSON object, which each line must be ({reason})"
        ) from None
    if not isinstance(value, dict):
        raise InvalidInput("it is JSON, but not an object; each line must hold one object")
    _require_known_version(unboxed(value.get("format_version", FORMAT_VERSION)))
    return value


def _whole(digits: str) -> int | float:
    return int(digits) if len(digits) < 16 else float(digits)  # JavaScript writes 1e20 in full


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).most_common(1):
        if times > 1:
            raise InvalidInput(f"it has the key {key!r} more than once")
    return dict(pairs)


def _require_known_version(version: Any) -> None:
    if type(version) not in (int, float) or not version >= 1:
        raise InvalidInput(f"its format_version must be a number from 1, not {version!r}")
    if version > FORMAT_VERSION:
        raise InvalidInput(
            f"its format_version is {version}, and this statref reads up to {FORMAT_VERSION}; "
            "upgrade statref"
        )


@contextmanager
def at_line(path: str, number: int) -> Iterator[None]:
    """Say where a complaint arose."""
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"{path}, line {number}: {error}") from None


def objects(path: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a file with its line number, whatever the line ends and byte order mark."""
    try:
        with open(path, "rb") as raw:
            wide = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            # Only free text can be outside ASCII, so a legacy encoding does no harm.
            text = io.TextIOWrapper(raw, "utf-16" if wide else "utf-8", errors="replace")
            for number in count(1):
                if not (line := text.readline(LONGEST_LINE + 1)):
                    return
                if len(line) > LONGEST_LINE or (line := stripped(line)):
                    with at_line(path, number):
                        found = parse(line)
                    yield number, found
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}") from None


def stripped(line: str) -> str:
    return line.strip("\ufeff \t\r\n")
