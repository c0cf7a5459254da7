"""Your own photos."""

import math
from functools import partial
from typing import Any

import numpy as np

from lecture_lib.checks import Array, Cases, Exercise, Rng, floats, hard, labels, numbers


def lengths(X: Array) -> Array:
    return np.sqrt((floats(X) ** 2).sum(axis=1))


def cosine_similarities(A: Array, B: Array, *, length: Any = lengths) -> Array:
    return floats(A) @ floats(B).T / np.outer(length(A), length(B))


def nonzero(rng: Rng, *shape: int) -> Array:
    return floats(rng.integers(1, 10, size=shape) * rng.choice([-1, 1], size=shape))


def cosine_cases(rng: Rng) -> Cases:
    yield "", floats([[3, 4], [0, -1]]), floats([[2, 0], [6, 8], [0, 5]])
    yield "A and B have equally many rows", nonzero(rng, 2, 3), nonzero(rng, 2, 3)
    yield "A and B are square", nonzero(rng, 3, 3), nonzero(rng, 3, 3)
    yield "A has more rows than B", nonzero(rng, 4, 5), nonzero(rng, 2, 5)


def few_of_each(y: Array, order: Array, n: int) -> Array:
    visited = y[order]
    earlier_of_class = np.tril(visited[:, None] == visited, -1).sum(axis=1)
    return order[earlier_of_class < n]


def class_by_class(y: Array, order: Array, n: int) -> Array:
    return np.concatenate([order[y[order] == c][:n] for c in np.unique(y)])


def few_cases(rng: Rng) -> Cases:
    yield "", np.array([0, 0, 0, 1, 1]), np.array([4, 2, 0, 1, 3]), 2
    yield "n is 1", labels(rng, [0, 1, 2], [2, 3, 2]), rng.permutation(7), 1
    yield "one class has fewer than n examples", labels(rng, [0, 1, 2], [5, 1, 4]), rng.permutation(10), 3
    yield "no class has n examples", labels(rng, [0, 1], [2, 3]), rng.permutation(5), 4
    yield "one class is visited last", np.repeat([0, 1], [3, 6]), np.arange(9)[::-1], 2
    yield "there is only one class", np.zeros(4, int), rng.permutation(4), 2


def accepting_threshold(distances: Array, percent: int) -> float:
    return min(d for d in distances if 100 * np.sum(distances <= d) >= percent * len(distances))


def sorted_at(
    distances: Array, percent: int, *, index: Any = lambda count: math.ceil(count) - 1, sort: Any = np.sort
) -> float:
    """The distance at the index that a mistake computes from N × percent / 100."""
    return sort(distances)[index(len(distances) * percent / 100)]


def divided_first(distances: Array, percent: int) -> float:
    """One division and one product give the same last digit on every processor."""
    return np.sort(distances)[math.ceil(percent / 100 * len(distances)) - 1]


def different(rng: Rng, count: int) -> Array:
    return floats(1 + rng.permutation(4 * count)[:count])


def threshold_cases(rng: Rng) -> Cases:
    yield "", floats([7, 2, 9, 4, 3]), 70
    yield "the percentage is a whole number of distances", different(rng, 4), 50
    yield "the percentage is just over a whole number of distances", different(rng, 4), 26
    yield "the percentage is just under a whole number of distances", different(rng, 6), 83
    yield "the percentage is 1", different(rng, 5), 1
    yield "several distances are equal", rng.permutation(np.repeat(np.sort(different(rng, 3)), [4, 1, 1])), 60
    yield "there are twenty distances", different(rng, 20), 95
    yield "the percentage is 100", different(rng, 3), 100
    yield "there is a single distance", different(rng, 1), 95
    yield "67% is barely more than two of the three distances", different(rng, 3), 67
    yield "33% is barely less than one of the three distances", different(rng, 3), 33
    yield "28% is exactly 7 of the 25 distances", different(rng, 25), 28


def nearest_or_none(
    Z: Array,
    means: Array,
    threshold: float,
    *,
    length: Any = lengths,
    tested: Any = np.min,
    too_far: Any = np.greater,
) -> Array:
    answers = []
    for z in Z:
        distances = length(floats(z) - means)
        answers.append(-1 if too_far(tested(distances), threshold) else distances.argmin())
    return np.array(answers)


def first_within_reach(Z: Array, means: Array, threshold: float) -> Array:
    is_near = np.array([lengths(floats(z) - means) <= threshold for z in Z])
    return np.where(is_near.any(axis=1), is_near.argmax(axis=1), -1)


