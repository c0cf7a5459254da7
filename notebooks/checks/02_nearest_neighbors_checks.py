"""Nearest neighbors."""

from functools import partial
from typing import Any

import numpy as np

from lecture_lib.checks import (
    Array,
    Cases,
    Exercise,
    Rng,
    as_classifier,
    flat,
    floats,
    hard,
    labels,
    numbers,
    pixels,
    shared_causes,
    uint8,
)

NEAREST_WINS = "a tied vote goes to the label that comes first. In this course it goes to the smallest label."
LARGEST_WINS = "a tied vote goes to the largest label. In this course it goes to the smallest."
FARTHEST = "you pick the farthest examples. A small distance means a near neighbor."


def l1_distances(X: Array, x: Array, *, dtype: Any = float, size: Any = np.abs) -> Array:
    return flat(size(X.astype(dtype or X.dtype) - x)).sum(axis=1)


def l1_cases(rng: Rng) -> Cases:
    yield "", floats([[1, 5], [4, 0], [2, 3]]), floats([2, 3])
    yield "the values are uint8", uint8([[10, 200], [20, 150]]), uint8([20, 190])
    yield "there are as many examples as features", numbers(rng, 3, 3), numbers(rng, 3)
    yield "there is only one example", numbers(rng, 1, 4), numbers(rng, 4)
    yield "each example is an image", pixels(rng, 3, 2, 2).astype(float), pixels(rng, 2, 2).astype(float)
    yield "the examples are color images in uint8", pixels(rng, 5, 16, 16, 3), pixels(rng, 16, 16, 3)


def k_nearest(distances: Array, k: int) -> Array:
    return distances.argsort(axis=1, kind="stable")[:, :k]


def nearest_cases(rng: Rng) -> Cases:
    yield "", floats([[7, 2, 9, 4], [1, 8, 3, 6]]), 2
    yield "some distances are equal", floats([[5, 3, 5, 3, 3]]), 4
    yield "k is 1", rng.permutation(12).reshape(3, 4), 1
    yield "k is the number of training examples", rng.permutation(10).reshape(2, 5), 5
    yield "many distances are equal, so the sort must be stable", rng.integers(3, size=(1, 24)), 9
    yield "many distances are equal, so the sort must be stable", rng.integers(4, size=(3, 300)), 40
    yield "there are many training examples", rng.permutation(2000)[None], 700


def majority_vote(votes: Array, *, tie: str = "smallest") -> Any:
    classes, counts = np.unique(votes, return_counts=True)
    leaders = classes[counts == counts.max()]
    if tie == "first":
        return votes[np.isin(votes, leaders)][0]
    return leaders[0] if tie == "smallest" else leaders[-1]


def vote_cases(rng: Rng) -> Cases:
    low, middle, high = np.sort(rng.choice(np.arange(10, 90), 3, replace=False))
    yield "", np.array([7, 3, 7, 9, 7])
    yield "the winner is neither first nor in the middle", np.array([middle, high, low, high, high, low, 5])
    yield "two labels are tied", np.array([high, middle, middle, high, low])
    yield "three labels are tied", np.array([middle, high, low])
    yield "the labels are strings", labels(rng, ["bag", "coat", "shirt"], rng.permutation([1, 2, 3]))
    yield "the labels are strings, and tied", np.array(["coat", "shirt", "bag", "coat", "shirt", "bag"])
    yield "a label is negative", labels(rng, [-low, 1], [3, 2])
    yield "the winner has fewer than half of the votes", labels(rng, [1, 2, 3, 4], [2, 3, 1, 2])


def knn(
    k: int,
    X: Array,
    y: Array,
    X_new: Array,
    *,
    dtype: Any = float,
    size: Any = np.abs,
    elect: Any = majority_vote,
    stable: bool = True,
) -> Array:
    table = np.array([l1_distances(X, x, dtype=dtype, size=size) for x in X_new])
    nearest = k_nearest(table, k) if stable else table.argsort()[:, :k]
    return np.array([elect(y[row]) for row in nearest])


