"""Finding derivation scripts and their claims. A script is imported only when it is needed."""

from __future__ import annotations

import difflib
import importlib
import pkgutil
import runpy
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from statproof.claims import Claim
from statproof.register import register

CHAPTERS = (
    "regression",
    "gaussian",
    "decision",
    "selection",
    "classification",
    "graphical",
    "calibration",
)


class NotFound(LookupError):
    """A target names no claim. The message is one line."""


@cache
def topics() -> tuple[str, ...]:
    """Each as "chapter/topic". A module that starts with an underscore holds shared symbols."""
    root = Path(__file__).parent
    return tuple(
        f"{chapter}/{module.name}"
        for chapter in CHAPTERS
        for module in pkgutil.iter_modules([str(root / chapter)])
        if not module.name.startswith("_")
    )


def claims_among(namespace: Mapping[str, Any]) -> list[Claim]:
    return [value for value in namespace.values() if isinstance(value, Claim)]


@cache
def claims_of(topic: str) -> list[Claim]:
    return claims_among(vars(importlib.import_module("statproof." + topic.replace("/", "."))))


@cache
def topic_of() -> dict[str, str]:
    """The topic of every id, in the register's order."""
    found = {claim.id: topic for topic in topics() for claim in claims_of(topic)}
    return {id: found[id] for id in (*register(), *found) if id in found}


def claim(id: str) -> Claim:
    """The claim with this id."""
    id = id.upper()
    if id not in topic_of():
        raise _unknown(id, topic_of(), "statement")
    return next(c for c in claims_of(topic_of()[id]) if c.id == id)


def select(targets: Iterable[str] = ()) -> list[Claim]:
    """The claims named by ids, sections, topics, chapters or files; with no target, all."""
    found = [c for target in targets for c in _select(target)] or map(claim, topic_of())
    return list({c.id: c for c in found}.values())


def _select(target: str) -> list[Claim]:
    if target.endswith(".py"):
        return _from_file(Path(target))
    name = target.lower().replace("-", "_").replace(".", "/")
    named = [topic for topic in topics() if name in (topic, *topic.split("/"))]
    section = target.removeprefix("S").strip().lower() + "."
    entries = register().values()
    ids = [
        e.id
        for e in entries
        if e.id == target.upper() or f"{e.section.lower()}.".startswith(section)
    ]
    if not named and not ids:
        sections = [entry.section for entry in entries]
        short = [part for topic in topics() for part in topic.split("/")]
        raise _unknown(target, [*register(), *sections, *short], "statement, section or topic")
    return [c for topic in named for c in claims_of(topic)] + [claim(id) for id in ids]


def _from_file(path: Path) -> list[Claim]:
    if not path.is_file():
        raise NotFound(f"there is no file {path}")
    try:
        found = claims_among(runpy.run_path(str(path)))
    except (Exception, SystemExit) as error:
        raise NotFound(f"{path} cannot be loaded: {error!r}") from None
    if not found:
        raise NotFound(f"{path} defines no Claim")
    if len({c.id for c in found}) < len(found):
        raise NotFound(f"{path} gives two claims the same id")
    return found


def _unknown(target: str, known: Iterable[str], kind: str) -> NotFound:
    names = {name.lower(): name for name in known}
    nearest = [names[near] for near in difflib.get_close_matches(target.lower(), names, cutoff=0.4)]
    return NotFound(f"no {kind} {target!r}" + f"; nearest: {', '.join(nearest)}" * bool(nearest))
