"""Results and errors as JSON, which is all that may leave the sandbox.

The encoding runs inside it. The decoding runs outside, on text that a student may have written by hand. It
builds only the types that this file and plain_frames.py name, and runs none of the student's code.
"""

import base64
import builtins
import collections
import datetime
import math
import re
import traceback
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any

import numpy as np

from lecture_engine.checks.exercise import Named, Wrong
from lecture_engine.checks.learner_code import learner_frames

from . import plain_frames

LARGEST_ARRAY = 256_000_000  # bytes
MOST_CHARACTERS = 2000  # in the text of an error, or of an object that is no plain data
PLAIN_DTYPE = re.compile(r"[<>|]([biufcSU][1-9]\d{0,6}|[mM]8\[\w{1,2}\])")
COLLECTIONS: dict[str, Any] = {
    kind.__name__: kind for kind in (list, tuple, set, frozenset, collections.deque)
}
MAPPINGS: dict[str, Any] = {"Counter": collections.Counter, "dict": dict}
EXACT_TYPES = (np.ndarray, *COLLECTIONS.values(), *MAPPINGS.values())
# Each of these types is sent as its text, and the function beside it reads that text.
FROM_TEXT: dict[type, Callable[[str], Any]] = {
    Fraction: Fraction,
    Decimal: Decimal,
    datetime.datetime: datetime.datetime.fromisoformat,
    datetime.date: datetime.date.fromisoformat,
}
ERRORS: dict[str, type[BaseException]] = {
    kind.__name__: kind
    for kind in [Named, Wrong, np.linalg.LinAlgError, *vars(builtins).values()]
    if isinstance(kind, type) and issubclass(kind, BaseException) and not issubclass(kind, BaseExceptionGroup)
}


class TooLarge(ValueError):
    """A result does not fit into one message."""


def can_change(value: Any) -> bool:
    """Whether it is plain data that a function can write into."""
    return isinstance(value, list | tuple | dict | set | np.ndarray) or plain_frames.is_table(value)


class Encoder:
    def __init__(
        self,
        objects: dict[int, Any] | None = None,
        keeps_own_classes: bool = False,
        most_bytes: int = LARGEST_ARRAY,
    ) -> None:
        """What is no plain data is put into `objects`, and sent as a handle. Without that, it is described.

        With `keeps_own_classes`, a notebook's own subclass of a type such as `list` is no plain data.
        """
        self.objects, self.keeps_own_classes, self.most_bytes = objects, keeps_own_classes, most_bytes
        self.is_inexact = False  # whether a value of a library's type could not be sent as what it is

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, tuple) and hasattr(kind, "_fields"):
            return ["namedtuple", kind.__name__, list(kind._fields), self.encode(list(value))]
        if self.keeps_own_classes and kind.__module__ == "__main__":
            return self.encode_other(value)
        is_subclass = isinstance(value, EXACT_TYPES) and kind not in EXACT_TYPES
        if is_subclass and kind.__module__ != "__main__":  # such as a defaultdict or a masked array
            self.is_inexact = True
        if isinstance(value, np.ndarray | np.generic):
            return self.encode_array(value)
        if value is None or isinstance(value, bool | float | str):
            return value
        if isinstance(value, int):
            return ["int", hex(value)]  # Python refuses to write very long integers in decimal
        if isinstance(value, complex):
            return ["complex", value.real, value.imag]
        if isinstance(value, bytes):
            return ["bytes", value.hex()]
        if isinstance(value, range):
            return ["range", self.encode([value.start, value.stop, value.step])]
        if kind in FROM_TEXT:
            return ["text", kind.__name__, str(value)]
        for name, mapping in MAPPINGS.items():
            if isinstance(value, mapping):
                return [name, [[self.encode(key), self.encode(item)] for key, item in value.items()]]
        for name, collection in COLLECTIONS.items():
            if isinstance(value, collection):
                return [name, [self.encode(item) for item in value]]
        if parts := plain_frames.taken_apart(value):
            return ["pandas", self.encode(parts)]
        return self.encode_other(value)

    def encode_array(self, value: np.ndarray | np.generic) -> Any:
        array = np.asarray(value)
        if array.nbytes > self.most_bytes:
            raise TooLarge("the result is far too large")
        if array.dtype == object:
            return ["objects", array.shape, [self.encode(item) for item in array.flat]]
        if not PLAIN_DTYPE.fullmatch(array.dtype.str):
            return self.encode_other(value)
        kind = "array" if isinstance(value, np.ndarray) else "scalar"
        return [kind, array.shape, array.dtype.str, base64.b64encode(array.tobytes()).decode()]

    def encode_other(self, value: Any) -> Any:
        if self.objects is None:
            return self.describe(value)
        self.objects[id(value)] = value
        is_own_or_code = (
            type(value).__module__ == "__main__" or callable(value) or isinstance(value, Iterator)
        )
        if not self.keeps_own_classes and not is_own_or_code:  # such as a sparse matrix in place of an array
            self.is_inexact = True
        return ["handle", id(value), type(value).__name__, callable(value), isinstance(value, Iterator)]

    def describe(self, value: Any) -> Any:
        """The checks can use only an object's type's name, its text, and what NumPy makes of it."""
        name, text = type(value).__name__, repr(value)[:MOST_CHARACTERS]
        if isinstance(value, Number):
            number: Any = value
            return ["number", name, text, float(number)]
        try:
            array = np.array(value)
        except (ValueError, TypeError):
            return ["other", name, text, None]
        holds_values = array.ndim > 0 if array.dtype == object else PLAIN_DTYPE.fullmatch(array.dtype.str)
        return ["other", name, text, self.encode_array(array) if holds_values else None]


