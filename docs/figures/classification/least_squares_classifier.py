import numpy as np
from matplotlib.figure import Figure

from statref.classification import fit_least_squares_classifier, fit_logistic


def outliers(figure: Figure) -> None:
    generator = np.random.default_rng(3)
    centres = np.repeat([[-1, 1], [1, -1], [8, -4]], [40, 40, 12], axis=0)
    X = centres + generator.normal(size=(92, 2)) @ [[0.9, 0.5], [0.1, 0.8]]
    y, across = np.arange(92) >= 40, np.array([-5, 11])
    methods = {"least squares": fit_least_squares_classifier, "logistic": fit_logistic}
    for axes, n in zip(figure.subplots(1, 2, sharey=True), (80, 92), strict=True):
        axes.scatter(*X[:40].T, s=10, color="C0")
        axes.scatter(*X[40:n].T, s=10, color="C1", marker="^")
        for (name, method), style in zip(methods.items(), ("C3--", "k-"), strict=True):
            fit = method(X[:n], y[:n])
            axes.plot(
                across, -(fit.coef[0] * across + fit.intercept) / fit.coef[1], style, label=name
            )
        axes.set(xlim=across, ylim=(-7, 5), xticks=[], yticks=[])
    figure.axes[0].legend(loc="lower right")
