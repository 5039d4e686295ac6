"""Expands the `@directives` of a page, and runs its Python blocks."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from markdown import Markdown
from markdown.extensions import Extension
from markdown.preprocessors import Preprocessor

from statproof.runner import collect_rarely
from statproof.site import ahead, figures, listings, statements, tables
from statproof.site.page import ROOT, Page, fenced

DIRECTIVES: dict[str, Callable[[Page, str], str]] = {
    "topic": statements.topic,
    "derive": statements.derive,
    "state": statements.state,
    "faults": statements.faults,
    "rest": statements.rest,
    "code": listings.code,
    "sources": listings.sources,
    "include": listings.include,
    "figure": figures.figure,
    "errata": tables.errata,
    "coverage": tables.coverage,
    "totals": tables.totals,
    "legend": tables.legend,
    "lemmas": tables.lemmas,
}
_PIECES = re.compile(
    r"^(?P<fence>`{3,})(?P<language>[^\n`]*)\n(?P<code>.*?)^(?P=fence)$"
    r"|^@(?P<directive>\w+) *(?P<argument>[^\n]*)$",
    re.MULTILINE | re.DOTALL,
)


def expand(source: str) -> str:
    """A page with its directives replaced, and each Python block followed by its output."""
    page, outputs = Page(), iter(ahead.result(run_examples, *_examples(source)))

    def piece(found: re.Match[str]) -> str:
        if name := found["directive"]:
            if name not in DIRECTIVES:
                raise ValueError(f"unknown directive @{name}")
            return f"\n{DIRECTIVES[name](page, found['argument'].strip())}\n"
        output = next(outputs) if found["language"] == "python" else ""
        return found[0] + ("\n\n" + fenced(output, "{ .text .output }") if output else "")

    expanded = _PIECES.sub(piece, source)
    if "\n@coverage " in source:  # this page comes early, and only when the whole site is built
        ahead.start(job for path in sorted(ROOT.glob("docs/*/*.md")) for job in _jobs(path))
    return expanded


def _examples(source: str) -> tuple[str, ...]:
    return tuple(p["code"] for p in _PIECES.finditer(source) if p["language"] == "python")


def run_examples(*blocks: str) -> list[str]:
    """What each block prints. The blocks of a page share their variables."""
    outputs, namespace = [], {"__name__": "example"}
    for code in blocks:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(compile(code, "<example>", "exec"), namespace)
        outputs.append(output.getvalue())
    return outputs


def _jobs(path: Path) -> Iterator[ahead.Job]:
    source = path.read_text("utf-8")
    yield run_examples, _examples(source)
    for found in _PIECES.finditer(source):
        if found["directive"] == "figure":
            yield figures.draw, figures.job(f"{path.parent.name}/{path.stem}", found["argument"])


class _Expand(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return expand("\n".join(lines)).split("\n")


class _Statproof(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Expand(md), "statproof", 40)  # before fences and whitespace


def makeExtension(**config: Any) -> Extension:
    collect_rarely()
    return _Statproof(**config)
