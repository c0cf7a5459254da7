"""Array operations that several routes share."""

import numpy as np

from .threads import THREADS, Slices, in_threads

TABLE = 2**21  # About the most entries in one table of intermediate results.

Neighbors = tuple[np.ndarray, np.ndarray]  # Distances and indices, each M×k.


def is_bytes(A: np.ndarray) -> bool:
    return A.dtype in (np.uint8, np.bool_)


def value_range(A: np.ndarray) -> tuple[float, float]:
    """The smallest and largest entry. Integers stay integers, and exact."""
    if is_bytes(A):
        return 0, 255  # close enough, and free
    convert = float if A.dtype.kind == "f" else int
    return convert(A.min()), convert(A.max())


def copy_with_range(A: np.ndarray) -> tuple[np.ndarray, tuple[float, float]]:
    """A copy and its `value_range`, found while each piece is still in the processor's cache."""
    copy = np.empty(A.shape, A.dtype)
    extremes: list[float] = []

    def fill(share: slice, slices: Slices) -> None:
        for part in slices(share.stop - share.start, 2**17 // A.shape[1]):
            copy[share][part] = A[share][part]
            extremes.extend(value_range(copy[share][part]))

    in_threads(fill, len(A), len(A), THREADS if A.size > TABLE else 1)
    return copy, (min(extremes), max(extremes))


def zero_rows(count: int, width: int) -> np.ndarray:
    """Rows of zero bytes that start and end on multiples of 64, where the processor reads fastest."""
    width = _next_multiple_of_64(width)
    memory = np.zeros(count * width + 64, np.uint8)
    address = memory.ctypes.data
    start = _next_multiple_of_64(address) - address
    return memory[start : start + count * width].reshape(count, width)


def _next_multiple_of_64(number: int) -> int:
    return (number + 63) // 64 * 64


def padded(A: np.ndarray, threads: int) -> np.ndarray:
    """A copy of the bytes A in `zero_rows`. Zeros at the end of every row change no distance."""
    rows = zero_rows(*A.shape)

    def fill(share: slice, _: Slices) -> None:
        rows[share, : A.shape[1]] = A[share]

    in_threads(fill, len(A), len(A), threads)
    return rows


def keep_smallest(best: Neighbors, table: np.ndarray, start: int) -> None:
    """Update each query's k best with a table of later examples, numbered from `start`."""
    best_values, best_indices = best
    M, k = best_values.shape

    # 1. Find the few entries that could be among the k best: query i, example j.
    worst = best_values[:, -1:].astype(table.dtype)
    if worst[0, 0] == np.inf and table.shape[1] > k:  # There is nothing to beat yet.
        kth_smallest = np.partition(table, k - 1)[:, k - 1 : k]
        wanted = table <= kth_smallest
    else:
        wanted = table < worst
    i, j = np.divmod(np.flatnonzero(wanted), table.shape[1])  # np.nonzero(wanted), but quicker

    # 2. Write each query's entries after its k best so far. Infinity fills the rest of the row.
    counts = np.bincount(i, minlength=M)
    first_of_query = counts.cumsum() - counts
    column = k + np.arange(len(i)) - first_of_query[i]
    values = np.hstack([best_values, np.full((M, counts.max()), np.inf)])
    indices = np.hstack([best_indices, np.zeros((M, counts.max()), np.intp)])
    values[i, column] = table[i, j]
    indices[i, column] = start + j

    # 3. Keep the k smallest of each row. A stable sort leaves equal distances in training order.
    order = np.argsort(values, kind="stable")[:, :k]
    best_values[:] = np.take_along_axis(values, order, axis=1)
    best_indices[:] = np.take_along_axis(indices, order, axis=1)
