"""Predict by a matrix product, where a model's scores multiply out to Wx + b (lesson 10)."""

from collections.abc import Callable

import numpy as np

from .inputs import batches

CLOSE = 1e-8  # Of the size of the terms. Rounding stays far below this.


def multiplied_out(
    exact: Callable[[np.ndarray], np.ndarray],
    X: np.ndarray,
    W: np.ndarray,
    b: np.ndarray,
    A: np.ndarray | None = None,
) -> np.ndarray:
    """N×C scores Ax² + Wx + b, with the same winners as `exact(X)`.

    The terms can be large and cancel, so `exact` decides wherever the best two scores are close.
    """
    linear, squares = np.zeros((len(X), len(b))), np.zeros((len(X), len(b)))
    with np.errstate(all="ignore"):
        for batch in batches(len(X), X.shape[1], 2**16):  # The floats stay in the processor's cache.
            x = X[batch].astype(float, copy=False)
            linear[batch] = x @ W.T
            if A is not None:
                squares[batch] = (x * x) @ A.T
        scores = squares + linear + b
        size_of_terms = (abs(squares) + abs(linear) + abs(b)).max(axis=1, keepdims=True)
        near_the_best = scores >= scores.max(axis=1, keepdims=True) - CLOSE * size_of_terms
    undecided = near_the_best.sum(axis=1) != 1  # The count is 0 after an overflow, which gives NaN.
    if undecided.any():
        scores[undecided] = exact(X[undecided])
    return scores
