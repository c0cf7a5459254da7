"""Measuring a classifier without fooling ourselves (lesson 04)."""

import warnings
from collections.abc import Iterator, Sequence
from copy import copy, deepcopy
from typing import Any

import numpy as np

from lecture_engine.inputs import as_examples, as_labels, whole_number, yes_or_no

from .classifier import Classifier
from .neighbors import KNearestNeighbors, Metric, count_votes
from .scoring import accuracy


def make_folds(n: int, *, folds: int = 5, seed: int | None = None) -> list[np.ndarray]:
    """Cut the indices 0…n−1 into nearly equal folds: in order, or shuffled if there is a seed."""
    if whole_number(folds, "folds", 2) > whole_number(n, "n", 1):
        raise ValueError(f"{n} examples cannot fill {folds} folds; use fewer folds or more examples")
    order = np.arange(n) if seed is None else np.random.default_rng(seed).permutation(n)
    return np.array_split(order, folds)


def stratified_folds(y: np.ndarray, *, folds: int = 5, seed: int | None = None) -> list[np.ndarray]:
    """Cut the indices of y into folds that each hold a nearly equal part of every class.

    Each class is cut in order, as in scikit-learn's StratifiedKFold. A seed shuffles the rows first.
    """
    order = np.concatenate(make_folds(len(y), folds=folds, seed=seed))
    labels = y[order]
    fold_of = np.empty(len(y), dtype=int)
    placed = 0
    for label in dict.fromkeys(labels):  # The classes, in the order in which they first appear.
        members = order[labels == label]
        # The folds take turns, and each class goes on where the last one stopped. So their sizes stay equal.
        turns = (placed + np.arange(len(members))) % folds
        fold_of[members] = np.sort(turns)
        placed += len(members)
    return [np.flatnonzero(fold_of == fold) for fold in range(folds)]


def cross_validate(
    model: Any, X: Any, y: Any, *, folds: int = 5, seed: int | None = None, stratify: bool = True
) -> np.ndarray:
    """The accuracy on each fold of a copy of `model` that was trained on the other folds.

    `model` is any object with `predict`, and `train` or `fit`. It gets rows of X in the form they have.
    Each class is spread evenly over the folds. With `stratify=False`, the folds are those of `make_folds`.
    A seed shuffles the rows first.
    """
    method = "train" if callable(getattr(model, "train", None)) else "fit"
    can_learn = callable(getattr(model, method, None))
    if isinstance(model, type) or not can_learn or not hasattr(model, "predict"):
        raise ValueError(
            f"the model needs `predict`, and `train` or `fit`, as NearestMean() has; got {model!r}"
        )
    accuracies = []
    for X_rest, y_rest, X_fold, y_fold in _splits(model, X, y, folds, seed, stratify):
        fresh = deepcopy(model)
        getattr(fresh, method)(X_rest, y_rest)
        accuracies.append(accuracy(fresh.predict(X_fold), y_fold))
    return np.array(accuracies)


def cross_validate_neighbors(
    ks: Sequence[int],
    X: Any,
    y: Any,
    *,
    metric: Metric = "l2",
    folds: int = 5,
    seed: int | None = None,
    stratify: bool = True,
) -> np.ndarray:
    """Accuracies with a row per k and a column per fold, as `cross_validate` gives them.

    One search serves every k.
    """
    if np.isscalar(ks):
        raise ValueError(f"ks must list the values of k to try; use [{ks!r}] for one")
    ks = [whole_number(k, "k", 1) for k in ks]
    if not ks:
        raise ValueError("ks is empty; list the values of k to try")
    model = KNearestNeighbors(max(ks), metric=metric)
    columns = []
    for X_rest, y_rest, X_fold, y_fold in _splits(model, X, y, folds, seed, stratify):
        _, indices = copy(model).train(X_rest, y_rest).neighbors(X_fold)
        classes, codes = np.unique(y_rest, return_inverse=True)
        column = []
        for k in ks:
            votes = count_votes(codes[indices[:, :k]], len(classes))
            column.append(accuracy(classes[votes.argmax(axis=1)], y_fold))
        columns.append(column)
    return np.array(columns).T


def _splits(
    model: Any, X: Any, y: Any, folds: int, seed: int | None, stratify: bool
) -> Iterator[tuple[Any, Any, Any, Any]]:
    """For each fold: the examples and labels of the other folds, and then its own."""
    yes_or_no(stratify=stratify)
    if not hasattr(X, "shape"):
        X = as_examples(X)
    if isinstance(model, Classifier):
        model._convert(X)  # So that a message counts the rows of X, not those of a fold.
    y = as_labels(y, len(X) if isinstance(X, list) else X.shape[0])
    if stratify and folds != len(y):  # In leave-one-out, score i stays the score of row i.
        all_folds = stratified_folds(y, folds=folds, seed=seed)
    else:
        all_folds = make_folds(len(y), folds=folds, seed=seed)
    if not stratify and seed is None:
        _warn_if_sorted_by_class(y, all_folds)
    for fold in all_folds:
        rest = np.delete(np.arange(len(y)), fold)
        yield _take(X, rest), y[rest], _take(X, fold), y[fold]


def _take(X: Any, indices: np.ndarray) -> Any:
    """Some rows of a list, a data frame or an array."""
    if isinstance(X, list):
        return [X[i] for i in indices]
    return X.iloc[indices] if hasattr(X, "iloc") else X[indices]


def _warn_if_sorted_by_class(y: np.ndarray, all_folds: list[np.ndarray]) -> None:
    for number, fold in enumerate(all_folds, start=1):
        only_here = np.setdiff1d(y[fold], np.delete(y, fold)).tolist()
        if only_here:
            warnings.warn(
                f"fold {number} holds every example of class {only_here[0]!r}, so its model never sees that "
                "class; if the rows are sorted by class, leave out stratify=False",
                stacklevel=4,  # The line that called cross_validate.
            )
            return
