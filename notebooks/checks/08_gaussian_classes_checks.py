"""Gaussian classes."""

from functools import partial
from typing import Any

import numpy as np

from lecture_lib.checks import (
    Array,
    Cases,
    Exercise,
    Rng,
    floats,
    hard,
    labels,
    moments,
    numbers,
    pixels,
    shared_causes,
    spreads,
)

FIXED = "you compare the smallest eigenvalue with a fixed number. Compare it with the largest eigenvalue."
DETERMINANT = (
    "you seem to go by the determinant. It depends on the units, and can be tiny for a perfectly round cloud."
)
EXAMPLES_FOR_FEATURES = (
    "you compare examples with examples, as R @ R.T does, and np.cov without `rowvar=False`. "
    "A covariance compares features with features."
)


def gaussian_parameters(D: int, C: int, shared: bool) -> int:
    matrices = 1 if shared else C
    return C - 1 + C * D + matrices * D * (D + 1) // 2


def parameter_cases(rng: Rng) -> Cases:
    yield "", 2, 3, False
    yield "the covariance is shared", 4, 3, True
    for shared in False, True:
        yield "", int(rng.integers(5, 100)), int(rng.integers(3, 11)), shared
    yield "there is only one feature", 1, 2, False


def class_gaussians(
    X: Array, y: Array, ridge: float, *, ddof: int = 0, first_seen: bool = False
) -> tuple[Array, Array]:
    parts = moments.groups(X, y, first_seen=first_seen)
    covariances = np.array([moments.scatter(part, ddof=ddof) for part in parts])
    return np.array([part.mean(axis=0) for part in parts]), covariances + ridge * np.eye(X.shape[1])


def fit_cases(rng: Rng) -> Cases:
    yield "", floats([[0, 0], [2, 4], [5, 1], [9, 1]]), np.array([3, 3, 8, 8]), 0.5
    yield (
        "the labels are strings, and not sorted",
        numbers(rng, 5, 2),
        labels(rng, ["bag", "coat"], [2, 3]),
        0.0,
    )
    yield "there is only one feature", numbers(rng, 6, 1), labels(rng, [0, 1], [3, 3]), 2.0
    yield "the values are uint8", pixels(rng, 12, 3), labels(rng, [1, 4, 6], [3, 4, 5]), 650.0
    yield "one class has a single example", numbers(rng, 4, 2), labels(rng, [0, 1], [3, 1]), 0.25
    yield "each class has as many examples as features", numbers(rng, 6, 3), labels(rng, [0, 1], 3), 1.0


def ridge_everywhere(X: Array, y: Array, ridge: float) -> tuple[Array, Array]:
    means, covariances = class_gaussians(X, y, 0)
    return means, covariances + ridge


def is_singular(X: Array, *, cut: float = 1e-6) -> bool:
    eigenvalues = np.linalg.eigvalsh(moments.scatter(X))
    return bool(eigenvalues[0] <= cut * eigenvalues[-1])


def by_determinant(X: Array, *, cut: float) -> bool:
    return bool(np.linalg.det(moments.scatter(X)) <= cut)


def singular_cases(rng: Rng) -> Cases:
    """A variance that is 0 on paper comes out as rounding noise of either sign.

    So a flat direction here either lies where the arithmetic is exact, or keeps a little variance.
    """

    def cloud(N: int, D: int) -> Array:
        X = numbers(rng, N, D)
        X[:D] += 40 * np.eye(D)  # Every direction gets some variance.
        return X

    yield "", floats([[0, 1], [1, 3], [2, 5]])
    yield "three points form a triangle", floats([[0, 0], [4, 0], [1, 3]])
    yield "there are only D examples", numbers(rng, 2) + [[0, 0], [2, 4]]
    yield "one feature is constant", np.c_[cloud(5, 2), np.full(5, 7)]
    yield "all examples are equal", np.ones((3, 2))
    X = cloud(6, 3) / 10
    X[:, 2] = X @ [0.3, 0.7, 0.0001]
    yield "one feature is very nearly a weighted sum of the others", X
    yield "the values are small, but vary in every direction", cloud(5, 2) / 1e6
    cross = floats([[3, 4], [-3, -4], [-0.8, 0.6], [0.8, -0.6]])  # Arms of length 5 and 1, tilted.
    yield "the smaller variance is 4e-8 of the larger", cross * [[1000], [1000], [1], [1]] + [100, 0]
    yield "the smaller variance is 4e-6 of the larger", cross * [[100], [100], [1], [1]]
    yield "there are many features, which vary in every direction", cloud(180, 60) / 1e5
    yield "all the variances are small, and about equal", cloud(20, 8) / 1000
    yield "the features have very different means", cloud(6, 2) + [0, 1e6]
    yield "one feature's variance is below a millionth of the other's", cloud(6, 2) * [1, 1e-5]
    yield "the smaller variance is 6e-7 of the larger", cross * [[250], [250], [1], [1]]
    yield "the values are very small", cloud(5, 3) / 2**30
    yield "the values are very large", cloud(5, 3) * 2**20 * [1, 1, 1e-4]
    arms = np.r_[np.eye(3), -np.eye(3)] * [1, 100, 10_000]
    yield "the smallest variance is 1e-4 of the next, and 1e-8 of the largest", arms
    arms = np.r_[np.eye(4), -np.eye(4)] * [1, 800, 800, 800]
    yield "the smallest variance is 1.6e-6 of each of three others", arms


