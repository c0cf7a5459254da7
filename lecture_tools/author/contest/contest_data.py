"""What a contest needs to know about its examples, be they rows or photos."""

import io
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np

from lecture_engine.contest_scores import ACCURACY, MEAN_RECALL, copy_groups, spread_over_parts

FEWEST_EXAMPLES = 60
FEWEST_IN_A_CLASS = 9  # three to hide, and six to hand out
MOST_CLASSES = 20
VERY_UNEVEN = 4  # the size of the largest class, over that of the smallest


class ContestData(ABC):
    kind: str  # "table" or "photos"
    simple_methods: tuple[str, ...]  # one of them sets the middle level
    X: Any
    y: np.ndarray
    remarks: list[str]

    @abstractmethod
    def methods(self) -> dict[str, dict[str, Any]]:
        """The course's methods, each with the values that its code needs in templates/answer.jinja."""

    @abstractmethod
    def write(self, folder: Path, name: str, public: np.ndarray, hidden: np.ndarray) -> dict[str, Any]:
        """Write the examples at these positions. Returns the values that the sheet needs to load them."""

    @property
    def measure(self) -> str:
        sizes = np.unique(self.y, return_counts=True)[1]
        return MEAN_RECALL if sizes.max() >= VERY_UNEVEN * sizes.min() else ACCURACY

    def require_enough(self) -> np.ndarray:
        """Returns the group of copies that each example belongs to."""
        groups = copy_groups(self.X, self.y)
        different = self.y[np.unique(groups, return_index=True)[1]]
        classes = np.unique(self.y)
        if len(classes) > MOST_CLASSES:
            raise ValueError(f"there are {len(classes)} classes, and a contest can have {MOST_CLASSES}")
        if len(different) < FEWEST_EXAMPLES:
            raise ValueError(
                f"there are {len(different)} different examples, and a contest needs {FEWEST_EXAMPLES}. With "
                "fewer, luck would decide the points"
            )
        for label in classes.tolist():
            if (count := np.sum(different == label)) < FEWEST_IN_A_CLASS:
                raise ValueError(
                    f"the class {label!r} has {count} different examples, and a contest needs "
                    f"{FEWEST_IN_A_CLASS} of each class. Add some, or remove that class"
                )
        return groups

    def split(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the public examples and of the hidden ones, each in random order.

        Of hidden copies only one is kept, so that no example counts twice for a score.
        """
        groups = self.require_enough()
        is_hidden = spread_over_parts(self.y, groups, 3, rng) == 0
        first_of_each_group = np.unique(groups, return_index=True)[1]
        hidden = first_of_each_group[is_hidden[first_of_each_group]]
        return rng.permutation(np.flatnonzero(~is_hidden)), rng.permutation(hidden)


def as_npz(arrays: dict[str, np.ndarray]) -> bytes:
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)  # type: ignore[arg-type]
    return content.getvalue()
