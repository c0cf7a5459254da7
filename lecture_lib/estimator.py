"""A model's options, and the names under which scikit-learn's tools look for its parts."""

import inspect
from copy import deepcopy
from typing import Any, ClassVar, Self

from .scoring import accuracy


class Estimator:
    """The options are the arguments of `__init__`, each kept as given under its own name."""

    _trained_with: dict[str, Any] | None = None  # `train` sets it to `get_params()` when it succeeds.
    _live_options: ClassVar[tuple[str, ...]] = ()  # These take effect without a new training.
    train: Any

    def _check_options(self) -> None:
        """Raise ValueError for an option that makes no sense."""

    def _require_training(self) -> None:
        """Raise ValueError unless the model was trained with the options that it has now."""
        if self._trained_with is None:
            raise ValueError(f"this {type(self).__name__} is not trained yet; call train first")
        for name, then in self._trained_with.items():
            if name in self._live_options:
                continue
            now = getattr(self, name)
            if now != then:
                raise ValueError(f"{name} is {now!r}, but was {then!r} in training; call train again")

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({options})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options, by name."""
        arguments, kept = inspect.signature(type(self)).parameters, vars(self)
        return {name: kept[name] for name in arguments if name in kept}  # A subclass may not keep them all.

    def set_params(self, **options: Any) -> Self:
        """Change options. Returns the model."""
        if unknown := options.keys() - self.get_params().keys():
            raise ValueError(f"{self!r} has no option {min(unknown)!r}")
        vars(self).update(options)
        return self

    def clone(self) -> Self:
        """An untrained model with the same options."""
        return type(self)(**deepcopy(self.get_params()))

    __sklearn_clone__ = clone

    def fit(self, X: Any, y: Any = None) -> Self:
        """scikit-learn's name for `train`."""
        self.train(X, y)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self._trained_with is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=False))


class ClassifierNames(Estimator):
    """What scikit-learn asks of a classifier on top."""

    classes: Any
    predict: Any
    _width: int

    @property
    def classes_(self) -> Any:
        return self.classes

    @property
    def n_features_in_(self) -> int:
        return self._width

    def score(self, X: Any, y: Any) -> float:
        """The accuracy on X."""
        return accuracy(self.predict(X), y)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        tags.target_tags.required = True
        return tags
