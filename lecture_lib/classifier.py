"""What the classifiers share: labels go in and come out as given, and the best score wins."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from lecture_engine.inputs import (
    as_labels,
    as_rows,
    batches,
    column_names,
    example_shape,
    in_order,
    same_pixel_order,
)

from .estimator import ClassifierNames


class Classifier(ClassifierNames, ABC):
    """A model supplies `_fit` and `_scores`. Inside it, class c is the label `classes[c]`."""

    classes: np.ndarray
    _example_shape: tuple[int, ...] | None = None  # A model from an older pickle does not know it.

    def train(self, X: Any, y: Any) -> Self:
        """Learn from N examples (N×D, or a stack of images) and their N labels. Returns the model."""
        self._check_options()
        examples = self._convert(X)
        labels = as_labels(y, len(examples))
        self._trained_with = None
        self.classes, codes = np.unique(labels, return_inverse=True)
        self._columns = column_names(X)
        if isinstance(examples, np.ndarray):
            self._width, self._example_shape = examples.shape[1], example_shape(X)
        else:  # A list of sequences, or of anything that a distance function knows.
            self._width, self._example_shape = 1, None
        self._fit(examples, codes)
        self._trained_with = self.get_params()
        return self

    def predict(self, X: Any) -> np.ndarray:
        """One label per example. A tie goes to the smallest label."""
        return self._best(self._apply(self._ranking, X))

    @abstractmethod
    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        """Learn from checked examples and class numbers 0…C−1."""

    @abstractmethod
    def _scores(self, X: np.ndarray) -> np.ndarray:
        """N×C scores for checked examples; higher is better."""

    def _ranking(self, X: np.ndarray) -> np.ndarray:
        """Any scores with the same winners, for a model that can find those more quickly."""
        return self._scores(X)

    def _best(self, scores: np.ndarray) -> np.ndarray:
        return self.classes[scores.argmax(axis=1)]

    def _convert(self, X: Any) -> Any:
        """Check the caller's examples, and give them the form that `_fit` and `_scores` take."""
        return as_rows(X)

    def _apply(self, scores: Callable[[np.ndarray], np.ndarray], X: Any) -> np.ndarray:
        """Check the caller's examples, and score them one batch at a time."""
        X = self._queries(X)
        return np.concatenate([scores(X[batch]) for batch in batches(len(X), self._width)])

    def _queries(self, X: Any) -> Any:
        """Convert new examples, and check that they are like those in training."""
        self._require_training()
        examples = self._convert(in_order(X, self._columns))
        if not isinstance(examples, np.ndarray):
            return examples
        if examples.shape[1] != self._width:
            raise ValueError(
                f"X has {examples.shape[1]} features, but the model was trained on {self._width}; "
                "axis 0 counts examples, so pass a single image as image[None]"
            )
        shape = example_shape(X)
        if self._example_shape and not same_pixel_order(shape, self._example_shape):
            raise ValueError(
                f"X has images of shape {shape}, but training had {self._example_shape}; "
                "give them the same height, width and channels, in the same order"
            )
        return examples
