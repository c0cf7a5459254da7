"""Whitening."""

from functools import partial
from typing import Any

import numpy as np

from lecture_lib.checks import (
    Array,
    Cases,
    Exercise,
    Named,
    Rng,
    Wrong,
    agree,
    as_array,
    as_numbers,
    floats,
    hard,
    labels,
    moments,
    numbers,
    pixels,
    shared_causes,
    weight_rules,
)

FIXED = "you compare the variances with a fixed number. Compare them with a millionth of the largest."


def pool_covariances(counts: Array, covariances: Array) -> Array:
    return np.tensordot(counts, covariances, 1) / counts.sum()


def pool_cases(rng: Rng) -> Cases:
    yield "", np.array([30, 10]), floats([[[4, 2], [2, 4]], [[8, -2], [-2, 4]]])
    for C, D in (2, 2), (3, 1), (3, 2), (2, 3):
        yield (
            "the classes differ in size",
            2 + rng.choice(30, C, replace=False),
            np.array([moments.covariance(rng, D) for _ in range(C)]),
        )


def mahalanobis_table(X: Array, means: Array, S: Array) -> Array:
    return np.sqrt(quadratic(X, means, np.linalg.inv(S)))


def quadratic(X: Array, means: Array, matrix: Array) -> Array:
    residuals = X[:, None] - means
    return (residuals @ matrix * residuals).sum(axis=2)


def distance_cases(rng: Rng) -> Cases:
    yield "", floats([[2, 2], [2, -2], [0, 0]]), floats([[0, 0], [4, 4]]), floats([[5, 3], [3, 5]])
    yield (
        "there are as many examples as classes",
        numbers(rng, 2, 2),
        numbers(rng, 2, 2),
        moments.covariance(rng, 2),
    )
    yield "N, C and D are all different", numbers(rng, 4, 3), numbers(rng, 2, 3), moments.covariance(rng, 3)
    yield "there is only one feature", numbers(rng, 3, 1), numbers(rng, 2, 1), floats([[4]])
    yield (
        "the variances are tiny",
        numbers(rng, 2, 2) / 1e4,
        numbers(rng, 2, 2) / 1e4,
        moments.covariance(rng, 2) / 1e8,
    )
    X = rng.random((12, 3))
    yield "each example is one of the means, so some distances are 0", X, X.copy(), moments.covariance(rng, 3)


def whitening_matrix(S: Array, *, fixed: float | None = None) -> Array:
    variances, axes = np.linalg.eigh(S)
    kept = variances > (fixed or 1e-6 * variances[-1])
    axes = axes[:, kept] * np.where(axes[0, kept] < 0, -1, 1)
    return (axes / np.sqrt(variances[kept])).T


def whitening_cases(rng: Rng) -> Cases:
    yield "", floats([[2, 2], [2, 2]])
    yield "no direction is flat", moments.covariance(rng, 2)
    yield "no direction is flat", moments.covariance(rng, 3)
    yield "one feature is constant", np.pad(moments.covariance(rng, 2), (1, 0))
    mix = np.r_[np.eye(2), rng.choice([-1, 1, 2], (2, 2))]
    yield "two features are weighted sums of the others", mix @ moments.covariance(rng, 2) @ mix.T
    yield "all the variances are tiny, but no direction is flat", moments.covariance(rng, 2) * 1e-9
    yield "one variance is 4e-8 of the other", np.diag([1e6, 0.04])
    yield "one variance is 4e-6 of the other", np.diag([4, 1e6])
    yield "one variance is 9e-7 of the other", np.diag([9e-7, 1])
    yield "one variance is 1.5e-6 of the two others", np.diag([1e6, 1.5, 1e6])
    for D in 3, 4, 5:
        yield "several axes have the same variance", moments.repeated_eigenvalues(rng, D)
    yield "three directions have 7.5e-7 of the largest variance", np.ones((4, 4)) + 3e-6 * np.eye(4)


def same_whitening(result: Any, other: Array) -> bool:
    A = as_numbers(result, other.shape)
    return agree(A.T @ A, other.T @ other)


