"""Every checkable statement of the notes: its id, its place, and whether it must be proved."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Entry:
    id: str
    section: str  # a number in S, and the slug of a heading in D
    lines: str
    required: bool

    @property
    def place(self) -> str:
        if self.id.startswith("S"):
            return f"S {self.section}"
        return f"D, {self.section.replace('-', ' ')}"

    @property
    def citation(self) -> str:
        return f"{self.place}, {'line' if self.lines.isdigit() else 'lines'} {self.lines}"


@cache
def register() -> dict[str, Entry]:
    rows = csv.DictReader((files("statproof") / "register.csv").read_text("utf-8").splitlines())
    return {r["id"]: Entry(r["id"], r["section"], r["lines"], bool(r["required"])) for r in rows}
