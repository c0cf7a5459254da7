"""Measure distances between numbers of any type and size, without overflow or needless rounding."""

import math

import numpy as np

from .arrays import value_range


class Ruler:
    """The arithmetic of one search. It works with sums: distances that are scaled, and squared for L2."""

    def __init__(self, X: np.ndarray, Q: np.ndarray, l2: bool, X_range: tuple[float, float]) -> None:
        self.power = 2 if l2 else 1
        extremes = [*X_range, *value_range(Q)]
        self.peak = max(map(abs, extremes))  # The size of the largest value.

        # Floats round integers from 2⁵³ on. Python's own integers are slow, but have no limit.
        self.huge = False
        if X.dtype.kind != "f" and Q.dtype.kind != "f":
            largest_sum = X.shape[1] * (max(extremes) - min(extremes)) ** self.power
            self.huge = max(self.peak, largest_sum) >= 2**53
        self.dtype = object if self.huge else float

        # Squares of extreme floats overflow or vanish. Scaling by a power of 2 loses nothing.
        ordinary = self.peak == 0 or 1e-100 < self.peak < 1e140
        self.scale = 1.0
        if not ordinary:
            _, exponent = math.frexp(self.peak)  # The peak is about 2 ** exponent.
            self.scale = 2.0 ** min(470 - exponent, 1000)  # The square of 2 ** 470 still fits in a float.
        self.fits_float32 = ordinary and self.peak < 1e15 and X.shape[1] <= 2**14

    def floats(self, A: np.ndarray) -> np.ndarray:
        """A as float64, scaled."""
        return A.astype(float, copy=False) if self.scale == 1 else A.astype(float) * self.scale

    def sums(self, q: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The definition of the distance, along the last axis."""
        difference = q.astype(object) - x.astype(object) if self.huge else self.floats(q) - self.floats(x)
        if self.power == 2:
            return np.square(difference, out=difference).sum(axis=-1)
        return np.abs(difference, out=difference).sum(axis=-1)

    def table(self, q: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The sums for all pairs of rows, in floats."""
        from scipy.spatial.distance import cdist  # Slow to import.

        return cdist(self.floats(q), self.floats(x), "sqeuclidean" if self.power == 2 else "cityblock")

    def unscaled(self, distances: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):  # A distance beyond float64 is inf, in its right place.
            return distances / self.scale

    def distances(self, sums: np.ndarray) -> np.ndarray:
        """From sums to distances in the caller's own units."""
        return self.unscaled(sums.astype(float, copy=False) ** (1 / self.power))
