"""Data for the lessons."""

import os
import warnings
from pathlib import Path

import numpy as np

from lecture_engine.inputs import whole_number

from .bundled import load_cat, load_cifar10_templates, load_fashion, load_languages, load_mail, load_speech
from .dataset import Dataset
from .gearboxes import load_gearboxes
from .table_file import load_table

__all__ = [
    "Dataset",
    "load_cat",
    "load_cifar10_templates",
    "load_dataset",
    "load_gearboxes",
    "load_languages",
    "load_mail",
    "load_photo",
    "load_speech",
    "load_table",
]

LARGEST_SIZE = 1024
TABLES = (".csv", ".tsv", ".txt", ".csv.gz", ".xls", ".xlsx", ".ods", ".numbers", ".parquet")


def load_dataset(source: str | os.PathLike[str] | None = None, size: int = 32) -> Dataset:
    """Load "fashion", "cifar10", or the path of CIFAR-10 or of a folder of photos.

    With no source, the environment variable LECTURE_DATASET decides, and failing that it is "fashion".
    A folder's photos are reduced to `size` × `size` pixels. The other sources keep their own size.
    """
    size = _checked_size(size)
    source = source or os.environ.get("LECTURE_DATASET") or "fashion"
    if source == "fashion":
        return load_fashion()

    # They import the download and image libraries, which takes time.
    from lecture_engine.photos import cifar10, photo_file, photo_folder

    path = cifar10.download() if source == "cifar10" else _expanded(source)
    if not path.exists():
        raise FileNotFoundError(
            f'there is no data set at {path.resolve()}; use "fashion", "cifar10", '
            "or the path of CIFAR-10 or of a folder of photos"
        )
    if path.is_file() and path.name.lower().endswith(TABLES):
        raise ValueError(
            f"{path} is a table, and these lessons need images. Lesson 19 (19_your_own_table.ipynb) "
            "classifies the rows of a CSV file"
        )
    if path.is_file() and path.suffix.lower() in (".zip", ".7z", ".rar"):
        raise ValueError(f"{path} is an archive; unpack it, and give the path of the folder that comes out")
    if path.is_file() and photo_file.is_photo(path):
        raise ValueError(
            f"{path} is one photo, and a data set is a folder with a subfolder of photos for each class. "
            f"To read one photo, use load_photo({str(path)!r}, {size})"
        )
    if cifar10.recognizes(path):
        return Dataset("CIFAR-10", *cifar10.load(path), cifar10.CLASS_NAMES)
    return Dataset(**photo_folder.load(path, size))


def load_photo(path: str | os.PathLike[str], size: int) -> np.ndarray:
    """One photo as size × size × 3 bytes, exactly as `load_dataset` would give it."""
    from lecture_engine.photos import photo_file  # It imports the image libraries, which takes time.

    size, file = _checked_size(size), _expanded(path)
    if not file.exists():
        raise FileNotFoundError(
            f"there is no photo at {file.resolve()}; check its name and its ending, or give its whole path"
        )
    if file.is_dir():
        raise ValueError(f"{file} is a folder; name one photo in it, or read all of them with load_dataset")
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of odd metadata that does no harm.
            return photo_file.read(file, size)
    except photo_file.Unreadable as reason:
        raise ValueError(f"{file}: {reason}") from None


def _checked_size(size: int) -> int:
    if whole_number(size, "size", 1) > LARGEST_SIZE:
        raise ValueError(f"size is {size}, but the limit is {LARGEST_SIZE} pixels; lesson 23 uses 154")
    return int(size)


def _expanded(path: str | os.PathLike[str]) -> Path:
    # Path.expanduser would raise a RuntimeError for "~nobody".
    return Path(os.path.expanduser(path))  # noqa: PTH111
