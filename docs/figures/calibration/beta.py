import numpy as np
from matplotlib.figure import Figure

from statref.calibration import beta_map, fit_beta, fit_binning, fit_isotonic, fit_platt

GRID = np.linspace(0, 1, 400)


def maps(figure: Figure) -> None:
    families = {
        "both ends alike": [(1, 1, 0), (3, 3, 0), (0.3, 0.3, 0)],
        "lopsided": [(3, 0.3, 1), (0.3, 3, -1), (1, 1, 1)],
    }
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (title, family) in zip(panels, families.items(), strict=True):
        for abc in family:
            axes.plot(GRID, beta_map(GRID, *abc), label=str(abc))
        axes.set(title=title, xlabel="$q$")
        axes.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, -0.22),
            ncols=2,
            handlelength=1,
            columnspacing=1,
        )
    panels[0].set(ylabel=r"$\beta(q)$")


def compared(figure: Figure) -> None:
    figure.set_figheight(4.8)
    rng = np.random.default_rng(0)
    chance = rng.random(1000)
    scores, labels = beta_map(chance, 2.5, 2.5, 0), rng.random(1000) < chance
    fits = {"binning": fit_binning, "isotonic": fit_isotonic, "Platt": fit_platt, "beta": fit_beta}
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    for k, (axes, (name, fit)) in enumerate(zip(panels.flat, fits.items(), strict=True)):
        axes.plot(GRID, beta_map(GRID, 0.4, 0.4, 0), "--", color="black", linewidth=1)
        axes.plot(GRID, fit(scores, labels).predict(GRID), color=f"C{k}")
        axes.set(title=name, xlabel="score", ylabel="probability")
        axes.label_outer()