def log_density(
    X: Array, mean: Array, variances: Array, axes: Array, *, size: bool = True, constant: bool = True
) -> Array:
    terms = ((X - mean) @ axes) ** 2 / variances
    if size:
        terms += np.log(variances)
    if constant:
        terms += np.log(2 * np.pi)
    return -0.5 * terms.sum(axis=1)


def density_cases(rng: Rng) -> Cases:
    yield "", floats([[1, 1], [4, 5]]), floats([1, 1]), floats([25, 1]), floats([[0.6, -0.8], [0.8, 0.6]])
    yield "there is only one feature", numbers(rng, 3, 1), numbers(rng, 1), spreads(rng, 1), np.eye(1)
    yield (
        "the ellipse is tilted",
        numbers(rng, 2, 3),
        numbers(rng, 3),
        floats([0.5, 2, 9]),
        np.linalg.qr(moments.covariance(rng, 3)).Q,
    )
    shuffle = np.eye(200)[rng.permutation(200)]
    yield "there are 200 features", numbers(rng, 2, 200), numbers(rng, 200), spreads(rng, 200) / 1e3, shuffle
    yield (
        "there are as many examples as features",
        numbers(rng, 2, 2),
        numbers(rng, 2),
        spreads(rng, 2),
        floats([[0.8, 0.6], [-0.6, 0.8]]),
    )


def through_determinant(X: Array, mean: Array, variances: Array, axes: Array) -> Array:
    return log_density(X, mean, variances, axes, size=False) - 0.5 * np.log(variances.prod())


def rescaled(X: Array, y: Array, ridge: float, *, factor: Any) -> tuple[Array, Array]:
    means, covariances = class_gaussians(X, y, 0)
    factors = factor(np.unique_counts(y).counts, len(y))[:, None, None]
    return means, factors * covariances + ridge * np.eye(X.shape[1])


def measured_from(X: Array, y: Array, ridge: float, *, center: Any) -> tuple[Array, Array]:
    means, covariances = class_gaussians(X, y, ridge)
    offsets = means - center(X)
    return means, covariances + offsets[:, :, None] * offsets[:, None]


def with_covariance_of_rows(X: Array, y: Array, ridge: float, *, ddof: int) -> tuple[Array, Array]:
    covariances = [np.cov(part, ddof=ddof) + ridge * np.eye(X.shape[1]) for part in moments.groups(X, y)]
    return class_gaussians(X, y, ridge)[0], np.array(covariances)


def with_covariance(X: Array, y: Array, ridge: float, *, formula: Any) -> tuple[Array, list[Array]]:
    """`formula` gets one class's residuals, and the ridge as a diagonal matrix."""
    residuals = [part - part.mean(axis=0) for part in moments.groups(X, y)]
    return class_gaussians(X, y, ridge)[0], [formula(R, ridge * np.eye(X.shape[1])) for R in residuals]


def with_misses(X: Array, mean: Array, variances: Array, axes: Array, *, divisors: Any) -> Array:
    """The normalizing term is right, but the squared steps are divided by `divisors(variances)`."""
    squares = ((X - mean) @ axes) ** 2
    return -0.5 * (squares / divisors(variances) + np.log(2 * np.pi * variances)).sum(axis=1)


def below_fixed_number(X: Array, *, cut: float, ddof: int) -> bool:
    return bool(np.linalg.eigvalsh(moments.scatter(X, ddof=ddof))[0] <= cut)


