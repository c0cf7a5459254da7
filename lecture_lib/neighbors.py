"""The k nearest neighbors vote (lessons 02 to 05).

`plain_search` is the whole search. For L1 and L2, the classifier uses `NeighborIndex`, which finds the
same neighbors much faster.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecture_engine.inputs import as_examples, as_rows, whole_number
from lecture_engine.search import NeighborIndex

from .classifier import Classifier

Distance = Callable[[Any, Any], float]
Metric = str | Distance


def l1(a: np.ndarray, b: np.ndarray) -> float:
    """The sum of |aᵢ − bᵢ| over all features i."""
    return np.abs(a.astype(float) - b).sum()  # Bytes would wrap around below 0.


def l2(a: np.ndarray, b: np.ndarray) -> float:
    """The square root of the sum of (aᵢ − bᵢ)²."""
    return np.sqrt(np.square(a.astype(float) - b).sum())


def plain_search(x: Any, examples: Any, k: int, distance: Distance) -> tuple[np.ndarray, np.ndarray]:
    """The distances and the indices of the k examples nearest to x, nearest first."""
    distances = np.array([distance(x, example) for example in examples], dtype=float)
    _require_finite(distances)
    nearest = distances.argsort(kind="stable")[:k]  # A stable sort keeps equal distances in order.
    return distances[nearest], nearest


def count_votes(voters: np.ndarray, n_classes: int) -> np.ndarray:
    """From N×k class numbers, the N×C votes that each class gets."""
    votes = np.zeros((len(voters), n_classes), dtype=np.int32)
    for column in voters.T:  # Every query's first neighbor votes, then every second one, and so on.
        votes[np.arange(len(voters)), column] += 1
    return votes


class KNearestNeighbors(Classifier):
    """Predict the most common label among the k nearest training examples.

    `metric` is "l1", "l2", or a function that gets two examples as they are, of any type.
    Equal distances keep the training order, and a tied vote goes to the smallest label.
    """

    _live_options = ("k",)

    def __init__(self, k: int = 1, *, metric: Metric = "l2") -> None:
        self.k, self.metric = k, metric
        self._check_options()

    def neighbors(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Distances (float64, not squared) and training indices, each N×k, nearest first."""
        X = self._queries(X)
        return self._index.query(X, self._checked_k())

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the vote, N×C."""
        return self._apply(self._scores, X) / self.k

    def _convert(self, X: Any) -> Any:
        return as_examples(X) if callable(self.metric) else as_rows(X, any_integers=True)

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self._y = y
        self._checked_k()
        self._index = _Scan(X, self.metric) if callable(self.metric) else NeighborIndex(X, self.metric)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        _, indices = self._index.query(X, self._checked_k())
        return count_votes(self._y[indices], len(self.classes))

    def _check_options(self) -> None:
        if not callable(self.metric) and self.metric not in ("l1", "l2"):
            raise ValueError(f'unknown metric {self.metric!r}; use "l1", "l2" or a function of two examples')
        whole_number(self.k, "k", 1)

    def _checked_k(self) -> int:
        """k, which a caller may have changed since training."""
        n = len(self._y)
        if whole_number(self.k, "k", 1) > n:
            raise ValueError(f"k = {self.k}, but there are {n} training examples; choose k from 1 to {n}")
        return int(self.k)


class _Scan:
    """The plain search with the caller's own distance function, under the names that `NeighborIndex` has."""

    def __init__(self, examples: Any, distance: Distance) -> None:
        self.examples, self.distance = examples, distance

    def query(self, queries: Any, k: int) -> tuple[np.ndarray, np.ndarray]:
        distances, indices = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        for i, x in enumerate(queries):
            distances[i], indices[i] = plain_search(x, self.examples, k, self.distance)
        return distances, indices


def _require_finite(distances: np.ndarray) -> None:
    if distances.ndim != 1:
        raise ValueError("the metric must return one finite number, but it returned a list of numbers")
    if not np.isfinite(distances).all():
        n = np.isfinite(distances).argmin()
        raise ValueError(
            f"the metric must return one finite number, but it gave {distances[n]} for training example {n}"
        )
