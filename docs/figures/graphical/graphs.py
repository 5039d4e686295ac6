"""The drawings of nodes and edges, for all the pages of the chapter."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch

from statproof.graphical.bayesian_network import FIGURE_3
from statproof.graphical.markov_network import FIGURE_1
from statref.graphical import is_d_separated, maximal_cliques

Place = tuple[float, float]
RADIUS = 0.28


def draw(
    axes: Axes,
    places: dict[str, Place],
    edges: Sequence[tuple[int, int]],
    *,
    arrows: bool = False,
    seen: Collection[int] = (),
) -> None:
    centres = np.array(list(places.values()), dtype=float)
    for v, (name, centre) in enumerate(places.items()):
        axes.add_patch(Circle(centre, RADIUS, facecolor="white", edgecolor="black"))
        if v in seen:
            axes.add_patch(Circle(centre, RADIUS, facecolor="C4", alpha=0.5))
        axes.text(*centre, f"${name}$", ha="center", va="center", fontsize=15)
    for u, v in edges:
        step = RADIUS * (centres[v] - centres[u]) / np.linalg.norm(centres[v] - centres[u])
        style = {"arrowstyle": "-|>" if arrows else "-", "mutation_scale": 18, "color": "black"}
        ends = centres[u] + step, centres[v] - step
        axes.add_patch(FancyArrowPatch(*ends, shrinkA=0, shrinkB=0, **style))
    low, high = centres.min(axis=0) - 0.5, centres.max(axis=0) + 0.5
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    axes.axis("off")


def figure_1(figure: Figure) -> None:
    figure.set_figheight(2.5)
    axes, places = figure.subplots(), {"A": (0, 1.4), "B": (0, 0), "C": (1.5, 0.7), "D": (3.2, 0.7)}
    for k, clique in enumerate(maximal_cliques(4, FIGURE_1)):
        corners = np.array(list(places.values()))[list(clique)]
        axes.fill(*corners.T, color=f"C{k}", alpha=0.25, linewidth=58, joinstyle="round", zorder=0)
    draw(axes, places, FIGURE_1)


def star(figure: Figure, *, arrows: bool) -> None:
    figure.set_figheight(2.3)
    axes = figure.subplots()
    places = {"Y": (2, 1.4), "X_1": (0, 0), "X_2": (1.2, 0), "X_3": (2.4, 0), "X_d": (4, 0)}
    draw(axes, places, [(0, v) for v in range(1, 5)], arrows=arrows, seen=range(1, 5))
    axes.text(3.2, 0, r"$\cdots$", ha="center", va="center", fontsize=15)


def figure_2(figure: Figure) -> None:
    star(figure, arrows=False)


def figure_3(figure: Figure) -> None:
    figure.set_figheight(2.3)
    places = {"A": (0, 0), "B": (1, 1.4), "C": (2, 0), "D": (3, 1.4)}
    draw(figure.subplots(), places, FIGURE_3, arrows=True)


def figure_4(figure: Figure) -> None:
    star(figure, arrows=True)


def junctions(figure: Figure) -> None:
    kinds = {"chain": [(0, 2), (2, 1)], "fork": [(2, 0), (2, 1)], "collider": [(0, 2), (1, 2)]}
    figure.set_figheight(3.8)
    for row, given in zip(figure.subplots(2, 3), ([], [2]), strict=True):
        for axes, (name, edges) in zip(row, kinds.items(), strict=True):
            draw(
                axes, {"X": (0, 0), "Y": (1.4, 0), "Z": (0.7, 0.8)}, edges, arrows=True, seen=given
            )
            blocked = is_d_separated(3, edges, 0, 1, given)
            verdict, colour = ("blocked", "C0") if blocked else ("open", "C1")
            axes.set_title(f"{name}: {verdict}", color=colour, fontsize=14)
