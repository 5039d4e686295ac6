"""Open built pages in headless Chromium, and report whatever a reader would find broken.

python -m tests.tools.browser site                         every page of a built site
python -m tests.tools.browser docs/regression/ridge.md     build these pages alone first
... --shots FOLDER                                         and keep screenshots
"""

import argparse
import contextlib
import io
import os
import shutil
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag

from PIL import Image
from playwright.sync_api import sync_playwright

VIEWS = {"desktop": (1000, "light"), "phone": (390, "dark")}
EMPTY_INDEX = {
    "config": {"lang": ["en"], "separator": " ", "pipeline": [], "fields": {}},
    "docs": [],
}
SHEET = (2000, 1900)  # pixels

INSPECT = r"""() => {
  const problems = [], article = document.querySelector("article");
  for (const node of document.querySelectorAll(".katex-error, .katex [style*='cc0000']"))
    problems.push("KaTeX error: " + (node.title || node.textContent));
  for (const node of document.querySelectorAll(".arithmatex:not(:has(.katex))"))
    problems.push("not typeset: " + node.textContent);
  const prose = article.cloneNode(true);
  prose.querySelectorAll(".arithmatex, code, pre, svg").forEach(node => node.remove());
  const raw = /.{0,30}(\\[A-Za-z(\[]|\$|[_^]\{|^@\w|^:::|\]\().{0,30}/gm;
  for (const found of prose.textContent.matchAll(raw))
    problems.push("raw TeX or Markdown: " + found[0]);
  for (const image of document.images)
    if (!image.naturalWidth) problems.push("broken image: " + image.src);
  if (document.documentElement.scrollWidth > innerWidth) problems.push("the page scrolls sideways");
  const links = [...document.querySelectorAll("a[href]")].map(a => a.href);
  return { problems, links, ids: [...document.querySelectorAll("[id]")].map(node => node.id) };
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def served(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def build_only(pages, site):
    from mkdocs.commands.build import build
    from mkdocs.config import load_config

    kept = [f"!/{Path(page).resolve().relative_to(Path('docs').resolve())}" for page in pages]
    config = load_config(site_dir=str(site), exclude_docs="\n".join(["*.md", "figures/", *kept]))
    config.nav = None
    config.validation.links.update(not_found=0, anchors=0)  # the other pages are not there
    config.plugins.on_startup(command="build", dirty=False)
    build(config)


def keep(screenshot, folder, name):
    """A tall screenshot, as sheets of columns side by side."""
    whole = Image.open(io.BytesIO(screenshot))
    tops, across = range(0, whole.height, SHEET[1]), SHEET[0] // whole.width
    folder.mkdir(parents=True, exist_ok=True)
    for first in range(0, len(tops), across):
        sheet = Image.new("RGB", SHEET, "grey")
        for k, top in enumerate(tops[first : first + across]):
            sheet.paste(whole.crop((0, top, whole.width, top + SHEET[1])), (k * whole.width, 0))
        sheet.save(folder / f"{name}-{first // across}.png", compress_level=1)


def visit(tab, origin, path, shots):
    problems = []

    def screen(route):
        if path and route.request.url.endswith("search_index.json"):  # slow, and the same for all
            return route.fulfill(json=EMPTY_INDEX)
        if route.request.url.startswith(origin):
            return route.continue_()
        problems.append(f"request to another host: {route.request.url}")
        return route.abort()

    tab.route("**", screen)
    tab.on("console", lambda m: m.type == "error" and problems.append(f"console: {m.text}"))
    tab.on("pageerror", lambda error: problems.append(f"script: {error}"))
    tab.set_viewport_size({"width": VIEWS["phone"][0], "height": 900})
    tab.goto(origin + path)
    tab.wait_for_selector("html[data-typeset]", state="attached", timeout=120_000)
    found = tab.evaluate(INSPECT)
    for view, (width, scheme) in VIEWS.items() if shots else ():
        tab.set_viewport_size({"width": width, "height": 900})
        tab.evaluate(
            "s => document.body.dataset.mdColorScheme = s", {"dark": "slate"}.get(scheme, "default")
        )
        name = f"{path.strip('/').replace('/', '-') or 'index'}-{view}"
        keep(tab.screenshot(full_page=True, animations="disabled", timeout=120_000), shots, name)
    tab.close()
    return found | {"problems": problems + found["problems"]}


def inspect(site, shots=None, whole=True):
    """Each problem, as a line of text."""
    paths = [
        p.relative_to(site).as_posix().removesuffix("index.html")
        for p in sorted(site.rglob("index.html"))
    ]
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chrome")
    with served(site) as origin, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        window = browser.new_context()
        pages = {path: visit(window.new_page(), origin, path, shots) for path in paths}
    print(f"{len(pages)} pages opened")
    if not pages:
        yield f"{site} holds no pages"
    for path, page in pages.items():
        yield from (f"/{path}: {problem}" for problem in dict.fromkeys(page["problems"]))
        for link in dict.fromkeys(page["links"]) if whole else ():
            target, anchor = urldefrag(unquote(link.removeprefix(origin)))
            arrives = target in pages and (not anchor or anchor in pages[target]["ids"])
            if link.startswith(origin) and not (arrives or (site / target).is_file()):
                yield f"/{path}: broken link to /{target}#{anchor}"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("targets", nargs="+", type=Path)
    parser.add_argument("--shots", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        whole = arguments.targets[0].is_dir()
        if not whole:
            build_only(arguments.targets, scratch)
        problems = list(
            inspect(arguments.targets[0] if whole else Path(scratch), arguments.shots, whole)
        )
    print("\n".join(problems) or "nothing is broken")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
