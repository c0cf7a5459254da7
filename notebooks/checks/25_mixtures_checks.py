"""Mixtures."""

from functools import partial

import numpy as np

from lecture_lib.checks import (
    Array,
    Cases,
    Exercise,
    Rng,
    floats,
    hard,
    numbers,
    shared_causes,
    shares,
    spreads,
)

NO_WEIGHTS = "the weights are missing. Without them, you treat all the components as equally common."
WEIGHTS_NOT_LOGGED = "you add the weights themselves to the log densities. Add their logarithms."
WEIGHTS_TIMES_LOGS = (
    "you multiply the log densities by the weights. A product of probabilities is a sum of logarithms."
)
UNDERFLOW = (
    "you leave the logarithms too early. A very small density becomes 0 in a float. Subtract each row's "
    "largest log joint before you call exp."
)
TINY_CONSTANT = (
    "you add a small constant, so that a sum of densities is never 0. But the densities can be far smaller "
    "than your constant. Subtract each row's largest log joint before you call exp."
)
CONSTANTS = 1e-6, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15, float(np.finfo(float).eps), 1e-300


def squared_distances(X: Array, centers: Array) -> Array:
    return ((floats(X)[:, None] - floats(centers)) ** 2).sum(axis=2)


def k_means_step(X: Array, centers: Array, *, mistake: str = "") -> tuple[Array, Array]:
    distances = squared_distances(X, centers)
    if mistake == "differences wrap":
        distances = (floats(X[:, None] - centers) ** 2).sum(axis=2)
    if mistake == "squares wrap too":
        distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    X, centers = floats(X), floats(centers)
    if mistake == "L1":
        distances = np.abs(X[:, None] - centers).sum(axis=2)
    clusters = distances.argmin(axis=1)
    if mistake == "farthest":
        clusters = distances.argmax(axis=1)
    if mistake == "last of a tie":
        clusters = len(centers) - 1 - distances[:, ::-1].argmin(axis=1)

    moved = centers.copy()
    for j in range(len(centers)):
        own = X[clusters == j]
        if len(own):
            moved[j] = new_center(own, centers[j], len(X), mistake)
        elif mistake == "empty is nan":
            moved[j] = np.nan
        elif mistake == "empty is 0":
            moved[j] = 0
    if mistake == "empty is dropped":
        moved = moved[np.unique(clusters)]
    if mistake == "assigned again":
        clusters = squared_distances(X, moved).argmin(axis=1)
    return clusters, moved


def new_center(own: Array, old: Array, N: int, mistake: str) -> Array:
    if mistake == "mean of all entries":
        return own.mean()
    if mistake == "sum":
        return own.sum(axis=0)
    if mistake == "divided by N":
        return own.sum(axis=0) / N
    if mistake == "old center counted":
        return np.vstack([own, old]).mean(axis=0)
    return own.mean(axis=0)


def distances_for_clusters(X: Array, centers: Array, *, power: float, assigned: bool) -> tuple[Array, Array]:
    """`min` for `argmin`. Unless the examples are `assigned` rightly, the distances also serve as numbers."""
    smallest = squared_distances(X, centers).min(axis=1) ** power
    if assigned:
        return smallest, k_means_step(X, centers)[1]
    moved = floats(centers)
    for j in range(len(centers)):
        if (smallest == j).any():
            moved[j] = X[smallest == j].mean(axis=0)
    return smallest, moved


def without_ties(rng: Rng, N: int, K: int, D: int) -> tuple[Array, Array]:
    """Examples and centers. Every center gets an example, and no two distances of an example are equal."""
    while True:
        X, centers = numbers(rng, N, D), numbers(rng, K, D)
        distances = squared_distances(X, centers)
        if np.diff(np.sort(distances), axis=1).all() and len(set(distances.argmin(axis=1))) == K:
            return X, centers


def k_means_cases(rng: Rng) -> Cases:
    yield "", floats([[0, 0], [2, 1], [7, 4], [9, 8]]), floats([[1, 2], [6, 6]])
    yield (
        "an example will be nearer to another center after the move",
        floats([[1], [3], [8], [10]]),
        floats([[1], [3]]),
    )
    yield "one center gets no example", floats([[1, 2], [2, 5], [8, 1]]), floats([[0, 3], [-9, -7], [7, 3]])
    yield (
        "an example is equally far from two centers",
        floats([[1, 1], [4, 2], [8, 3]]),
        floats([[2, 2], [6, 2]]),
    )
    yield (
        "the L1 distance would choose another center",
        floats([[0, 0], [6, 1], [2, 5]]),
        floats([[5, 0], [3, 3]]),
    )
    yield "there is only one center", *without_ties(rng, 4, 1, 2)
    yield "there are as many centers as features", *without_ties(rng, 7, 3, 3)
    yield "there are four centers", *without_ties(rng, 10, 4, 2)


