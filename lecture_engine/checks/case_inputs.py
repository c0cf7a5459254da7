"""Inputs for an exercise's cases.

Random values are whole numbers or quarters. They are easy to read, and exact in floats of any width.
"""

from typing import Any

import numpy as np

from .exercise import Array, Rng


def floats(values: Any) -> Array:
    return np.array(values, dtype=float)


def uint8(values: Any) -> Array:
    return np.array(values, dtype=np.uint8)


def flat(X: Array) -> Array:
    return X.reshape(len(X), -1)


def pixels(rng: Rng, *shape: int) -> Array:
    return rng.integers(256, size=shape, dtype=np.uint8)


def numbers(rng: Rng, *shape: int) -> Array:
    return rng.integers(-9, 10, size=shape).astype(float)


def spreads(rng: Rng, *shape: int) -> Array:
    """Positive values, none of them 1, so that a variance differs from its root."""
    return rng.choice([0.25, 0.5, 2, 3, 4, 9], size=shape)


def shares(rng: Rng, *shape: int) -> Array:
    """Positive values whose last axis sums to 1, and is never uniform."""
    n = shape[-1]
    total = 16 if n <= 4 else 64
    chances = np.arange(1, n + 1) ** 2 / (np.arange(1, n + 1) ** 2).sum()
    counts = 1 + rng.multinomial(total - n - 1, chances, size=shape[:-1])
    counts[..., -1] += 1
    if (counts == counts[..., :1]).all(axis=-1).any():
        return shares(rng, *shape)
    return rng.permuted(counts, axis=-1) / total


def labels(rng: Rng, classes: Any, sizes: Any) -> Array:
    """Each class as often as `sizes` says, mixed, and with the last class in front."""
    y = np.repeat(classes, sizes)
    return np.concatenate([y[-1:], rng.permutation(y[:-1])])
