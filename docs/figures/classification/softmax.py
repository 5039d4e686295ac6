import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_iris

from statref.classification import fit_softmax


def shares(figure: Figure) -> None:
    iris, grid = load_iris(), np.linspace(1, 7, 200)
    fit = fit_softmax(iris.data[:, 2], iris.target_names[iris.target], 0.5)
    top, bottom = figure.subplots(2, sharex=True)
    top.plot(grid, fit.scores(grid))
    bottom.plot(grid, fit.probabilities(grid), label=fit.classes)
    top.set(ylabel="score")
    bottom.set(xlabel="petal length (cm)", ylabel="probability")
    figure.legend(loc="outside upper center", ncols=3)