def with_weights(log_densities: Array, weights: Array, mistake: str) -> Array:
    """The log joints."""
    if mistake == "no weights":
        return log_densities
    if mistake == "weights not logged":
        return log_densities + weights
    if mistake == "weights times logs":
        return log_densities * weights
    return log_densities + np.log(weights)


def mixture_log_likelihood(log_densities: Array, weights: Array, *, mistake: str = "") -> float:
    log_joints = with_weights(floats(log_densities), weights, mistake)
    each = np.logaddexp.reduce(log_joints, axis=0 if mistake == "down the columns" else 1)
    if mistake == "largest":
        each = log_joints.max(axis=1)
    if mistake == "sum of logs":
        each = log_joints.sum(axis=1)
    if mistake == "maximum not added":
        each = each - log_joints.max(axis=1)
    if mistake == "one maximum":
        each = log_joints.max() + np.log(np.exp(log_joints - log_joints.max()).sum(axis=1))
    if mistake == "one logarithm":
        return float(np.logaddexp.reduce(each) - np.log(len(each)))
    return float(each.sum() if mistake == "total" else each.mean())


def likelihood_from_densities(log_densities: Array, weights: Array, *, constant: float) -> float:
    return float(np.log(np.exp(log_densities) @ weights + constant).mean())


def likelihood_cases(rng: Rng) -> Cases:
    yield "", floats([[-1, -3], [-4, -2]]), floats([0.75, 0.25])
    yield "there are three components", numbers(rng, 4, 3) / 2 - 3, shares(rng, 3)
    yield "there is only one component", numbers(rng, 3, 1) / 2 - 5, floats([1])
    yield "there is only one example", numbers(rng, 1, 4) / 4 - 3, shares(rng, 4)
    yield "all the densities are tiny", numbers(rng, 3, 2) / 4 - 900, shares(rng, 2)
    yield "all the densities are huge", numbers(rng, 3, 2) / 4 + 800, shares(rng, 2)
    far = numbers(rng, 3, 2) / 4 - [[3], [1000], [5]]
    yield "one example has far smaller densities than the others", far, shares(rng, 2)
    apart = numbers(rng, 2, 3) / 4 - [[2, 950, 3], [900, 4, 2]]
    yield "an example's densities are very far apart", apart, shares(rng, 3)


def diagonal_log_densities(X: Array, means: Array, variances: Array, mistake: str = "") -> Array:
    if mistake == "variances squared":
        variances = variances**2
    divisors = {
        "by deviations": np.sqrt(variances),
        "times variances": 1 / variances,
        "no half": variances / 2,
    }.get(mistake, variances)
    squared = ((floats(X)[:, None] - means) ** 2 / divisors).sum(axis=2)
    widths = np.log(2 * np.pi * variances).sum(axis=1)
    factor = {"no width": 0, "whole width": 2, "width's sign": -1}.get(mistake, 1)
    return -0.5 * (squared + factor * widths)


def responsibilities(X: Array, weights: Array, means: Array, variances: Array, *, mistake: str = "") -> Array:
    log_joints = with_weights(diagonal_log_densities(X, means, variances, mistake), weights, mistake)
    if mistake == "logs divided":
        return log_joints / log_joints.sum(axis=1, keepdims=True)
    if mistake == "all or nothing":
        return np.eye(len(weights))[log_joints.argmax(axis=1)]
    if mistake == "joints":
        return np.exp(log_joints)
    if mistake == "shifted joints":
        return np.exp(log_joints - log_joints.max(axis=1, keepdims=True))
    if mistake == "one maximum":
        joints = np.exp(log_joints - log_joints.max())
        return joints / joints.sum(axis=1, keepdims=True)
    axis = {"down the columns": 0, "whole table": None}.get(mistake, 1)
    logs = log_joints - np.logaddexp.reduce(log_joints, axis=axis, keepdims=True)
    return logs if mistake == "still logs" else np.exp(logs)


def responsibilities_from_densities(
    X: Array, weights: Array, means: Array, variances: Array, *, constant: float
) -> Array:
    joints = weights * np.exp(diagonal_log_densities(X, means, variances))
    return joints / (joints.sum(axis=1, keepdims=True) + constant)