def decode(data: Any, new_handle: Callable[[int, str, bool, bool], Any] | None = None) -> Any:
    """Raises some Exception for anything that an Encoder cannot have made."""

    def inner(part: Any) -> Any:
        return decode(part, new_handle)

    match data:
        case None | bool() | float() | str():
            return data
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case ["bytes", str(digits)]:
            return bytes.fromhex(digits)
        case ["range", limits]:
            return range(*inner(limits))
        case ["text", str(name), str(text)]:
            (read,) = (read for kind, read in FROM_TEXT.items() if kind.__name__ == name)
            return read(text)
        case ["namedtuple", str(name), list(fields), items]:
            return collections.namedtuple(name, fields, rename=True)(*inner(items))
        case [str(kind), list(pairs)] if kind in MAPPINGS:
            return MAPPINGS[kind]({inner(key): inner(item) for key, item in pairs})
        case [str(kind), list(items)] if kind in COLLECTIONS:
            return COLLECTIONS[kind](map(inner, items))
        case ["array" | "scalar" as kind, list(shape), str(dtype), str(text)] if PLAIN_DTYPE.fullmatch(dtype):
            array = np.frombuffer(base64.b64decode(text), dtype).reshape(modest(shape)).copy()
            return array if kind == "array" else array[()]
        case ["objects", list(shape), list(items)]:
            return np.fromiter(map(inner, items), object, len(items)).reshape(modest(shape))
        case ["pandas", parts]:
            return plain_frames.put_together(inner(parts))
        case ["handle", int(number), str(name), bool(is_callable), bool(is_iterator)] if new_handle:
            return new_handle(number, name, is_callable, is_iterator)
        case ["number", str(name), str(text), float(number)] if not new_handle:
            return type(name, (OtherNumber,), {})(text, number)
        case ["other", str(name), str(text), None] if not new_handle:
            return type(name, (OtherObject,), {})(text, None)
        case ["other", str(name), str(text), ["array" | "objects", *_] as array] if not new_handle:
            return type(name, (OtherArray,), {})(text, decode(array))
    raise ValueError("this is not an encoded value")


def modest(shape: list[int]) -> list[int]:
    """An array with no entries takes no bytes, and could still have too many rows to go through."""
    if math.prod(max(int(length), 1) for length in shape) > LARGEST_ARRAY:
        raise TooLarge
    return shape


class OtherObject:
    """Stands for an object that stayed in the sandbox. A subclass gives it the name of that object's type."""

    def __init__(self, text: str, value: Any) -> None:
        self.text, self.value = text, value

    def __repr__(self) -> str:
        return self.text


@Number.register
class OtherNumber(OtherObject):
    def __float__(self) -> float:
        return float(self.value)


class OtherArray(OtherObject):
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.value, dtype)

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, index: Any) -> Any:
        return self.value[index]


def builtin_kind(error: BaseException) -> type[BaseException]:
    return next(kind for kind in type(error).__mro__ if kind in ERRORS.values())


def encode_error(error: BaseException) -> Any:
    texts = [text[:MOST_CHARACTERS] for text in (type(error).__name__, str(error), repr(error))]
    steps = [[frame.name, frame.lineno or 0, frame.line or ""] for frame in learner_frames(error)[-10:]]
    return [builtin_kind(error).__name__, *texts, steps]


def decode_error(data: Any) -> BaseException:
    """An exception that reads like the one in the sandbox, and knows the learner's lines that led to it."""
    match data:
        case [str(base), str(name), str(text), str(shown), list(steps)]:
            kind = ERRORS[base]
        case _:
            raise ValueError("this is not an encoded error")
    error = kind.__new__(kind)
    error.args = (text,)
    if (type(error).__name__, str(error), repr(error)) != (name, text, shown):
        kind = type(name, (kind,), {"__str__": lambda _: text, "__repr__": lambda _: shown})
        error = kind.__new__(kind)
    vars(error)["remote_frames"] = [
        traceback.FrameSummary("<cell>", int(number), str(function), line=str(line))
        for function, number, line in steps
    ]
    return error
