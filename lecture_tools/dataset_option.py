"""The --dataset option."""

import os
import sys
import warnings

from .path_option import path

LESSON_PHOTOS = 15


def checked_dataset(source: str | None) -> str:
    """Load the data set once, so that errors and downloads come before any kernel.

    Returns the value of LECTURE_DATASET that finds it from any folder.
    """
    # Slow to import, and `lecture start --no-open` seldom needs them.
    import numpy as np

    from lecture_lib.datasets import load_dataset

    source = source or os.environ.get("LECTURE_DATASET") or "fashion"
    if source not in ("fashion", "cifar10"):
        source = str(path(source))
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", UserWarning)
        data = load_dataset(source).subset()
    for note in notes:
        print(note.message, file=sys.stderr)
    counts = zip(data.class_names, np.bincount(np.concatenate([data.y_train, data.y_test])), strict=False)
    if small := [f"{name!r} has {count}" for name, count in counts if count < LESSON_PHOTOS]:
        raise ValueError(
            f"too few photos: the lessons need {LESSON_PHOTOS} in each class that they use, but "
            f"{', '.join(small)}; add photos, or move such classes out of the folder"
        )
    print(data)
    return source
