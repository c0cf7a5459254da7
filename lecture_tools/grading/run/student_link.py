"""The judge's connection to the student's process: tasks go in, and plain data and handles come out."""

import contextlib
import functools
import io
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from types import FunctionType, MethodType
from typing import Any

import cloudpickle
import numpy as np

from lecture_engine.checks.learner_code import is_learners

from . import plain_frames
from .channel import MOST_BYTES, Channel
from .handles import CallableHandle, Handle, IteratorHandle, Remote, remote
from .plain_data import can_change, decode, decode_error, encode_error


class StudentLink:
    def __init__(
        self, process: "subprocess.Popen[bytes]", data_origins: set[str], ask_checks: Callable[..., Any]
    ) -> None:
        """`data_origins` says where the solution gives plain data; see `Remote`.

        `ask_checks` is the first function of the judge's that the student's process can call.
        """
        assert process.stdout and process.stdin
        self.process, self.channel = process, Channel(process.stdout, process.stdin)
        self.data_origins = data_origins
        self.gave_handle: dict[str, bool] = {}  # for each origin of a result so far
        self.handles: dict[tuple[int, bool], Handle] = {}
        self.callbacks: list[Callable[..., Any]] = [ask_checks]
        self.given_classes: dict[type, str] = {}  # the student's process has classes of the same names
        self.errors: list[BaseException] = []  # what the student's code has raised
        self.is_inexact = False  # whether a result could not be sent as what it is

    @contextlib.contextmanager
    def ending_on_nonsense(self) -> Iterator[None]:
        """End the judge if the process is gone or sends nonsense. A test could catch any exception."""
        try:
            yield
        except Exception:  # Hand-written data can be wrong in any way.
            self.process.kill()
            os._exit(1)

    def request(self, task: str, *arguments: Any) -> dict[str, Any]:
        """Have the student's process do one of its tasks, and return the reply."""
        message = task, self.pack(arguments)
        while True:
            with self.ending_on_nonsense():
                self.channel.send(pickle.dumps(message))
                reply = dict(json.loads(self.channel.receive(MOST_BYTES)))
            if "callback" not in reply:
                return reply
            message = "answer", self.call_back(reply)

    def call_back(self, question: dict[str, Any]) -> bytes:
        with self.ending_on_nonsense():
            function = self.callbacks[question["callback"]]
            arguments, keywords = self.decode(question["arguments"], "callback")
        try:
            return self.pack((function(*arguments, **keywords), None))
        except Exception as error:
            *description, _ = encode_error(error)
            return self.pack((None, [*description, []]))  # without the lines of the teacher's code

    def pack(self, value: Any) -> bytes:
        stream = io.BytesIO()
        ForTheStudent(stream, self).dump(value)
        return stream.getvalue()

    def decode(self, data: Any, origin: str, wants_plain: bool = False) -> Any:
        self.gave_handle.setdefault(origin, False)
        return decode(data, functools.partial(self.handle, origin, wants_plain))

    def handle(
        self, origin: str, wants_plain: bool, number: int, name: str, is_callable: bool, is_iterator: bool
    ) -> Handle:
        """One object keeps one handle, so that `model.train(X, y) is model` can hold."""
        self.gave_handle[origin] = True
        if (number, wants_plain) not in self.handles:
            kind = Handle
            if is_iterator:
                kind = IteratorHandle
            elif is_callable:
                kind = CallableHandle
            self.handles[number, wants_plain] = kind(Remote(number, name, origin, wants_plain, self.operate))
        return self.handles[number, wants_plain]

    def error_from(self, data: Any) -> BaseException:
        with self.ending_on_nonsense():
            error = decode_error(data)
        self.errors.append(error)
        return error

    def look_up(self, name: str) -> Any:
        """The value of a name in the student's notebook. Raises KeyError if it has none that can be sent."""
        wants_plain = name in self.data_origins
        reply = self.request("look_up", name, wants_plain)
        if "error" in reply:
            raise KeyError(name)
        self.is_inexact |= bool(reply.get("is_inexact"))
        with self.ending_on_nonsense():
            return self.decode(reply["result"], name, wants_plain)

    def operate(self, origin: str, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        """Do an operation on a handle, which is the first argument, as if its object were here."""
        wants_plain = origin in self.data_origins or remote(arguments[0]).is_in_place_of_data
        reply = self.request("operate", operation, arguments, keywords, wants_plain)
        given = [*arguments, *keywords.values()]
        with self.ending_on_nonsense():
            for stream, text in reply.get("printed", []):
                (sys.stdout if stream == "stdout" else sys.stderr).write(str(text))
            for position, data in reply.get("changed", []):
                updated(given[position], self.decode(data, f"{origin}:argument", wants_plain=True))
            if "error" not in reply and reply["returned"]:
                self.gave_handle.setdefault(origin, False)
                return given[reply["returned"][0]]
            if "error" not in reply:
                self.is_inexact |= bool(reply["is_inexact"])
                result = self.decode(reply["result"], origin, wants_plain)
                for position, offset, strides in reply["views"]:
                    result = as_view(result, given[position], offset, strides)
                return result
        raise self.error_from(reply["error"])


class ForTheStudent(cloudpickle.Pickler):
    """Packs a test's values. Its functions stay here, since what they refer to may be secret."""

    def __init__(self, stream: io.BytesIO, link: StudentLink) -> None:
        super().__init__(stream)
        self.link = link

    def persistent_id(self, value: Any) -> tuple[str, Any] | None:
        if isinstance(value, Handle):
            return "handle", remote(value).number
        if isinstance(value, type) and value in self.link.given_classes:
            return "given class", self.link.given_classes[value]
        if is_teachers_function(value):
            self.link.callbacks.append(value)
            return "callback", len(self.link.callbacks) - 1
        return numpy_constant(value)


def is_teachers_function(value: Any) -> bool:
    function = value.__func__ if isinstance(value, MethodType) else value
    return isinstance(function, FunctionType) and is_learners(function.__globals__)


def numpy_constant(value: Any) -> tuple[str, str] | None:
    """np.inf and np.nan go by their names, so that an answer's `p is np.inf` acts as it does at home."""
    if value is np.inf:
        return "numpy", "inf"
    return ("numpy", "nan") if value is np.nan else None


def as_view(result: Any, argument: Any, offset: int, strides: list[int]) -> Any:
    """The result as a view of the test's own array, as it would be in a notebook. NumPy checks the bounds."""
    for array in result, argument:
        if type(array) is not np.ndarray or array.dtype.hasobject or not array.flags.c_contiguous:
            return result
    return np.ndarray(result.shape, result.dtype, argument, offset, strides)


def updated(old: Any, new: Any) -> Any:
    """Write into an argument what the student's function has made of its copy. Returns what now holds it."""
    if not can_change(old) or not can_change(new):
        return new
    if (
        isinstance(old, np.ndarray)
        and isinstance(new, np.ndarray)
        and (old.size, old.dtype) == (new.size, new.dtype)
    ):
        if old.shape != new.shape:
            old.resize(new.shape, refcheck=False)
        if old.flags.writeable:
            old[...] = new
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        for before, after in zip(old, new, strict=True):
            updated(before, after)
    elif isinstance(old, list) and isinstance(new, list):
        # A list may have been sorted, so only its arrays are taken to be the same objects as before.
        for position, (before, after) in enumerate(zip(old, new, strict=False)):
            if isinstance(before, np.ndarray) and sum(item is before for item in old) == 1:
                new[position] = updated(before, after)
        old[:] = new
    elif isinstance(old, dict) and isinstance(new, dict):
        items = {key: updated(old.get(key), value) for key, value in new.items()}
        old.clear()
        old.update(items)
    elif isinstance(old, set) and isinstance(new, set):
        old.clear()
        old.update(new)
    elif plain_frames.is_table(old) and type(old) is type(new):
        old.__init__(new)
    else:
        return new
    return old