def rejection_cases(rng: Rng) -> Cases:
    yield "", floats([[1, 0], [9, 4], [0, -8]]), floats([[0, 0], [6, 0]]), 6.0
    center = numbers(rng, 2)
    on_the_edge = center + floats([[3, 4], [0, 6], [-4, 0]])
    yield "a distance equals the threshold", on_the_edge, center + floats([[20, 20], [0, 0]]), 5.0
    yield "two means are equally near", center[None], center + floats([[9, 9], [0, 2], [-2, 0]]), 3.0
    # Squared distances are whole numbers, so none comes close to the square of these thresholds.
    yield "there are three means", numbers(rng, 6, 2), numbers(rng, 3, 2), 5.5
    yield "there are four features", numbers(rng, 5, 4), numbers(rng, 4, 4), 10.5
    yield "there is only one mean", numbers(rng, 4, 2), numbers(rng, 1, 2), 8.5
    yield "every row is too far away", 30 + numbers(rng, 2, 3), numbers(rng, 2, 3), 2.5
    close = center + floats([[4, 0.25], [0, 0.625], [0.25, 0], [4, 30]])
    yield "the threshold is below 1", close, center + floats([[0, 0], [4, 0]]), 0.5


def attend(
    Q: Array,
    K: Array,
    V: Array,
    *,
    divisor: float | None = None,
    axis: int | None = 1,
    shift: str = "own",
    softmax: bool = True,
) -> Array:
    scores = floats(Q) @ floats(K).T / (divisor or math.sqrt(K.shape[1]))
    if not softmax:
        return scores @ V
    largest = {"own": scores.max(axis=axis, keepdims=True), "table": scores.max(), "none": 0}[shift]
    powers = np.exp(scores - largest)
    return powers / powers.sum(axis=axis, keepdims=True) @ V


def attention_cases(rng: Rng) -> Cases:
    def drawn(N: int, M: int, d: int, E: int) -> tuple[Array, Array, Array]:
        return nonzero(rng, N, d) / 4, nonzero(rng, M, d) / 4, numbers(rng, M, E)

    keys = floats([[2, 2, 0, 0], [2, 0, 0, 2], [0, 0, 2, 2]])
    yield "", floats([[1, 1, 0, 0], [0, 0, 0, 0]]), keys, floats([[1, 0], [1, 0], [0, 1]])
    yield "there are as many queries as keys", *drawn(3, 3, 2, 4)
    yield "all three tables are square", *drawn(2, 2, 2, 2)
    yield "there is a single query", *drawn(1, 4, 3, 2)
    yield "there is a single key", *drawn(2, 1, 3, 2)
    keys, values = floats([[40, 1, 0, 0], [40, 0, 1, 0], [-40, 0, 0, 1]]), nonzero(rng, 3, 2)
    yield "the scores are in the thousands", floats([[100, 2, 0, 0]]), keys, values
    opposite = floats([[100, 2, 0, 0], [-100, 0, 4, 0]])
    yield "one query's scores are far below the other's", opposite, keys[:2], values[:2]


FROM_THE_FRONT = "you keep the first examples, whatever their classes are. Count each class separately."
BY_GAPS = (
    "you take the percentage of N - 1, as `np.percentile` does. Take it of all N distances, since it says "
    "how many of them must be accepted."
)

