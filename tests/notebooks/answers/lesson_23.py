import math

import numpy as np
from scipy.spatial.distance import cdist

from . import ONE_AXIS, plant


@plant(
    (" / (size(a) * size(b))", "", "the dot products"),
    ("math.sqrt(np.sum(x * x))", "np.sum(x * x)", "squared lengths"),
    ("size(a) * size(b)", "size(A) * size(B)", "whole table"),
    ("size(a) * size(b)", "size(a)", "only the rows of A"),
    ("[[a @ b", "[[1 - a @ b", "cosine distance"),
)
def cosine_similarities(A, B):
    def size(x):
        return math.sqrt(np.sum(x * x))

    return [[a @ b / (size(a) * size(b)) for b in B] for a in A]


@plant(
    ("sorted(places)]", "places]", "class by class"),
    ("order[sorted(places)]", "np.sort(order[places])", "indices are sorted"),
    ("order[sorted(places)]", "sorted(places)", "positions in `order`"),
    ("places = []", "places, order = [], np.sort(order)", "given `order`"),
    ("[:n]", "[: n + 1]", "up to n + 1"),
    ("order[sorted(places)]", "y[order[sorted(places)]]", "the labels"),
)
def few_of_each(y, order, n):
    places = []
    for label in np.unique(y):
        places.extend(np.flatnonzero(y[order] == label)[:n])
    return order[sorted(places)]


@plant(
    ("sorted(distances)[count - 1]", "np.quantile(distances, percent / 100)", "between two distances"),
    ("math.ceil", "int", "distances down"),
    ("math.ceil", "round", "nearest whole number"),
    ("count - 1", "count", "one distance too many"),
    ("math.ceil", "1 + int", "exactly k distances"),
    ("percent * len(distances) / 100", "percent / 100 * len(distances)", "a rounding error"),
    ("sorted(distances)", "distances", "Sort them first"),
)
def accepting_threshold(distances, percent):
    count = math.ceil(percent * len(distances) / 100)
    return sorted(distances)[count - 1]


@plant(
    ('"euclidean"', '"sqeuclidean"', "squared distance"),
    ('"euclidean"', '"cityblock"', "L1 distances"),
    ("<= threshold", "< threshold", "equals the threshold"),
    ("min(row) <=", "max(row) <=", "as soon as one mean"),
    ("<= threshold", "<= np.inf", "never answer -1"),
)
def nearest_or_none(Z, means, threshold):
    rows = cdist(Z, means, "euclidean").tolist()
    return [row.index(min(row)) if min(row) <= threshold else -1 for row in rows]


@plant(
    (" * len(K.T) ** -0.5", "", "not divided by the root"),
    ("** -0.5", "** -1", "divide the scores by d"),
    ("len(K.T)", "len(K)", "number of keys"),
    ("axis=0", "axis=1", "over the queries"),
    ("axis=0", "axis=None", "over the whole table"),
    ("(e / e.sum(axis=0, keepdims=True))", "s", "scores as weights"),
    (" - s.max(axis=0, keepdims=True)", "", "overflows"),
    ("s.max(axis=0, keepdims=True)", "s.max()", "largest score of the whole table"),
)
def attend(Q, K, V):
    s = np.einsum("md,nd->mn", K, Q) * len(K.T) ** -0.5
    e = np.exp(s - s.max(axis=0, keepdims=True))
    return (e / e.sum(axis=0, keepdims=True)).T @ V


EQUIVALENT = {"accepting_threshold": {"np.sort(distances": ONE_AXIS}}