def knn_cases(rng: Rng) -> Cases:
    line = floats([[0], [2], [3], [8], [9]])
    yield "", 3, line, np.array([4, 6, 6, 4, 4]), floats([[0], [7]])
    yield "the values are uint8", 1, uint8([[10], [200]]), np.array([0, 1]), uint8([[11], [190]])
    yield "the votes are tied", 2, line, np.array([5, 3, 8, 1, 2]), floats([[0], [3], [9]])
    yield "L1 and L2 disagree", 1, floats([[2, 2], [3, 0]]), np.array([0, 1]), floats([[0, 0]])
    words = labels(rng, ["bag", "coat"], [2, 3])
    yield "the labels are strings", 3, numbers(rng, 5, 2), words, numbers(rng, 3, 2)
    y = labels(rng, [2, 5, 11], 10)
    yield "many distances are equal", 4, numbers(rng, 30, 2) // 4, y, numbers(rng, 12, 2) // 4
    yield "the examples are images in uint8", 5, pixels(rng, 30, 3, 2, 3), y, pixels(rng, 12, 3, 2, 3)
    yield "every training example votes", 5, line, np.array([1, 2, 2, 1, 2]), floats([[0], [8]])
    yield "all distances are equal", 1, np.ones((4, 1)), np.array([2, 1, 0, 1]), floats([[0]])
    crowd = rng.integers(3, size=(200, 1)).astype(float)
    yield "many distances are equal", 3, crowd, rng.integers(20, size=200), floats([[0], [1], [2]])


def winners_position(votes: Array) -> int:
    return int(np.unique_counts(votes).counts.argmax())


