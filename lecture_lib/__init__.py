"""The helper library of the course. `from lecture_lib import plots` adds the drawing code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import distort, old_pickles  # noqa: F401
from .datasets import (
    Dataset,
    load_cat,
    load_cifar10_templates,
    load_dataset,
    load_languages,
    load_mail,
    load_photo,
    load_speech,
    load_table,
    toy,
)
from .discrete import DiscreteBayes
from .distances import edit_distance, pairwise_distances
from .gaussian import GaussianBayes
from .linear import LinearClassifier
from .nearest_mean import NearestMean
from .neighbors import KNearestNeighbors
from .patches import PatchFeatures
from .pretrained import PretrainedFeatures
from .scoring import accuracy, softmax
from .validation import cross_validate, cross_validate_neighbors, make_folds

if TYPE_CHECKING:
    from lecture_engine.problems.practice_widget import practice

    from .checks import check
    from .plots.sliders import slider

__all__ = [
    "Dataset",
    "DiscreteBayes",
    "GaussianBayes",
    "KNearestNeighbors",
    "LinearClassifier",
    "NearestMean",
    "PatchFeatures",
    "PretrainedFeatures",
    "accuracy",
    "check",
    "cross_validate",
    "cross_validate_neighbors",
    "distort",
    "edit_distance",
    "load_cat",
    "load_cifar10_templates",
    "load_dataset",
    "load_languages",
    "load_mail",
    "load_photo",
    "load_speech",
    "load_table",
    "make_folds",
    "pairwise_distances",
    "practice",
    "slider",
    "softmax",
    "toy",
]
_LOADED_ON_REQUEST = {
    "check": ".checks",
    "practice": "lecture_engine.problems.practice_widget",
    "slider": ".plots.sliders",
}


def __getattr__(name: str) -> Any:
    """Load the checks' runner or Matplotlib only for a program that asks for them."""
    if name == "checks":
        return import_module(".checks", __name__)
    if name not in _LOADED_ON_REQUEST:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_REQUEST[name], __name__), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *_LOADED_ON_REQUEST])