EXERCISES = [
    Exercise(
        gaussian_parameters,
        parameter_cases,
        [
            (
                "you count C priors. They sum to 1, so the last one is not free.",
                lambda *sizes: gaussian_parameters(*sizes) + 1,
            ),
            ("the priors are missing.", lambda D, C, shared: gaussian_parameters(D, C, shared) - C + 1),
            (
                "you count every entry of the covariance. It is symmetric, so many of them are repeats.",
                lambda D, C, shared: C - 1 + C * D + (1 if shared else C) * D * D,
            ),
            (
                "you count a covariance for each class even when they share one.",
                lambda D, C, shared: gaussian_parameters(D, C, False),
            ),
            (
                "you count the covariance's entries off the diagonal, but not the variances on it.",
                lambda D, C, shared: gaussian_parameters(D, C, shared) - (1 if shared else C) * D,
            ),
            (
                "the classes share their means too. Only the covariance is shared.",
                lambda D, C, shared: gaussian_parameters(D, C, shared) - ((C - 1) * D if shared else 0),
            ),
            (
                "you count only the variances. A full covariance has entries off the diagonal too.",
                lambda D, C, shared: C - 1 + C * D + (1 if shared else C) * D,
            ),
            (
                "you count C priors and every entry of the covariance. Priors sum to 1, and a covariance "
                "is symmetric.",
                lambda D, C, shared: C + C * D + (1 if shared else C) * D * D,
            ),
            ("the means are missing.", lambda D, C, shared: gaussian_parameters(D, C, shared) - C * D),
            (
                "you count one mean in all. Each class has its own.",
                lambda D, C, shared: gaussian_parameters(D, C, shared) - (C - 1) * D,
            ),
            (
                "your two cases are swapped. If `shared` is True, there is only one covariance.",
                lambda D, C, shared: gaussian_parameters(D, C, not shared),
            ),
            (
                "you count one covariance even when each class has its own.",
                lambda D, C, shared: gaussian_parameters(D, C, True),
            ),
            (
                "D * (D + 1) is not halved. A symmetric matrix has half that many different entries.",
                lambda D, C, shared: C - 1 + C * D + (1 if shared else C) * D * (D + 1),
            ),
        ],
    ),
    Exercise(
        class_gaussians,
        fit_cases,
        [
            (shared_causes.N_MINUS_ONE, partial(class_gaussians, ddof=1)),
            (shared_causes.FIRST_SEEN, partial(class_gaussians, first_seen=True)),
            ("the ridge is missing.", lambda X, y, ridge: class_gaussians(X, y, 0)),
            (shared_causes.RIDGE_EVERYWHERE, ridge_everywhere),
            (
                "you divide by the number of all examples. Each class divides by its own count.",
                partial(rescaled, factor=np.divide),
            ),
            (
                "you add the products of the residuals up, but do not divide by their number.",
                partial(rescaled, factor=lambda n, N: n),
            ),
            (
                "the means have not been subtracted. A covariance is made of residuals.",
                partial(measured_from, center=lambda X: 0),
            ),
            (
                "you measure from the mean of all examples. Each class is measured from its own mean.",
                partial(measured_from, center=lambda X: X.mean(axis=0)),
            ),
            (
                "you add the ridge before you divide by the number of examples. Add it afterwards.",
                partial(with_covariance, formula=lambda R, ridge: (R.T @ R + ridge) / len(R)),
            ),
            (
                "you keep only the variances. A full covariance has entries off the diagonal too.",
                partial(with_covariance, formula=lambda R, ridge: np.diag(R.var(axis=0)) + ridge),
            ),
            (
                EXAMPLES_FOR_FEATURES,
                partial(with_covariance, formula=lambda R, ridge: R @ R.T / len(R) + ridge),
            ),
            (EXAMPLES_FOR_FEATURES, partial(with_covariance_of_rows, ddof=0)),
            (EXAMPLES_FOR_FEATURES, partial(with_covariance_of_rows, ddof=1)),
            (
                "every class gets the covariance of all the examples. Each has its own.",
                lambda X, y, ridge: with_covariance(
                    X, y, ridge, formula=lambda R, ridge: moments.scatter(X) + ridge
                ),
            ),
        ],
        parts=("means", "covariances"),
        hard=[hard.fractions("X"), hard.as_bytes("X"), hard.any_labels("y")],
        library=["GaussianBayes"],
    ),
    Exercise(
        is_singular,
        singular_cases,
        [
            (
                "you only count the examples. Having enough of them is necessary, but they can still lie "
                "flat.",
                lambda X: len(X) <= X.shape[1],
            ),
            (
                "you ask whether X has full rank. The covariance is about the residuals, so center X first.",
                lambda X: np.linalg.matrix_rank(X) < X.shape[1],
            ),
            *((DETERMINANT, partial(by_determinant, cut=cut)) for cut in (1e-6, 1e-9, 1e-12, 0)),
            *((FIXED, partial(below_fixed_number, cut=1e-6, ddof=ddof)) for ddof in (0, 1)),
            *((FIXED, partial(below_fixed_number, cut=cut, ddof=0)) for cut in (1e-8, 1e-10, 1e-12)),
            (FIXED, lambda X: below_fixed_number(X, cut=1e-6 / len(X), ddof=0)),
            (
                "you ask for a variance of 0, or very nearly. A direction is already flat at a millionth of "
                "the largest variance.",
                partial(is_singular, cut=1e-12),
            ),
            (
                "you look only at each feature's own variance. A flat direction can also run diagonally.",
                lambda X: X.var(axis=0).min() <= 1e-6 * X.var(axis=0).max(),
            ),
            (
                "you ask whether X has full rank. The covariance is about the residuals, so center X first.",
                lambda X: is_singular(np.r_[X, -X]),
            ),
            (DETERMINANT, lambda X: np.linalg.det(np.cov(X.T)) == 0),
            (DETERMINANT, lambda X: np.linalg.det(moments.scatter(X)) == 0),
            (
                "your answer is reversed. It should be True where there is a flat direction.",
                lambda X: not is_singular(X),
            ),
            (
                "your limit is 1e-5 of the largest variance. A millionth is 1e-6, and 10e-6 is ten times "
                "that.",
                partial(is_singular, cut=1e-5),
            ),
            (
                "you compare examples with examples, as np.cov does without `rowvar=False`. A covariance "
                "compares features with features.",
                lambda X: is_singular(X.T),
            ),
        ],
    ),
    Exercise(
        log_density,
        density_cases,
        [
            (
                "the term for the ellipse's size is missing. A wide Gaussian is lower than a narrow one.",
                partial(log_density, size=False),
            ),
            (
                "the constant with 2 pi is missing. It changes no decision, but it is part of the density.",
                partial(log_density, constant=False),
            ),
            (
                "you take the rows of `axes` for the directions. They are its columns.",
                lambda X, mean, variances, axes: log_density(X, mean, variances, axes.T),
            ),
            (
                "you measure along the features. The variances belong to the ellipse's own axes.",
                lambda X, mean, variances, axes: log_density(X, mean, variances, np.eye(len(mean))),
            ),
            (
                "you take the log of the finished density, which is too small for a float and becomes 0. "
                "Stay in logarithms throughout.",
                lambda *data: np.log(np.exp(log_density(*data))),
            ),
            (
                "the determinant, a product of many small numbers, is too small for a float and becomes 0. "
                "Add their logarithms instead.",
                through_determinant,
            ),
            (
                "you square the variances, as if they were standard deviations.",
                lambda X, mean, variances, axes: log_density(X, mean, variances**2, axes),
            ),
            (
                "the constant with 2 pi appears once. Each of the D axes brings its own.",
                lambda X, mean, variances, axes: (
                    log_density(X, mean, variances, axes, constant=False) - np.log(2 * np.pi) / 2
                ),
            ),
            (shared_causes.TIMES_VARIANCES, partial(with_misses, divisors=lambda variances: 1 / variances)),
            (shared_causes.SQUARES_BY_DEVIATIONS, partial(with_misses, divisors=np.sqrt)),
            (
                "you divide by the variances before you square. Square first, or divide by the standard "
                "deviations.",
                partial(with_misses, divisors=np.square),
            ),
            (
                "the squared steps have lost their factor of one half.",
                partial(with_misses, divisors=lambda variances: variances / 2),
            ),
            (
                "the normalizing term has lost its factor of one half.",
                lambda X, mean, variances, axes: (
                    log_density(X, mean, variances, axes) - np.log(2 * np.pi * variances).sum() / 2
                ),
            ),
            (
                "the normalizing term has the wrong sign. A wide Gaussian is lower than a narrow one.",
                lambda X, mean, variances, axes: (
                    log_density(X, mean, variances, axes) + np.log(2 * np.pi * variances).sum()
                ),
            ),
        ],
        hard=[hard.integers("X", "mean"), hard.fractions("X", "mean"), hard.each_row("X")],
    ),
]
