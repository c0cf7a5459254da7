"""L1 distances between floats, compiled for float32 or float64 on first use."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import from_dtype, types

from .compiler import cached_if_possible


def l1_table(Q: np.ndarray, X: np.ndarray, table: np.ndarray) -> None:
    """Fill `table` with the L1 distances. All three arrays have one type, and no gaps in memory."""
    _compiled_for(table.dtype)(Q, X, table)


@cache
def _compiled_for(dtype: np.dtype) -> Callable[..., None]:
    table = types.Array(from_dtype(dtype), 2, "C")
    rows = table.copy(readonly=True)
    # Adding in any order lets the processor add many at once.
    return cached_if_possible([(rows, rows, table)], fastmath={"reassoc"})(_fill_table)


def _fill_table(Q: np.ndarray, X: np.ndarray, table: np.ndarray) -> None:
    """table[i, j] = Σ |Q[i] − X[j]|. Two queries meet four examples, so each read serves several sums."""
    for j in range(0, len(X), 4):
        j1, j2, j3 = min(j + 1, len(X) - 1), min(j + 2, len(X) - 1), min(j + 3, len(X) - 1)
        x0, x1, x2, x3 = X[j], X[j1], X[j2], X[j3]
        for i in range(0, len(Q), 2):
            i1 = min(i + 1, len(Q) - 1)
            p, q = Q[i], Q[i1]
            p0 = p1 = p2 = p3 = q0 = q1 = q2 = q3 = table.dtype.type(0)
            for d in range(len(p)):
                p0, q0 = p0 + abs(p[d] - x0[d]), q0 + abs(q[d] - x0[d])
                p1, q1 = p1 + abs(p[d] - x1[d]), q1 + abs(q[d] - x1[d])
                p2, q2 = p2 + abs(p[d] - x2[d]), q2 + abs(q[d] - x2[d])
                p3, q3 = p3 + abs(p[d] - x3[d]), q3 + abs(q[d] - x3[d])
            table[i, j], table[i, j1], table[i, j2], table[i, j3] = p0, p1, p2, p3
            table[i1, j], table[i1, j1], table[i1, j2], table[i1, j3] = q0, q1, q2, q3
