"""Naive Bayes and Markov chains over symbols (lessons 09, 11 and 18).

    p(symbol | context, y) = (count + smoothing) / (all counts after that context + K · smoothing)

Each class has a table with a column per symbol, and a row per position and context. A stationary
chain ties the positions together, and has a row per context.
"""

import math
from typing import Any

import numpy as np

from lecture_engine.inputs import as_rows, as_sequences, non_negative, whole_number, yes_or_no

from .bayes import BayesClassifier

MOST_COUNTS = 2**27  # 1 GB of float64.


class DiscreteBayes(BayesClassifier):
    """Features are symbols 0…K−1, and each depends on the `order` symbols before it.

    The model counts each symbol after each context, per class and position, and adds `smoothing`
    to every count. K is `n_symbols`, or else the largest training symbol plus 1.
    `priors` default to the class frequencies. With `stationary`, all positions share one table, so
    X may be a list of sequences of any lengths; the length itself is not modeled.
    """

    _when_impossible = "each class is missing one of its symbols or contexts in training; pass smoothing > 0"

    def __init__(
        self,
        order: int | str = 0,
        *,
        smoothing: float = 1.0,
        n_symbols: int | None = None,
        priors: Any = None,
        stationary: bool = False,
    ) -> None:
        self.order, self.smoothing, self.n_symbols = order, smoothing, n_symbols
        self.priors, self.stationary = priors, stationary
        self._check_options()

    def _fit_densities(self, X: Any, y: np.ndarray) -> None:
        counts = self._empty_tables(X)  # Its axes are row, symbol and class.
        flat, C = counts.reshape(-1), len(self.classes)  # The same numbers, in one long line.
        for x, c in zip(X, y, strict=True):
            # At each position of x, add 1 to counts[its context's row, its symbol, c].
            np.add.at(flat, self._cells(x) * C + c, 1.0)
        counts += self.smoothing
        totals = counts.sum(axis=1, keepdims=True)
        # With no smoothing, an unseen context has 0 / 0. Any symbol is then as likely as any other.
        unseen = totals == 0
        counts += unseen
        totals[unseen] = self._K
        counts /= totals  # In place, since the table can be large.
        with np.errstate(divide="ignore"):
            self._log_p = np.log(counts, out=counts)

    def _log_densities(self, X: Any) -> np.ndarray:
        self._check_symbols(X)
        log_p = self._log_p.reshape(-1, len(self.classes))  # A row per cell, and a column per class.
        densities = np.empty((len(X), len(self.classes)))
        for n, x in enumerate(X):
            terms = log_p.take(self._cells(x), axis=0)  # A row per position.
            densities[n] = np.ones(len(x)) @ terms  # terms.sum(axis=0), but quicker
        return densities

    def sample(self, label: Any, n: int = 1, seed: int = 0, *, length: int | None = None) -> np.ndarray:
        """n new examples of one class, one per row: as long as the longest in training, or of `length`."""
        c, rng = self._class_number(label), np.random.default_rng(seed)
        length = self._longest if length is None else whole_number(length, "length", 1)
        if length > self._longest and not self.stationary:
            raise ValueError(f"the model knows {self._longest} positions; for more, pass stationary=True")
        n = whole_number(n, "n", 1)
        X, context = np.empty((n, length), dtype=int), np.zeros(n, dtype=int)
        for i in range(length):
            p = np.exp(self._log_p[self._rows(i, context), :, c])
            # The probabilities cut the range from 0 to 1 into K pieces. A random number falls into one.
            cuts = p[:, :-1].cumsum(axis=1)
            X[:, i] = (rng.random((n, 1)) >= cuts).sum(axis=1)
            context = (context * self._K + X[:, i]) % self._K**self._m  # Add a digit, and drop the oldest.
        return X

    # Where a symbol is counted.

    def _contexts(self, x: np.ndarray) -> np.ndarray:
        """The m symbols before each position, read as a number in base K. Zeros stand before the start."""
        if len(x) == 0:
            return np.zeros(0, int)
        # Entry i of this convolution is 0 · x[i] + 1 · x[i−1] + K · x[i−2] + K² · x[i−3] + …
        return np.convolve(x.astype(np.int64), self._place_values)[: len(x)]

    def _rows(self, position: Any, context: np.ndarray) -> np.ndarray:
        """The table's row for each position and context."""
        if not self.stationary:
            return position * self._K**self._m + context
        row, last_row = self._seen.searchsorted(context), len(self._seen) - 1
        return np.where(self._seen[row] == context, row, last_row)

    def _cells(self, x: np.ndarray) -> np.ndarray:
        """The table's cell for each symbol of x. The cells are numbered row by row."""
        rows = self._rows(np.arange(len(x)), self._contexts(x))
        return rows * self._K + x.astype(np.int64)

    def _empty_tables(self, X: Any) -> np.ndarray:
        """Decide the tables' rows and columns from the training examples, and return tables of zeros."""
        D, C = max(map(len, X)), len(self.classes)
        K = int(self.n_symbols or _largest(X) + 1)
        m = self._order_among(max(D, 1))
        if self.stationary and self.order != "full":
            m = int(self.order)  # New sequences may be longer than those in training.
        self._longest, self._K, self._m = D, K, m
        self._check_symbols(X)
        advice = "use a lower order or fewer symbols"
        if (m + 1) * math.log2(K) > 62:  # A pattern's number must fit in a 64-bit integer.
            raise ValueError(f"the count table is too large, with {K}^{m + 1} patterns; {advice}")
        self._place_values = np.array([0] + [K**power for power in range(m)], dtype=np.int64)
        if self.stationary:
            # Most long contexts never occur. The number K**m, in one last row, stands for all of those.
            contexts = [self._contexts(x) for x in X]
            self._seen = np.unique(np.concatenate([*contexts, [K**m]]))
            n_rows = len(self._seen)
        else:
            n_rows = D * K**m
        if n_rows * K * C > MOST_COUNTS:
            raise ValueError(
                f"the count table is too large: {n_rows:,} contexts × {K:,} symbols × {C} classes "
                f"is more than {MOST_COUNTS:,} counts; {advice}"
            )
        return np.zeros((n_rows, K, C))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.positive_only = True
        return tags

    # What can go wrong.

    def _convert(self, X: Any) -> Any:
        if self.stationary:
            return [_as_symbols(x) for x in as_sequences(X)]
        return _as_symbols(as_rows(X))

    def _check_symbols(self, X: Any) -> None:
        if (largest := _largest(X)) >= self._K:
            raise ValueError(
                f"X holds the symbol {largest}, but the model knows only 0…{self._K - 1}; "
                f"pass n_symbols={largest + 1} or more"
            )

    def _check_options(self) -> None:
        super()._check_options()
        non_negative(self.smoothing, "smoothing")
        yes_or_no(stationary=self.stationary)
        if self.n_symbols is not None:
            whole_number(self.n_symbols, "n_symbols", 1)


def _as_symbols(values: np.ndarray) -> np.ndarray:
    has_fractions = values.dtype.kind == "f" and (values % 1).any()
    if has_fractions or values.min(initial=0) < 0:
        raise ValueError("symbols must be whole numbers from 0 up; threshold or bin the features first")
    return values


def _largest(X: Any) -> int:
    """The largest symbol in an array, or in a list of sequences."""
    if isinstance(X, np.ndarray):
        return int(X.max())
    return int(max(x.max(initial=0) for x in X))
