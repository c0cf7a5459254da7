"""Turn what callers pass into arrays, or say what is wrong with it."""

from collections.abc import Hashable, Iterator, Sized
from numbers import Integral, Real
from os import PathLike
from typing import Any

import numpy as np

LARGEST = 1e100  # Sums of squares of such values still fit in a float64.
EXACT = 2**53  # From here on, a float64 skips some integers.
NEARLY_BLACK = 6  # Below this gray level, an image has too little contrast to give any features.
BATCH_ENTRIES = 2**21  # 16 MB as float64.


def as_rows(X: Any, name: str = "X", *, any_integers: bool = False) -> np.ndarray:
    """An N×D array in the caller's dtype, from a table or a stack of images.

    Integers that a float would round are refused, unless the caller can handle `any_integers`.
    """
    array = _as_real_array(X, name)
    if array.size == 0:
        raise ValueError(f"{name} has shape {array.shape}; it needs at least one row and one feature")
    if array.ndim < 2:
        raise ValueError(
            f"{name} has shape {array.shape}, but axis 0 must count examples and axis 1 features; "
            f"use {name}[None] for one example or {name}[:, None] for one feature"
        )
    rows = array.reshape(len(array), -1)
    needs_check = rows.dtype.kind == "f" or not any_integers
    if needs_check and not _is_ordinary(rows):
        _refuse_extreme_values(rows, name)
        _refuse_rounded_integers(X, rows, name)
    if rows.dtype.itemsize > 8:
        return rows.astype(float)  # NumPy's linear algebra stops at float64.
    return rows


def _as_real_array(X: Any, name: str) -> np.ndarray:
    """An array of booleans, integers or floats, in the shape that X has."""
    if np.ma.is_masked(X):
        raise ValueError(f"{name} has masked values; fill them in or remove their rows")
    if hasattr(X, "toarray"):
        raise ValueError(
            f"{name} is a sparse matrix; pass {name}.toarray(), or give OneHotEncoder sparse_output=False"
        )
    try:
        array = np.asarray(X)
    except ValueError:
        raise ValueError(f"the examples in {name} differ in size; give them all one shape") from None
    if array.dtype == object and all(isinstance(value, Real | np.bool_) for value in array.flat):
        try:
            array = array.astype(float)  # A data frame whose columns differ in type.
        except OverflowError:
            raise ValueError(f"{name} holds a number beyond ±{LARGEST:g}; rescale that feature") from None
    if array.dtype.kind not in "buif":  # Boolean, unsigned integer, integer, float.
        raise ValueError(
            f"{name} must hold real numbers, with no text or missing values; got {array.dtype}. "
            "Lesson 19 shows how to encode text and fill gaps"
        )
    return array


@np.errstate(all="ignore")
def _is_ordinary(rows: np.ndarray) -> bool:
    """A quick test that every value is finite and smaller than EXACT. If it fails, look more closely."""
    if rows.dtype.kind == "f":
        values = rows.ravel("K")  # In the order of memory, which needs no copy.
        return float(values @ values) < EXACT**2 / 2  # One NaN or one huge value spoils the whole sum.
    if rows.dtype.itemsize < 8:
        return True
    return int(rows.min()) > -EXACT and int(rows.max()) < EXACT


def _refuse_extreme_values(rows: np.ndarray, name: str) -> None:
    allowed = np.abs(rows, dtype=float) <= LARGEST  # False for NaN too.
    if not allowed.all():
        row, feature = np.argwhere(~allowed)[0]
        raise ValueError(
            f"{name} holds {rows[row, feature]} in row {row}, feature {feature}; "
            f"remove or replace NaN, infinity and values beyond ±{LARGEST:g}"
        )


def _refuse_rounded_integers(given: Any, rows: np.ndarray, name: str) -> None:
    large = np.abs(rows, dtype=float) >= EXACT
    if not large.any():
        return
    # `rows` may be rounded already, so look at the values as the caller gave them.
    if hasattr(given, "astype"):
        given = given.astype(object)
    originals = np.array(given, dtype=object).reshape(rows.shape)
    for value in originals[large]:
        if isinstance(value, Integral) and int(value) != float(value):
            raise ValueError(
                f"{name} holds the integer {value}, which a float would round; subtract an offset from "
                "that feature, or convert it to float yourself if its last digits do not matter"
            )


