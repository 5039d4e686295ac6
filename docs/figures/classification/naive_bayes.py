import numpy as np
from matplotlib.figure import Figure

from statref.classification import fit_naive_bayes


def copies(figure: Figure) -> None:
    x, y = np.array([0, 0, 0, 1, 1, 0, 0, 1, 1, 1]), np.repeat([0, 1], 5)
    counts, beliefs = range(1, 11), []
    for count in counts:
        X = np.tile(x[:, None], count)
        beliefs.append(fit_naive_bayes(X, y).probabilities(X)[-1, 1])
    axes = figure.subplots()
    axes.plot(counts, beliefs, "o-", label="naive Bayes")
    axes.axhline(y[x == 1].mean(), color="black", linestyle="--", label="share in the data")
    axes.set(xlabel="copies of one feature", ylabel=r"$p(y = 1 \mid x = 1)$", ylim=(0.5, 1))
    axes.legend(loc="center right")
