"""Fewer dimensions."""

from functools import partial

import numpy as np

from lecture_lib.checks import Array, Cases, Exercise, Rng, floats, hard, labels, numbers


def directions_needed(variances: Array, share: float, *, order: str = "falling", strict: bool = False) -> int:
    ordered = {"falling": np.sort(variances)[::-1], "rising": np.sort(variances), "given": variances}[order]
    kept = ordered.cumsum() / variances.sum()
    too_little = kept <= share if strict else kept < share
    return int(too_little.sum()) + 1


def kept_shares(variances: Array) -> Array:
    return np.sort(variances)[::-1].cumsum() / variances.sum()


def needed_cases(rng: Rng) -> Cases:
    # A share is either met exactly, in numbers that floats hold exactly, or missed by far more than rounding.
    yield "", floats([1, 10, 2, 3]), 0.8
    yield "two directions keep exactly this share", floats([4, 8, 2, 2]), 0.75
    yield "one direction is enough", floats([1, 14, 1]), 0.5
    yield "every direction is needed", floats([3, 2, 3]), 0.9
    yield "there is only one direction", floats([rng.integers(2, 9)]), 0.5
    yield "two variances are 0", floats([0, 6, 0, 2]), 0.99
    yield "one direction keeps almost enough", floats([3, 1, 10, 2]), 0.63
    for D in 5, 8, 12:
        variances = 1.0 + rng.choice(40, D, replace=False)
        reached = np.sort(variances)[::-1].cumsum()[rng.integers(1, D - 1)]
        yield "the variances are not sorted", variances, round(float((reached - 0.5) / variances.sum()), 4)


def principal_axes(X: Array) -> tuple[Array, Array]:
    """The singular values of X, largest first, and their directions as columns."""
    _, sizes, rows = np.linalg.svd(X)
    return sizes, rows.T


def pca_rebuild(
    X_train: Array,
    X_new: Array,
    m: int,
    *,
    center_train: bool = True,
    center_new: bool = True,
    add_mean: bool = True,
    new_mean: bool = False,
    smallest: bool = False,
) -> Array:
    X_train, X_new = floats(X_train), floats(X_new)
    mean = X_train.mean(axis=0)
    _, U = principal_axes(X_train - mean if center_train else X_train)
    if smallest:
        U = U[:, ::-1]
    if new_mean:
        mean = X_new.mean(axis=0)
    Z = (X_new - mean if center_new else X_new) @ U[:, :m]
    rebuilt = Z @ U[:, :m].T
    return mean + rebuilt if add_mean else rebuilt


def standardized_first(X_train: Array, X_new: Array, m: int) -> Array:
    deviations = X_train.std(axis=0)
    return pca_rebuild(X_train / deviations, X_new / deviations, m) * deviations


def distinct_variances(rng: Rng, N: int, D: int) -> Array:
    """Examples whose principal directions are far from any tie, so that rounding cannot swap them."""
    while True:
        X = numbers(rng, N, D) + rng.integers(1, 6, size=D)
        sizes, _ = principal_axes(X - X.mean(axis=0))
        if (sizes[1:] < 0.85 * sizes[:-1]).all() and sizes[min(N - 1, D) - 1] > 1:
            return X


def rebuild_cases(rng: Rng) -> Cases:
    yield "", floats([[-3, -2], [1, 1], [5, 4]]), floats([[6, 11], [1, 1]]), 1
    yield "one of two directions is kept", distinct_variances(rng, 5, 2), numbers(rng, 3, 2), 1
    yield "two of three directions are kept", distinct_variances(rng, 6, 3), numbers(rng, 2, 3), 2
    yield "all the directions are kept", distinct_variances(rng, 5, 3), numbers(rng, 4, 3), 3
    yield "there are fewer examples than features", distinct_variances(rng, 4, 5), numbers(rng, 3, 5), 2


def fisher_criterion(X: Array, y: Array, u: Array, *, equal_classes: bool = False, ddof: int = 0) -> float:
    z = floats(X) @ u
    groups = [z[y == c] for c in np.unique(y)]
    weights = np.array([1 if equal_classes else len(group) for group in groups])
    means = np.array([group.mean() for group in groups])
    between = np.average((means - np.average(means, weights=weights)) ** 2, weights=weights)
    within = np.average([group.var() for group in groups], weights=weights)
    return float(between / within * (len(z) - ddof) / len(z))


def unweighted_numerator(X: Array, y: Array, u: Array) -> float:
    z = floats(X) @ u
    groups = [z[y == c] for c in np.unique(y)]
    within = sum(len(group) * group.var() for group in groups) / len(z)
    return float(np.var([group.mean() for group in groups]) / within)


def unweighted_denominator(X: Array, y: Array, u: Array, *, ddof: int) -> float:
    """The scatter between the classes, divided by the plain sum of the classes' variances."""
    z = floats(X) @ u
    groups = [z[y == c] for c in np.unique(y)]
    between = sum(len(group) * (group.mean() - z.mean()) ** 2 for group in groups)
    return float(between / sum(group.var(ddof=ddof) for group in groups))


