"""The search for the nearest images, in ordinary Python that Numba compiles. Read `scan` first.

Two images cannot be close if blurred copies of them are far apart. So every image is kept at four
levels: level 0 is the image itself, and levels 1, 2 and 3 hold the means of blocks of 4, 16 and 64
of its features. `scan` compares the short, coarse rows first, and reads a whole training image only
if no level could rule it out. Nothing is approximate: `reach` gives the inequality.

A distance here is the sum of |a − b| for L1, and of (a − b)² for L2. simd.py does that adding.
"""

import math

from .compiler import Bytes, Groups, Heaps, Integers, Levels, Sums, compiled
from .simd import lay_out, list_within, measure

TILE = 256  # This many training images stay in the processor's cache while the queries pass by.


@compiled
def fill_levels(levels: Levels, groups: Groups, sums: Sums) -> None:
    """Write the block means of level 0, rounded down, into the other levels. A level may be empty.

    Level 1 joins adjacent features. After that, groups[level] lists the finer level's blocks in
    fours. `sums` is room to work in.
    """
    for i in range(len(levels[0])):
        image = levels[0][i]
        for level in range(1, 4):
            finer, own, g, means = sums[level - 1], sums[level], groups[level], levels[level][i]
            shift = 2 * level  # `>> shift` divides by 4 ** level, the size of a block.
            blocks = len(image) >> shift if len(means) else 0
            if level == 1:
                for j in range(blocks):
                    own[j] = image[4 * j] + image[4 * j + 1] + image[4 * j + 2] + image[4 * j + 3]
            else:
                for j in range(blocks):
                    own[j] = finer[g[4 * j]] + finer[g[4 * j + 1]] + finer[g[4 * j + 2]] + finer[g[4 * j + 3]]
            for j in range(blocks):
                means[j] = own[j] >> shift


@compiled
def reach(worst: float, level: int, width: int, l2: bool) -> int:
    """How far apart this level's block means can be, if two images are no farther than `worst`.

    For both metrics, distance of the images ≥ block size · distance of their exact block means.
    """
    size = 1 << (2 * level)  # 4 ** level
    blocks = width >> (2 * level)  # width // size
    slip = 1 - 1 / size  # Rounding moved each difference of means by at most this.
    if l2:
        return int((math.sqrt(worst / size) + slip * math.sqrt(blocks)) ** 2) + 1
    return int(worst / size + slip * blocks) + 1


@compiled
def replace_largest(heap: Integers, key: int) -> None:
    """Put key in place of heap[0]. In a heap, entry p is no smaller than entries 2p+1 and 2p+2."""
    parent, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= key:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = key


@compiled
def scan(
    Q: Levels,
    X: Levels,
    start: int,
    stop: int,
    l2: bool,
    best: Heaps,
    rows: Integers,
    gaps: Integers,
    tile: Bytes,
) -> None:
    """Offer the training images from start to stop to every query.

    best[q] is a heap of query q's k nearest so far, with the worst in front. Each is one number,
    distance · N + index, so that equal distances keep the training order. The last three arguments
    are room to work in: rows[:n] lists the images still in the running, and gaps[:n] their distances.
    """
    N, width = X[0].shape
    top = 3  # The coarsest level in use.
    while not X[top].shape[1]:
        top -= 1
    Q_top, X_top, blocks = Q[top], X[top], width >> (2 * top)  # width // 4 ** top

    for first in range(start, stop, TILE):
        count = min(TILE, stop - first)
        if top:
            lay_out(X_top, first, count, blocks, tile)

        for q in range(len(best)):
            worst = best[q, 0] / N

            # 1. The coarsest level looks at every image of the tile.
            if top:
                n = list_within(Q_top, q, tile, first, count, blocks, reach(worst, top, width, l2), l2, rows)
            else:
                n = count
                for c in range(n):
                    rows[c] = first + c

            # 2. Each finer level shortens the list.
            for level in range(top - 1, 0, -1):
                if n:
                    limit = reach(worst, level, width, l2)
                    measure(Q[level], q, X[level], rows, n, l2, gaps)
                    kept = 0
                    for c in range(n):  # No `if`: the processor would often guess it wrong.
                        rows[kept] = rows[c]
                        kept += gaps[c] <= limit
                    n = kept

            # 3. The few images left are measured in full.
            if n:
                measure(Q[0], q, X[0], rows, n, l2, gaps)
                for c in range(n):
                    key = gaps[c] * N + rows[c]
                    if key < best[q, 0]:
                        replace_largest(best[q], key)
