import numpy as np
from matplotlib.figure import Figure
from scipy.special import softmax

from statref.calibration import fit_dirichlet

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def simplex(figure: Figure) -> None:
    figure.set_figheight(4)
    rng = np.random.default_rng(0)
    chances = rng.dirichlet(np.ones(3), 2000)
    predictions = softmax(1.6 * np.log(chances) + [0.6, 0, 0], axis=1)
    fit = fit_dirichlet(predictions, rng.multinomial(1, chances).argmax(axis=1))
    grid = np.array([(i, j, 8 - i - j) for i in range(9) for j in range(9 - i)]) + 0.3
    grid /= grid.sum(axis=1, keepdims=True)
    start, moves = grid @ CORNERS, (fit.predict(grid) - grid) @ CORNERS
    axes = figure.subplots()
    axes.fill(*CORNERS.T, fill=False, edgecolor="black", linewidth=0.8)
    axes.quiver(*start.T, *moves.T, angles="xy", scale_units="xy", scale=1, color="C0")
    for k, corner in enumerate(CORNERS):
        axes.text(*corner + np.array([0, 0.03 if k == 2 else -0.06]), f"class {k}", ha="center")
    axes.set(aspect="equal")
    axes.set_axis_off()
