"""A data set from a folder of photos: reading them, splitting them, and saying which were left out."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from .class_folders import PhotoClass, find_classes, folded, scan, spelled, warn
from .duplicate_photos import originals
from .thumbnails import thumbnails

MIN_PHOTOS = 5  # In a class: four to train on and one to test.
OUTSIDE = "not in a class folder"
COPY = "a copy of a training photo, so it would make the test accuracy too high"


def load(path: Path, size: int) -> dict[str, Any]:
    """The fields of a data set with the folder's classes in alphabetical order.

    A warning names each photo that is left out.
    """
    root = path.resolve()
    tree = scan(root)
    classes, split_given = find_classes(root, tree)
    check_counts(classes, split_given, "")  # Before the slow part.

    used = [photo for c in classes for photo in c.train + c.test]
    images, reasons = thumbnails(root, used, size)
    found = {photo for photos in tree.values() for photo in photos}
    for photo in found.difference(used):
        reasons[photo] = f"{OUTSIDE} of the training or test set" if split_given else OUTSIDE
    if split_given:
        for photo in copies_in_test_set(classes, images):
            reasons[photo] = COPY
    report = describe(root, reasons)
    for c in classes:
        c.train = shuffled([photo for photo in c.train if photo not in reasons])
        c.test = shuffled([photo for photo in c.test if photo not in reasons])
    check_counts(classes, split_given, report)
    if report:
        warn(root, report)

    if not split_given:
        hold_out(root, classes, images)
    X_train, y_train = interleave([c.train for c in classes], images)
    X_test, y_test = interleave([c.test for c in classes], images)
    return {
        "name": spelled(root.name),
        "X_train": X_train,
        "y_train": y_train,
        "X_test": X_test,
        "y_test": y_test,
        "class_names": tuple(c.name for c in classes),
    }


def copies_in_test_set(classes: list[PhotoClass], images: dict[Path, np.ndarray]) -> list[Path]:
    """The test photos that are also among the training photos, of any class."""
    if not images:
        return []
    original = dict(zip(images, originals(list(images.values())), strict=True))
    in_training = {original[photo] for c in classes for photo in c.train if photo in images}
    return [photo for c in classes for photo in c.test if original.get(photo) in in_training]


def hold_out(root: Path, classes: list[PhotoClass], images: dict[Path, np.ndarray]) -> None:
    """Move a fifth of each class's different photos to the test set. Copies go with their original."""
    original = dict(zip(images, originals(list(images.values())), strict=True))
    is_tested: dict[int, bool] = {}  # For each original. A copy in a later class must go to the same side.
    for c in classes:
        photos = c.train
        different = list(dict.fromkeys(original[photo] for photo in photos))
        already_tested = sum(is_tested.get(number, False) for number in different)
        wanted = max(1, round(len(different) / 5)) - already_tested
        undecided = [number for number in different if number not in is_tested]
        for rank, number in enumerate(undecided):
            is_tested[number] = rank < wanted

        c.train = [photo for photo in photos if not is_tested[original[photo]]]
        c.test = [photo for photo in photos if is_tested[original[photo]]]
        if not c.train or not c.test:
            warn(root, f"The class {c.name!r} has too few different photos: copies are in both of its sets.")
            fifth = round(len(photos) / 5)
            c.train, c.test = photos[fifth:], photos[:fifth]


def check_counts(classes: list[PhotoClass], split_given: bool, report: str) -> None:
    """Refuse a class that has too few photos. `report` says which photos were left out."""
    for c in classes:
        if not c.train and not c.test:
            lack = "has no readable photo" if report else "is empty"
            problem = f"{lack}; add some photos, or remove it"
        elif split_given and (len(c.train) < MIN_PHOTOS - 1 or not c.test):
            problem = (
                f"has too few photos: {len(c.train)} to train on and {len(c.test)} to test, where "
                f"{MIN_PHOTOS - 1} and 1 are needed; add photos to its folders, or remove them"
            )
        elif len(c.train + c.test) < MIN_PHOTOS:
            problem = (
                f"has too few photos: {len(c.train)}, where {MIN_PHOTOS} are needed; add some, or remove it"
            )
        else:
            continue
        raise ValueError(f"the class {c.name!r} {problem}\n{report}".strip())


def describe(root: Path, reasons: dict[Path, str]) -> str:
    """A line for each reason, with the photos that were left out for it."""
    if not reasons:
        return ""
    names = defaultdict(list)
    for photo, reason in sorted(reasons.items()):
        names[reason].append(spelled(photo.relative_to(root).as_posix()))
    lines = [f"Left out of {spelled(root.name)}:"]
    for reason, files in names.items():
        if reason.startswith((OUTSIDE, COPY)) and len(files) > 20:  # One folder may hold thousands of them.
            files = [*files[:10], f"{len(files) - 11:,} others", files[-1]]
        lines.append(f"  {', '.join(files)}: {reason}")
    return "\n".join(lines)


def shuffled(photos: list[Path]) -> list[Path]:
    """The same order on every system, whatever the files' formats and subfolders."""
    ordered = sorted(photos, key=lambda photo: (folded(photo.stem), spelled(photo.as_posix())))
    # Unlike default_rng, RandomState promises the same numbers in every NumPy release.
    return [ordered[i] for i in np.random.RandomState(0).permutation(len(ordered))]


def interleave(classes: list[list[Path]], images: dict[Path, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """X and y: one image of each class, then every class spread evenly, since lessons take the first N."""
    places = []
    for label, photos in enumerate(classes):
        for rank, photo in enumerate(photos):
            share_before = 0 if rank == 0 else (rank + 0.5) / len(photos)
            places.append((share_before, label, photo))
    places.sort()
    X = np.stack([images[photo] for _, _, photo in places])
    y = np.array([label for _, label, _ in places], dtype=np.int64)
    return X, y
