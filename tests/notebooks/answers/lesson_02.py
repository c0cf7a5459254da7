from collections import Counter

import numpy as np

from . import ONE_AXIS, plant


@plant(
    ("np.float32(row) - x", "row - x", "wraps around"),
    ("abs(d).sum()", "d.sum()", "keep their signs"),
    ("abs(d).sum()", "abs(d.sum())", "after adding up"),
    (".sum()", ".mean()", "you average"),
    ("[abs(d).sum() for d in differences]", "sum(map(abs, differences))", "sum over the examples"),
    (".sum()", ".sum(0)", "one axis only"),
    ("abs(d).sum()", "np.linalg.norm(d)", "the L2 distance"),
    ("abs(d).sum()", "[abs(d).sum()]", "spare axis"),
    (
        "np.float32(row) - x for row in X]\n    return [abs(d)",
        "abs(np.float32(row)) - abs(x) for row in X]\n    return [d",
        "sizes of the values",
    ),
    ("np.float32(row) - x", "row.astype(int) - x.astype(int)", "loses the fractions"),
)
def l1_distances(X, x):
    differences = [np.float32(row) - x for row in X]
    return [abs(d).sum() for d in differences]


@plant(
    ("key=row.__getitem__", "key=(-row).__getitem__", "farthest"),
    ("[:k]", "[-k:]", "end of the sorted order"),
    ("range(len(row)), key=row.__getitem__", "row", "distances themselves"),
    ("[:k] for row in distances]", " for row in distances][:k]", "first k rows"),
    ("sorted(range(len(row)), key=row.__getitem__)", "np.argsort(row)", "not stable"),
    ("[:k]", "[1 : k + 1]", "skip the nearest"),
    ("sorted(range(len(row)), key=row.__getitem__)", "np.argpartition(row, k - 1)", "no particular order"),
    (
        "sorted(range(len(row)), key=row.__getitem__)[:k]",
        "sorted(np.argsort(row, kind='stable')[:k])",
        "list them by position",
    ),
    (
        "sorted(range(len(row)), key=row.__getitem__)",
        "[list(row).index(x) for x in sorted(row)]",
        "may appear once",
    ),
    ("range(len(row)), key", "range(len(row))[::-1], key", "larger position first"),
)
def k_nearest(distances, k):
    return [sorted(range(len(row)), key=row.__getitem__)[:k] for row in distances]


@plant(
    ("sorted(tally)", "tally", "comes first"),
    ("sorted(tally)", "sorted(tally)[::-1]", "largest label"),
    ("winner\n", "sorted(tally).index(winner)\n", "position of the winner"),
    ("winner\n", "tally[winner]\n", "how many votes"),
    ("winner\n", "votes.mean()\n", "average the labels"),
    ("winner\n", "np.argmax(np.bincount(votes))\n", "np.bincount counts only"),
    ("sorted(tally)", "sorted(tally, key=str)", "as text"),
    ("winner\n", "votes[0]\n", "decides alone"),
    ("winner\n", "votes[sorted(tally).index(winner)]\n", "up in `votes`"),
    ("winner\n", "sorted(votes)[len(votes) // 2]\n", "middle label"),
)
def majority_vote(votes):
    tally = Counter(votes.tolist())
    [(winner, _)] = Counter({label: tally[label] for label in sorted(tally)}).most_common(1)
    return winner


@plant(
    ("np.float64(a) - b", "a - b", "wraps around"),
    ("return np.abs(", "return -np.abs(", "farthest"),
    ("sorted(votes)", "votes", "comes first"),
    ("[: self.k]", "[:1]", "All k of them"),
    (
        "sorted(self.pairs, key=lambda pair: self.distance(pair[0], x))",
        "list(zip(sorted(self.distance(a, x) for a, _ in self.pairs), [y for _, y in self.pairs]))",
        "labels must go into the same order",
    ),
    ("np.abs(", "np.square(", "with L2"),
    ("zip(X, y)", "zip(X, range(len(y)))", "positions in the training set"),
    ("zip(X, y)", "zip(X, np.unique(y, return_inverse=True)[1])", "position of the winner"),
    ("sorted(votes)", "sorted(votes)[::-1]", "largest label"),
    ("np.abs(", "(", "keep their signs"),
    (
        "sorted(self.pairs, key=lambda pair: self.distance(pair[0], x))",
        "[self.pairs[i] for i in np.argsort([self.distance(a, x) for a, _ in self.pairs])]",
        "not stable",
    ),
    ("self.distance(pair[0], x))", "(self.distance(pair[0], x), pair[1]))", "ordered by label"),
    ("max(sorted(votes), key=votes.count)", "np.bincount(votes).argmax()", "renamed 0, 1, 2"),
)
class NeighborClassifier:
    def __init__(self, k):
        self.k = k

    def train(self, X, y):
        self.pairs = list(zip(X, y))
        return self

    def distance(self, a, b):
        return np.abs(np.float64(a) - b).sum()

    def predict(self, X):
        answers = []
        for x in X:
            nearest = sorted(self.pairs, key=lambda pair: self.distance(pair[0], x))[: self.k]
            votes = [label for _, label in nearest]
            answers.append(max(sorted(votes), key=votes.count))
        return answers


EQUIVALENT = {
    "majority_vote": {"argmax(axis=0)": ONE_AXIS},
    "NeighborClassifier": {"argmax(axis=0)": ONE_AXIS, "'stable', axis=0)": ONE_AXIS},
}
