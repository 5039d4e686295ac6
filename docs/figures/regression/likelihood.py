import numpy as np
from matplotlib.figure import Figure

from statref.regression import fit_maximum_likelihood, log_likelihood


def noise(figure: Figure) -> None:
    generator = np.random.default_rng(1)
    x = generator.uniform(0, 10, 30)
    y = 1 + 0.5 * x + generator.normal(size=len(x))
    fit = fit_maximum_likelihood(x, y)
    model, profile = figure.subplots(1, 2)
    model.plot(x, y, "o", color="black", markersize=3)
    model.plot([0, 10], fit.predict([0, 10]), color="C0")
    z = np.linspace(-3, 3, 60)
    for place in (1.5, 4.5, 7.5):
        heights = fit.predict([place]) + fit.rms_error * z
        model.fill_betweenx(
            heights, place, place + 1.5 * np.exp(-(z**2) / 2), color="C1", alpha=0.4
        )
    model.set(xlabel="$x$", ylabel="$y$", title="the model")

    sigmas = np.linspace(0.45, 2.5, 80)
    profile.plot(sigmas, [log_likelihood(y, fit.predict(x), sigma**2) for sigma in sigmas])
    profile.plot(fit.rms_error, fit.log_likelihood, "o", color="C1", markersize=6)
    profile.set(xlabel=r"noise $\sigma$", title="the log likelihood")