EXERCISES = [
    Exercise(
        cosine_similarities,
        cosine_cases,
        [
            (
                "you return the dot products. These rows do not have length 1, so divide by both lengths.",
                lambda A, B: floats(A) @ B.T,
            ),
            (
                "you divide by the squared lengths. A length is the root of the sum of squares.",
                partial(cosine_similarities, length=lambda X: lengths(X) ** 2),
            ),
            (
                "you divide by the length of the whole table. Each row has a length of its own, which "
                "`np.linalg.norm` gives with `axis=1`.",
                partial(cosine_similarities, length=np.linalg.norm),
            ),
            (
                "only the rows of A are divided by their lengths. Do the same for B.",
                lambda A, B: cosine_similarities(A, B) * lengths(B),
            ),
            (
                "you return 1 minus the cosine, which is called the cosine distance. Return the cosine.",
                lambda A, B: 1 - cosine_similarities(A, B),
            ),
            (
                "you divide each column by its length. The vectors are the rows, so use `axis=1`.",
                lambda A, B: (A / lengths(A.T)) @ (B / lengths(B.T)).T,
            ),
            (
                "you compare each row of A only with the row of B that has the same number. Compare it with "
                "every row of B.",
                lambda A, B: (floats(A) * B).sum(axis=1) / (lengths(A) * lengths(B)),
            ),
        ],
        hard=[hard.fractions("A", "B"), hard.integers("A", "B"), hard.one_row("A"), hard.one_row("B")],
    ),
    Exercise(
        few_of_each,
        few_cases,
        [
            (
                "the indices come class by class, as in the lesson. Return them in the order of the visit.",
                class_by_class,
            ),
            (
                "the indices are sorted. Return them in the order of the visit.",
                lambda y, order, n: np.sort(few_of_each(y, order, n)),
            ),
            (
                "you return positions in `order`. Return the indices that stand at these positions.",
                lambda y, order, n: few_of_each(y[order], np.arange(len(y)), n),
            ),
            (
                "you visit the examples as 0, 1, 2, ... Visit them in the given `order`.",
                lambda y, order, n: few_of_each(y, np.arange(len(y)), n),
            ),
            (
                "you keep up to n + 1 examples of a class. A class is full as soon as it has n.",
                lambda y, order, n: few_of_each(y, order, n + 1),
            ),
            (
                "you return the labels of the kept examples. Return their indices.",
                lambda y, order, n: y[few_of_each(y, order, n)],
            ),
            (FROM_THE_FRONT, lambda y, order, n: order[:n]),
            (FROM_THE_FRONT, lambda y, order, n: order[: n * len(np.unique(y))]),
        ],
        hard=[hard.any_labels("y")],
    ),
    Exercise(
        accepting_threshold,
        threshold_cases,
        [
            (
                "your threshold lies between two distances, as that of `np.quantile` or `np.percentile` "
                "does. The smallest threshold that accepts enough distances is one of them.",
                np.percentile,
            ),
            (
                "you round the number of accepted distances down, so too few are accepted. Round it up.",
                partial(sorted_at, index=lambda count: int(count) - 1),
            ),
            (
                "you round the number of accepted distances to the nearest whole number, so sometimes too "
                "few are accepted. Always round it up.",
                partial(sorted_at, index=lambda count: round(count) - 1),
            ),
            (
                "you accept one distance too many. The k-th smallest distance is at index k - 1.",
                partial(sorted_at, index=math.ceil),
            ),
            (
                "when the percentage is exactly k distances, you accept k + 1. Round the number up, which "
                "leaves a whole number as it is, and then subtract 1 to get the index.",
                partial(sorted_at, index=int),
            ),
            (
                "a rounding error makes you accept one distance too many. In floating point, "
                "`28 / 100 * 25` is slightly more than 7. Multiply by the number of distances first, and "
                "then divide by 100.",
                divided_first,
            ),
            (
                "you pick from the distances as they are given. Sort them first.",
                partial(sorted_at, sort=np.asarray),
            ),
            (
                "you take a percentage of the largest distance. The percentage says how many of the "
                "distances must be accepted.",
                lambda distances, percent: distances.max() * percent / 100,
            ),
            (BY_GAPS, partial(np.percentile, method="lower")),
            (BY_GAPS, partial(np.percentile, method="higher")),
            (BY_GAPS, partial(np.percentile, method="nearest")),
        ],
        hard=[hard.fractions("distances")],
    ),
    Exercise(
        nearest_or_none,
        rejection_cases,
        [
            (
                "you compare the squared distance with the threshold. Take the root first.",
                partial(nearest_or_none, length=lambda X: (X**2).sum(axis=1)),
            ),
            (
                "you measure L1 distances. This exercise asks for L2.",
                partial(nearest_or_none, length=lambda X: np.abs(X).sum(axis=1)),
            ),
            (
                "you reject a distance that equals the threshold. Reject only larger ones.",
                partial(nearest_or_none, too_far=np.greater_equal),
            ),
            (
                "you reject a row as soon as one mean is too far away. Only the nearest mean counts.",
                partial(nearest_or_none, tested=np.max),
            ),
            (
                "you never answer -1. Compare the distance to the nearest mean with the threshold.",
                lambda Z, means, threshold: nearest_or_none(Z, means, np.inf),
            ),
            (
                "you compare the index of the nearest mean with the threshold. Compare its distance: `min`,"
                " not `argmin`.",
                partial(nearest_or_none, tested=np.argmin),
            ),
            (
                "you compare the distance with the square of the threshold. Square both, or neither.",
                lambda Z, means, threshold: nearest_or_none(Z, means, threshold**2),
            ),
            (
                "you take the first mean that is near enough. A later one may be nearer still.",
                first_within_reach,
            ),
        ],
        hard=[hard.integers("Z", "means"), hard.one_row("Z")],
        library=["NearestMean"],
    ),
    Exercise(
        attend,
        attention_cases,
        [
            ("the scores are not divided by the root of d.", partial(attend, divisor=1)),
            (
                "you divide the scores by d. Divide them by its root.",
                lambda Q, K, V: attend(Q, K, V, divisor=K.shape[1]),
            ),
            (
                "you divide by the root of the number of keys. d is the number of entries in one key.",
                lambda Q, K, V: attend(Q, K, V, divisor=math.sqrt(len(K))),
            ),
            (
                "your weights sum to 1 over the queries. For each query, they must sum to 1 over the keys.",
                partial(attend, axis=0),
            ),
            (
                "your weights sum to 1 over the whole table. Those of each query must sum to 1.",
                partial(attend, axis=None),
            ),
            (
                "you use the scores as weights. Pass them through the softmax first.",
                partial(attend, softmax=False),
            ),
            (
                "`np.exp` overflows for large scores. Subtract each query's largest score first.",
                partial(attend, shift="none"),
            ),
            (
                "you subtract the largest score of the whole table. For a query with far lower scores, every "
                "`np.exp` is then 0. Subtract each query's own largest score.",
                partial(attend, shift="table"),
            ),
            (
                "you divide by the root of the number of queries. d is the number of entries in one query.",
                lambda Q, K, V: attend(Q, K, V, divisor=math.sqrt(len(Q))),
            ),
            (
                "you return the weights. Use them to average the values.",
                lambda Q, K, V: attend(Q, K, np.eye(len(K))),
            ),
        ],
        hard=[hard.integers("Q", "K", "V")],
    ),
]