def with_sums(X: Array, y: Array, u: Array, *, between: str, within: str) -> float:
    """The criterion as many books give it, with sums that are not weighted by the classes' sizes."""
    z = floats(X) @ u
    groups = [z[y == c] for c in np.unique(y)]
    means = np.array([group.mean() for group in groups])
    numerator = {
        "each class once": ((means - z.mean()) ** 2).sum(),
        "mean over the classes": ((means - z.mean()) ** 2).mean() * len(z),
        "gap": (means[1] - means[0]) ** 2,
    }
    denominator = {
        "squares": sum(len(group) * group.var() for group in groups),
        "variances": sum(group.var() for group in groups),
    }
    return float(numerator[between] / denominator[within])


def classes_apart(rng: Rng, sizes: list[int], D: int) -> tuple[Array, Array]:
    """Classes with clearly different means, and a pooled covariance that is far from singular."""
    while True:
        y = labels(rng, np.arange(len(sizes)), sizes)
        X = numbers(rng, len(y), D) + numbers(rng, len(sizes), D)[y]
        means = np.array([X[y == c].mean(axis=0) for c in range(len(sizes))])
        spreads, _ = principal_axes(X - means[y])
        if spreads[-1] > max(2, 0.2 * spreads[0]) and np.linalg.norm(means[1] - means[0]) > 3:
            return X, y


def criterion_cases(rng: Rng) -> Cases:
    yield "", floats([[-4, 1], [-2, 5], [2, 5], [4, 1]]), np.array([0, 0, 1, 1]), floats([1, 0])
    yield "the classes differ in size", *classes_apart(rng, [2, 5], 2), floats([0, 1])
    yield "u does not have length 1", *classes_apart(rng, [4, 4], 2), floats([3, -1])
    yield "there are three classes", *classes_apart(rng, [2, 3, 5], 3), floats([1, 2, -2])
    yield "one class has a single example", *classes_apart(rng, [1, 5], 2), floats([1, 1])


def fisher_direction(X: Array, y: Array, *, spread: str = "pooled", unit: bool = True) -> Array:
    first, second = (floats(X[y == c]) for c in np.unique(y))
    residuals = [part - part.mean(axis=0) for part in (first, second)]
    pooled = np.sum([R.T @ R for R in residuals], axis=0) / len(X)
    S = {
        "pooled": pooled,
        "none": np.eye(len(pooled)),
        "diagonal": np.diag(np.diag(pooled)),
        "unweighted": sum(R.T @ R / len(R) for R in residuals),
        "unweighted, n - 1": sum(R.T @ R / (len(R) - 1) for R in residuals),
        "inverted": np.linalg.inv(pooled),
    }[spread]
    u = np.linalg.solve(S, second.mean(axis=0) - first.mean(axis=0))
    return u / np.linalg.norm(u) if unit else u


def direction_cases(rng: Rng) -> Cases:
    X = floats([[-2, -1], [0, 0], [2, 1], [2, -1], [2, 1]])
    yield "", X, np.array([0, 0, 0, 1, 1])
    yield "the classes have the same size", *classes_apart(rng, [4, 4], 2)
    yield "the classes differ in size", *classes_apart(rng, [3, 7], 2)
    yield "there are three features", *classes_apart(rng, [8, 4], 3)
    yield "there is only one feature", *classes_apart(rng, [3, 4], 1)


UNWEIGHTED = (
    "the two classes' covariances count equally. In the pooled covariance, a large class counts for more."
)
NOT_UNIT = "you do not scale the direction, so its length is not 1."
ONCE_FOR_EACH_CLASS = (
    "in your numerator, each class mean counts once. It should count once for each example of its class."
)
EACH_VARIANCE_ONCE = (
    "in your denominator, each class's variance counts once. It should count once for each example of its "
    "class."
)
ONE_LESS = (
    "Also, each of these variances divides by the size of its class minus 1, as np.cov does by default. It "
    "should divide by the size of the class."
)
GAP_OF_TWO = (
    "your numerator is the squared gap between two class means, as in the formula of some books. Here, each "
    "class mean is measured from the mean of all the projections, and there may be more than two classes."
)

