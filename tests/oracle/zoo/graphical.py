from itertools import pairwise, product

import numpy as np

from tests.oracle.zoo import right, wrong


def soft(values, thresholds):
    return np.where(values < 0, -1, 1) * np.maximum(abs(values) - thresholds, 0)


@right("graphical_lasso")
def column_by_column(covariance, penalty, on_diagonal=1, tolerance=None):
    """Friedman, Hastie and Tibshirani's method: a lasso for each column of the covariance."""
    d = len(covariance)
    tolerance = tolerance or np.finfo(covariance.dtype).eps ** 0.6
    W = covariance + on_diagonal * penalty * np.eye(d, dtype=covariance.dtype)
    B = np.zeros_like(W)  # column j regresses variable j on the others
    for _ in range(300):
        last = B.copy()
        for j in range(d):
            others = np.delete(np.arange(d), j)
            for i in [*others] * 3:
                B[i, j] = 0
                B[i, j] = soft(covariance[i, j] - W[i] @ B[:, j], penalty) / W[i, i]
            W[others, j] = W[j, others] = W[others] @ B[:, j]
        if abs(B - last).max() < tolerance:
            break
    return {"precision": (np.eye(d) - B) / (np.diag(W) - (W * B).sum(axis=0))}


@right("graphical_lasso", diagonal="free")
@wrong("graphical_lasso", "another convention", "diagonal=free")
def free_diagonal(covariance, penalty):
    return column_by_column(covariance, penalty, on_diagonal=0)


@wrong("graphical_lasso", "wrong", "S160")
def rewards_the_norm(covariance, penalty):
    """Gradient ascent on the printed objective, in the metric of the log determinant."""
    theta = np.linalg.inv(covariance)
    for _ in range(60):
        slope = np.linalg.inv(theta) - covariance + penalty * np.where(theta < 0, -1, 1)
        theta += 0.5 * theta @ slope @ theta
        theta = (theta + theta.T) / 2
    return {"precision": theta}


@wrong("graphical_lasso", "wrong", "S161")
def against_the_log_likelihood_of_fifty(covariance, penalty):
    return column_by_column(covariance, 2 * penalty / 50)


@wrong("graphical_lasso", "wrong", "formula differs")
def thresholded_inverse(covariance, penalty):
    return {
        "precision": np.linalg.inv(
            soft(covariance, penalty) + 2 * penalty * np.eye(len(covariance))
        )
    }


@wrong("graphical_lasso", "wrong", "formula differs")
def identity(covariance, penalty):
    return {"precision": np.eye(len(covariance))}


@wrong("graphical_lasso", "inaccurate", "stops early")
def loose_tolerance(covariance, penalty):
    return column_by_column(covariance, penalty, tolerance=1e-2)


def paths(edges, path, end):
    """Every path that continues this one to the end, whichever way its edges point."""
    if path[-1] == end:
        yield path
        return
    for u, v in [*edges, *(edge[::-1] for edge in edges)]:
        if u == path[-1] and v not in path:
            yield from paths(edges, [*path, v], end)


def all_paths(edges, a, b):
    return (path for u, v in product(a, b) for path in paths(edges.tolist(), [u], v))


@right("separation")
@wrong("d_separation", "wrong", "arrows dropped")
def every_path_meets_given(n_nodes, edges, a, b, given):
    return {"separated": all(set(path) & set(given) for path in all_paths(edges, a, b))}


def search(n_nodes, edges, a, b, given, rounds=None, both_ways=True):
    seen = np.isin(range(n_nodes), a)
    tails, heads = (np.vstack([edges, edges[:, ::-1]]) if both_ways else edges).T
    for _ in range(rounds or n_nodes):
        seen[heads[seen[tails]]] = True
        seen[given] = False
    return {"separated": not seen[b].any()}


@wrong("separation", "wrong", "only from their first node")
def one_way_edges(**query):
    return search(**query, both_ways=False)


@wrong("separation", "wrong", "some pair")
def any_for_all(a, b, **query):
    return {"separated": any(search(a=[u], b=[v], **query)["separated"] for u in a for v in b)}


@wrong("separation", "wrong", "formula differs")
def says_connected(**query):
    return {"separated": not search(**query)["separated"]}


@wrong("separation", "wrong", family="long_chain")
def fixed_depth(**query):
    return search(**query, rounds=100)


@right("d_separation")
def every_path_is_blocked(n_nodes, edges, a, b, given, generations=None):
    arrows, opened = set(map(tuple, edges.tolist())), set(given)
    for _ in range(min(n_nodes, 10) if generations is None else generations):
        opened |= {parent for parent, child in arrows if child in opened}

    def blocked(path):
        return any(
            node not in opened if {(before, node), (after, node)} <= arrows else node in given
            for (before, node), (_, after) in pairwise(pairwise(path))
        )

    return {"separated": all(map(blocked, all_paths(edges, a, b)))}


@wrong("d_separation", "wrong", "not by its descendants")
def forgets_descendants(**query):
    return every_path_is_blocked(**query, generations=0)


@wrong("d_separation", "wrong", "child first")
def child_first(edges, **query):
    return every_path_is_blocked(edges=edges[:, ::-1], **query)


@wrong("d_separation", "wrong", "moral graph of all")
def moralises_everything(edges, **query):
    married = [(u, v) for (u, child), (v, same) in product(edges, edges) if child == same]
    return search(edges=np.array([*edges, *married], int).reshape(-1, 2), **query)
