"""Trees and forests."""

from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from lecture_lib.checks import Array, Cases, Exercise, Rng, floats, hard, numbers, within_lines

ENDLESS = (
    "Your code does not finish. Each step must move to a child of the current node, and the walk "
    "must stop at a node whose `left` is -1."
)
TWO_CLASSES = "your impurity knows only two classes. There can be more, and each has a share of its own."
ONE_TREE_DECIDES = "a single tree decides. Count the votes of all the trees that did not see the example."
ENTROPY_FOR_GINI = "you measure each group by its entropy. This exercise asks for the Gini impurity."


def count_entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float((shares * np.log(1 / shares)).sum())


def entropy_cases(rng: Rng) -> Cases:
    yield "", np.array([4, 2, 0, 2])
    yield "every class occurs", 1 + rng.choice(9, 3, replace=False)
    yield "one class has a single example", np.array([1, rng.integers(2, 9)])
    yield "one class does not occur", rng.permutation([0, *(2 + rng.choice(20, 4, replace=False))])
    yield "two classes have the same count", np.array([5, 5, rng.integers(6, 30)])
    yield "the group is pure", np.array([0, rng.integers(2, 9), 0])
    yield "there is only one class", np.array([rng.integers(2, 9)])


def log_of_zero(counts: Array) -> float:
    return count_entropy(counts) if counts.all() else np.nan


def gini(y: Array) -> Fraction:
    """Exact, so that two equal costs are recognized as equal."""
    return Fraction(1) - sum(Fraction(int(count), len(y)) ** 2 for count in np.bincount(y))


def allowed_splits(
    values: Array, y: Array, min_leaf: int, weights: str = "shares", impurity: Any = gini
) -> list[tuple[Fraction, float, float]]:
    """The cost of each allowed split, with the two values that it separates. The best comes first."""
    splits = []
    for below, above in pairwise(np.unique(values).tolist()):
        groups = y[values <= below], y[values > below]
        if min(len(group) for group in groups) >= min_leaf:
            weight = {
                "shares": [Fraction(len(group), len(y)) for group in groups],
                "sizes": [Fraction(len(group)) for group in groups],
                "halves": [Fraction(1, 2)] * 2,
                "ones": [Fraction(1)] * 2,
            }[weights]
            cost = weight[0] * impurity(groups[0]) + weight[1] * impurity(groups[1])
            splits.append((cost, below, above))
    return sorted(splits)


def best_threshold(
    values: Array,
    y: Array,
    min_leaf: int,
    *,
    weights: str = "shares",
    place: float = 0.5,
    impurity: Any = gini,
) -> tuple[float, float]:
    cost, below, above = allowed_splits(values, y, min_leaf, weights, impurity)[0]
    return below + place * (above - below), float(cost)


def larger_than_min_leaf(values: Array, y: Array, min_leaf: int) -> tuple[float, float]:
    if not allowed_splits(values, y, min_leaf + 1):
        return np.nan, np.inf
    return best_threshold(values, y, min_leaf + 1)


def between_equal_values(values: Array, y: Array, min_leaf: int) -> tuple[float, float]:
    order = values.argsort(kind="stable")
    position, cost = best_threshold(np.arange(len(y)), y[order], min_leaf)
    return float(values[order][int(position) : int(position) + 2].mean()), cost


def labels_left_behind(values: Array, y: Array, min_leaf: int) -> tuple[float, float]:
    return best_threshold(np.sort(values), y, min_leaf)


def gain_for_cost(values: Array, y: Array, min_leaf: int) -> tuple[float, float]:
    threshold, cost = best_threshold(values, y, min_leaf)
    return threshold, float(gini(y)) - cost


def one_best_split(rng: Rng, N: int, distinct: int, min_leaf: int) -> tuple[Array, Array, int]:
    """Random values and labels whose best split is clearly better than the second best."""
    while True:
        values = rng.permutation(np.resize(rng.choice(19, distinct, replace=False) - 9.0, N))
        y = rng.integers(3, size=N)
        splits = allowed_splits(values, y, min_leaf)
        if len(splits) > 1 and splits[1][0] - splits[0][0] > 0.005:
            return values, y, min_leaf


