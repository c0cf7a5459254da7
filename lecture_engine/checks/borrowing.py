"""Noticing that an answer lets the reference or the library do its work.

The calls are watched as they happen, so an alias, a wrapper, a helper or a subclass makes no difference.
"""

import inspect
import sys
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from .exercise import LARGEST_TO_HARDEN, Case, Exercise
from .remote_answer import RemoteAnswer
from .runner import run

REFERENCE = "the check's own reference"


def borrowed(exercise: Exercise, answer: Any, cases: list[Case]) -> str:
    """What the answer borrows, in words, or an empty string."""
    if isinstance(answer, RemoteAnswer):
        return answer.borrowed(exercise, cases)
    table = inspect.unwrap(exercise.reference).__code__
    found: list[str] = []

    def in_table(code: CodeType) -> bool:  # By name, since the file may have been loaded a second time.
        return Path(code.co_filename).name == Path(table.co_filename).name

    def is_reference(code: CodeType | None) -> bool:
        return code is not None and code.co_qualname == table.co_qualname and in_table(code)

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        if event != "call" or frame.f_back is None:
            return
        if is_reference(frame.f_code) and not in_table(frame.f_back.f_code):
            found.append(REFERENCE)
        elif in_library(frame) and not in_library(frame.f_back):
            classes = [kind for kind in type(frame.f_locals.get("self")).__mro__ if is_ours(kind.__module__)]
            names = [frame.f_code.co_qualname, *(kind.__name__ for kind in classes)]
            found.extend(f"the library's `{name}`" for name in names if name in exercise.library)

    if is_reference(getattr(getattr(answer, "func", answer), "__code__", None)):
        return REFERENCE
    small_cases = [case for case in cases[1:12] if case.size <= LARGEST_TO_HARDEN]
    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        for case in cases[:1] + small_cases:
            run(answer, case, exercise.use)
    finally:
        sys.setprofile(profiler)
    return found[0] if found else ""


def in_library(frame: FrameType) -> bool:
    return is_ours(str(frame.f_globals.get("__name__")))


def is_ours(module: str) -> bool:
    return module.startswith(("lecture_lib.", "lecture_engine.")) and not module.startswith(f"{__package__}.")