def example_shape(X: Any) -> tuple[int, ...]:
    """The shape of one example, for an X that `as_rows` has accepted."""
    if isinstance(X, list | tuple):
        return np.asarray(X[0]).shape
    return tuple(X.shape[1:]) if hasattr(X, "shape") else np.asarray(X).shape[1:]


def same_pixel_order(a: tuple[int, ...], b: tuple[int, ...]) -> bool:
    """For two shapes of one size: is one of them the other, with some neighboring axes joined?

    3×5 agrees with 15 and with 3×5×1, but not with 5×3.
    """
    # The running products of 2×3×5 are 2, 6 and 30. Joining two axes removes one of them.
    products_a = set(np.cumprod([1, *a]).tolist())
    products_b = set(np.cumprod([1, *b]).tolist())
    return products_a <= products_b or products_b <= products_a


def as_images(X: Any) -> np.ndarray:
    """A uint8 stack, N × height × width × channels, from gray or color images with values 0…255."""
    if isinstance(X, list | tuple) and X and isinstance(X[0], str | PathLike):
        raise ValueError("X holds the names of files; read each photo with load_photo(path, size) first")
    rows, shape = as_rows(X), np.shape(X)
    if len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4)):
        raise ValueError(
            f"X has shape {shape}, but must be a stack of images, N × height × width × channels; "
            "pass a single image as image[None], and reshape flat images"
        )
    if shape[3:] not in [(), (1,), (3,)]:
        raise ValueError(f"X has shape {shape}; its last axis must hold 1 channel (gray) or 3 (color)")
    require_pixel_scale(rows)
    if rows.dtype.kind == "f":
        rows = rows.round()
    return rows.astype(np.uint8, copy=False).reshape(*shape[:3], -1)


def require_pixel_scale(pixels: np.ndarray) -> None:
    """Refuse pixels outside 0…255, and pixels that were scaled down to about 0…1."""
    low, high = pixels.min(), pixels.max()
    scaled_down = False
    if pixels.dtype.kind in "bf" and 0 < high < NEARLY_BLACK:
        # Resizing or added noise can push such pixels past 1. Whole numbers are only a dark image.
        scaled_down = high <= 1 or (pixels % 1).any()
    if low < 0 or high > 255 or scaled_down:
        raise ValueError(f"X runs from {low:g} to {high:g}; put its pixels on the scale 0…255")


def as_sequences(X: Any) -> list[np.ndarray]:
    """One flat array of numbers per example, of any length."""
    if hasattr(X, "shape") and len(X.shape) > 1:
        return list(as_rows(X))
    sequences = as_examples(X)
    if any(isinstance(x, str) or not isinstance(x, Sized) for x in sequences):
        raise ValueError("X must be a list of sequences of whole numbers; number the letters or words first")
    return [as_rows([x])[0] if len(x) else np.zeros(0, int) for x in sequences]


def column_names(X: Any) -> list[Any] | None:
    """The names of a data frame's columns, or None for anything else."""
    return list(X.columns) if hasattr(X, "columns") else None


def in_order(X: Any, columns: list[Any] | None) -> Any:
    """A data frame with its columns in the order of `columns`. Anything without names stays as it is."""
    present = column_names(X)
    if columns is None or present is None or present == columns:
        return X
    wanted, found = set(columns), set(present)
    if wanted != found:
        missing = [name for name in columns if name not in found]
        extra = [name for name in present if name not in wanted]
        raise ValueError(f"the columns do not match by name: missing {missing[:9]}, unexpected {extra[:9]}")
    if len(wanted) < len(columns) or len(found) < len(present):
        raise ValueError("several columns have one name, so they cannot be matched; rename them")
    return X[columns]


def as_examples(X: Any) -> list[Any]:
    """The examples as they are, for a distance function that knows their type."""
    if isinstance(X, str) or not hasattr(X, "__iter__"):
        raise ValueError(f"X must be a list of examples; use [{X!r}] for one")
    examples = list(X.to_numpy() if hasattr(X, "columns") else X)  # A data frame iterates over columns.
    if not examples:
        raise ValueError("X has no rows; it needs at least one example")
    return examples