def threshold_cases(rng: Rng) -> Cases:
    yield "", floats([5, 1, 9, 3, 7, 11]), np.array([1, 0, 1, 1, 1, 1]), 2
    yield "every split is allowed", *one_best_split(rng, 6, 6, 1)
    yield "there are only two examples", floats([4, 1]), np.array([0, 1]), 1
    yield (
        "the purest split leaves too few on the right",
        floats([1, 2, 4, 6, 9]),
        np.array([0, 0, 0, 0, 1]),
        2,
    )
    yield "two equal values have different labels", floats([1, 2, 2, 5, 6]), np.array([0, 0, 1, 1, 1]), 1
    yield "some values are equal", *one_best_split(rng, 9, 4, 1)
    yield "each group needs three examples", *one_best_split(rng, 10, 10, 3)
    yield "some values are equal, and each group needs two examples", *one_best_split(rng, 12, 7, 2)


def walk_tree(
    X: Array,
    feature: Array,
    threshold: Array,
    left: Array,
    right: Array,
    label: Array,
    *,
    strict: bool = False,
    most_steps: float = np.inf,
) -> Array:
    leaves = []
    for x in X:
        node = steps = 0
        while left[node] != -1 and steps < most_steps:
            value = x[feature[node]]
            yes = value < threshold[node] if strict else value <= threshold[node]
            node, steps = left[node] if yes else right[node], steps + 1
        leaves.append(node)
    return label[leaves]


def children_by_formula(X: Array, feature: Array, threshold: Array, left: Array, *rest: Array) -> Array:
    first_child = 2 * np.arange(len(left)) + 1
    return walk_tree(X, feature, threshold, np.where(left == -1, -1, first_child), first_child + 1, rest[-1])


def random_tree(rng: Rng, questions: int, D: int) -> tuple[Array, ...]:
    """Split a random leaf again and again. The new nodes take their numbers in a random order."""
    size = 2 * questions + 1
    feature, left, right = np.full((3, size), -1)
    threshold, label = np.zeros(size), rng.integers(5, size=size)
    leaves = [0]
    for children in (1 + rng.permutation(size - 1)).reshape(-1, 2):
        node = leaves.pop(rng.integers(len(leaves)))
        feature[node], threshold[node], label[node] = rng.integers(D), rng.integers(-5, 6), -1
        left[node], right[node] = children
        leaves.extend(children)
    return feature, threshold, left, right, label


def tree_cases(rng: Rng) -> Cases:
    tree = (
        np.array([0, -1, 1, -1, -1]),
        floats([5, 0, 2, 0, 0]),
        np.array([1, -1, 3, -1, -1]),
        np.array([2, -1, 4, -1, -1]),
        np.array([-1, 2, -1, 0, 1]),
    )
    yield "", floats([[3, 9], [8, 1], [6, 4]]), *tree
    yield "some values equal a threshold", floats([[5, 7], [7, 2]]), *tree
    yield "the tree has one question", numbers(rng, 4, 3), *random_tree(rng, 1, 3)
    yield "the tree is a single leaf", numbers(rng, 2, 2), *random_tree(rng, 0, 2)
    yield (
        "a node's two children need not have neighboring numbers",
        numbers(rng, 6, 3),
        *random_tree(rng, 4, 3),
    )
    yield "the tree has eight questions", numbers(rng, 12, 4), *random_tree(rng, 8, 4)
    # As in scikit-learn's trees, a question has a label too. Only `left` says which nodes are leaves.
    feature, threshold, left, right, label = tree
    X = floats([[3, 9], [8, 1], [6, 4]])
    yield "the questions have labels too", X, feature, threshold, left, right, np.array([4, 2, 3, 0, 1])
    feature = np.array([0, 0, 1, 0, 1])
    yield "the leaves have entries in `feature` too", X, feature, threshold, left, right, label


def commonest(votes: Array) -> int:
    return int(np.bincount(votes).argmax())


def out_of_bag_vote(
    samples: Array, answers: Array, *, voters: str = "unseen", elect: Any = commonest, nobody: int | None = -1
) -> Array:
    winners = []
    for n in range(answers.shape[1]):
        seen = (samples == n).any(axis=1)
        chosen = {
            "unseen": ~seen,
            "seen": seen,
            "all": np.full(len(seen), True),
            "same position": samples[:, n] != n,
        }[voters]
        winners.append(elect(answers[chosen, n]) if chosen.any() or nobody is None else nobody)
    return np.array(winners)


