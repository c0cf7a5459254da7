"""Gaussian classes, from naive Bayes to the full covariance (lessons 08 to 13).

    log p(x | y) = −½ [ (x − μ)ᵀΛ(x − μ) + log |Σ| + D log 2π ]

Σ is the class's covariance, and Λ = Σ⁻¹ is its precision. Both come from the sample covariance

    S = (1/N) Σₙ (xₙ − μ)(xₙ − μ)ᵀ + ridge · I,

of which naive Bayes keeps only the diagonal. chain.py has the shapes that Σ can take.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecture_engine.band_covariance import BandCovariance, variances
from lecture_engine.inputs import batches, mean_row, non_negative, whole_number, yes_or_no
from lecture_engine.linear_shortcut import multiplied_out

from .bayes import BayesClassifier
from .chain import Chain, Full, Naive, SingularError

MOST_NUMBERS = 2**30  # 8 GiB of float64.


class GaussianBayes(BayesClassifier):
    """A Gaussian per class, in which each feature depends on the `order` features before it.

    Order 0 is naive Bayes. "full" is quadratic discriminant analysis, or linear discriminant
    analysis when the classes have one `shared` covariance. With `stationary`, the covariance of two
    features depends only on how far apart they are.
    `ridge` is a variance, in the features' own units, added to the diagonal.
    `priors` default to the class frequencies. `means` is C×D, in the order of `classes`.
    """

    _when_impossible = "it lies too many standard deviations from every mean; pass a larger ridge"

    def __init__(
        self,
        order: int | str = 0,
        *,
        shared: bool = False,
        stationary: bool = False,
        ridge: float = 0.0,
        priors: Any = None,
    ) -> None:
        self.order, self.shared, self.stationary = order, shared, stationary
        self.ridge, self.priors = ridge, priors
        self._check_options()

    def _log_densities(self, X: np.ndarray) -> np.ndarray:
        if self.shared:  # Whiten once, not once per class.
            whiten, origin = self._gaussians[0].whiten, self.means[0]  # An origin nearby keeps more digits.
            Z, centers = whiten(X - origin), whiten(self.means - origin)
            whitened = (Z - center for center in centers)
        else:
            whitened = (g.whiten(X - mean) for g, mean in zip(self._gaussians, self.means, strict=True))
        distances = np.column_stack([np.einsum("nd,nd->n", z, z) for z in whitened])  # ‖z‖² for each row
        return -0.5 * (distances + self._log_dets + X.shape[1] * np.log(2 * np.pi))

    def _fit_densities(self, X: np.ndarray, y: np.ndarray) -> None:
        C, D = len(self.classes), X.shape[1]
        _require_room(D, self._order_among(D), kept=1 if self.shared else C)
        self.means = np.stack([mean_row(X[y == c]) for c in range(C)])
        if self.shared:
            self._gaussians = [self._estimate(X, y, "every class")] * C
        else:
            self._gaussians = []
            for c, label in enumerate(self.classes.tolist()):
                self._gaussians.append(self._estimate(X[y == c], y[y == c], f"class {label!r}"))
        self._log_dets = np.array([np.log(gaussian.v).sum() for gaussian in self._gaussians])
        self._terms = self._multiply_out()
        self._means_in_terms = self.means.copy()  # To notice if a learner changes `means` afterward.

    def _estimate(self, X: np.ndarray, y: np.ndarray, where: str) -> Chain | Full | Naive:
        """Fit one Gaussian to the residuals of these examples. `where` names them in a message."""
        m = self._order_among(X.shape[1])
        cause = self._too_few(y, m, where)  # Count first, since rounding can hide a lack of examples.
        if self.ridge or not cause:
            try:
                return self._gaussian_of_order(m, X, y)
            except SingularError as error:
                cause = cause or self._redundant(error.args[0], X, y, where)
        cure = f"a ridge larger than {self.ridge:g}" if self.ridge else "ridge > 0"
        raise ValueError(f"the covariance is singular: {cause}; pass {cure}")

    def _gaussian_of_order(self, m: int, X: np.ndarray, y: np.ndarray) -> Chain | Full | Naive:
        D = X.shape[1]
        if m == 0:
            small_parts = self._residuals(X, y, entries=2**16)  # They stay in the processor's cache.
            return Naive(variances(small_parts, D, tied=self.stationary, ridge=self.ridge))
        large_parts = self._residuals(X, y, entries=2**23)  # They suit a matrix product.
        S = BandCovariance(large_parts, D, m, tied=self.stationary, ridge=self.ridge)
        return Full(S.window(D - 1)) if m == D - 1 else Chain(S)

    def _residuals(self, X: np.ndarray, y: np.ndarray, entries: int) -> Iterator[np.ndarray]:
        """Each example minus its class's mean, in parts of about so many entries."""
        for part in batches(len(X), X.shape[1], entries):
            yield X[part] - self.means[y[part]]

    def sample(self, label: Any, n: int = 1, seed: int = 0) -> np.ndarray:
        """n new examples of one class, as an n×D array."""
        c = self._class_number(label)
        z = np.random.default_rng(seed).standard_normal((whole_number(n, "n", 1), self._width))
        return np.ascontiguousarray(self.means[c] + self._gaussians[c].color(z))

    def covariance(self, label: Any) -> np.ndarray:
        """The model's D×D covariance Σ for one class. From order 1 up, it is dense."""
        c = self._class_number(label)
        root = self._gaussians[c].color(self._identity())
        return root.T @ root

    def precision(self, label: Any) -> np.ndarray:
        """The inverse covariance Λ for one class. It has 2·order + 1 nonzero diagonals."""
        c = self._class_number(label)
        root = self._gaussians[c].whiten(self._identity())
        return root @ root.T

    # Naive Bayes and LDA predict by a matrix product.

    @np.errstate(all="ignore")  # `multiplied_out` copes with an overflow.
    def _multiply_out(self) -> tuple[np.ndarray, np.ndarray, np.ndarray | None] | None:
        """Lesson 10's W = Λμ and b = −½ μᵀΛμ − ½ log |Σ|, and the weights of x² if they differ by class."""
        first = self._gaussians[0]
        if isinstance(first, Naive):
            v = np.stack([gaussian.v for gaussian in self._gaussians])
            W = self.means / v
            A = None if self.shared else -0.5 / v
        elif isinstance(first, Full) and self.shared:
            W, A = first.whiten(self.means) @ first.inverse, None
        else:
            return None
        b = -0.5 * (np.vecdot(W, self.means) + self._log_dets)
        return W, b, A

    def _ranking(self, X: np.ndarray) -> np.ndarray:
        if self._terms is None or not np.array_equal(self.means, self._means_in_terms):
            return self._scores(X)
        W, b, A = self._terms
        return multiplied_out(self._scores, X, W, b + self._log_priors(), A)

    # What can go wrong.

    def _check_options(self) -> None:
        super()._check_options()
        non_negative(self.ridge, "ridge")
        yes_or_no(shared=self.shared, stationary=self.stationary)

    def _identity(self) -> np.ndarray:
        _require_room(self._width, self._width - 1, kept=0)
        return np.eye(self._width)

    def _too_few(self, y: np.ndarray, order: int, where: str) -> str | None:
        """Say so if there are too few examples for this order."""
        needed = len(np.unique(y)) + (1 if self.stationary else order + 1)  # Each mean uses up one example.
        if len(y) >= needed:
            return None
        owner = "the training set" if self.shared else where
        examples = "1 example" if len(y) == 1 else f"{len(y)} examples"
        return f"{owner} has {examples}, and order {order} needs at least {needed}"

    def _redundant(self, i: int, X: np.ndarray, y: np.ndarray, where: str) -> str:
        """Say why feature i has no variance of its own."""
        feature = f"feature {i}" if self._columns is None else f"column {self._columns[i]!r}"
        if all(len(np.unique(X[y == c, i])) == 1 for c in np.unique(y)):
            return f"{feature} is constant in {where}, so its variance is 0"
        return f"in {where}, {feature} is a linear function of the features before it"


def _require_room(D: int, m: int, kept: int) -> None:
    """Refuse to make `kept` covariances of order m if they would not fit in memory."""
    numbers = (kept + 3) * D * (m + 1)  # Three more matrices are needed along the way.
    if numbers > MOST_NUMBERS:
        raise ValueError(
            f"the covariance is too large: order {m} on {D:,} features needs {numbers / 2**27:,.0f} GiB, "
            f"and the limit is {MOST_NUMBERS // 2**27} GiB; use fewer features, or a lower order"
        )