EXERCISES = [
    Exercise(
        directions_needed,
        needed_cases,
        [
            (
                "this is the position of the last direction that is needed. Positions count from 0, so the "
                "number of directions is one more.",
                lambda variances, share: directions_needed(variances, share) - 1,
            ),
            (
                "you take the variances in the given order. Sort them, with the largest first.",
                partial(directions_needed, order="given"),
            ),
            (
                "you start with the smallest variances. PCA keeps the largest first.",
                partial(directions_needed, order="rising"),
            ),
            (
                "you ask for more than the share. Keeping exactly the share is enough.",
                partial(directions_needed, strict=True),
            ),
            (
                "you square the variances. They are variances already, and not standard deviations.",
                lambda variances, share: directions_needed(variances**2, share),
            ),
            (
                "you take the number of directions that comes closest to the share. It must keep at "
                "least the share, so a little less is not enough.",
                lambda variances, share: np.abs(kept_shares(variances) - share).argmin() + 1,
            ),
            (
                "you count how many running sums reach the share. The result is the number of "
                "variances in the first sum that does.",
                lambda variances, share: np.sum(kept_shares(variances) >= share),
            ),
        ],
        hard=[hard.integers("variances"), hard.fractions("variances")],
    ),
    Exercise(
        pca_rebuild,
        rebuild_cases,
        [
            (
                "you keep the directions of least variance. np.linalg.eigh puts the smallest first.",
                partial(pca_rebuild, smallest=True),
            ),
            (
                "the mean is missing from the result. Add it back after you rebuild.",
                partial(pca_rebuild, add_mean=False),
            ),
            (
                "you project the new examples without subtracting the mean first.",
                partial(pca_rebuild, center_new=False),
            ),
            (
                "you use the mean of `X_new`. The mean is learned too, so it must come from `X_train`.",
                partial(pca_rebuild, new_mean=True),
            ),
            (
                "your directions come from `X_train` as it is. Subtract its mean before you find them.",
                partial(pca_rebuild, center_train=False),
            ),
            (
                "you divide each feature by its standard deviation, which changes the directions. This "
                "exercise only subtracts the mean.",
                standardized_first,
            ),
        ],
        slack=1e-3,
        hard=[hard.fractions("X_train", "X_new"), hard.as_bytes("X_train", "X_new"), hard.one_row("X_new")],
    ),
    Exercise(
        fisher_criterion,
        criterion_cases,
        [
            (
                "every class counts the same. Both variances average over the examples, so a large class "
                "counts for more.",
                partial(fisher_criterion, equal_classes=True),
            ),
            (
                "the ratio is upside down. The variance between the means belongs on top.",
                lambda X, y, u: np.divide(1, fisher_criterion(X, y, u)),
            ),
            (
                "you divide standard deviations. The criterion divides variances.",
                lambda X, y, u: np.sqrt(fisher_criterion(X, y, u)),
            ),
            (
                "you divide by the variance of all the projections. Measure each from its own class's mean.",
                lambda X, y, u: 1 - 1 / (1 + fisher_criterion(X, y, u)),
            ),
            (
                "your variance within the classes divides by N - 1. Both variances divide by N.",
                partial(fisher_criterion, ddof=1),
            ),
            (ONCE_FOR_EACH_CLASS, unweighted_numerator),
            (ONCE_FOR_EACH_CLASS, partial(with_sums, between="each class once", within="squares")),
            (ONCE_FOR_EACH_CLASS, partial(with_sums, between="each class once", within="variances")),
            (ONCE_FOR_EACH_CLASS, partial(with_sums, between="mean over the classes", within="squares")),
            (EACH_VARIANCE_ONCE, partial(unweighted_denominator, ddof=0)),
            (f"{EACH_VARIANCE_ONCE} {ONE_LESS}", partial(unweighted_denominator, ddof=1)),
            (GAP_OF_TWO, partial(with_sums, between="gap", within="squares")),
            (GAP_OF_TWO, partial(with_sums, between="gap", within="variances")),
        ],
        hard=[hard.fractions("X"), hard.integers("X", "u"), hard.any_labels("y")],
    ),
    Exercise(
        fisher_direction,
        direction_cases,
        [
            (
                "this is the direction from one mean to the other. It ignores the spread within the classes.",
                partial(fisher_direction, spread="none"),
            ),
            (
                "you use only the variances. The entries off the diagonal say how the clouds are tilted.",
                partial(fisher_direction, spread="diagonal"),
            ),
            (UNWEIGHTED, partial(fisher_direction, spread="unweighted")),
            (UNWEIGHTED, partial(fisher_direction, spread="unweighted, n - 1")),
            (
                "you multiply by the covariance. A direction of large spread should count less, not more.",
                partial(fisher_direction, spread="inverted"),
            ),
            (NOT_UNIT, partial(fisher_direction, unit=False)),
            (NOT_UNIT, lambda X, y: fisher_direction(X, y, unit=False) / len(X)),
            (NOT_UNIT, lambda X, y: fisher_direction(X, y, unit=False) * (1 - 1 / len(X))),
            (NOT_UNIT, lambda X, y: fisher_direction(X, y, unit=False) * (1 - 2 / len(X))),
            (
                "your direction points the opposite way. The class with the larger label should get the "
                "larger projections.",
                lambda X, y: -fisher_direction(X, y),
            ),
        ],
        slack=1e-3,
        hard=[hard.fractions("X"), hard.integers("X"), hard.any_labels("y")],
    ),
]
