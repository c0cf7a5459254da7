"""Hard inputs that any exercise can ask for, as in `hard=[fractions("X"), any_labels("y")]`.

Each kind makes new cases from the exercise's small ones, by changing the named inputs together.
Equal values stay equal and their order is kept, so a tie in a case is a tie in what is made from it.
"""

from collections.abc import Iterator

import numpy as np

from .exercise import Array, Hard

Harder = Iterator[tuple[str, list[Array]]]
KEEPS_ITS_TYPE = (
    "your code is right on the same numbers as floats, but not as integers. An array of integers keeps "
    "its type, and so cannot hold fractions, when you copy it, write into it or use np.zeros_like. "
    "Its high powers also overflow."
)
WORDS = ["ant", "bag", "beetle", "coat", "dress", "elk", "pullover", "sandal", "shirt", "sneaker", "top"]


def _whole(arrays: list[Array]) -> bool:
    """Whether all the values are whole numbers or nan."""
    return all((array == np.round(array))[~np.isnan(array)].all() for array in arrays)


def fractions(*names: str) -> Hard:
    def harden(arrays: list[Array]) -> Harder:
        if _whole(arrays):
            yield "the values are fractions", [array * (3 / 16) for array in arrays]

    def ease(arrays: list[Array]) -> list[Array]:
        scaled = [16.0 * array for array in arrays]
        return scaled if _whole(scaled) and not _whole(arrays) else arrays

    finding = (
        "your code is right when the values are scaled up to whole numbers, so it loses the fractions or "
        "depends on their size. Look for a conversion to integers, an array of integers that takes the "
        "results, rounding, or a fixed number that suits only larger values."
    )
    return Hard(names, harden, ease, finding)


def integers(*names: str) -> Hard:
    def harden(arrays: list[Array]) -> Harder:
        if _whole(arrays) and all(array.dtype.kind == "f" and np.isfinite(array).all() for array in arrays):
            yield "the values are stored as integers", [array.astype(np.int64) for array in arrays]

    def ease(arrays: list[Array]) -> list[Array]:
        return [array.astype(float) for array in arrays]

    return Hard(names, harden, ease, KEEPS_ITS_TYPE)


def as_bytes(*names: str) -> Hard:
    def harden(arrays: list[Array]) -> Harder:
        low, high = min(float(array.min()) for array in arrays), max(float(array.max()) for array in arrays)
        if _whole(arrays) and 0 < high - low <= 255 and all(array.dtype != np.uint8 for array in arrays):
            stretch = 255 // (high - low)
            yield "the values are uint8", [((array - low) * stretch).astype(np.uint8) for array in arrays]

    return Hard(names, harden)  # Floats are tried in place of bytes for every exercise.


def any_size(*names: str) -> Hard:
    def harden(arrays: list[Array]) -> Harder:
        yield "the values are very small", [array / 2**20 for array in arrays]
        yield "the values are very large", [array * 2.0**20 for array in arrays]

    def ease(arrays: list[Array]) -> list[Array]:
        largest = max(np.nanmax(abs(array)) for array in arrays)
        if largest == 0 or 1e-3 < largest < 1e5:
            return arrays
        divisor = 2 ** np.round(np.log2(largest / 8))  # A power of 2 changes no digit.
        return [array / divisor for array in arrays]

    finding = (
        "your code is right when the same values are scaled to an ordinary size, so it depends on their "
        "units. Look for a fixed threshold, a small constant that you add, rounding, or an overflow."
    )
    return Hard(names, harden, ease, finding)


def any_labels(*names: str, text: bool = True) -> Hard:
    def renamed(arrays: list[Array], new: Array) -> list[Array]:
        classes = np.unique(np.concatenate(arrays))
        return [new[np.searchsorted(classes, array)] for array in arrays]

    def harden(arrays: list[Array]) -> Harder:
        C = len(np.unique(np.concatenate(arrays)))
        uneven = np.r_[9, 80, 700, 1000 + 7 * np.arange(C)]  # As text, these sort the other way round.
        yield "the labels have gaps, and different numbers of digits", renamed(arrays, uneven)
        yield "some labels are negative", renamed(arrays, np.arange(C) - max(1, C - 1))
        if text and len(WORDS) >= C:
            yield "the labels are strings", renamed(arrays, np.array(WORDS))

    def ease(arrays: list[Array]) -> list[Array]:
        return renamed(arrays, np.arange(sum(map(len, arrays))))

    finding = (
        "your code is right on the same input when the labels are renamed 0, 1, 2, ... in sorted order, so "
        "it relies on what they are called. Look for a place that takes a label for a position or a number "
        "(as np.bincount and range do), or that puts the labels in another order than the sorted one."
    )
    return Hard(names, harden, ease, finding)


def one_row(*names: str) -> Hard:
    def harden(arrays: list[Array]) -> Harder:
        yield f"`{names[0]}` holds a single example", [array[:1] for array in arrays]

    def ease(arrays: list[Array]) -> list[Array]:
        return [np.repeat(array, 2, axis=0) if len(array) == 1 else array for array in arrays]

    finding = (
        f"your code is right when the single example in `{names[0]}` is given twice. Look for a step that "
        "treats an axis of length 1 differently, as `squeeze` does."
    )
    return Hard(names, harden, ease, finding)


def each_row(*names: str) -> Hard:
    """Like `one_row`, for an exercise that does the same work for every example."""
    single = one_row(*names)

    def harden(arrays: list[Array]) -> Harder:
        return single.harden(arrays)

    finding_apart = (
        f"your code is right when it gets the examples in `{names[0]}` one at a time, but not when it gets "
        "them together. So the mistake lies in how it handles several examples. Look at the axis of each "
        "sum, mean or maximum, at which axes broadcasting lines up, and at what a loop over the examples "
        "keeps or returns."
    )
    return Hard(names, harden, single.ease, single.finding, finding_apart)


def one_feature(*names: str) -> Hard:
    def harden(arrays: list[Array]) -> Harder:
        if all(array.ndim <= 2 for array in arrays) and len({array.shape[-1] for array in arrays}) == 1:
            yield "there is only one feature", [array[..., :1] for array in arrays]

    return Hard(names, harden)
