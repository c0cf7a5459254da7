"""Exact search for the nearest training examples, in bounded memory.

index.py chooses a route, and all routes give the same answers. Images of bytes go to the compiled
loops in kernel.py, which is the file to read first. Everything else, and everything where Numba is
missing, goes to plain.py, where floats.py speeds up L1.
"""

from .index import NeighborIndex

__all__ = ["NeighborIndex"]
