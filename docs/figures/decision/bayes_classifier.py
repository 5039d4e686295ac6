import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from statref.decision import bayes_classify, class_posterior


def regions(figure: Figure) -> None:
    x, prior, other = np.linspace(-4, 5, 400), [0.6, 0.4], 1.7
    log_densities = norm.logpdf(x[:, None], [-0.8, 1.4], [1.1, 1.0])
    joint = np.exp(log_densities) * prior
    best = x[bayes_classify(class_posterior(log_densities, prior)).argmax()]
    between = (best <= x) & (x <= other)

    axes = figure.subplots()
    axes.plot(x, joint, label=["$p(x, -1)$", "$p(x, +1)$"])
    axes.fill_between(x, joint.min(axis=1), color="C4", alpha=0.4, lw=0, label="Bayes error")
    axes.fill_between(
        x, joint[:, 0], joint[:, 1], where=between, color="C3", alpha=0.4, lw=0, label="extra error"
    )
    axes.axvline(best, color="black", linewidth=1)
    axes.axvline(other, color="black", linewidth=1, linestyle="--")
    axes.set_xticks([best, other], ["Bayes", "another"])
    axes.set(xlabel="boundary on the input $x$", ylabel="joint density", ylim=(0, None))
    axes.legend(loc="upper right")
