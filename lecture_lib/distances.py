"""Distances between examples."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from lecture_engine.inputs import as_rows, batches, column_names, example_shape, in_order, same_pixel_order


def pairwise_distances(A: Any, B: Any, *, p: float = 2) -> np.ndarray:
    """The M×N table of Lp distances from the M rows of A to the N rows of B, for p from 1 to infinity."""
    from scipy.spatial.distance import cdist  # Slow to import.

    rows_A, rows_B = as_rows(A, "A"), as_rows(in_order(B, column_names(A)), "B")
    if rows_A.shape[1] != rows_B.shape[1]:
        raise ValueError(
            f"A has {rows_A.shape[1]} features and B has {rows_B.shape[1]}; the widths must match"
        )
    if not same_pixel_order(example_shape(A), example_shape(B)):
        raise ValueError(
            f"A has images of shape {example_shape(A)} and B of {example_shape(B)}; the shapes must match"
        )
    if not isinstance(p, Real) or not float(p) >= 1:
        raise ValueError(f"p must be a number from 1 up, or np.inf; got {p!r}")
    A, B = rows_A.astype(float), rows_B.astype(float)
    distances = cdist(A, B, "minkowski", p=p)
    if p < np.inf:
        _measure_extremes_again(distances, A, B, p)
    return distances


def _measure_extremes_again(distances: np.ndarray, A: np.ndarray, B: np.ndarray, p: float) -> None:
    """High powers overflow or vanish. Measure those pairs in units of their largest difference."""
    overflowed, vanished = np.isinf(distances), distances < 1e-280 ** (1 / p)
    pairs = np.argwhere(overflowed | vanished)
    for batch in batches(len(pairs), A.shape[1]):
        i, j = pairs[batch].T
        differences = np.abs(A[i] - B[j])
        unit = differences.max(axis=1).clip(min=np.finfo(float).tiny)  # Never 0, even for equal rows.
        distances[i, j] = unit * ((differences / unit[:, None]) ** p).sum(axis=1) ** (1 / p)


def edit_distance(a: Sequence[Any], b: Sequence[Any]) -> int:
    """The fewest insertions, deletions and replacements that turn a into b."""
    above = list(range(len(b) + 1))  # above[j] is the distance from a[:i - 1] to b[:j].
    for i, letter in enumerate(a, start=1):
        row = [i]
        for j, other in enumerate(b, start=1):
            delete, insert = above[j] + 1, row[j - 1] + 1
            replace = above[j - 1] + (letter != other)  # Free if the two letters are equal.
            row.append(min(delete, insert, replace))
        above = row
    return int(above[-1])
