"""The `statref` command."""

import json
import shlex
import subprocess
import sys

import pytest

from statref import oracle
from statref.cli import main

SOURCE = """
import os
import numpy as np

def gaussian_mle(X):
    print("chatter")
    os.write(1, b"more chatter")
    return {"mean": X.mean(axis=0)}

def unbiased(X):
    return {"covariance": np.cov(X.T)}

def shouting(X):
    raise LookupError("[bold]\\x1b[31m[/nothing]")

number = 3
"""


@pytest.fixture
def statref(tmp_path, monkeypatch, capfd):
    (tmp_path / "my_estimates.py").write_text(SOURCE)
    (tmp_path / "broken.py").write_text("raise SystemExit('no\\ngood')")
    (tmp_path / "empty.py").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return lambda line: (main(shlex.split(line)), *capfd.readouterr())


def test_problems_lists_and_describes_them_all(statref):
    status, listing, _ = statref("problems")
    assert status == 0
    assert [line.split()[0] for line in listing.splitlines()] == oracle.problem_names()
    described = json.loads(statref("problems --json")[1])["problems"]
    assert [problem["name"] for problem in described] == oracle.problem_names()
    text = " ".join(statref("problems kernel_ridge")[1].split())
    for words in (
        "X n × d",
        "σ; positive; only with kernel=rbf",
        "rbf (the default), poly",
        "S073",
    ):
        assert words in text


@pytest.mark.parametrize("place", ["my_estimates", "my_estimates.py"])
def test_a_pass_exits_with_0_and_chatter_stays_out_of_the_json(statref, place):
    status, out, err = statref(f"check gaussian_mle {place}:gaussian_mle --json --seed 0")
    report = json.loads(out)
    assert (status, report["ok"], report["level"]) == (0, True, "hard")
    assert report["unchecked"] == ["covariance"]
    assert "more chatter" in err


def test_a_failure_exits_with_1_and_its_last_line_replays_it(statref):
    line = (
        "check gaussian_mle my_estimates.py:unbiased --level basic --dtype float32 --accuracy 0.01"
    )
    status, out, _ = statref(line)
    assert (status, out.splitlines()[0]) == (1, "gaussian_mle: another convention")
    status, again, _ = statref(out.splitlines()[-1].split("statref ")[1])
    assert status == 1 and "0 of 1 case passed (float32, accuracy 0.01)" in again
    assert again.splitlines()[-7:-2] == out.splitlines()[-7:-2]


def test_users_words_are_neither_markup_nor_escapes(statref):
    _, out, _ = statref("check gaussian_mle my_estimates.py:shouting --level basic")
    assert r"[bold]\x1b[31m[/nothing]" in out and "\x1b" not in out


def test_options_reach_the_problem_and_the_adapter(statref):
    status, out, _ = statref("check ridge sklearn --level basic --set intercept=none")
    assert status == 0 and "intercept=none" in out


def test_all_prints_a_table(statref):
    status, out, _ = statref("check all my_estimates.py")
    assert status == 0 and out.splitlines()[0] == "my_estimates.py: 1 of 1 problems pass at hard"
    assert out.splitlines()[-1].split() == ["gaussian_mle", "passed", "passed"]
    status, out, _ = statref("check all scipy --level basic --set intercept=none --json")
    table = json.loads(out)
    assert status == 0 and table["ok"] and table["target"].startswith("scipy 1.")
    assert {"intercept": "none"} in [report["options"] for report in table["reports"]]


def test_all_names_the_families_that_fail(statref, tmp_path):
    (tmp_path / "naive.py").write_text(
        "from tests.oracle.zoo.gaussian import one_pass as gaussian_mle\n"
        "from tests.oracle.zoo.ridge import dual_form as ridge\n"
    )
    status, out, _ = statref("check all naive.py")
    assert status == 1 and "0 of 2 problems" in out
    assert "gaussian_mle passed wrong: offsets" in " ".join(out.split())
    assert "ridge another convention" in " ".join(out.split())


def test_identify(statref):
    found = statref("identify gaussian_mle my_estimates.py:unbiased")
    assert found[:2] == (0, "gaussian_mle: matches the unbiased divisor n − 1\n")
    status, out, _ = statref("identify gaussian_mle my_estimates.py:shouting --json")
    assert (status, json.loads(out)["match"]) == (1, None)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("problems rigde", "did you mean ridge?"),
        ("check rigde reference", "did you mean ridge?"),
        ("check ridge nowhere:fit", "cannot import nowhere: ModuleNotFoundError"),
        ("check ridge nowhere.py:fit", "there is no file nowhere.py"),
        ("check ridge broken.py:fit", r"SystemExit: no\ngood"),
        ("check ridge my_estimates.py:fit", "my_estimates.py has no function 'fit'"),
        ("check ridge my_estimates.py:number", "not a function"),
        ("check ridge my_estimates", "is not MODULE:FUNCTION"),
        ("check ridge scipy", "no adapter for 'scipy'"),
        ("check ridge reference --set intercept", "--set takes KEY=VALUE"),
        ("check ridge reference --set seed=1", "no option 'seed'"),
        ("check ridge reference --seed -1", "seed must be"),
        ("check ridge reference --accuracy nan", "accuracy holds NaN"),
        ("check ridge reference --replay x", "is not a case"),
        ("check all reference --replay x", "needs one problem"),
        ("check all scipy --set colour=red", "the option 'colour'"),
        ("check all my_estimates.py:unbiased", "not the function"),
        ("check all empty.py", "no function that is named after a problem"),
    ],
)
def test_a_usage_error_gets_one_line_and_status_2(statref, line, words):
    status, out, err = statref(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("statref: ") and words in err


def test_a_broken_harness_is_not_blamed_on_the_implementation(statref, monkeypatch):
    monkeypatch.setattr("statref.oracle.api.seeded", lambda *arguments: 1 / 0)
    status, _, err = statref("check ridge reference")
    assert status == 2 and "the oracle itself failed: ZeroDivisionError" in err


def test_heavy_imports_wait_until_they_are_needed():
    code = (
        "import sys, statref.cli; assert 'numpy' not in sys.modules\n"
        "statref.cli.main(['problems', 'ridge'])\n"
        "assert not {'sklearn', 'statsmodels', 'networkx', 'hypothesis'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
