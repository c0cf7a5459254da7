"""One prototype per class (lessons 06 and 10)."""

from typing import Any

import numpy as np

from lecture_engine.linear_shortcut import multiplied_out

from .classifier import Classifier
from .distances import pairwise_distances


class NearestMean(Classifier):
    """Predict the class whose mean is nearest in L2. `means` is C×D, in the order of `classes`."""

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.means = np.stack([X[y == c].mean(axis=0, dtype=float) for c in range(len(self.classes))])

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return -pairwise_distances(X, self.means)

    def _ranking(self, X: np.ndarray) -> np.ndarray:
        # −½ ‖x − μ‖² = μ·x − ½ ‖μ‖² − ½ ‖x‖², and the last term is the same for every class.
        return multiplied_out(self._scores, X, W=self.means, b=-0.5 * np.vecdot(self.means, self.means))

    def decision_function(self, X: Any) -> np.ndarray:
        """Minus half the squared distances, N×C. With two classes, the second's lead over the first."""
        scores = -0.5 * self._apply(self._scores, X) ** 2
        return scores[:, 1] - scores[:, 0] if len(self.classes) == 2 else scores
