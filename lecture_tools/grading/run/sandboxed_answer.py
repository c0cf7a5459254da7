"""How the checks try an answer that lives in the student's process."""

import functools
import io
from collections.abc import Callable
from typing import Any

import cloudpickle

from lecture_engine.checks.exercise import Case, Exercise, call
from lecture_engine.checks.find_exercise import private, sheets
from lecture_engine.checks.remote_answer import RemoteAnswer
from lecture_engine.checks.runner import Outcome, run
from lecture_engine.checks.use_answer import within_lines

from .handles import Handle
from .plain_data import decode
from .student_link import StudentLink, numpy_constant


class SandboxedAnswer(RemoteAnswer):
    def __init__(self, link: StudentLink, handle: Handle) -> None:
        self.link, self.handle = link, handle
        self.parameters: list[str] = []
        self.calls: list[Outcome] = []

    def run(self, case: Case, use: Callable[..., Any]) -> Outcome:
        """A `use` runs in the sandbox. Only one that needs the reference runs here, and calls into it."""
        if packed := pack_use(use):
            return self.run_inside(case.inputs, packed)
        self.parameters, self.calls = list(case.inputs), []
        outcome = run(functools.partial(use, self), case)
        for inside in self.calls:
            outcome.changed = outcome.changed or inside.changed
            outcome.warning = outcome.warning or inside.warning
            outcome.printed += inside.printed
        return outcome

    def __call__(self, *inputs: Any) -> Any:
        return self.call_inside(call, inputs)

    def within_lines(self, limit: int, complaint: str, *inputs: Any) -> Any:
        return self.call_inside(functools.partial(within_lines, limit, complaint), inputs)

    def call_inside(self, use: Callable[..., Any], inputs: tuple[Any, ...]) -> Any:
        names = self.parameters + [f"input {n + 1}" for n in range(len(self.parameters), len(inputs))]
        outcome = self.run_inside(dict(zip(names, inputs, strict=False)), pack(use))
        self.calls.append(outcome)
        if outcome.error is not None:
            raise outcome.error
        return outcome.result

    def run_inside(self, inputs: dict[str, Any], use: bytes) -> Outcome:
        reply = self.link.request("run_case", self.handle, pack(inputs), use)
        if "error" in reply:  # The checks' runner lets only such errors as KeyboardInterrupt through.
            return Outcome(error=self.link.error_from(reply["error"]))
        with self.link.ending_on_nonsense():
            changed, printed, warning = map(str, reply["texts"])
            error = None if reply["raised"] is None else self.link.error_from(reply["raised"])
            return Outcome(decode(reply["result"]), error, changed, printed, warning)

    def borrowed(self, exercise: Exercise, cases: list[Case]) -> str:
        if not exercise.library:
            return ""
        inputs, use = pack([case.inputs for case in cases]), pack_use(exercise.use) or pack(call)
        reply = self.link.request("watch_borrowing", self.handle, inputs, use, list(exercise.library))
        # The teacher and the student will read this, so the words are ours and not the student's.
        names = [name for name in exercise.library if f"`{name}`" in str(reply.get("borrowed"))]
        return f"the library's `{names[0]}`" if names else ""


class NeedsReference(ValueError):
    """It cannot be sent into the sandbox, because a reference solution would go with it."""


class WithoutReferences(cloudpickle.Pickler):
    """Packs a table's functions and classes with all that they use, since the table's file stays outside."""

    def reducer_override(self, value: Any) -> Any:
        if id(value) in references():
            raise NeedsReference(f"a case's input holds the reference {value.__name__}")
        return super().reducer_override(value)

    def persistent_id(self, value: Any) -> tuple[str, str] | None:
        return numpy_constant(value)


@functools.cache
def references() -> set[int]:
    tables = [*sheets().values(), private()]
    return {id(exercise.reference) for table in tables for exercise in table}


def pack(value: Any) -> bytes:
    stream = io.BytesIO()
    WithoutReferences(stream).dump(value)
    return stream.getvalue()


@functools.cache
def pack_use(use: Callable[..., Any]) -> bytes | None:
    try:
        return pack(use)
    except NeedsReference:
        return None
