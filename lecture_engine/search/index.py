"""Keep the training examples, and send each search down the quickest route."""

import warnings
from functools import cache, cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from . import plain
from .arrays import TABLE, Neighbors, copy_with_range, is_bytes, padded
from .blocks import Blocks
from .ruler import Ruler
from .threads import THREADS


class NeighborIndex:
    """A private copy of the N×D examples X, for search under the metric "l1" or "l2".

    Callers check the input: finite real numbers, equal widths, and k from 1 to N.
    """

    def __init__(self, X: np.ndarray, metric: str) -> None:
        self.l2, self.D = metric == "l2", X.shape[1]
        # Shorter rows would be mostly padding, and longer ones could overflow the kernel's sums.
        self._fits_kernel = is_bytes(X) and 32 < self.D <= 2**21
        self._range: tuple[float, float]
        if self._fits_kernel:
            self._rows, self._range = padded(X, THREADS), (0, 255)
        else:
            self._rows, self._range = copy_with_range(X)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Load from a pickle. The kernel's arrays may have come back read-only, so they are made again."""
        vars(self).update(
            {name: value for name, value in state.items() if name not in ("_blocks", "_levels")}
        )

    def query(self, Q: np.ndarray, k: int) -> Neighbors:
        """Return M×k distances and indices, nearest first, equal distances in training order."""
        if self._fits_kernel and is_bytes(Q):
            # Where block means rule out nothing, many L2 distances are quickest as a matrix product.
            product_wins = self.l2 and len(Q) >= 128 and not self._blocks.help
            driver = None if product_wins else load_driver()
            if driver:
                return driver.search(self._levels, self._blocks, Q, k, self.l2)
        X = self._rows[:, : self.D]
        is_large = (
            self.D > 32 and len(Q) * X.size > 64 * TABLE
        )  # A small one is over before Numba has loaded.
        l1_table = None
        if not self.l2 and is_large and (driver := load_driver()):
            l1_table = driver.l1_table
        return plain.search(X, Q, k, Ruler(X, Q, self.l2, self._range), l1_table)

    @cached_property
    def _blocks(self) -> Blocks:
        return Blocks(self._rows)

    @cached_property
    def _levels(self) -> tuple[np.ndarray, ...]:
        from .driver import make_levels

        rows = self._rows
        if not rows.flags.writeable:  # As after joblib.load(..., mmap_mode="r"). The kernel refuses those.
            rows = padded(rows, THREADS)
        return make_levels(rows, self._blocks, THREADS)


@cache
def load_driver() -> ModuleType | None:
    """Import the kernel on first use, since Numba is slow to load and missing on some machines."""
    try:
        return import_module(".driver", __package__)
    except Exception as error:  # A broken installation can raise anything.
        warnings.warn(
            f"the compiled search could not load ({error}). The neighbors stay the same, but take longer "
            "to find; install Numba to make the search fast",
            stacklevel=1,
        )
        return None
