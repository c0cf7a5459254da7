"""Finding kinds of problem by name: among the course's, and in a teacher's own folder."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from runpy import run_path

from ..resources import bundled
from .description import Problem
from .drawing import Kind, describe, place_in

FILES = "[!.]*_problems.py"
PUBLISHED_DRAWS = 20  # of each of the course's kinds


def read_kinds(file: Path) -> list[Kind]:
    """The kinds that a file defines, in its order."""
    try:
        names = run_path(str(file))
    except Exception as error:
        raise ValueError(f"{file} cannot be run{place_in(str(file), error)}: {describe(error)}") from error
    kinds = [value for value in names.values() if isinstance(value, Kind)]
    if not kinds:
        raise ValueError(f'{file} has no kind of problem; put @kind("A title", minutes=3) above a function')
    return kinds


@cache
def course_kinds() -> tuple[Kind, ...]:
    files = sorted((bundled("notebooks") / "problems").glob(FILES))
    return tuple(kind for file in files for kind in read_kinds(file))


def with_private_kinds(source: Path) -> list[Kind]:
    """The course's kinds and a teacher's. `source` is their problems/ folder, or the folder that holds it."""
    if not source.is_dir():
        raise FileNotFoundError(f"there is no folder at {source}; give the folder that holds your problems")
    files = sorted([*source.glob(FILES), *source.glob(f"problems/{FILES}")])
    if not files:
        raise ValueError(f"{source} has no file of problems; its name must be like week3_problems.py")
    kinds = {kind.name: kind for kind in course_kinds()}
    for file in files:
        for kind in read_kinds(file):
            if kind.name in kinds:
                raise ValueError(f"there are two kinds called {kind.name}; rename the function in {file}")
            kinds[kind.name] = kind
    return sorted(kinds.values(), key=lambda kind: kind.lesson)


def select(requests: Iterable[str | int], kinds: Iterable[Kind]) -> list[Kind]:
    """The kinds that requests such as "07" and "07:posterior" name, each once, in the order asked for."""
    lessons: dict[str, list[Kind]] = {}
    for kind in kinds:
        lessons.setdefault(kind.lesson, []).append(kind)
    chosen: list[Kind] = []
    for request in requests:
        lesson, _, name = str(request).partition(":")
        if lesson not in lessons and lesson.isdecimal():
            lesson = lesson.zfill(2)
        if lesson not in lessons:
            raise ValueError(f"there are no problems for {lesson!r}; choose from {', '.join(lessons)}")
        found = [kind for kind in lessons[lesson] if not name or kind.name == f"{lesson}:{name}"]
        if not found:
            known = ", ".join(kind.name for kind in lessons[lesson])
            raise ValueError(f"there is no kind called {str(request)!r}; lesson {lesson} has {known}")
        chosen += [kind for kind in found if kind not in chosen]
    return chosen


def published_draws(kind: Kind) -> list[Problem]:
    """The draws that the site shows with their solutions. A teacher's own kinds have none."""
    return kind.different_draws(0, PUBLISHED_DRAWS) if kind in course_kinds() else []


def lesson_notebook(kind: Kind) -> Path:
    """The lesson that teaches one of the course's kinds."""
    return next(bundled("notebooks").glob(f"{kind.lesson}_*.ipynb"))
