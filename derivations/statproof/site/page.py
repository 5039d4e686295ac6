"""The state of one page as it is expanded, and small pieces of Markdown."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from pathlib import Path

from statproof import catalogue
from statproof.claims import Claim

ROOT = Path(__file__).parents[3]  # the checkout


@dataclass
class Page:
    topic: str = ""
    shown: set[str] = field(default_factory=set)

    @property
    def claims(self) -> list[Claim]:
        return catalogue.claims_of(self.topic) if self.topic else []

    def claim(self, id: str) -> Claim:
        return next((c for c in self.claims if c.id == id), None) or catalogue.claim(id)

    def link(self, claim: Claim, anchor: str = "") -> str:
        where = "" if claim in self.claims else f"/{catalogue.topic_of()[claim.id]}.md"
        return f"{where}#{anchor or claim.id}"


def fenced(code: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


def element(tag: str, body: str, mode: str = "block", **attributes: str) -> str:
    """An HTML element with Markdown inside."""
    listed = "".join(f' {k.rstrip("_")}="{html.escape(v)}"' for k, v in attributes.items() if v)
    gap = "\n\n" if mode == "block" else ""
    return f'<{tag} markdown="{mode}"{listed}>{gap}{body}{gap}</{tag}>'


def folded(summary: str, body: str, kind: str = "fold", id: str = "") -> str:
    return element(
        "details", f"{element('summary', summary, 'span')}\n\n{body}", class_=kind, id=id
    )