def responsibility_cases(rng: Rng) -> Cases:
    def overlapping(N: int, K: int, D: int) -> tuple[Array, Array, Array, Array]:
        """The components lie close together, so that the responsibilities are not just 0 and 1."""
        return numbers(rng, N, D) // 4, shares(rng, K), numbers(rng, K, D) // 4, spreads(rng, K, D) + 2

    yield "", floats([[0], [1], [2]]), floats([0.75, 0.25]), floats([[0], [2]]), floats([[1], [1]])
    variances = floats([[4, 2], [0.5, 3]])
    yield (
        "the variances differ",
        floats([[0, 1], [2, 2], [1, -1]]),
        shares(rng, 2),
        floats([[0, 0], [1, 2]]),
        variances,
    )
    yield "there are three components", *overlapping(4, 3, 2)
    yield "there are as many examples as components and features", *overlapping(3, 3, 3)
    yield (
        "there is only one component",
        numbers(rng, 3, 2),
        floats([1]),
        numbers(rng, 1, 2),
        spreads(rng, 1, 2),
    )
    X, means = floats([[1, 0], [1, 64], [2, 1]]), floats([[0, 0], [3, 0]])
    yield "one example is far from all the components", X, shares(rng, 2), means, floats([[4, 2], [3, 2]])
    X, means = floats([[0], [61], [2]]), floats([[1], [60], [3]])
    yield "one component is far from the others", X, shares(rng, 3), means, floats([[2], [0.5], [2]])
    X, weights, means, variances = overlapping(2, 2, 400)
    means[1, 3:], variances[1, 3:] = means[0, 3:], variances[0, 3:]
    yield "there are 400 features", X, weights, means, variances


def weighted_estimates(
    X: Array, gamma: Array, ridge: float, *, mistake: str = ""
) -> tuple[Array, Array, Array]:
    X, gamma = floats(X), floats(gamma)
    if mistake == "all or nothing":
        gamma = np.eye(gamma.shape[1])[gamma.argmax(axis=1)]
    sizes = gamma.sum(axis=0)
    weights = {"sizes": sizes, "weights by K": sizes / len(sizes)}.get(mistake, sizes / len(X))
    means = gamma.T @ X / (len(X) if mistake in ("means by N", "both by N") else sizes[:, None])
    covariances = [
        weighted_covariance(X, column, mean, ridge, mistake)
        for column, mean in zip(gamma.T, means, strict=True)
    ]
    return weights, means, np.array(covariances)


def weighted_covariance(X: Array, column: Array, mean: Array, ridge: float, mistake: str) -> Array:
    size, identity = column.sum(), np.eye(X.shape[1])
    residuals = X - {"not centered": 0, "overall mean": X.mean(axis=0)}.get(mistake, mean)
    factors = {"shares squared": column**2, "no shares": np.ones(len(X))}.get(mistake, column)
    total = np.einsum("n,ni,nj->ij", factors, residuals, residuals)
    divisor = {
        "covariances by N": len(X),
        "both by N": len(X),
        "not divided": 1,
        "unbiased": size - column @ column / size,
    }.get(mistake, size)
    if mistake == "only variances":
        total = total * identity
    added = {"no ridge": 0, "ridge everywhere": 1, "ridge first": identity / size}.get(mistake, identity)
    return total / divisor + ridge * added


def estimate_cases(rng: Rng) -> Cases:
    yield "", floats([[0, 0], [6, 3], [9, 6]]), floats([[1, 0], [0.5, 0.5], [0, 1]]), 0.5
    yield "there is no ridge", numbers(rng, 5, 2), shares(rng, 5, 2), 0.0
    yield "there are three components", numbers(rng, 6, 2), shares(rng, 6, 3), 0.25
    yield "there is only one feature", numbers(rng, 4, 1), shares(rng, 4, 2), 2.0
    yield "there are as many examples as components and features", numbers(rng, 3, 3), shares(rng, 3, 3), 3.0
    yield "there is only one component", numbers(rng, 4, 3), np.ones((4, 1)), 0.5
    yield "every responsibility is 0 or 1", numbers(rng, 5, 2), np.eye(2)[[1, 0, 1, 1, 0]], 0.25


