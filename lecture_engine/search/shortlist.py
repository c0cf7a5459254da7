"""Find lower bounds on all distances quickly, and measure only the examples with the lowest."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .arrays import TABLE, Neighbors, keep_smallest
from .ruler import Ruler
from .threads import THREADS, Slices, in_threads

# A Bound gets (X, queries, ruler, lowest, slices), and writes each query's lowest bounds into `lowest`.
Bound = Callable[[np.ndarray, np.ndarray, Ruler, Neighbors, Slices], None]
# A Table gets (queries, examples, table), and writes the L1 distances into the table.
Table = Callable[[np.ndarray, np.ndarray, np.ndarray], None]


def bounds_to_try(ruler: Ruler, by_product: bool, l1_table: Table | None) -> list[Bound]:
    """The quickest first. Each gets the queries that the one before could not settle."""
    if ruler.huge:
        return [_bound_by_floats]
    if by_product:  # float32 is twice as fast, and mostly enough to choose whom to measure.
        dtypes = (np.float32, np.float64) if ruler.fits_float32 else (np.float64,)
        return [partial(_bound_by_product, dtype) for dtype in dtypes]
    return [partial(_bound_by_table, l1_table)] if l1_table else []


def shortlist(
    X: np.ndarray, q: np.ndarray, k: int, ruler: Ruler, bound: Bound, slices: Slices
) -> tuple[Neighbors, np.ndarray]:
    """The sums and indices of the k nearest, and the queries for which the list was too short to tell."""
    N, D = X.shape
    length = min(2 * k + 16, N)

    # 1. For each query, list the examples with the lowest bounds, in rising order.
    bounds, indices = np.full((len(q), length), np.inf), np.zeros((len(q), length), np.intp)
    bound(X, q, ruler, (bounds, indices), slices)
    sums = np.full(bounds.shape, np.inf, ruler.dtype)

    def measure_where(wanted: np.ndarray) -> None:
        queries, places = np.nonzero(wanted)

        def measure(part: slice, _: Slices) -> None:
            i, j = queries[part], places[part]
            sums[i, j] = ruler.sums(q[i], X[indices[i, j]])

        threads = THREADS if len(queries) * D > 2 * TABLE and not ruler.huge else 1
        if len(queries):
            in_threads(measure, len(queries), 2**16 // D, threads)

    # 2. Measure the first k. Another example can beat them only if its bound is within the worst of these.
    first = np.broadcast_to(np.arange(length) < k, sums.shape)
    measure_where(first)
    in_reach = bounds <= sums[:, :k].max(axis=1, keepdims=True)
    measure_where(in_reach & ~first)

    # 3. Sort by sum, and equal sums by index. If even the list's last entry is in reach, more may be.
    order = np.lexsort((indices, sums))[:, :k]
    best = np.take_along_axis(sums, order, axis=1), np.take_along_axis(indices, order, axis=1)
    unsettled = in_reach[:, -1] & (length < N)
    return best, unsettled


def _bound_by_product(
    dtype: Any, X: np.ndarray, q: np.ndarray, ruler: Ruler, lowest: Neighbors, slices: Slices
) -> None:
    """Keep the lowest bounds on ‖a − b‖² = ‖a‖² + ‖b‖² − 2 a·b.

    The formula cancels digits. Centering keeps its error small, and the bounds allow for the rest.
    """
    N, D = X.shape
    allowance = 1 - 2 * (D + 8) * float(np.finfo(dtype).eps)
    some_queries = q[:: math.ceil(len(q) / 15)]
    center = np.median(ruler.floats(some_queries), axis=0).astype(dtype)

    def centered(A: np.ndarray, out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The centered rows, written into `out`, and a little less than their squared lengths."""
        np.subtract(A if ruler.scale == 1 else ruler.floats(A), center, out=out)  # Subtract, then round.
        return out, allowance * np.vecdot(out, out)

    a, a_norms = centered(q, np.empty(q.shape, dtype))
    a *= -2
    examples_at_once = min(N, max(1, TABLE // max(D, len(q))))
    room = np.empty((examples_at_once, D), dtype)
    for part in slices(N, examples_at_once):
        b, b_norms = centered(X[part], room[: part.stop - part.start])
        table = a @ b.T
        table += b_norms
        keep_smallest(lowest, table, part.start)
    # ‖a‖² is the same along a row, so it changes no order and can come last.
    lowest[0][:] += a_norms[:, None] - D * np.finfo(dtype).tiny  # Tiny products lose all their digits.


def _bound_by_table(
    l1_table: Table, X: np.ndarray, q: np.ndarray, ruler: Ruler, lowest: Neighbors, slices: Slices
) -> None:
    """Keep the lowest L1 sums in the data's own precision, less what rounding may have added."""
    N, D = X.shape
    dtype: Any = np.result_type(X, q, np.float32) if ruler.fits_float32 else np.dtype(float)

    def convert(A: np.ndarray) -> np.ndarray:
        return np.require(A if ruler.scale == 1 else ruler.floats(A), dtype, ["C_CONTIGUOUS", "ALIGNED"])

    q = convert(q)
    for part in slices(N, TABLE // max(D, 4 * len(q))):
        table = np.empty((len(q), part.stop - part.start), dtype)
        l1_table(q, convert(X[part]), table)
        keep_smallest(lowest, table, part.start)
    lowest[0][:] *= 1 - (D + 8) * float(np.finfo(dtype).eps)


def _bound_by_floats(X: np.ndarray, q: np.ndarray, ruler: Ruler, lowest: Neighbors, slices: Slices) -> None:
    """Keep the lowest sums of huge integers in floats, less what rounding may have added."""
    for part in slices(len(X), TABLE // 16 // max(q.shape)):
        keep_smallest(lowest, ruler.table(q, X[part]), part.start)
    error = 2.0**-50 * X.shape[1]
    distances = lowest[0] ** (1 / ruler.power) * (1 - error) - error * ruler.peak
    lowest[0][:] = distances.clip(0) ** ruler.power
