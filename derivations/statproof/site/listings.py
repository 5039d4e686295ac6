"""Source code on a page, read from the code itself."""

from __future__ import annotations

import ast
import inspect
import pkgutil
import textwrap

from statproof.site.page import ROOT, Page, element, fenced, folded

_DOCSTRING_ONLY = """
    options:
      show_root_heading: false
      show_root_toc_entry: false
      show_source: false
      separate_signature: false
      skip_local_inventory: true
      members: false"""


def _without_docstring(source: str) -> str:
    lines, (definition,) = source.splitlines(), ast.parse(source).body
    if isinstance(definition, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(definition):
        del lines[definition.body[0].lineno - 1 : definition.body[0].end_lineno]
    return "\n".join(lines)


def code(_: Page, names: str) -> str:
    """`@code statref.chapter.topic.function ...`: the code, with the first docstring below."""
    sources = [textwrap.dedent(inspect.getsource(pkgutil.resolve_name(n))) for n in names.split()]
    listing = "\n\n\n".join([_without_docstring(sources[0]), *sources[1:]])
    manual = f"::: {names.split()[0]}{_DOCSTRING_ONLY}"
    return f"{fenced(listing, 'python')}\n\n{folded('Formula, arguments and an example', manual)}"


def include(_: Page, path: str, language: str = "") -> str:
    """`@include PATH`: a file of the checkout."""
    language = language or path.rpartition(".")[2]
    return fenced((ROOT / path).read_text("utf-8"), f'{{ .{language} title="{path}" }}')


def paths(topic: str) -> dict[str, str]:
    """Where a topic lives in each of the four trees."""
    chapter, name = topic.split("/")
    package = (ROOT / f"reference/statref/{topic}").is_dir()
    return {
        "module": f"reference/statref/{topic}" + ("/" if package else ".py"),
        "script": f"derivations/statproof/{topic}.py",
        "tests": f"tests/{chapter}/test_{name}.py",
        "page": f"docs/{topic}.md",
    }


def sources(page: Page, _: str) -> str:
    """`@sources`: the topic's module, script and tests in full, folded.

    They are not coloured, which would triple the size of a page and slow the build.
    """
    found = []
    for part in ("module", "script", "tests"):
        path = paths(page.topic)[part]
        files = sorted((ROOT / path).glob("*.py")) or [ROOT / path]
        listed = "\n\n".join(
            include(page, file.relative_to(ROOT).as_posix(), "text") for file in files
        )
        found.append(folded(f"The {part}: `{path}`", listed, id=part))
    return element("div", "\n\n".join(found), **{"data-search-exclude": "true"})
