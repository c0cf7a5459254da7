"""Choose which features the kernel averages. Any choice is exact; alike features rule out the most."""

import math

import numpy as np

from .arrays import TABLE

SAMPLE = 128  # So many training rows show which features are alike.
NEARBY = 128  # A block looks for its partners among so many of the next ones.


class Blocks:
    """The `widths` of levels 1 to 3, and the `groups` that `kernel.fill_levels` follows.

    `help` says whether block means can rule out anything on these rows.
    """

    def __init__(self, rows: np.ndarray) -> None:
        count, width = rows.shape
        step = math.ceil(count / min(SAMPLE, TABLE / width))
        sample = rows[::step].T.astype(np.float32, order="C")  # A row per feature.
        sample -= sample.mean(axis=1, keepdims=True)
        means = _means_of_four(sample)
        # Means of four features keep a quarter of the variance of noise, and most of an image's.
        self.help = np.mean(means**2) >= np.mean(sample**2) / 2
        self.widths = []
        for size in (4, 16, 64):
            is_worth_it = self.help and width > 16 * size
            self.widths.append(width // size if is_worth_it else 0)
        self.groups = np.zeros((4, width // 4), np.uint32)
        for level in (2, 3):
            if self.widths[level - 1]:
                order = _in_fours(means)
                self.groups[level, : len(order)] = order
                means = _means_of_four(means[order])


def _means_of_four(rows: np.ndarray) -> np.ndarray:
    """The mean of rows 0 to 3, the mean of rows 4 to 7, and so on."""
    return rows.reshape(len(rows) // 4, 4, -1).mean(axis=1)


def _in_fours(means: np.ndarray) -> list[int]:
    """Order the blocks so that each stands with the three most like it: in an image, its neighbors."""
    order: list[int] = []
    waiting = list(range(len(means)))
    waiting.reverse()  # The next block is at the end, where a list is quick to shorten.
    near: list[int] = []
    while near or waiting:
        while waiting and len(near) < NEARBY:
            near.append(waiting.pop())
        difference = means[near] - means[near[0]]
        closest = np.argsort(np.vecdot(difference, difference), kind="stable")[:4]  # near[0] is one of them.
        for place in sorted(closest, reverse=True):  # From the back, so that the other places stay valid.
            order.append(near.pop(place))
    return order
