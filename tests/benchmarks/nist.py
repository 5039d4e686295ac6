"""Correct digits on NIST's eleven certified linear regression data sets.

    python -m tests.benchmarks.nist FOLDER

FOLDER holds the `.dat` files of the Statistical Reference Datasets. The limit is the score of
the exact solution for the design matrix as float64 holds it. The exit status is 1 if
`fit_least_squares` falls more than 0.3 digits short of it on any set, and 2 on a usage error.
"""

import argparse
import math
import re
import sys
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression
from statsmodels.regression.linear_model import OLS

from statref.regression import fit_least_squares, polynomial_features
from tests.regression.exact import exact_least_squares

SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
SETS += [f"Wampler{k}" for k in range(1, 6)]
CERTIFIED_DIGITS = 15
SHORTFALL = 0.3


def read(path):
    """X, y, whether there is an intercept, and the certified parameters, intercept first."""
    lines = path.read_text().splitlines()
    certified = dict(re.findall(r"^\s*B(\d+)\s+(\S+)", "\n".join(lines[30:60]), re.MULTILINE))
    if not certified:
        raise ValueError("it has no certified values")
    table = np.loadtxt(lines[60:], ndmin=2)
    X, free = table[:, 1:], "0" in certified
    if X.shape[1] == 1:
        X = polynomial_features(X, len(certified) - free)
    return X, table[:, 0], free, [Fraction(value) for value in certified.values()]


def design(X, free):
    return np.column_stack([np.ones(len(X)), X]) if free else X


def limit(X, y, free):
    return exact_least_squares(design(X, free), y)


def ours(X, y, free):
    fit = fit_least_squares(X, y, intercept="free" if free else "none")
    return [fit.intercept] * free + list(fit.coef)


def by_numpy(X, y, free):
    return np.linalg.lstsq(design(X, free), y)[0]


def by_scikit_learn(X, y, free):
    fit = LinearRegression(fit_intercept=free).fit(X, y)
    return [fit.intercept_] * free + list(fit.coef_)


def by_statsmodels(X, y, free):
    with warnings.catch_warnings(action="ignore"):  # that Filip looks singular to it
        return OLS(y, design(X, free)).fit().params


SOLVERS = {
    "limit": limit,
    "statref": ours,
    "numpy": by_numpy,
    "scikit-learn": by_scikit_learn,
    "statsmodels": by_statsmodels,
}


def digits(found, certified):
    """The number of correct digits in the worst parameter."""
    worst = max(abs(Fraction(f) / c - 1) for f, c in zip(found, certified, strict=True))
    return max(0.0, -math.log10(max(worst, 10.0**-CERTIFIED_DIGITS)))


def main(arguments=None):
    parser = argparse.ArgumentParser(
        "python -m tests.benchmarks.nist",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder, problems, missed = parser.parse_args(arguments).folder, {}, []
    for name in SETS:
        try:
            problems[name] = read(folder / f"{name}.dat")
        except (OSError, ValueError) as cause:
            parser.error(f"cannot read {name}.dat: {cause}")
    print(f"{'set':<9}" + "".join(f"{solver:>14}" for solver in SOLVERS))
    for name, (*problem, certified) in problems.items():
        score = {solver: digits(solve(*problem), certified) for solver, solve in SOLVERS.items()}
        print(f"{name:<9}" + "".join(f"{value:14.1f}" for value in score.values()))
        missed += [name] * (score["statref"] < score["limit"] - SHORTFALL)
    print(
        f"More than {SHORTFALL} digits short of the limit on {', '.join(missed)}."
        if missed
        else f"Within {SHORTFALL} digits of the limit on all {len(SETS)} sets."
    )
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
