"""Mutation testing with mutmut: `python -m tests.tools.mutate [PART ...] [--match GLOB ...]`.

A part is a chapter, or `kernel` for the trusted part of the prover. Each is staged under
.cache/mutation/, since mutmut wants one `src/`, and faces only its own tests. The diff of every
survivor is written to survivors.txt there. A second run tries the survivors again, and whatever
has changed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from statproof.catalogue import CHAPTERS

ROOT = Path(__file__).parents[2]
UNTRUSTED = ("search", "sampling", "hints", "typeset", "unicode")
SURVIVED = {0: "survived", 5: "untested", 33: "untested", 2: "not run", None: "not run"}
TIMEOUTS = (-24, 24, 36, 152, 255)

CONFIGURATION = """
[tool.pytest.ini_options]
addopts = "--import-mode=importlib --hypothesis-profile=mutation --tb=no"
pythonpath = [".", "src"]
filterwarnings = ["error::RuntimeWarning"]

[tool.mutmut]
source_paths = ["src"]
only_mutate = ["src/{package}/*"]
do_not_mutate = {untrusted}
pytest_add_cli_args_test_selection = ["tests/{part}"]
disable_mutation_types = ["string"]  # the wording of messages is not behaviour
process_isolation = "forkserver"  # or a cached result would hide a mutant
use_git_change_detection = false
timeout_multiplier = 5.0
timeout_constant = 2.0
"""

DIFFS = """
import sys
from mutmut.mutation.diff_apply import get_diff_for_mutant
for line in sys.stdin:
    name, path = line.split()
    diff = get_diff_for_mutant(name, path=path).splitlines()
    print(name, *(row for row in diff[2:] if row[:1] in "+-"), sep="\\n", end="\\n\\n")
"""


def stage(part):
    folder = ROOT / ".cache/mutation" / part
    trees = {
        "reference/statref": "src/statref",
        "derivations/statproof": "src/statproof",
        "tests": "tests",
    }
    for source, target in trees.items():
        shutil.rmtree(folder / target, ignore_errors=True)
        shutil.copytree(
            ROOT / source, folder / target, ignore=shutil.ignore_patterns("__pycache__")
        )
    package = "statproof/kernel" if part == "kernel" else f"statref/{part}"
    untrusted = json.dumps([f"src/statproof/kernel/{name}.py" for name in UNTRUSTED])
    (folder / "pyproject.toml").write_text(
        CONFIGURATION.format(package=package, part=part, untrusted=untrusted)
    )
    return folder


def outcomes(folder):
    """Each mutant's name, its file and how it ended."""
    for meta in sorted((folder / "mutants").rglob("*.py.meta")):
        path = meta.relative_to(folder / "mutants").with_suffix("")
        for name, code in json.loads(meta.read_text())["exit_code_by_key"].items():
            yield name, path, SURVIVED.get(code, "timed out" if code in TIMEOUTS else "killed")


def forget_survivors(folder):
    for meta in (folder / "mutants").rglob("*.py.meta"):
        record = json.loads(meta.read_text())
        codes = record["exit_code_by_key"]
        codes.update({name: None for name, code in codes.items() if code in SURVIVED})
        meta.write_text(json.dumps(record))


def report(part, folder):
    found = list(outcomes(folder))
    survivors = "".join(
        f"{name} {path}\n" for name, path, end in found if end in ("survived", "untested")
    )
    with (folder / "survivors.txt").open("w") as listing:
        subprocess.run(
            [sys.executable, "-c", DIFFS], input=survivors, text=True, cwd=folder, stdout=listing
        )
    counts = Counter(end for _, _, end in found)
    print(
        f"{part}: {len(found)} mutants,", ", ".join(f"{n} {end}" for end, n in counts.most_common())
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--match", nargs="+", default=[], help="only mutants with such names")
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    parser.add_argument("--report", action="store_true", help="only report the last run")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {*CHAPTERS, "kernel"}:
        parser.error(f"no such part: {', '.join(unknown)}")
    for part in arguments.parts or (*CHAPTERS, "kernel"):
        folder = ROOT / ".cache/mutation" / part
        if not arguments.report:
            if not arguments.match:
                forget_survivors(folder)
            command = [
                sys.executable,
                "-m",
                "mutmut",
                "run",
                "--max-children",
                arguments.jobs,
                *arguments.match,
            ]
            with (stage(part) / "log.txt").open("w") as log:
                threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
                if subprocess.run(
                    command, cwd=folder, stdout=log, stderr=log, env=os.environ | threads
                ).returncode:
                    sys.exit(f"mutmut failed: see {log.name}")
        report(part, folder)


if __name__ == "__main__":
    main()
