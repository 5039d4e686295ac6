import numpy as np
from matplotlib.figure import Figure

from statref.graphical import conditional, mutual_information


def common_cause(figure: Figure) -> None:
    states = np.arange(6)
    given_z = np.exp(-((states[:, None] - [1, 4]) ** 2) / 2.5)
    table = given_z[:, None, :] * given_z[None, :, :]
    figure.set_figheight(2.8)
    views = {"$p(x, y)$": {}, r"$p(x, y \mid z = 0)$": {2: 0}, r"$p(x, y \mid z = 1)$": {2: 1}}
    for axes, (title, evidence) in zip(figure.subplots(1, 3), views.items(), strict=True):
        p = conditional(table, [0, 1], evidence)
        axes.scatter(*np.indices(p.shape), s=2200 * p, marker="s", linewidths=0)
        axes.set_title(f"{title}\n{mutual_information(p, 0, 1):.2f} nats shared", fontsize=13)
        axes.set(xlabel="$x$", xticks=[], yticks=[], xlim=(-1, 6), ylim=(-1, 6), aspect="equal")
    figure.axes[0].set_ylabel("$y$")
