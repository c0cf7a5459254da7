"""Give the kernel its arrays, and run it on several threads."""

import numpy as np

from . import kernel
from .arrays import TABLE, Neighbors, padded, zero_rows
from .blocks import Blocks
from .compiler import Levels
from .floats import l1_table
from .threads import THREADS, Slices, in_threads

__all__ = ["l1_table", "make_levels", "search"]


def make_levels(rows: np.ndarray, blocks: Blocks, threads: int) -> Levels:
    """Return the rows and three levels of block means. One that would save nothing has width 0."""
    levels = rows, *(zero_rows(len(rows), width) for width in blocks.widths)

    def fill(part: slice, _: Slices) -> None:
        sums = np.empty(blocks.groups.shape, np.uint16)
        kernel.fill_levels(tuple(level[part] for level in levels), blocks.groups, sums)

    if any(blocks.widths):
        in_threads(fill, len(rows), 8 * TABLE // rows.shape[1], threads)
    return levels


def search(X: Levels, blocks: Blocks, Q: np.ndarray, k: int, l2: bool) -> Neighbors:
    """The k nearest training images for each row of Q. Each thread takes a share of the queries."""
    N, D = X[0].shape
    distances, indices = np.empty((len(Q), k)), np.empty((len(Q), k), np.intp)

    def answer(share: slice, slices: Slices) -> None:
        queries = make_levels(padded(Q[share], threads=1), blocks, threads=1)
        best = np.full((len(queries[0]), k), 2**62, np.int64)  # Any real image beats this.
        # Room for the kernel to work in. The tile fits the coarsest level.
        survivors, gaps = np.empty(kernel.TILE, np.int64), np.empty(kernel.TILE, np.int64)
        tile = zero_rows(max(X[3].shape[1], 64) // 4, 4 * kernel.TILE)
        for part in slices(N, 3 * TABLE // D):
            kernel.scan(queries, X, part.start, part.stop, l2, best, survivors, gaps, tile)
        sums, indices[share] = np.divmod(np.sort(best), N)  # Each entry is distance · N + index.
        distances[share] = np.sqrt(sums) if l2 else sums

    queries_at_once = min(256, TABLE // max(D, 4 * k))
    in_threads(answer, len(Q), queries_at_once, THREADS)
    return distances, indices
