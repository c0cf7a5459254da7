"""Search with NumPy and SciPy.

A shortcut answers most queries: a tree for few features, or a shortlist from quick estimates.
The queries that it cannot settle, because of ties, are compared with every example.
"""

import numpy as np
import scipy  # Its spatial package, which is slow to import, loads on first use.

from .arrays import TABLE, Neighbors, keep_smallest
from .ruler import Ruler
from .shortlist import Table, bounds_to_try, shortlist
from .threads import THREADS, Slices, in_threads

FEW_FEATURES = 8  # Up to here, a k-d tree beats comparing all pairs.


def search(X: np.ndarray, Q: np.ndarray, k: int, ruler: Ruler, l1_table: Table | None) -> Neighbors:
    """The k nearest rows of X for each row of Q."""
    N, D = X.shape
    distances, indices = np.empty((len(Q), k)), np.empty((len(Q), k), np.intp)
    by_tree = D <= FEW_FEATURES and len(Q) > 64 and not ruler.huge
    by_product = D > FEW_FEATURES and ruler.power == 2 and not ruler.huge
    bounds = bounds_to_try(ruler, by_product, l1_table)
    if by_tree:
        tree = scipy.spatial.KDTree(ruler.floats(X))

    def store(rows: np.ndarray, best: Neighbors) -> None:
        distances[rows], indices[rows] = ruler.distances(best[0]), best[1]

    def answer(part: slice, slices: Slices) -> None:
        rows = np.arange(part.start, part.stop)  # The queries that are not settled yet.
        if by_tree:
            found, where = tree.query(ruler.floats(Q[part]), k + 1, p=ruler.power)
            distances[part], indices[part] = ruler.unscaled(found[:, :-1]), where[:, :-1]
            # The tree puts equal distances in any order. The one extra neighbor shows a tie for last place.
            has_tie = (found[:, :-1] >= found[:, 1:] * (1 - 1e-12)).any(axis=1)
            rows = rows[has_tie]
        for bound in bounds:
            if len(rows):
                q = Q[part] if bound is bounds[0] else Q[rows]  # A slice needs no copy.
                best, unsettled = shortlist(X, q, k, ruler, bound, slices)
                store(rows, best)
                rows = rows[unsettled]
        for few in slices(len(rows), 256):
            store(rows[few], _compare_all(X, Q[rows[few]], k, ruler, slices))

    threads = THREADS if len(Q) * X.size > TABLE // 8 else 1  # Starting them takes longer than a tiny search.
    # On each route, take only so many queries at once that their tables stay small.
    if by_tree:
        in_threads(answer, len(Q), min(4096, TABLE // (8 * k), 64 * TABLE // N), threads)
    elif by_product:  # A matrix product has threads of its own.
        in_threads(answer, len(Q), min(2048, 2 * TABLE // max(D, 8 * k)), 1)
    else:
        in_threads(answer, len(Q), min(256, TABLE // (8 * max(D, k))), threads)
    return distances, indices


def _compare_all(X: np.ndarray, q: np.ndarray, k: int, ruler: Ruler, slices: Slices) -> Neighbors:
    """The sums and indices of the k nearest, from every distance."""
    best = np.full((len(q), k), np.inf, ruler.dtype), np.zeros((len(q), k), np.intp)
    entries_per_example = q.size if ruler.huge else max(q.shape)
    for part in slices(len(X), TABLE // 16 // entries_per_example):
        table = ruler.sums(q[:, None], X[part]) if ruler.huge else ruler.table(q, X[part])
        keep_smallest(best, table, part.start)
    return best
