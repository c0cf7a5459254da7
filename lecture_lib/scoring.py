"""From scores to probabilities, and from predictions to a mark."""

from typing import Any

import numpy as np

from lecture_engine.inputs import as_labels


def softmax(scores: Any) -> np.ndarray:
    """Turn each row of scores into probabilities."""
    scores = np.asarray(scores, dtype=float)
    highest = scores.max(axis=-1, keepdims=True)
    if not np.isfinite(highest).all():
        raise ValueError("the highest score of each row must be finite; look for NaN or infinity")
    powers = np.exp(scores - highest)  # The shift prevents overflow.
    return powers / powers.sum(axis=-1, keepdims=True)


def accuracy(predicted: Any, y: Any) -> float:
    """The share of predictions that equal their label."""
    predicted = np.asarray(predicted)
    if predicted.ndim != 1 or predicted.size == 0:
        raise ValueError(f"the predictions have shape {predicted.shape}; pass one label per example")
    y = as_labels(y, len(predicted))
    if isinstance(predicted[0], str) != isinstance(y[0], str):
        raise ValueError("strings never equal numbers; give predictions and labels of the same kind")
    return float(np.mean(predicted == y))
