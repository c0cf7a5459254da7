"""The program inside the sandbox. It runs a student's cells, and does what the judge asks with their objects.

Nothing here has to be trusted. A submission that changes this code can change only which results it gives.
The judge's messages are pickles, since the judge is trusted. Ours are JSON, since we are not.
"""

import builtins
import io
import json
import operator
import os
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lecture_engine.checks.borrowing import borrowed
from lecture_engine.checks.exercise import Case, Exercise, Named
from lecture_engine.checks.runner import Outcome, run
from lecture_lib import checks

from .cell_shell import CellShell
from .channel import MOST_BYTES, Channel
from .given_data import digest_of
from .opened_files import OpenedFiles
from .plain_data import Encoder, TooLarge, can_change, decode_error, encode_error
from .random_numbers import drawing_from, fix_random_numbers

MOST_PROCESSES = 4096  # threads count too, and before Linux 5.14 so do the teacher's own
LARGEST_CHECKED_RESULT = 16_000_000  # bytes; a check tries many inputs, and all of them are small
LARGEST_OUTPUT = 1_000_000  # characters


def class_names(value: Any) -> list[str]:
    return [f"{kind.__module__}.{kind.__qualname__}" for kind in type(value).__mro__]


def run_beside(answer: Any, function: Callable[..., Any], *arguments: Any) -> Any:
    return function(answer, *arguments)


FUNCTIONS: list[Any] = [operator.call, operator.getitem, operator.setitem, operator.index, np.asarray]
FUNCTIONS += [class_names, run_beside, getattr, setattr, iter, next, len, float, int, str, repr, isinstance]
OPERATIONS = {function.__name__: function for function in FUNCTIONS}  # all that a handle can ask for


