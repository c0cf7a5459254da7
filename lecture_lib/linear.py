"""Trained templates: softmax regression (lesson 06)."""

from typing import Any

import numpy as np

from lecture_engine.inputs import batches, mean_row, non_negative, whole_number

from .classifier import Classifier
from .scoring import softmax

STEPS, BATCH, RATE, MOMENTUM = 2000, 200, 2.0, 0.9
PENALTY = 0.0003  # For pixels. A weaker one scores a little higher, but its templates look like noise.


class LinearClassifier(Classifier):
    """Scores Wx + b, with `W` (C×D) and `b` (C) found by gradient descent. They act on X as given.

    The loss is the mean cross-entropy + penalty/2 · ‖W‖², as in lesson 15. Here W acts on the features after
    they are centered and scaled to a mean squared length of 1, so `penalty` does not depend on their unit.
    None takes 0.0003 for pixels, and 1 / (N·D) for a table.
    """

    def __init__(self, seed: int = 0, *, penalty: float | None = None) -> None:
        self.seed = seed
        self.penalty = penalty
        self._check_options()

    def scores(self, X: Any) -> np.ndarray:
        """N×C scores of any sign and size. They are not probabilities."""
        return self._apply(self._scores, X)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The softmax of the scores, N×C."""
        return softmax(self.scores(X))

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return X @ self.W.T + self.b

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        # Descent runs on (x − mean) / scale, so that one learning rate suits any data.
        (N, D), C = X.shape, len(self.classes)
        mean = mean_row(X)
        scale, penalty = _scale_and_default_penalty(X, mean)
        if self.penalty is not None:
            penalty = float(self.penalty)
        W, b = np.zeros((C, D)), np.zeros(C)
        W_speed, b_speed = np.zeros_like(W), np.zeros_like(b)
        rng = np.random.default_rng(self.seed)
        for rate in np.linspace(RATE, 0, STEPS, endpoint=False):
            chosen = rng.integers(N, size=BATCH) if N > BATCH else np.arange(N)
            centered = X[chosen] - mean
            error = softmax(centered @ (W / scale).T + b)
            error[np.arange(len(chosen)), y[chosen]] -= 1  # The loss's gradient by the scores.
            W_gradient = error.T @ centered / (scale * len(chosen))
            W_speed = MOMENTUM * W_speed + W_gradient + penalty * W
            b_speed = MOMENTUM * b_speed + error.mean(axis=0)
            W -= rate / max(penalty, 1) * W_speed  # A strong penalty is steep, and needs shorter steps.
            b -= rate / 10 * b_speed
        # Fold the centering and the scaling into W and b, so that they act on X as given.
        self.W = W / scale
        self.b = b - self.W @ mean

    def _check_options(self) -> None:
        whole_number(self.seed, "seed", 0)
        if self.penalty is not None:
            non_negative(self.penalty, "penalty")


def _scale_and_default_penalty(X: np.ndarray, mean: np.ndarray) -> tuple[Any, float]:
    """A scale that gives the centered rows a mean squared length of 1, and the penalty that suits it."""
    N, D = X.shape
    variances = sum(np.square(X[batch] - mean).sum(axis=0) for batch in batches(N, D)) / N
    ranges = np.subtract(X.max(axis=0), X.min(axis=0), dtype=float)
    ranges = ranges[ranges > 0]
    # Pixels are many and have one unit. Standardizing would blow up those that hardly vary.
    if _look_like_pixels(ranges):
        return np.sqrt(np.sum(variances)), PENALTY
    # The columns of a table each have a unit of their own. This penalty is scikit-learn's default.
    varying = max(len(ranges), 1)
    variances = np.where(variances == 0, 1, variances)  # A constant column needs no scaling.
    return np.sqrt(varying * variances), 1 / (N * varying)


def _look_like_pixels(ranges: np.ndarray) -> bool:
    """Are there many features, most of which cover about the same range?"""
    if len(ranges) < 256:
        return False
    widest = ranges.max()
    return bool(widest <= 2 * np.median(ranges) and widest <= 256 * ranges.min())
