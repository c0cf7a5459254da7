"""Scoring a classifier on labeled examples, and saying how certain that score is."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checks.compare_results import as_array
from .checks.exercise import Wrong

ACCURACY, MEAN_RECALL = "accuracy", "mean recall"
Z_95 = 1.96


def example_weights(y: np.ndarray, measure: str) -> np.ndarray:
    """What each example adds to the score if it is classified correctly. The weights sum to 1."""
    if measure == ACCURACY:
        return np.full(len(y), 1 / len(y))
    if measure != MEAN_RECALL:
        raise ValueError(f"the measure must be {ACCURACY!r} or {MEAN_RECALL!r}, not {measure!r}")
    _, classes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    return 1 / (len(sizes) * sizes[classes])


def score_of(hits: np.ndarray, weights: np.ndarray) -> float:
    """It is rounded, so that reaching a level does not depend on the last digit of a sum."""
    return round(float(weights @ hits), 10)


def interval(score: float, weights: np.ndarray, z: float = Z_95) -> tuple[float, float]:
    """Wilson's interval. With unequal weights, n is the number of equal ones that would vary as much."""
    n = 1 / np.sum(weights**2)
    center = score + z**2 / (2 * n)
    half_width = z * np.sqrt(score * (1 - score) / n + z**2 / (4 * n**2))
    low, high = (center - half_width) / (1 + z**2 / n), (center + half_width) / (1 + z**2 / n)
    return max(float(low), 0.0), min(float(high), 1.0)


def is_clearly_worse(hits: np.ndarray, best_hits: np.ndarray, weights: np.ndarray) -> bool:
    """McNemar's test. Only the examples on which the two classifiers differ can tell them apart."""
    differences = weights * (best_hits.astype(int) - hits)
    return bool(differences.sum() > Z_95 * np.sqrt(np.sum(differences**2)))


def train_and_predict(train: Callable[..., Any], predict: Callable[..., Any], *data: Any) -> np.ndarray:
    X, y, X_new = data
    return as_array(predict(train(X.copy(), y.copy()), X_new.copy()))


def is_elsewhere(function: Any) -> bool:
    """Whether it stands for a function in a student's process, while their sheet is graded."""
    return hasattr(type(function), "__run_beside__")


def answers_of(train: Any, predict: Any, X: Any, y: np.ndarray, X_new: Any) -> np.ndarray:
    """One known label for each example in X_new. Raises Wrong, or what the two functions raise.

    A Wrong's message quotes nothing of the result, which could tell of the hidden examples.
    """
    try:
        if is_elsewhere(train):  # The model stays where it was made, so it can be any object.
            answers = as_array(train.__run_beside__(train_and_predict, predict, X, y, X_new))
        else:
            answers = train_and_predict(train, predict, X, y, X_new)
    except Wrong:
        raise Wrong("`predict` does not return an array or a list of labels") from None
    if answers.shape not in [(len(X_new),), (len(X_new), 1)]:
        raise Wrong("`predict` does not return exactly one label for each example")
    classes = np.unique(y)
    positions = {label: position for position, label in enumerate(classes.tolist())}
    if not all(label in positions for label in answers.ravel().tolist()):
        raise Wrong("`predict` returns a value that is none of the labels in y")
    return classes[[positions[label] for label in answers.ravel().tolist()]]


def copy_groups(X: Any, y: np.ndarray) -> np.ndarray:
    """For each row of a data frame or each photo, a number that it shares only with its copies."""
    if isinstance(X, np.ndarray):
        from .photos.duplicate_photos import originals  # It takes time to import.

        return np.array(originals(list(X)))
    repeats = X.duplicated().sum()
    if repeats > len(X) / 10:  # With few columns of few values, different examples have equal rows.
        shuffled = X.groupby(y).transform(np.random.default_rng(0).permutation)
        if shuffled.duplicated().sum() > repeats / 2:
            return np.arange(len(X))
    return X.groupby(list(X), dropna=False, sort=False).ngroup().to_numpy()


def spread_over_parts(y: np.ndarray, groups: np.ndarray, parts: int, rng: np.random.Generator) -> np.ndarray:
    """Give each example one of `parts` numbers. Each class is spread evenly, and a group stays together."""
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    order = rng.permutation(len(first))
    order = order[np.argsort(y[first][order], kind="stable")]
    part_of_group = np.empty(len(first), int)
    part_of_group[order] = np.arange(len(first)) % parts
    return part_of_group[group_of]


def rows_of(X: Any, chosen: np.ndarray) -> Any:
    return X[chosen] if isinstance(X, np.ndarray) else X.iloc[chosen].reset_index(drop=True)


def validated_hits(train: Any, predict: Any, X: Any, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Which examples are classified correctly in five-fold cross-validation."""
    folds = spread_over_parts(y, groups, 5, np.random.default_rng(0))
    hits = np.zeros(len(y), bool)
    for fold in np.unique(folds):
        rest, held_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        answers = answers_of(train, predict, rows_of(X, rest), y[rest], rows_of(X, held_out))
        hits[held_out] = answers == y[held_out]
    return hits


def as_digits(hits: np.ndarray) -> str:
    return "".join("1" if hit else "0" for hit in hits)


def from_digits(digits: str) -> np.ndarray:
    return np.array([digit == "1" for digit in digits])


class Points(float):
    """What a contest's hidden test ends with: its mark, and the `details` for the pages on the contest."""

    details: dict[str, Any]
