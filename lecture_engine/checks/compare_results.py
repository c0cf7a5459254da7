"""Comparing results by their values alone. A result's own `==` is never asked."""

from collections.abc import Iterator, ValuesView
from numbers import Number
from typing import Any

import numpy as np

from .exercise import Array, Named, Wrong

ROUNDING = 2e-4  # The share by which an entry may differ. It leaves room for a calculation in float32.
NEARLY_WHOLE = 1e-4  # How far a float may lie from the integer that it stands for.


def unpacked(value: Any) -> Any:
    """A copy of a result, with generators and the like turned into lists."""
    if isinstance(value, tuple):
        return tuple(map(unpacked, value))
    if isinstance(value, list | range | Iterator | ValuesView):
        return [unpacked(item) for item in value]
    return np.array(value) if isinstance(value, np.ndarray) else value


def as_array(value: Any, what: str = "Your result") -> Array:
    """A plain array of numbers or strings."""
    try:
        array = np.array(value)
        if array.dtype == object and all(isinstance(item, str) for item in array.flat):
            array = array.astype(str)
        elif array.dtype == object and all(isinstance(item, Number) for item in array.flat):
            array = array.astype(float)
        elif array.dtype.kind == "c" and not array.imag.any():  # As np.linalg.eig may give.
            array = array.real
    except OverflowError:
        raise Wrong(f"{what} is far too large.") from None
    except (ValueError, TypeError):
        raise Wrong(f"{what} has parts of different lengths, so it does not form one array.") from None
    if array.dtype.kind == "c":
        raise Wrong(
            f"{what} holds complex numbers. np.linalg.eig can give those, and so can a negative root."
        )
    if array.dtype.kind not in "biufU":
        raise Wrong(f"{what} is of type {type(value).__name__}, and does not hold plain numbers or labels.")
    return array


def as_numbers(value: Any, shape: tuple[int, ...], what: str = "Your result") -> Array:
    """Finite floats of the given shape."""
    array = _shaped(as_array(value, what), shape, what)
    if array.dtype.kind == "U":
        raise Wrong(f"{what} holds text where numbers are expected.")
    if not np.isfinite(array).all():
        raise Wrong(_not_finite(array, what))
    return array.astype(float)


def as_parts(value: Any, names: tuple[str, ...]) -> list[Any]:
    listed = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)
    if not listed or len(value) != len(names):
        raise Named(f"The exercise asks for {len(names)} results. End with `return {', '.join(names)}`.")
    return list(value)


def compare(result: Any, expected: Any, parts: tuple[str, ...] = (), slack: float = 0.0) -> None:
    """Raise Wrong, saying what differs, unless `result` has the values of `expected`."""
    if not parts:
        _compare(result, expected, "Your result", slack)
        return
    for name, yours, ours in zip(parts, as_parts(result, parts), as_parts(expected, parts), strict=True):
        _compare(yours, ours, f"Your `{name}`", slack)


def agree(result: Any, expected: Any, parts: tuple[str, ...] = (), slack: float = 0.0) -> bool:
    try:
        compare(result, expected, parts, slack)
    except Wrong:
        return False
    return True


def _compare(result: Any, expected: Any, what: str, slack: float) -> None:
    if isinstance(expected, int) and abs(expected) > 2**53:  # No float holds all its digits.
        if not (type(result) is int or isinstance(result, np.integer)) or int(result) != expected:
            raise Wrong(f"{what} is not the expected value.")
        return
    ours = as_array(expected)
    yours = _shaped(as_array(result, what), ours.shape, what)
    if (yours.dtype.kind == "U") != (ours.dtype.kind == "U"):
        kinds = ("text", "numbers") if yours.dtype.kind == "U" else ("numbers", "text")
        raise Wrong(f"{what} holds {kinds[0]}, and should hold {kinds[1]}.")
    equal = yours == ours if ours.dtype.kind == "U" else _close(yours, ours, slack)
    if not equal.all():
        raise Wrong(_difference(yours, ours, equal, what))


def _close(yours: Array, ours: Array, slack: float) -> Array:
    """Which entries are equal. Integers must be exact, and each float is measured against its own size."""
    if ours.dtype.kind != "f":
        if yours.dtype.kind != "f":
            return np.asarray(yours == ours)
        return np.isclose(yours.astype(float), ours, rtol=0, atol=NEARLY_WHOLE)
    narrowest = min(array.itemsize for array in (yours, ours) if array.dtype.kind == "f")
    share = 10 * ROUNDING if narrowest == 2 else ROUNDING
    noise = slack + _noise(ours, narrowest)
    return np.isclose(yours.astype(float), ours.astype(float), rtol=share, atol=noise, equal_nan=True)


def _noise(ours: Array, bytes_per_float: int) -> float:
    """What rounding can leave in an entry near 0, when that is the difference of two larger numbers."""
    largest = float(np.abs(ours[np.isfinite(ours)]).max(initial=0))
    from_inputs = 1e-5
    if largest > 1e-12:
        from_inputs = min(from_inputs, largest / 1000)  # A small result is not the same as 0.
    from_own_type = largest * {2: 2e-4, 4: 1e-6}.get(bytes_per_float, 1e-12)
    from_float32_step = min(1e-6 * largest, 0.01)  # A result in float64 may have had such a step.
    return from_inputs + max(from_own_type, from_float32_step)


def _shaped(array: Array, shape: tuple[int, ...], what: str) -> Array:
    if array.shape == shape or (shape == () and array.size == 1):
        return array.reshape(shape)
    if shape == ():
        raise Wrong(f"{what} has shape {array.shape}, and should be a single value.")
    if array.ndim == 0:
        raise Wrong(f"{what} is a single value, and should have shape {shape}.")
    if array.shape == shape[::-1]:
        advice = "Those lengths are the other way round. What should each row stand for?"
    elif array.squeeze().shape == shape:
        advice = "It has a spare axis of length 1, which would broadcast in ways that you do not want."
    elif array.shape == tuple(length for length in shape if length != 1):
        advice = "An axis of length 1 has gone missing. Keep it, so that the result always has one form."
    else:
        advice = "Print the shape after each step, to see where that begins."
    raise Wrong(f"{what} has shape {array.shape}, and should have shape {shape}. {advice}")


def _not_finite(array: Array, what: str) -> str:
    if np.isnan(array).any():
        return (
            f"{what} holds nan. That can come from 0/0, inf/inf, a nan in the input, or the root or log of "
            "a negative number."
        )
    return f"{what} holds an infinity. That can come from log(0), a division by 0, or an overflow."


def _difference(yours: Array, ours: Array, equal: Array, what: str) -> str:
    if ours.dtype.kind == "f":
        yours = yours.astype(float)
        if not np.isfinite(yours[~equal]).all():
            return _not_finite(yours[~equal], what)
    if ours.ndim == 0:
        return f"{what} is not the expected value."
    first = tuple(np.argwhere(~equal)[0].tolist())
    pair = [
        f"{value:.6g}" if value.dtype.kind == "f" else str(value) for value in (yours[first], ours[first])
    ]
    return (
        f"{what} has the right shape, and differs in {(~equal).sum()} of {equal.size} entries. "
        f"The first is at {list(first)}: {pair[0]} where {pair[1]} is expected."
    )