EXERCISES = [
    Exercise(
        l1_distances,
        l1_cases,
        [
            (shared_causes.WRAPS, partial(l1_distances, dtype=None)),
            (
                "the differences keep their signs, so one that is too high cancels one that is too low.",
                partial(l1_distances, size=np.positive),
            ),
            (
                "you drop the sign after adding up. By then, differences have already canceled.",
                lambda X, x: abs(l1_distances(X, x, size=np.positive)),
            ),
            (
                "you average the differences. The L1 distance is their sum.",
                lambda X, x: l1_distances(X, x) / x.size,
            ),
            (
                "you sum over the examples, which leaves a number per feature. We want one per example.",
                lambda X, x: abs(floats(X) - x).sum(axis=0),
            ),
            (
                "you sum over one axis only. An image has several, and all of its pixels count.",
                lambda X, x: abs(floats(X) - x).sum(axis=1),
            ),
            (
                "this is the L2 distance. L1 needs neither squares nor a root.",
                lambda X, x: np.sqrt(l1_distances(X, x, size=np.square)),
            ),
            (
                "you subtract the sizes of the values. Take the size of each difference.",
                lambda X, x: l1_distances(abs(X), abs(x), size=np.positive),
            ),
            (
                "you keep only the largest difference. The L1 distance is the sum of all of them.",
                lambda X, x: flat(abs(floats(X) - x)).max(axis=1),
            ),
            ("you square the differences. L1 adds up their sizes.", partial(l1_distances, size=np.square)),
        ],
        hard=[
            hard.fractions("X", "x"),
            hard.as_bytes("X", "x"),
            hard.each_row("X"),
            hard.one_feature("X", "x"),
            hard.any_size("X", "x"),
        ],
        library=["pairwise_distances", "KNearestNeighbors"],
    ),
    Exercise(
        k_nearest,
        nearest_cases,
        [
            (FARTHEST, lambda d, k: k_nearest(-d, k)),
            (
                "you keep the end of the sorted order, where the largest distances are.",
                lambda d, k: k_nearest(d, d.shape[1])[:, -k:],
            ),
            (
                "these are the smallest distances themselves. We need their positions, to look up labels.",
                lambda d, k: np.sort(d)[:, :k],
            ),
            (
                "you keep the first k rows. Each row is one query, and needs its own first k entries.",
                lambda d, k: k_nearest(d, d.shape[1])[:k],
            ),
            (
                "you put equal distances in an order of their own. np.argpartition and NumPy's default sort "
                "are not stable.",
                lambda d, k: d.argsort()[:, :k],
            ),
            ("you skip the nearest example. Positions start at 0.", lambda d, k: k_nearest(d, k + 1)[:, 1:]),
            (
                "np.argpartition finds the k nearest, but leaves them and their ties in no particular order.",
                lambda d, k: d.argpartition(k - 1)[:, :k],
            ),
            (
                "np.argpartition finds the k nearest, but leaves them and their ties in no particular order.",
                lambda d, k: d.argpartition(k)[:, :k],
            ),
            (
                "you find the right examples, but list them by position. The nearest should come first.",
                lambda d, k: np.sort(k_nearest(d, k)),
            ),
            (
                "equal distances all get the first of their positions, as `index` gives it. Each position"
                " may appear once.",
                lambda d, k: [[row.index(x) for x in sorted(row)[:k]] for row in d.tolist()],
            ),
            (
                "of equal distances you put the larger position first, as reversing a sorted order does.",
                lambda d, k: d.shape[1] - 1 - k_nearest(d[:, ::-1], k),
            ),
            (
                "you sort down the columns. Each row is one query, and is sorted by itself.",
                lambda d, k: d.argsort(axis=0, kind="stable")[:, :k],
            ),
            (
                "`[:, k]` picks one column. `[:, :k]` keeps the first k.",
                lambda d, k: k_nearest(d, d.shape[1])[:, k],
            ),
            ("you keep k + 1 positions. The slice [:k] holds k.", lambda d, k: k_nearest(d, k + 1)),
            (
                "you return the whole sorted order. Keep only the first k of each row.",
                lambda d, k: k_nearest(d, d.shape[1]),
            ),
        ],
        hard=[hard.fractions("distances"), hard.any_size("distances"), hard.each_row("distances")],
    ),
    Exercise(
        majority_vote,
        vote_cases,
        [
            (NEAREST_WINS, partial(majority_vote, tie="first")),
            (LARGEST_WINS, partial(majority_vote, tie="largest")),
            (
                shared_causes.POSITION_FOR_LABEL,
                lambda votes: np.unique(votes, return_counts=True)[1].argmax(),
            ),
            (
                "you return how many votes the winner got, and not who won.",
                lambda votes: np.unique(votes, return_counts=True)[1].max(),
            ),
            ("you average the labels. Labels are names: halfway between 3 and 7 is no compromise.", np.mean),
            (
                "np.bincount counts only whole numbers from 0 up, and labels can be anything that sorts.",
                lambda votes: np.bincount(votes).argmax(),
            ),
            (
                "you break a tie by comparing the labels as text, where 10 comes before 9.",
                lambda votes: max(sorted(votes, key=str), key=list(votes).count),
            ),
            ("the nearest neighbor decides alone. All the votes count.", lambda votes: votes[0]),
            (
                "you look the winner's position up in `votes`. It is a position in the sorted list of "
                "different labels.",
                lambda votes: votes[np.unique_counts(votes).counts.argmax()],
            ),
            (
                "you take the middle label. Labels are names, and the middle one need not be the most "
                "frequent.",
                lambda votes: np.sort(votes)[len(votes) // 2],
            ),
            (
                "you take the middle label. Labels are names, and the middle one need not be the most "
                "frequent.",
                np.median,
            ),
            ("you return the largest label. We want the most frequent one.", max),
            (
                "you return the rarest label. We want the most frequent one.",
                lambda votes: np.unique(votes)[np.unique_counts(votes).counts.argmin()],
            ),
        ],
        hard=[hard.any_labels("votes"), hard.one_row("votes")],
    ),
    Exercise(
        knn,
        knn_cases,
        [
            (shared_causes.WRAPS, partial(knn, dtype=None)),
            (FARTHEST, partial(knn, size=lambda d: -abs(d))),
            (NEAREST_WINS, partial(knn, elect=partial(majority_vote, tie="first"))),
            (
                "only the nearest neighbor has a say. All k of them should vote.",
                lambda k, *data: knn(1, *data),
            ),
            ("you measure with L2. This classifier uses L1.", partial(knn, size=np.square)),
            (
                "you return positions in the training set. Look up the labels at those positions.",
                lambda k, X, y, X_new: knn(k, X, np.arange(len(y)), X_new),
            ),
            (
                shared_causes.POSITION_FOR_LABEL,
                lambda k, X, y, X_new: knn(k, X, np.unique_inverse(y).inverse_indices, X_new),
            ),
            (LARGEST_WINS, partial(knn, elect=partial(majority_vote, tie="largest"))),
            (
                "the differences keep their signs, so they cancel. A distance adds up their sizes.",
                partial(knn, size=np.positive),
            ),
            (
                "your sort puts equal distances in an order of its own. NumPy's default sort is not stable.",
                partial(knn, stable=False),
            ),
            (
                "equal distances are ordered by label, as sorting pairs does. They should keep their "
                "training order.",
                lambda k, X, y, X_new: knn(k, X[y.argsort(kind="stable")], np.sort(y), X_new),
            ),
            (
                "the first k training examples vote, wherever they lie. If you sort the distances, their "
                "labels must go into the same order.",
                lambda k, X, y, X_new: knn(k, X[:k], y[:k], X_new),
            ),
            ("three neighbors vote, whatever k is.", lambda k, *data: knn(3, *data)),
            (
                "you return the winner's position among the different votes. Look its label up.",
                partial(knn, elect=winners_position),
            ),
            (
                "you look the winner's position up in the votes. It is a position in the sorted list of "
                "different labels.",
                partial(knn, elect=lambda votes: votes[winners_position(votes)]),
            ),
            (
                "you skip the nearest example. Positions start at 0.",
                lambda k, *data: knn(k + 1, *data, elect=lambda votes: majority_vote(votes[1:])),
            ),
        ],
        use=as_classifier,
        class_name="NeighborClassifier",
        library=["KNearestNeighbors"],
        hard=[
            hard.fractions("X", "X_new"),
            hard.as_bytes("X", "X_new"),
            hard.any_labels("y"),
            hard.each_row("X_new"),
        ],
    ),
]
