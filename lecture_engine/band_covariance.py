"""The sample covariance S = RᵀR / N + ridge · I, or as much of it as a model reads.

R holds the residuals x − μ, one per row. They arrive in parts, so that they are never all in memory.
`tied` replaces each diagonal of S by its total over D (the Yule–Walker estimate).
"""

from collections.abc import Iterable

import numpy as np
import scipy  # Its parts, which are slow to import, load on first use.

FEWEST_WINDOWS = 64  # In one square. A few large matrix products are quicker than many small ones.


def variances(residuals: Iterable[np.ndarray], D: int, *, tied: bool, ridge: float) -> np.ndarray:
    """The diagonal of S, which is all that naive Bayes reads."""
    totals, N = np.zeros(D), 0
    for R in residuals:
        squares = np.einsum("nd,nd->d", R, R)
        totals += squares.mean() if tied else squares
        N += len(R)
    return totals / N + ridge


class BandCovariance:
    """The part of S near its diagonal, which is all that a chain of order m reads.

    The chain looks at one window of m + 1 consecutive features at a time. So in place of the D×D
    matrix we keep small squares along the diagonal. They overlap by m features, so that each window
    lies wholly inside one square. With m = 1 and two windows to a square:

        a a a . .
        a a a . .
        a a * b b      * is in both squares
        . . b b b
        . . b b b
    """

    def __init__(self, residuals: Iterable[np.ndarray], D: int, m: int, *, tied: bool, ridge: float) -> None:
        self.D, self.m = D, m
        self._step = max(FEWEST_WINDOWS, m)  # From the start of one square to the start of the next.
        spans = [range(start, min(start + self._step + m, D)) for start in range(0, D - m, self._step)]
        self._squares = [np.zeros((len(span), len(span))) for span in spans]
        N = 0
        for R in residuals:
            N += len(R)
            by_lag = _products_by_lag(R) / D if tied else None
            for span, square in zip(spans, self._squares, strict=True):
                if by_lag is None:
                    columns = R[:, span.start : span.stop]
                    square += columns.T @ columns
                else:
                    square += scipy.linalg.toeplitz(by_lag[: len(span)])
        for square in self._squares:
            square /= N
            square[np.diag_indices_from(square)] += ridge

    def window(self, i: int) -> np.ndarray:
        """The covariance of feature i and the m features before it: S[i−m : i+1, i−m : i+1]."""
        number, first = divmod(i - self.m, self._step)
        inside = slice(first, first + self.m + 1)
        return self._squares[number][inside, inside]


def _products_by_lag(R: np.ndarray) -> np.ndarray:
    """For each lag, the sum of R[n, d] · R[n, d + lag] over all n and d.

    The Fourier transform finds all lags at once. Padding to twice the width stops them wrapping around.
    """
    power = (np.abs(np.fft.rfft(R, 2 * R.shape[1])) ** 2).sum(axis=0)
    return np.fft.irfft(power)
