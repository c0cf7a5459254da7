"""Trying an answer on an exercise's cases."""

import io
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from .compare_results import compare, unpacked
from .exercise import Case, Exercise, Named, Wrong, call, fingerprint
from .learner_code import learner_frames
from .remote_answer import RemoteAnswer

RIGHT, WRONG, NOT_ATTEMPTED = "right", "not right yet", "not attempted"


@dataclass
class Outcome:
    result: Any = None
    error: BaseException | None = None
    changed: str = ""  # The name of an input that was written into.
    printed: str = ""
    warning: str = ""


@dataclass
class Failure:
    case: Case
    outcome: Outcome
    fault: BaseException  # What the answer raised, or a Wrong that says how its result is wrong.


class Excerpt(io.StringIO):
    """Keeps only the start of what is printed, so that endless printing cannot fill the memory."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 400 - self.tell())])
        return len(text)


def status(exercise: Exercise, answer: Any, cases: Iterable[Case]) -> str:
    for case in cases:
        outcome = run(answer, case, exercise.use)
        if isinstance(outcome.error, NotImplementedError) and not unwritten_helper(outcome.error):
            return NOT_ATTEMPTED
        if find_fault(exercise, case, outcome):
            return WRONG
    return RIGHT


def run(answer: Any, case: Case, use: Callable[..., Any] = call) -> Outcome:
    if isinstance(answer, RemoteAnswer):
        return answer.run(case, use)
    inputs, outcome, printed = deepcopy(case.inputs), Outcome(), Excerpt()
    data = {name: fingerprint(value) for name, value in inputs.items() if not callable(value)}
    with (
        redirect_stdout(printed),
        redirect_stderr(printed),
        warnings.catch_warnings(record=True, action="default") as caught,
        np.errstate(all="warn", under="ignore"),
    ):
        try:
            outcome.result = unpacked(use(answer, *inputs.values()))
        except (Exception, SystemExit) as error:
            outcome.error = error
    outcome.printed, outcome.warning = printed.getvalue(), str(caught[0].message) if caught else ""
    outcome.changed = next((name for name in data if fingerprint(inputs[name]) != data[name]), "")
    return outcome


def unwritten_helper(error: BaseException) -> str:
    """The name of the function that is still a stub, unless that is the answer itself."""
    frames = learner_frames(error)
    return frames[-1].name if len(frames) > 1 else ""


@np.errstate(all="ignore")
def find_fault(exercise: Exercise, case: Case, outcome: Outcome) -> BaseException | None:
    if outcome.error is not None:
        return outcome.error
    if outcome.changed:
        return Named(
            f"Your code changed its input `{outcome.changed}`, so the caller's data is no longer what it "
            "was. Operators such as -= and assignments to a slice write into the original, even after a "
            "reshape. Compute a new array, or work on a copy."
        )
    if outcome.result is None:
        return Named(
            "Your code prints, but returns nothing. `print` shows a value to you; `return` hands it to the "
            "caller."
            if outcome.printed
            else "Your code returns nothing (None). Does every path through it end in `return`?"
        )
    try:
        if exercise.judge:
            exercise.judge(outcome.result, *case.inputs.values(), *case.withheld)
        else:
            compare(outcome.result, exercise.reference(*case.inputs.values()), exercise.parts, exercise.slack)
    except Wrong as wrong:
        return wrong
    return None