def judge_whitening(result: Any, S: Array) -> None:
    R, D = whitening_matrix(S).shape
    shape = as_array(result).shape
    if len(shape) == 2 and shape[1] == D and shape[0] < R:
        raise Wrong(f"A should have shape {(R, D)}: you drop a direction that is not flat.")
    if R < D and shape == (D, D) and np.linalg.matrix_rank(S) == D:
        raise Named(
            f"A should have shape {(R, D)}: you keep a flat direction. Its variance need not be 0. A "
            "direction is already flat at a millionth of the largest variance."
        )
    if R < D and shape == (D, D):
        raise Named(
            f"S has variance in only {R} of its {D} directions, and no stretch gives a flat direction "
            f"variance 1. Leave the flat ones out, so that A has shape {(R, D)}."
        )

    def white(matrix: Array) -> bool:
        return np.allclose(matrix, np.eye(R), atol=2e-3)

    def whitens(A: Array) -> bool:
        return white(A @ S @ A.T)

    if shape == (R, D) and whitens(as_numbers(result, shape)):
        return
    if shape == (D, R) and whitens(as_numbers(result, shape).T):
        raise Named(
            "Here the transpose of your matrix would whiten. Each row of A should make one new feature."
        )
    A = as_numbers(result, (R, D))
    new, message = A @ S @ A.T, "The new covariance A S A^T is not the identity."
    variances = np.linalg.eigvalsh(S)
    along_axes = np.allclose(
        A @ S, A * (np.diag(new) / (A**2).sum(axis=1))[:, None], atol=1e-4 * abs(A @ S).max()
    )
    if white(A @ S @ S @ A.T):
        advice = "You seem to divide by the variances. To get variance 1, what must a feature be divided by?"
    elif along_axes and np.allclose(np.diag(new), 1) and (np.diff(variances) < 1e-9 * variances[-1]).any():
        advice = (
            "Your rows are axes of the ellipse, but those with equal variance are not at right angles. "
            "np.linalg.eig does not promise that. Its sibling for symmetric matrices does."
        )
    elif np.allclose(np.diag(new), 1, atol=2e-3):
        advice = "The variances are 1, but the features are still correlated. Turn before you stretch."
    elif white(new / np.diag(new).clip(1e-30)):
        raise Wrong(
            f"{message} The new features are uncorrelated, so the turn is right. Look at the stretch."
        )
    else:
        raise Wrong(message)
    raise Named(f"{message} {advice}")


def lda_weights(
    X: Array,
    y: Array,
    ridge: float,
    *,
    prior: bool = True,
    spread: str = "pooled",
    first_seen: bool = False,
    half: float = 0.5,
    ridge_everywhere: bool = False,
) -> tuple[Array, Array]:
    parts = moments.groups(X, y, first_seen=first_seen)
    means, counts = floats([part.mean(axis=0) for part in parts]), np.array([len(part) for part in parts])
    each = np.array([moments.scatter(part) for part in parts])
    pooled = pool_covariances(counts, each)
    S = {
        "pooled": pooled,
        "overall": moments.scatter(floats(X)),
        "unweighted": each.mean(axis=0),
        "diagonal": np.diag(np.diag(pooled)),
        "unbiased": pooled * len(y) / (len(y) - 1),
        "textbook": pooled * len(y) / (len(y) - len(parts)),
        "summed": pooled * len(y),
    }[spread]
    W = np.linalg.solve(S + ridge * (1 if ridge_everywhere else np.eye(len(S))), means.T).T
    b = -half * (W * means).sum(axis=1)
    if prior:
        b += np.log(counts / len(y))
    return W, b


def lda_cases(rng: Rng) -> Cases:
    yield "", floats([[-1, -1], [1, 1], [2, -1], [4, 1]]), np.array([0, 0, 1, 1]), 1.0
    yield (
        "the classes differ in size",
        floats([[0, 1], [2, 5], [3, 0], [9, 2], [6, 7]]),
        np.array([0, 0, 1, 1, 1]),
        0.5,
    )
    y = labels(rng, ["bag", "coat", "shirt"], [2, 3, 5])
    yield "the labels are strings, and not sorted", numbers(rng, 10, 2), y, 2.0
    yield "the values are uint8", pixels(rng, 20, 4), labels(rng, [2, 5, 7], [9, 7, 4]), 650.0
    X = numbers(rng, 7, 2) + 30 * np.eye(7, 2)  # No direction is flat.
    yield "one class has a single example, and the ridge is 0", X, np.array([0, 0, 0, 0, 1, 1, 2]), 0.0


def with_rows_for_axes(S: Array) -> Array:
    variances, axes = np.linalg.eigh(S)
    kept = variances > 1e-6 * variances[-1]
    return axes[kept] / np.sqrt(variances[kept])[:, None]


def times_deviations(S: Array) -> Array:
    return whitening_matrix(S) @ S


def with_own_term(X: Array, y: Array, ridge: float, *, term: Any) -> tuple[Array, Array]:
    """`term` gets W and the means, and stands in `b` where their product belongs."""
    W, b = lda_weights(X, y, ridge, half=0)
    means = floats([part.mean(axis=0) for part in moments.groups(X, y)])
    return W, b - 0.5 * term(W, means).sum(axis=1)


def with_plain_priors(X: Array, y: Array, ridge: float) -> tuple[Array, Array]:
    W, b = lda_weights(X, y, ridge, prior=False)
    return W, b + np.unique_counts(y).counts / len(y)


