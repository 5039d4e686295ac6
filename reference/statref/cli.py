"""The `statref` command line. Nothing heavy is imported until the arguments are read."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence

TARGET = (
    "MODULE:FUNCTION or FILE.py:FUNCTION; a library (sklearn, scipy, statsmodels, networkx); or "
    "`reference`, which is ours. With `all`, also a MODULE or FILE.py whose functions are named "
    "after the problems"
)
EXAMPLES = """examples:
  statref problems ridge
  statref check ridge my_module:fit --level basic --set intercept=none
  statref check all sklearn

Exit status: 0 passed, 1 did not, 2 usage or a broken harness."""


def _add_task_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="choose a convention; `statref problems NAME` lists them",
    )
    command.add_argument(
        "--dtype", choices=["float64", "float32"], default="float64", help="default: float64"
    )
    command.add_argument(
        "--accuracy",
        type=float,
        metavar="E",
        help="the relative error to allow on benign inputs (default in float64: 1e-9, or 1e-5 for "
        "an iterative problem)",
    )
    command.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="statref",
        description="Judge an implementation against certified answers, and say why it is wrong.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, purpose: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("--json", action="store_true", help="print JSON instead")
        return command

    problems = add("problems", "list the problems, or describe one")
    problems.add_argument("problem", nargs="?", metavar="NAME")

    check = add("check", "judge an implementation on generated cases")
    check.add_argument("problem", metavar="PROBLEM", help="a problem's name, or `all`")
    check.add_argument("target", metavar="TARGET", help=TARGET)
    check.add_argument(
        "--level",
        choices=["basic", "hard"],
        default="hard",
        help="basic: is the formula right? hard (the default): is it numerically sound too?",
    )
    _add_task_options(check)
    check.add_argument("--replay", metavar="ID", help="run one case of an earlier report")

    identify = add("identify", "name the convention that an implementation follows")
    identify.add_argument("problem", metavar="PROBLEM")
    identify.add_argument("target", metavar="TARGET", help="as for `check`")
    _add_task_options(identify)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has Greek
    try:
        from statref.oracle.commands import run

        status = run(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
