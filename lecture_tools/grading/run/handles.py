"""What a teacher's test gets in place of a student's object that is no plain data.

A handle gives calls, attributes and items, and converts to numbers and arrays. It has no arithmetic, and it
never decides a comparison or a truth value: the student could make any of those come out as they like.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

# NumPy looks for other such names, and would read memory at an address that __array_interface__ gives.
SPECIAL_ATTRIBUTES = ("__name__", "__qualname__", "__doc__", "__dict__")


class NotPlainData(AssertionError):
    """A test has used a handle where only plain data will do."""


@dataclass
class Remote:
    """What is known about the object that a handle stands for."""

    number: int
    type_name: str
    origin: str  # how the test got it, as in "Model().coef_"
    # The solution gives plain data here. So a method such as `equals` must not be the student's to answer.
    is_in_place_of_data: bool
    operate: Callable[..., Any]  # (origin of the result, operation, handle, *arguments, **keywords)


def remote(handle: "Handle") -> Remote:
    return vars(handle)["remote object"]  # No attribute of a student's object can have this name.


def ask(handle: "Handle", operation: str, step: str, /, *arguments: Any, **keywords: Any) -> Any:
    """Do one of student_process.OPERATIONS. `step` tells its result from those of the other operations."""
    return remote(handle).operate(remote(handle).origin + step, operation, handle, *arguments, **keywords)


class Handle:
    def __init__(self, about: Remote) -> None:
        vars(self)["remote object"] = about

    def __getattr__(self, name: str) -> Any:
        is_special = name.startswith("__") and name not in SPECIAL_ATTRIBUTES
        if is_special or remote(self).is_in_place_of_data:
            raise AttributeError(f"a test cannot use `{name}` of this {remote(self).type_name}")
        return ask(self, "getattr", f".{name}", name)

    def __setattr__(self, name: str, value: Any) -> None:
        ask(self, "setattr", "=", name, value)

    def __getitem__(self, key: Any) -> Any:
        return ask(self, "getitem", "[]", key)

    def __setitem__(self, key: Any, value: Any) -> None:
        ask(self, "setitem", "=", key, value)

    def __iter__(self) -> Any:
        return ask(self, "iter", ":iter")

    def __len__(self) -> int:
        return ask(self, "len", ":len")

    def __float__(self) -> float:
        return ask(self, "float", ":float")

    def __int__(self) -> int:
        return ask(self, "int", ":int")

    def __index__(self) -> int:
        return ask(self, "index", ":int")

    def __str__(self) -> str:
        return ask(self, "str", ":str")

    def __repr__(self) -> str:
        return ask(self, "repr", ":str")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        array = ask(self, "asarray", ":array")
        if not isinstance(array, np.ndarray) or (array.dtype == object and array.ndim == 0):
            raise TypeError(f"a {remote(self).type_name} is no array")
        return np.asarray(array, dtype)

    def __bool__(self) -> bool:
        refuse(self)

    def __eq__(self, other: object) -> bool:
        if other is not None:
            refuse(self)
        return False

    __hash__ = object.__hash__


class CallableHandle(Handle):
    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return ask(self, "call", "()", *arguments, **keywords)

    def __run_beside__(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call one of the library's functions in the student's process, with this object first."""
        return ask(self, "run_beside", ":beside", function, *arguments)


class IteratorHandle(Handle):
    def __next__(self) -> Any:
        return ask(self, "next", ":next")


def refuse(handle: Handle) -> NoReturn:
    raise NotPlainData(f"a {remote(handle).type_name} is no plain data, so it cannot be compared or be true")


def is_instance(value: Any, kinds: Any) -> bool:
    """The `isinstance` of a test. For a handle, it goes by the classes of the student's object."""
    if isinstance(kinds, tuple):
        return any(is_instance(value, kind) for kind in kinds)
    if not isinstance(value, Handle) or remote(value).is_in_place_of_data:
        return not isinstance(kinds, Handle) and isinstance(value, kinds)
    if isinstance(kinds, Handle):
        return ask(value, "isinstance", ":isinstance", kinds) is True
    if isinstance(kinds, type) and f"{kinds.__module__}.{kinds.__qualname__}" in ask(
        value, "class_names", ":"
    ):
        return True
    return isinstance(value, kinds)
