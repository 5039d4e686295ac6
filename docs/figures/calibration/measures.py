import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from statref.calibration import beta_map, quantile_calibration_curve, reliability_curve


def reliability(figure: Figure) -> None:
    rng = np.random.default_rng(0)
    chance = rng.random(20_000)
    labels = rng.random(20_000) < chance
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="black", linewidth=0.6)
    for name, boldness in {"calibrated": 1, "too bold": 3, "too timid": 0.4}.items():
        curve = reliability_curve(beta_map(chance, boldness, boldness, 0), labels)
        axes.plot(curve.predicted, curve.observed, "o-", label=name)
    axes.set(xlabel="predicted probability", ylabel="rate of positives")
    axes.legend()


def coverage(figure: Figure) -> None:
    y, levels = np.random.default_rng(0).normal(size=5000), np.linspace(0.01, 0.99, 50)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="black", linewidth=0.6)
    for name, forecast in {
        "calibrated": (0, 1),
        "too narrow": (0, 0.4),
        "too low": (-0.7, 1),
    }.items():
        quantiles = np.tile(norm.ppf(levels, *forecast), (len(y), 1))
        axes.plot(levels, quantile_calibration_curve(y, quantiles), label=name)
    axes.set(xlabel=r"level $\tau$", ylabel="share below the quantile")
    axes.legend()