RULE_MISTAKES = [
    (shared_causes.NO_PRIOR, partial(lda_weights, prior=False)),
    (
        "your covariance includes the spread between the classes. Measure each example from its own "
        "class's mean.",
        partial(lda_weights, spread="overall"),
    ),
    (
        "you average the classes' covariances equally. A large class should count for more.",
        partial(lda_weights, spread="unweighted"),
    ),
    (
        "you use only the variances. Without the entries off the diagonal, this is naive Bayes.",
        partial(lda_weights, spread="diagonal"),
    ),
    (
        "your covariance divides by N - 1, as np.cov does unless told otherwise. This course divides by N.",
        partial(lda_weights, spread="unbiased"),
    ),
    (shared_causes.FIRST_SEEN, partial(lda_weights, first_seen=True)),
    (shared_causes.RIDGE_EVERYWHERE, partial(lda_weights, ridge_everywhere=True)),
    (
        "your covariance divides by N - C, as statistics books do. This course divides by N.",
        partial(lda_weights, spread="textbook"),
    ),
    (
        "your covariance adds the products of the residuals up, but is not divided by N.",
        partial(lda_weights, spread="summed"),
    ),
    (
        "the mean's own term in `b` has lost its factor. Multiply out the squared distance once more.",
        partial(lda_weights, half=1),
    ),
    ("the mean's own term in `b` has the wrong sign.", partial(lda_weights, half=-0.5)),
    (
        "the mean's own term in `b` is its plain squared length. The inverse covariance belongs "
        "between its two factors.",
        partial(with_own_term, term=lambda W, means: means**2),
    ),
    (
        "the mean's own term in `b` holds the inverse covariance twice. It belongs there once.",
        partial(with_own_term, term=lambda W, means: W**2),
    ),
    (
        "you add the prior itself. The other terms are logarithms, so it needs a logarithm too.",
        with_plain_priors,
    ),
]

EXERCISES = [
    Exercise(
        pool_covariances,
        pool_cases,
        [
            (
                "every class counts the same. Pooling averages over the examples, so a large class counts "
                "for more.",
                lambda counts, covariances: covariances.mean(axis=0),
            ),
            (
                "this is the sum over all the examples. It still has to become an average.",
                lambda counts, covariances: np.tensordot(counts, covariances, 1),
            ),
            (
                "you weight by n - 1, as statistics books do. Our covariances divide by n, so they are "
                "weighted by n.",
                lambda counts, covariances: pool_covariances(counts - 1, covariances),
            ),
            (
                "you divide by N - C, as statistics books do. This course divides by N.",
                lambda counts, covariances: np.tensordot(counts, covariances, 1) / (counts - 1).sum(),
            ),
            (
                "you divide by the number of classes. The weights should sum to 1.",
                lambda counts, covariances: np.tensordot(counts, covariances, 1) / len(counts),
            ),
            (
                "you add the covariances up. Average them, each weighted by its class's count.",
                lambda counts, covariances: covariances.sum(axis=0),
            ),
            (
                "you divide by N, but do not weight. Each covariance has to be multiplied by its count "
                "first.",
                lambda counts, covariances: covariances.sum(axis=0) / counts.sum(),
            ),
            (
                "the counts line up with the last axis of `covariances`. They belong to its first, so "
                "they need two more axes.",
                lambda counts, covariances: (counts * covariances).sum(axis=0) / counts.sum(),
            ),
            (
                "you divide by N - 1. This course divides by N.",
                lambda counts, covariances: np.tensordot(counts, covariances, 1) / (counts.sum() - 1),
            ),
        ],
        hard=[
            hard.integers("covariances"),
            hard.fractions("covariances"),
            hard.one_row("counts", "covariances"),
        ],
    ),
    Exercise(
        mahalanobis_table,
        distance_cases,
        [
            ("these are the squared distances.", lambda *data: mahalanobis_table(*data) ** 2),
            (
                "you multiply by S. A step along a direction of large variance should count less, not more.",
                lambda X, means, S: np.sqrt(quadratic(X, means, S)),
            ),
            (
                "1 / S inverts each entry on its own. That is not the inverse of the matrix.",
                lambda X, means, S: np.sqrt(quadratic(X, means, 1 / S)),
            ),
            (
                "you use only the variances. That standardizes the features, but ignores the tilt.",
                lambda X, means, S: mahalanobis_table(X, means, np.diag(np.diag(S))),
            ),
            (
                "you apply the inverse of S to both factors. It belongs between them, once.",
                lambda X, means, S: mahalanobis_table(X, means, S @ S),
            ),
            (
                "you add a small number to the diagonal of S. That is not small beside tiny variances, "
                "and S needs none.",
                lambda X, means, S: mahalanobis_table(X, means, S + 1e-6 * np.eye(len(S))),
            ),
        ],
        slack=1e-3,
        hard=[
            hard.integers("X", "means"),
            hard.fractions("X", "means"),
            hard.fractions("S"),
            hard.each_row("X"),
            hard.one_row("means"),
        ],
    ),
    Exercise(
        whitening_matrix,
        whitening_cases,
        [
            (FIXED, partial(whitening_matrix, fixed=1e-6)),
            (
                "you take the rows of the eigenvector matrix for the axes. They are its columns.",
                with_rows_for_axes,
            ),
            ("you multiply by the standard deviations. To get variance 1, divide by them.", times_deviations),
        ],
        judge=judge_whitening,
        hard=[hard.integers("S"), hard.any_size("S")],
        alike=same_whitening,
    ),
    Exercise(
        lda_weights,
        lda_cases,
        RULE_MISTAKES,
        parts=("W", "b"),
        judge=weight_rules.judge_rule(lda_weights),
        alike=weight_rules.same_rule,
        hard=[hard.fractions("X"), hard.as_bytes("X"), hard.any_labels("y")],
        library=["GaussianBayes"],
    ),
]
