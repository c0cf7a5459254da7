"""Bayes's rule (lesson 07): from each class's density to posteriors and decisions."""

from abc import abstractmethod
from typing import Any

import numpy as np

from lecture_engine.inputs import as_priors, whole_number

from .classifier import Classifier
from .scoring import softmax


class BayesClassifier(Classifier):
    """A model supplies log p(x | y); the rest follows here."""

    order: int | str
    _live_options = ("priors",)
    _when_impossible: str  # For the message: how an example can have probability 0 in every class.

    def log_joint(self, X: Any) -> np.ndarray:
        """log p(x, y) = log p(y) + log p(x | y), as an N×C array."""
        return self._apply(self._scores, X)

    def posterior(self, X: Any) -> np.ndarray:
        """p(y | x), as an N×C array whose rows sum to 1."""
        return softmax(self._possible(self.log_joint(X)))

    def predict_proba(self, X: Any) -> np.ndarray:
        """scikit-learn's name for `posterior`."""
        return self.posterior(X)

    @property
    def priors(self) -> Any:
        """p(y) in the order of `classes`: the class frequencies, unless others were given."""
        given = vars(self)["priors"]  # The option as it was given, which `get_params` reads too.
        if not hasattr(self, "_frequencies"):  # Not trained yet.
            return given
        return self._frequencies if given is None else as_priors(given, self.classes.tolist())

    @priors.setter
    def priors(self, given: Any) -> None:
        vars(self)["priors"] = given

    @abstractmethod
    def _fit_densities(self, X: np.ndarray, y: np.ndarray) -> None:
        """Learn p(x | y) for each class."""

    @abstractmethod
    def _log_densities(self, X: np.ndarray) -> np.ndarray:
        """log p(x | y), as an N×C array."""

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self._frequencies = np.bincount(y) / len(y)
        self._log_priors()  # Priors that do not suit the classes fail now, before the long part.
        self._fit_densities(X, y)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return self._log_priors() + self._log_densities(X)

    def _log_priors(self) -> np.ndarray:
        with np.errstate(divide="ignore"):  # A prior of 0 rules its class out.
            return np.log(self.priors)

    def _best(self, scores: np.ndarray) -> np.ndarray:
        return super()._best(self._possible(scores))

    def _possible(self, log_joint: np.ndarray) -> np.ndarray:
        """Return the argument, if every example is possible in at least one class."""
        rows = np.flatnonzero(~np.isfinite(log_joint.max(axis=1)))
        if rows.size:
            raise ValueError(f"example {rows[0]} has probability 0 in every class: {self._when_impossible}")
        return log_joint

    def _order_among(self, D: int) -> int:
        """The order as a number. Among D features, none has more than D − 1 before it."""
        return D - 1 if self.order == "full" else min(int(self.order), D - 1)

    def _class_number(self, label: Any) -> int:
        self._require_training()
        classes = self.classes.tolist()
        if label not in classes:
            raise ValueError(f"unknown label {label!r}; the classes are {classes}")
        return classes.index(label)

    def _check_options(self) -> None:
        if self.order != "full":
            whole_number(self.order, 'order, unless it is "full",', 0)
        if vars(self)["priors"] is not None:
            as_priors(vars(self)["priors"])
