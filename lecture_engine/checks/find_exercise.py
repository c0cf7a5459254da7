"""Finding an exercise by its name: in a teacher's file, in the sheet itself, or among the course's."""

import os
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

from lecture_engine.resources import bundled

from .exercise import Exercise

CARRIED: dict[str, Exercise] = {}  # What a teacher's sheet has brought along.


@cache
def read_table(file: Path) -> list[Exercise]:
    # Under our own name, so that a table's frames are not taken for the learner's in a traceback.
    exercises = run_path(str(file), run_name=f"{__package__}.table").get("EXERCISES")
    if not isinstance(exercises, list) or not all(isinstance(entry, Exercise) for entry in exercises):
        raise ValueError("it must end with a list called EXERCISES, which holds an Exercise for each check")
    return exercises


def sheets() -> dict[str, list[Exercise]]:
    files = sorted((bundled("notebooks") / "checks").glob("[!.]*_checks.py"))
    return {file.name[:2]: read_table(file) for file in files}


@cache
def shared_module(name: str) -> SimpleNamespace:
    """The contents of notebooks/checks/NAME.py, a file that several of the course's tables use."""
    file = bundled("notebooks") / "checks" / f"{name}.py"
    if not file.is_file():
        raise AttributeError(f"module 'lecture_lib.checks' has no attribute {name!r}")
    return SimpleNamespace(**run_path(str(file), run_name=f"{__package__}.{name}"))


def private() -> list[Exercise]:
    """The teacher's own exercises, whose file the grader names in LECTURE_CHECKS."""
    return read_table(Path(file)) if (file := os.environ.get("LECTURE_CHECKS")) else []


def find(name: str) -> Exercise:
    if not isinstance(name, str):
        raise ValueError('the exercise\'s name comes first, in quotes, as in check("to_rows", to_rows)')
    known = {exercise.name: exercise for sheet in sheets().values() for exercise in sheet}
    known |= CARRIED | {exercise.name: exercise for exercise in private()}
    if name not in known:
        close = get_close_matches(name, known, n=1, cutoff=0.85)
        advice = f"did you mean {close[0]!r}?" if close else "use the name that the sheet gives."
        raise ValueError(
            f"there is no exercise called {name!r}; {advice} If the sheet is your teacher's own, run its "
            "first cells, which hold its checks"
        )
    return known[name]