def largest_wins_ties(votes: Array) -> int:
    return max(sorted(votes, reverse=True), key=list(votes).count)


def first_vote_wins_ties(votes: Array) -> int:
    return max(votes, key=list(votes).count)


def out_of_bag_cases(rng: Rng) -> Cases:
    samples = np.array([[0, 0, 1, 1], [0, 3, 3, 0], [1, 0, 1, 3]])
    yield "", samples, np.array([[0, 1, 2, 1], [0, 2, 0, 0], [0, 1, 2, 0]])
    yield "two classes tie for example 1", np.zeros((2, 2), dtype=int), np.array([[0, 2], [0, 1]])
    yield "there is only one tree", rng.integers(4, size=(1, 4)), rng.integers(3, size=(1, 4))
    yield "there is only one example", np.zeros((2, 1), dtype=int), rng.integers(3, size=(2, 1))
    yield "there are more trees than examples", rng.integers(4, size=(9, 4)), rng.integers(3, size=(9, 4))
    yield "there are more classes than trees", rng.integers(6, size=(4, 6)), rng.integers(8, size=(4, 6))


EXERCISES = [
    Exercise(
        count_entropy,
        entropy_cases,
        [
            (
                "you take the logarithm of a share of 0, and 0 times minus infinity is nan. Leave out the "
                "classes that do not occur.",
                log_of_zero,
            ),
            (
                "this is the entropy in bits, from np.log2. This course uses the natural logarithm.",
                lambda counts: count_entropy(counts) / np.log(2),
            ),
            (
                "the sign is wrong. The logarithm of a share is never positive, and an entropy is never "
                "negative.",
                lambda counts: -count_entropy(counts),
            ),
            (
                "you use the counts themselves. Turn them into shares that sum to 1 first.",
                lambda counts: -(counts * np.log(counts.clip(1))).sum(),
            ),
            (
                "you count how often each number occurs in `counts`, as if it held labels. It already holds "
                "the count of each class.",
                lambda counts: count_entropy(np.bincount(counts)),
            ),
            (
                "you return 0 as soon as one class does not occur. That class adds nothing, but the others "
                "still count.",
                lambda counts: count_entropy(counts) if counts.all() else 0.0,
            ),
            (
                "this is the Gini impurity. The exercise asks for the entropy.",
                lambda counts: 1 - ((counts / counts.sum()) ** 2).sum(),
            ),
        ],
        slack=1e-4,  # A tiny number added inside the logarithm is a fair way to avoid log(0).
    ),
    Exercise(
        best_threshold,
        threshold_cases,
        [
            (
                "you ignore `min_leaf`. A split is allowed only if both groups are large enough.",
                lambda values, y, min_leaf: best_threshold(values, y, 1),
            ),
            (
                "the two impurities count equally. Weight each by its group's share of the examples.",
                partial(best_threshold, weights="halves"),
            ),
            (
                "you add the two impurities without weights. Multiply each by its group's share of the "
                "examples.",
                partial(best_threshold, weights="ones"),
            ),
            (
                "you weight by the groups' sizes, but do not divide by N.",
                partial(best_threshold, weights="sizes"),
            ),
            (
                "your threshold is the largest value of the left group. Take the middle between that value "
                "and the next.",
                partial(best_threshold, place=0.0),
            ),
            (
                "your threshold is the smallest value of the right group. Take the middle between that value "
                "and the one before.",
                partial(best_threshold, place=1.0),
            ),
            (
                "you return the last threshold that you tried. Remember the threshold together with "
                "its cost.",
                lambda values, y, min_leaf: (
                    np.unique(values)[-2:].mean(),
                    best_threshold(values, y, min_leaf)[1],
                ),
            ),
            (
                "you split between two equal values. No threshold can send them to different sides.",
                between_equal_values,
            ),
            (
                "you return how much the impurity falls. The cost is the impurity that remains.",
                gain_for_cost,
            ),
            (
                "you refuse a group of exactly `min_leaf` examples. That size is allowed.",
                larger_than_min_leaf,
            ),
            (
                "you sort the values, but their labels keep the old order. Each label must stay "
                "with its value.",
                labels_left_behind,
            ),
            (ENTROPY_FOR_GINI, partial(best_threshold, impurity=lambda y: count_entropy(np.bincount(y)))),
            (TWO_CLASSES, lambda values, y, min_leaf: best_threshold(values, 1 * (y == 1), min_leaf)),
            (TWO_CLASSES, lambda values, y, min_leaf: best_threshold(values, 1 * (y > 0), min_leaf)),
            (
                ENTROPY_FOR_GINI,
                partial(best_threshold, impurity=lambda y: count_entropy(np.bincount(y)) / np.log(2)),
            ),
        ],
        parts=("threshold", "cost"),
        hard=[hard.fractions("values"), hard.integers("values"), hard.as_bytes("values")],
    ),
    Exercise(
        walk_tree,
        tree_cases,
        [
            (
                "a value that equals the threshold goes right in your code. It should go left.",
                partial(walk_tree, strict=True),
            ),
            (
                "left and right are swapped. An example goes left if its value is at most the threshold.",
                lambda X, feature, threshold, left, right, label: walk_tree(
                    X, feature, threshold, right, left, label
                ),
            ),
            (
                "you return the number of the leaf. Look up its label.",
                lambda X, feature, threshold, left, right, label: walk_tree(
                    X, feature, threshold, left, right, np.arange(len(label))
                ),
            ),
            (
                "you compute a child's number from its parent's number. The nodes can have any numbers, so "
                "look the children up in `left` and `right`.",
                children_by_formula,
            ),
            (
                "you take every node with a label for a leaf. A node is a leaf only if `left` is -1 there.",
                lambda X, feature, threshold, left, right, label: walk_tree(
                    X, feature, threshold, np.where(label == -1, left, -1), right, label
                ),
            ),
            (
                "you ask only the first question. Go on until you reach a leaf.",
                partial(walk_tree, most_steps=1),
            ),
            (
                "every example gets the answer of the first one. Start at node 0 again for each example.",
                lambda X, *tree: walk_tree(X[:1], *tree).repeat(len(X)),
            ),
        ],
        use=partial(within_lines, 100_000, ENDLESS),
        hard=[hard.fractions("X", "threshold"), hard.one_row("X")],
    ),
    Exercise(
        out_of_bag_vote,
        out_of_bag_cases,
        [
            (
                "all the trees vote. Only those whose sample does not hold the example may vote on it.",
                partial(out_of_bag_vote, voters="all"),
            ),
            (
                "the trees that were trained on an example vote on it. It should be the other trees.",
                partial(out_of_bag_vote, voters="seen"),
            ),
            (
                "you look for example n only at position n of a sample. It can stand anywhere in the row.",
                partial(out_of_bag_vote, voters="same position"),
            ),
            (
                "a tie goes to the largest class in your code. It should go to the smallest.",
                partial(out_of_bag_vote, elect=largest_wins_ties),
            ),
            (
                "an example with no votes gets class 0 in your code. It should get -1.",
                partial(out_of_bag_vote, nobody=0),
            ),
            (
                "a tie goes to the class that gets its first vote earliest. It should go to the smallest "
                "class.",
                partial(out_of_bag_vote, elect=first_vote_wins_ties),
            ),
            (
                "you average the votes. A class's number is only a name, so count the votes for each class.",
                partial(out_of_bag_vote, elect=lambda votes: round(votes.mean())),
            ),
            (
                "you take the largest class that gets any vote. Take the class that gets the most votes.",
                partial(out_of_bag_vote, elect=max),
            ),
            (
                "you return a position in the list of votes. Count the votes for each class first.",
                partial(out_of_bag_vote, elect=np.argmax),
            ),
            (ONE_TREE_DECIDES, partial(out_of_bag_vote, elect=lambda votes: votes[0])),
            (ONE_TREE_DECIDES, partial(out_of_bag_vote, elect=lambda votes: votes[-1])),
            (
                "you look for a winner even where no tree may vote. Such an example should get -1.",
                partial(out_of_bag_vote, nobody=None),
            ),
        ],
    ),
]