class StudentProcess:
    def __init__(self, channel: Channel) -> None:
        self.channel, self.shell = channel, CellShell.started()
        self.objects: dict[int, Any] = {}  # those for which the judge has a handle, by their numbers
        self.after_given_cell: dict[str, int] = {}  # the id of each name's value
        self.one_at_a_time = threading.RLock()
        self.opened: OpenedFiles | None = None

    def serve(self) -> Any:
        """Do the judge's tasks, until it answers the latest call of one of its own functions."""
        while True:
            task, packed = pickle.loads(self.channel.receive())
            if task == "answer":
                return self.unpack(packed)
            try:
                reply = json.dumps(getattr(self, task)(*self.unpack(packed)))
                if len(reply) > MOST_BYTES:
                    raise TooLarge("the result is far too large")
            except BaseException as error:
                reply = json.dumps({"error": encode_error(error)})
            self.channel.send(reply.encode())

    def unpack(self, packed: bytes) -> Any:
        return JudgesUnpickler(packed, self).load()

    def encoder(self, wants_plain: bool = False) -> Encoder:
        return Encoder(self.objects, keeps_own_classes=not wants_plain)

    def callback(self, number: int) -> Callable[..., Any]:
        """A function that calls one of the judge's. It is a real function, so it can serve as a method."""

        def call_the_judge(*arguments: Any, **keywords: Any) -> Any:
            question = {"callback": number, "arguments": self.encoder().encode([arguments, keywords])}
            with self.one_at_a_time:
                self.channel.send(json.dumps(question).encode())
                value, error = self.serve()
            if error:
                raise decode_error(error)
            return value

        return call_the_judge

    # The tasks. Each returns its reply.

    def set_up(self, files: dict[str, bytes], watch: str) -> dict[str, Any]:
        """`watch` is the teacher's folder, if the judge wants to know which files the cells open."""
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        if watch:
            self.opened = OpenedFiles(Path(watch), list(files))
        leave_checks_to_the_judge(self.callback(0))
        vars(builtins)["input"] = refuse_input
        fix_random_numbers()
        return {}

    def limit_processes(self) -> dict[str, Any]:
        """Stop a program from forking without end. The judge asks for this only in the sandbox."""
        import resource  # Windows has none

        present = resource.getrlimit(resource.RLIMIT_NPROC)[1]
        if present == resource.RLIM_INFINITY or present > MOST_PROCESSES:
            resource.setrlimit(resource.RLIMIT_NPROC, (MOST_PROCESSES, MOST_PROCESSES))
        return {}

    def run_cell(self, source: str, is_test: bool, keep_going: bool, state: bytes | None) -> dict[str, Any]:
        """A given cell comes with the `state` of the random numbers from which the judge has run it."""
        before = dict(self.shell.user_ns)
        with drawing_from(state):
            result = self.shell.run_source(source, is_test, keep_going)
        for name, value in self.shell.user_ns.items():
            if state is not None and value is not before.get(name):
                self.after_given_cell[name] = id(value)
        return {
            "outputs": [output for output in result.outputs if is_modest(output)],
            "errors": [encode_error(error) for error in result.errors],
            "opened": self.opened_files()["opened"],
        }

    def define(self, name: str, value: Any) -> dict[str, Any]:
        self.shell.user_ns[name], self.after_given_cell[name] = value, id(value)
        return {}

    def describe_data(self, name: str) -> dict[str, Any]:
        value = self.shell.user_ns[name]
        return {"digest": digest_of(value), "is_same_object": id(value) == self.after_given_cell.get(name)}

    def opened_files(self) -> dict[str, Any]:
        return {"opened": self.opened.since_last_call() if self.opened else []}

    def look_up(self, name: str, wants_plain: bool) -> dict[str, Any]:
        return self.result_of(self.shell.user_ns[name], wants_plain)

    def result_of(self, value: Any, wants_plain: bool) -> dict[str, Any]:
        encoder = self.encoder(wants_plain)
        return {"result": encoder.encode(value), "is_inexact": encoder.is_inexact}

    def operate(
        self, operation: str, arguments: tuple[Any, ...], keywords: dict[str, Any], wants_plain: bool
    ) -> dict[str, Any]:
        """The arguments are copies, so the reply says which of them were changed, or were returned."""
        given = dict(enumerate([*arguments, *keywords.values()]))
        given = {position: value for position, value in given.items() if position and can_change(value)}
        before = {position: self.snapshot(value) for position, value in given.items()}
        reply: dict[str, Any] = {}
        with self.shell.collecting() as shown:
            try:
                result = OPERATIONS[operation](*arguments, **keywords)
                reply["returned"] = [position for position, value in given.items() if value is result]
                reply["views"] = views_of(result, given)
                reply |= self.result_of(result, wants_plain)
            except BaseException as error:
                reply["error"] = encode_error(error)
        reply["printed"] = [[output["name"], output["text"]] for output in shown.outputs if "text" in output]
        reply["changed"] = [
            [position, self.encoder().encode(value)]
            for position, value in given.items()
            if self.snapshot(value) != before[position]
        ]
        return reply

    def snapshot(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype != object:
            return value.shape, value.tobytes()
        return json.dumps(self.encoder().encode(value))

    def run_case(self, answer: Any, inputs: bytes, use: bytes) -> dict[str, Any]:
        outcome = run(answer, Case("", self.unpack(inputs), ()), self.unpack(use))
        try:
            return encode_outcome(outcome)
        except (TooLarge, RecursionError, OverflowError):
            return encode_outcome(Outcome(error=Named("Your result is far too large.")))

    def watch_borrowing(self, answer: Any, inputs: bytes, use: bytes, library: list[str]) -> dict[str, Any]:
        """Only the library can be borrowed from, since the reference is not in this process."""

        def absent_reference() -> None: ...

        exercise = Exercise(absent_reference, lambda rng: iter(()), use=self.unpack(use), library=library)
        cases = [Case("", values, ()) for values in self.unpack(inputs)]
        return {"borrowed": borrowed(exercise, answer, cases)}


class JudgesUnpickler(pickle.Unpickler):
    def __init__(self, packed: bytes, process: StudentProcess) -> None:
        super().__init__(io.BytesIO(packed))
        self.process = process

    def persistent_load(self, reference: tuple[str, Any]) -> Any:
        """What the judge sends by its name or number, and not as a copy."""
        kind, key = reference
        if kind == "handle":
            return self.process.objects[key]
        if kind == "callback":
            return self.process.callback(key)
        if kind == "given class":
            return self.process.shell.user_ns[key]
        return getattr(np, key)


def views_of(result: Any, arguments: dict[int, Any]) -> list[Any]:
    """If the result is a view of an argument: its position, and where the result lies in its memory."""
    for position, value in arguments.items():
        are_arrays = type(result) is np.ndarray and type(value) is np.ndarray
        if are_arrays and value.flags.c_contiguous and np.may_share_memory(result, value):
            return [[position, result.ctypes.data - value.ctypes.data, result.strides]]
    return []


def encode_outcome(outcome: Outcome) -> dict[str, Any]:
    result = Encoder(most_bytes=LARGEST_CHECKED_RESULT).encode(outcome.result)
    if len(json.dumps(result)) > 2 * LARGEST_CHECKED_RESULT:
        raise TooLarge
    return {
        "result": result,
        "raised": None if outcome.error is None else encode_error(outcome.error),
        "texts": [outcome.changed, outcome.printed, outcome.warning],
    }


def is_modest(output: dict[str, Any]) -> bool:
    """Whether an output is JSON, and is small enough for the teacher's copy of the sheet."""
    try:
        return len(json.dumps(output)) <= LARGEST_OUTPUT
    except (TypeError, ValueError):
        return False


def leave_checks_to_the_judge(ask_checks: Callable[..., Any]) -> None:
    """The tables of checks are not in this process, so these four functions only ask the judge."""

    def asking(function: str) -> Callable[..., Any]:
        def ask(*arguments: Any, **keywords: Any) -> Any:
            arguments = tuple(map(without_data, arguments))
            keywords = {name: without_data(value) for name, value in keywords.items()}
            printed, value = ask_checks(function, arguments, keywords)
            sys.stdout.write(printed)
            return value

        return ask

    for function in "check", "verify", "solved", "progress":
        setattr(checks, function, asking(function))


def without_data(argument: Any) -> Any:
    """Of a notebook's globals(), the checks need only the functions and classes."""
    if not isinstance(argument, Mapping):
        return argument
    return {str(name): value if callable(value) else None for name, value in argument.items()}


def refuse_input(prompt: object = "") -> str:
    raise EOFError("nobody can type an answer to input() while a sheet is graded")


def main() -> None:
    process = StudentProcess(Channel.from_standard_streams())
    try:
        process.channel.send(b"")  # It says that we are ready.
        process.serve()
    finally:
        os._exit(0)  # A cell may have started threads that would keep the process alive.