EXERCISES = [
    Exercise(
        k_means_step,
        k_means_cases,
        [
            *(
                (
                    "you take the smallest distance itself. A cluster's number is the position of the "
                    "smallest distance, which `argmin` gives.",
                    partial(distances_for_clusters, power=power, assigned=assigned),
                )
                for power in (1, 0.5)
                for assigned in (False, True)
            ),
            (
                "you give each example to the farthest center. It belongs to the nearest.",
                partial(k_means_step, mistake="farthest"),
            ),
            (shared_causes.WRAPS, partial(k_means_step, mistake="differences wrap")),
            (shared_causes.WRAPS, partial(k_means_step, mistake="squares wrap too")),
            ("you use the L1 distance. k-means uses L2.", partial(k_means_step, mistake="L1")),
            (
                "a tie goes to the last of the nearest centers. It should go to the first.",
                partial(k_means_step, mistake="last of a tie"),
            ),
            (
                "you take the mean of an empty cluster, which is nan. Its center should stay where it is.",
                partial(k_means_step, mistake="empty is nan"),
            ),
            (
                "the center of an empty cluster becomes 0. It should stay where it is.",
                partial(k_means_step, mistake="empty is 0"),
            ),
            (
                "the center of an empty cluster is left out. It should stay where it is.",
                partial(k_means_step, mistake="empty is dropped"),
            ),
            (
                "you average all the entries of a cluster into one number. Take the mean of each feature, "
                "with `axis=0`.",
                partial(k_means_step, mistake="mean of all entries"),
            ),
            (
                "you add a cluster's examples up, but do not divide by their number.",
                partial(k_means_step, mistake="sum"),
            ),
            (
                "you divide by the number of all examples. Each cluster divides by its own count.",
                partial(k_means_step, mistake="divided by N"),
            ),
            (
                "the old center is counted in the mean. Only the examples count.",
                partial(k_means_step, mistake="old center counted"),
            ),
            (
                "you assign the examples again after the move. Return the clusters of the given centers.",
                partial(k_means_step, mistake="assigned again"),
            ),
        ],
        parts=("clusters", "moved"),
        hard=[hard.integers("X", "centers"), hard.fractions("X", "centers"), hard.as_bytes("X", "centers")],
        library=["NearestMean"],
    ),
    Exercise(
        mixture_log_likelihood,
        likelihood_cases,
        [
            (NO_WEIGHTS, partial(mixture_log_likelihood, mistake="no weights")),
            (WEIGHTS_NOT_LOGGED, partial(mixture_log_likelihood, mistake="weights not logged")),
            (WEIGHTS_TIMES_LOGS, partial(mixture_log_likelihood, mistake="weights times logs")),
            (UNDERFLOW, partial(likelihood_from_densities, constant=0)),
            *((TINY_CONSTANT, partial(likelihood_from_densities, constant=c)) for c in CONSTANTS),
            (shared_causes.ONE_MAXIMUM, partial(mixture_log_likelihood, mistake="one maximum")),
            (
                "you subtract each row's maximum, but do not add it back after the logarithm.",
                partial(mixture_log_likelihood, mistake="maximum not added"),
            ),
            (
                "you return the total over the examples. The exercise asks for their average.",
                partial(mixture_log_likelihood, mistake="total"),
            ),
            (
                "you keep only the largest joint of each example. Its density is the sum of all its joints.",
                partial(mixture_log_likelihood, mistake="largest"),
            ),
            (
                "you add the logarithms of the joints, which multiplies the joints. They must be added.",
                partial(mixture_log_likelihood, mistake="sum of logs"),
            ),
            (
                "you average the log densities with the weights. The weighted sum belongs inside the "
                "logarithm.",
                lambda log_densities, weights: (log_densities @ weights).mean(),
            ),
            (
                "you add the joints down the columns, over the examples. Add them along each row.",
                partial(mixture_log_likelihood, mistake="down the columns"),
            ),
            (
                "you take one logarithm, of the average density. Take each example's logarithm first.",
                partial(mixture_log_likelihood, mistake="one logarithm"),
            ),
        ],
    ),
    Exercise(
        responsibilities,
        responsibility_cases,
        [
            (NO_WEIGHTS, partial(responsibilities, mistake="no weights")),
            (WEIGHTS_NOT_LOGGED, partial(responsibilities, mistake="weights not logged")),
            (WEIGHTS_TIMES_LOGS, partial(responsibilities, mistake="weights times logs")),
            (UNDERFLOW, partial(responsibilities_from_densities, constant=0)),
            *((TINY_CONSTANT, partial(responsibilities_from_densities, constant=c)) for c in CONSTANTS),
            (shared_causes.ONE_MAXIMUM, partial(responsibilities, mistake="one maximum")),
            (
                "your columns sum to 1. Each example is shared among the components, so each row must.",
                partial(responsibilities, mistake="down the columns"),
            ),
            (
                "you divide by the sum of the whole table. Divide each row by its own sum.",
                partial(responsibilities, mistake="whole table"),
            ),
            (shared_causes.ROWS_NOT_NORMALIZED, partial(responsibilities, mistake="joints")),
            (shared_causes.ROWS_NOT_NORMALIZED, partial(responsibilities, mistake="shifted joints")),
            (
                "these are the logarithms of the responsibilities. Call exp at the end.",
                partial(responsibilities, mistake="still logs"),
            ),
            (
                "you divide the log joints by their sum. Bayes's rule divides the joints themselves.",
                partial(responsibilities, mistake="logs divided"),
            ),
            (
                "you give each example wholly to one component, as k-means does. EM shares it.",
                partial(responsibilities, mistake="all or nothing"),
            ),
            (
                "the log variances are missing. They differ between the components, so they do not cancel.",
                partial(responsibilities, mistake="no width"),
            ),
            (
                "the log variances have lost their factor of one half.",
                partial(responsibilities, mistake="whole width"),
            ),
            (
                "the log variances have the wrong sign. A wide Gaussian is lower than a narrow one.",
                partial(responsibilities, mistake="width's sign"),
            ),
            (
                "you use the variances as standard deviations. `scipy.stats.norm`, for example, needs their "
                "square roots.",
                partial(responsibilities, mistake="variances squared"),
            ),
            (shared_causes.SQUARES_BY_DEVIATIONS, partial(responsibilities, mistake="by deviations")),
            (shared_causes.TIMES_VARIANCES, partial(responsibilities, mistake="times variances")),
            (
                "the squared differences have lost their factor of one half.",
                partial(responsibilities, mistake="no half"),
            ),
        ],
        slack=1e-4,
        hard=[hard.integers("X", "means"), hard.fractions("X", "means"), hard.each_row("X")],
        library=["softmax", "GaussianBayes"],
    ),
    Exercise(
        weighted_estimates,
        estimate_cases,
        [
            (
                "your weights are the sizes of the components. Divide them by N, so that they sum to 1.",
                partial(weighted_estimates, mistake="sizes"),
            ),
            (
                "you divide the sizes by the number of components. Divide them by the number of examples.",
                partial(weighted_estimates, mistake="weights by K"),
            ),
            (
                "your means divide by the number of all examples. Each component divides by its own size.",
                partial(weighted_estimates, mistake="means by N"),
            ),
            (
                "your covariances divide by the number of all examples. Each component divides by its own "
                "size.",
                partial(weighted_estimates, mistake="covariances by N"),
            ),
            (
                "your means and covariances both divide by N. Each component divides by its own size.",
                partial(weighted_estimates, mistake="both by N"),
            ),
            (
                "you add the products of the residuals up, but do not divide by the component's size.",
                partial(weighted_estimates, mistake="not divided"),
            ),
            (
                "your covariances divide by less than the component's size, as np.cov does without "
                "`bias=True`.",
                partial(weighted_estimates, mistake="unbiased"),
            ),
            (
                "both residuals of a product are multiplied by the responsibility, so it counts twice. "
                "Multiply only one of them.",
                partial(weighted_estimates, mistake="shares squared"),
            ),
            (
                "in your covariances, every example counts fully. Multiply its product by its "
                "responsibility.",
                partial(weighted_estimates, mistake="no shares"),
            ),
            (
                "the means have not been subtracted. A covariance is made of residuals.",
                partial(weighted_estimates, mistake="not centered"),
            ),
            (
                "you measure from the mean of all examples. Each component is measured from its own mean.",
                partial(weighted_estimates, mistake="overall mean"),
            ),
            (
                "you keep only the variances. A full covariance has entries off the diagonal too.",
                partial(weighted_estimates, mistake="only variances"),
            ),
            ("the ridge is missing.", partial(weighted_estimates, mistake="no ridge")),
            (
                "you add the ridge to every entry. It belongs on the diagonal only.",
                partial(weighted_estimates, mistake="ridge everywhere"),
            ),
            (
                "you add the ridge before you divide by the component's size. Add it afterwards.",
                partial(weighted_estimates, mistake="ridge first"),
            ),
            (
                "you give each example wholly to one component, as k-means does. Count it with its shares.",
                partial(weighted_estimates, mistake="all or nothing"),
            ),
        ],
        parts=("weights", "means", "covariances"),
        slack=1e-4,
        hard=[hard.integers("X"), hard.fractions("X")],
    ),
]
