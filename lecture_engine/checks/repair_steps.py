"""The steps that a small change may put into a copy of the learner's code."""

from typing import Any

import numpy as np

from .exercise import Array


def add_to_diagonal(first: Any, second: Any) -> Array:
    """One of the two must be a number, and the other a square matrix or a stack of them."""
    number, matrix = sorted([np.asarray(first), np.asarray(second)], key=np.ndim)
    if number.ndim or matrix.ndim < 2 or matrix.shape[-1] != matrix.shape[-2]:
        raise ValueError("this is not the sum of a square matrix and a number")
    return matrix + number * np.eye(matrix.shape[-1])


def in_order_of(keys: Any, values: Any, axis: int, step: int) -> Array:
    """The values in the order that sorts the keys: rising for the step 1, and falling for -1."""
    if np.shape(keys) != (np.shape(values)[axis],):
        raise ValueError("these values do not belong to the keys")
    return np.take(values, np.argsort(keys, kind="stable")[::step], axis)


def sorted_eig(matrix: Array, step: int) -> tuple[Array, Array]:
    values, vectors = np.linalg.eig(matrix)
    order = np.argsort(values.real)[::step]
    return values[order], vectors[:, order]


def shifted_exp(exponents: Any) -> Array:
    return np.exp(exponents - np.max(exponents, axis=-1, keepdims=True))


def whole(value: Any) -> Any:
    """The value itself. Only whole numbers can be off by one."""
    if np.any(np.asarray(value) % 1):
        raise ValueError("this is not a whole number")
    return value
