"""Expands the `@directives` of a page, and runs its Python blocks."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Callable
from typing import Any

from markdown import Markdown
from markdown.extensions import Extension
from markdown.preprocessors import Preprocessor

from statproof.site import figures, listings, statements, tables
from statproof.site.page import Page, fenced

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
    page, namespace = Page(), {"__name__": "example"}

    def piece(found: re.Match[str]) -> str:
        if name := found["directive"]:
            if name not in DIRECTIVES:
                raise ValueError(f"unknown directive @{name}")
            return f"\n{DIRECTIVES[name](page, found['argument'].strip())}\n"
        output = _run(found["code"], namespace) if found["language"] == "python" else ""
        return found[0] + ("\n\n" + fenced(output, "{ .text .output }") if output else "")

    return _PIECES.sub(piece, source)


def _run(code: str, namespace: dict[str, Any]) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(compile(code, "<example>", "exec"), namespace)
    return output.getvalue()


class _Expand(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return expand("\n".join(lines)).split("\n")


class _Statproof(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Expand(md), "statproof", 40)  # before fences and whitespace


def makeExtension(**config: Any) -> Extension:
    return _Statproof(**config)
