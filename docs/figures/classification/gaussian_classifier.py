import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_wine

from statref.classification import fit_lda, fit_qda


def boundaries(figure: Figure) -> None:
    X, y = load_wine(return_X_y=True)
    X = X[:, [0, 6]]
    u, v = np.meshgrid(np.linspace(10.8, 15, 120), np.linspace(0, 5.2, 120))
    methods = {"shared covariance": fit_lda, "one for each class": fit_qda}
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (title, method) in zip(panels, methods.items(), strict=True):
        scores = method(X, y).log_joint(np.column_stack([u.ravel(), v.ravel()]))
        for k, marker in enumerate("o^s"):
            lead = scores[:, k] - np.delete(scores, k, axis=1).max(axis=1)
            axes.contour(u, v, lead.reshape(u.shape), [0], colors="black", linewidths=1)
            axes.scatter(*X[y == k].T, s=8, color=f"C{k}", marker=marker)
        axes.set(title=title, xlabel="alcohol")
    panels[0].set(ylabel="flavanoids")