def as_labels(y: Any, n: int) -> np.ndarray:
    """One label for each of n examples."""
    if np.ma.is_masked(y):
        raise ValueError("y has masked values; give every example a label, or remove its row")
    try:
        labels = np.asarray(y)
    except ValueError:
        raise ValueError("y holds lists; it must be a flat list with one label per example") from None
    if labels.ndim != 1:
        raise ValueError(f"y has shape {labels.shape}; it must be a flat list with one label per example")
    if len(labels) != n:
        raise ValueError(f"there are {n} examples but {len(labels)} labels; the lengths must match")
    if labels.dtype.kind in "OU":  # Objects or text. NumPy turns [1, "a"] into text, so look at y itself.
        is_text = [isinstance(label, str) for label in y]
        if any(is_text) and not all(is_text):
            raise ValueError("y mixes strings with numbers or missing values; use labels of one kind")
    can_be_missing = labels.dtype.kind in "OfMm"  # Objects, floats, dates and durations.
    if can_be_missing and any(map(_is_missing, labels)):
        raise ValueError("y holds a missing value (NaN, NA or None); give every example a label")
    return labels


def _is_missing(value: Any) -> bool:
    """Is this None, NaN, or pandas's NA?"""
    try:
        return value is None or bool(value != value)  # Only NaN differs from itself.
    except TypeError:  # NA is neither equal nor unequal to anything.
        return True


def as_priors(priors: Any, classes: list[Any] | None = None) -> np.ndarray:
    """Priors in the order of `classes`, from a list in that order, or by label from a dict or a Series."""
    by_label = dict(priors.items()) if hasattr(priors, "items") else None
    values = np.array(priors if by_label is None else list(by_label.values()))
    if values.ndim != 1 or values.dtype.kind not in "uif":
        raise ValueError(
            f"priors must be a list of numbers, one per class, or a dict of them; got {priors!r}"
        )
    if not ((values >= 0).all() and abs(values.sum() - 1) < 1e-6):
        raise ValueError(f"priors must be 0 or more and sum to 1; {values.tolist()} sum to {values.sum():g}")
    if classes is None:  # Before training, nothing more can be checked.
        return values.astype(float)
    if by_label is not None:
        return _priors_by_label(by_label, classes)
    if len(values) != len(classes):
        raise ValueError(
            f"there are {len(values)} priors for {len(classes)} classes; give one per class, in the order "
            "of the sorted labels, or a dict from label to prior if a fold may lack a class"
        )
    return values.astype(float)


def _priors_by_label(by_label: dict[Any, float], classes: list[Any]) -> np.ndarray:
    for label in classes:
        if label not in by_label:
            raise ValueError(f"there is no prior for the class {label!r}, only for {list(by_label)}")
    values = np.array([by_label[label] for label in classes], dtype=float)
    total = values.sum()  # It is below 1 if a rare class is missing from a fold.
    return values / total if total > 0 else values


def whole_number(value: Any, name: str, lowest: int) -> int:
    """An option as an int, if it is a whole number from `lowest` up."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < lowest:
        raise ValueError(f"{name} must be a whole number, at least {lowest}; got {value!r}")
    return int(value)


def non_negative(value: Any, name: str) -> float:
    """An option as a float, if it is finite and 0 or more."""
    if not isinstance(value, Real) or not 0 <= float(value) <= LARGEST:
        raise ValueError(f"{name} must be a finite number, 0 or more; got {value!r}")
    return float(value)


def yes_or_no(**options: Any) -> None:
    """Refuse an option such as shared="no", which Python would take for True."""
    for name, value in options.items():
        if not isinstance(value, Hashable) or value not in (True, False, None):
            raise ValueError(f"{name} must be True or False; got {value!r}")


def mean_row(X: np.ndarray) -> np.ndarray:
    """The mean example. Clipping undoes rounding, so that a constant feature has residuals of exactly 0."""
    return X.mean(axis=0, dtype=float).clip(X.min(axis=0), X.max(axis=0))


def batches(n: int, width: int, entries: int | None = None) -> Iterator[slice]:
    """Slices over n rows, so that a float copy of one batch stays small."""
    step = max(1, (entries or BATCH_ENTRIES) // width)
    return (slice(start, start + step) for start in range(0, n, step))
