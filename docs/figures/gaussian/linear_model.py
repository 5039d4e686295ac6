import numpy as np
from matplotlib.figure import Figure

from statref import gaussian


def one_observation(figure: Figure) -> None:
    prior, y = gaussian.Gaussian(np.zeros(2), np.diag([2.0, 0.5])), 2.0
    posterior = gaussian.linear_posterior(prior.mean, prior.covariance, [[1, 1]], 0, 0.1, y)
    grid = np.linspace(-4, 4, 121)
    points = np.stack(np.meshgrid(grid, grid), axis=-1).reshape(-1, 2)
    axes, radius = figure.subplots(), gaussian.confidence_radius(0.95, 2)
    for label, law, colour in (("prior", prior, "C0"), ("posterior", posterior, "C1")):
        distances = gaussian.mahalanobis(points, law.mean, law.covariance).reshape(len(grid), -1)
        axes.contour(grid, grid, distances, levels=[radius], colors=colour)
        axes.plot(*law.mean, "o", color=colour, label=label)
    axes.plot(grid, y - grid, "--", color="black", linewidth=0.8, label="$x_1 + x_2 = 2$")
    axes.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$", xlim=(-5, 4.5), ylim=(-2, 2.8))
    axes.legend(loc="upper left")
