"""The functions that a sheet calls."""

import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .borrowing import borrowed
from .exercise import Exercise
from .explain_verdict import BORROWED, feedback
from .find_exercise import CARRIED, find, sheets
from .packed_checks import unpack
from .runner import RIGHT, status
from .wording import locate, paragraph

NOT_RUN, INTERRUPTED = "cell not run", "interrupted"
RUN_ALL = "A restart forgets what has been run, but not what you wrote: choose Run > Run All Cells."
_endless: dict[str, Any] = {}  # Answers that had to be interrupted. Only `check` tries them again.


class Unsure(AssertionError):
    """The results are right, but a teacher has to decide what the answer earns."""


def check(name: str, answer: Any) -> None:
    """Say whether `answer`, a function or class, solves the exercise `name`, and if not, why."""
    exercise = find(name)
    _endless.pop(name, None)
    try:
        verdict = feedback(exercise, answer)
    except KeyboardInterrupt as interrupt:
        _report_interrupt(name, answer, interrupt)
    else:
        print(f"{name}: {verdict.status}{verdict.details}")


def verify(name: str, answer: Any) -> None:
    """For grading: raise AssertionError unless `answer` passes `check` and also works on unseen inputs.

    The environment variable LECTURE_SEED chooses those inputs. No message shows them. For an answer
    that borrows its results from the reference or the library, the error is `Unsure`.
    """
    exercise, seed = find(name), os.environ.get("LECTURE_SEED") or "0"
    if not seed.removeprefix("-").isdecimal():
        raise ValueError(f"LECTURE_SEED is {seed!r}; set it to a whole number")
    if exercise is CARRIED.get(name):
        raise ValueError(f"the hidden inputs of {name} are in the teacher's file; use `lecture grade`")
    if (visible := status(exercise, answer, cases := exercise.visible_cases())) != RIGHT:
        raise AssertionError(f"{name}: {visible}.")
    graded = replace(exercise, judge=exercise.hidden_judge or exercise.judge)
    if status(graded, answer, exercise.hidden_cases(int(seed))) != RIGHT:
        raise AssertionError(f"{name}: passes the visible check, but fails on other inputs of the same kind.")
    if source := borrowed(exercise, answer, cases):
        raise Unsure(f"{name}: the results are right, but the answer calls {source}.")


def carry(packed: str) -> None:
    """Make the checks known that `lecture assign` has packed into a teacher's own sheet."""
    CARRIED.update({exercise.name: exercise for exercise in unpack(packed)})


def solved(answers: Mapping[str, Any], *names: str) -> bool:
    """Whether these exercises are right in `answers`, a notebook's globals(). Names those that are not."""
    waiting = [name for name in names if _status(find(name), answers) != RIGHT]
    if waiting:
        print(f"This cell uses your code. Run it again when you have solved: {', '.join(waiting)}.")
    if absent := [name for name in names if name not in answers]:
        print(paragraph(f"Not run yet: {', '.join(absent)}. {RUN_ALL}"))
    return not waiting


def progress(answers: Mapping[str, Any], lesson: str) -> None:
    """Print what is done and what is left on a lesson's sheet. `answers` is the notebook's globals()."""
    if lesson not in sheets():
        raise ValueError(f"there is no sheet {lesson!r}; choose one of {', '.join(map(repr, sheets()))}")
    statuses = {exercise.name: _status(exercise, answers) for exercise in sheets()[lesson]}
    for name, verdict in statuses.items():
        print(f"{name:{max(map(len, statuses))}}   {verdict}")
    left = sum(verdict != RIGHT for verdict in statuses.values())
    if NOT_RUN in statuses.values():
        print(
            "\n" + paragraph(f"Some cells have not been run, so their answers cannot be counted. {RUN_ALL}")
        )
    else:
        print(f"\n{len(statuses) - left} of {len(statuses)} right" + (f", {left} to go." if left else "."))


def _status(exercise: Exercise, answers: Mapping[str, Any]) -> str:
    if (name := exercise.name) not in answers:
        return NOT_RUN
    if name in _endless and _endless[name] is answers[name]:
        return INTERRUPTED
    try:
        verdict = status(exercise, answers[name], cases := exercise.visible_cases())
        return BORROWED if verdict == RIGHT and borrowed(exercise, answers[name], cases) else verdict
    except KeyboardInterrupt as interrupt:
        _report_interrupt(name, answers[name], interrupt)
        return INTERRUPTED


def _report_interrupt(name: str, answer: Any, interrupt: KeyboardInterrupt) -> None:
    if not (where := locate(interrupt)):
        print(f"{name}: {INTERRUPTED}. Run this cell again to check it.")
        return
    _endless[name] = answer
    advice = (
        "The check's inputs are small, and a right answer takes a second or two at most. If this line is in "
        "a loop, what should end that loop, and does each turn bring the end nearer?"
    )
    print(f"{name}: {INTERRUPTED} while your code was running,", *where, "", paragraph(advice), sep="\n")


def _explain_missing_answer(result: Any) -> None:
    """Python stops at the name in `check("f", f)` before `check` can say that its cell has not been run."""
    error = getattr(result, "error_in_exec", None)
    if isinstance(error, NameError) and f'check("{error.name}", {error.name})' in result.info.raw_cell:
        print(paragraph(f"Run the cell that defines `{error.name}` first, and keep that name. {RUN_ALL}"))


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _shell.events.register("post_run_cell", _explain_missing_answer)
