"""Telling from its content which sheet a notebook is."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lecture_tools.notebook import files

from ..assignments import Assignment, grade_id
from ..cell_text import PACKED_CHECKS, Cell, digest, read_cells, squeezed
from ..code_analysis import defined


def recognize(cells: list[Cell], assignments: list[Assignment]) -> list[Assignment]:
    """The assignments that fit best: by the ids of graded cells, else by text, else by what is defined."""
    text = lines(cells)
    ids = {cell.grade_id for cell in cells} - {""}
    names = {name for cell in cells if cell.is_code for name in defined(cell.source)}
    fits = {}
    for assignment in assignments:
        if not assignment.source and is_a_teachers_own(cells, assignment):
            continue
        sheet_ids, sheet_lines, wanted = traits(assignment)
        by_id, by_text, by_name = share(ids, sheet_ids), share(sheet_lines, text), share(wanted, names)
        has_its_ids = by_id >= 0.5 and by_text + by_name > 0  # ids alone prove little: every teacher has a q1
        has_its_text = by_text >= 0.5 and (by_name >= 0.1 or not wanted)
        if has_its_ids or has_its_text:
            fits[assignment] = by_id + by_text + by_name
        elif by_name > 0.5 and not ids and not in_course(text):
            fits[assignment] = by_name / 2
    best = [assignment for assignment, fit in fits.items() if fit == max(fits.values())]
    return [assignment for assignment in best if assignment.source] or best  # a teacher's copy of our sheet


def is_a_teachers_own(cells: list[Cell], ours: Assignment) -> bool:
    """Whether `lecture assign` has handed it out with cells that the course's sheet never had.

    It may be an edited copy of that sheet, and must not be graded with the course's tests.
    """
    handed_out = [cell for cell in cells if cell.is_as_handed_out]
    return any(digest(squeezed(cell.source)) not in ours.known_cells for cell in handed_out)


@functools.lru_cache(maxsize=100)
def traits(assignment: Assignment) -> tuple[set[str], set[str], set[str]]:
    """The ids of a sheet's graded cells, its lines, and the names that its answers define."""
    sheet = assignment.sheet.cells
    names = {name for index in range(len(sheet)) for name in assignment.answer_names(index)}
    return set(map(grade_id, sheet)), lines(sheet), names


def describe(cells: list[Cell]) -> str:
    """Say what a notebook is that fits no assignment."""
    path = in_course(lines(cells))
    if path is None:
        return "none of the sheets being graded"
    if path.parent.name == "exercises":
        return f"the course's sheet {path.stem}, which is not in --source"
    return f"the lesson {path.stem}, not its exercise sheet"


def in_course(text: set[str]) -> Path | None:
    """The course's lesson or sheet that shares most of its lines with `text`, if any does."""
    paths = files.course_notebooks() + files.course_notebooks("exercises")
    shares = {path: share(course_lines(path), text) for path in paths}
    return max((path for path in shares if shares[path] >= 0.5), key=shares.__getitem__, default=None)


@functools.cache
def course_lines(path: Path) -> set[str]:
    return lines(read_cells(path.read_bytes()))


def lines(cells: Iterable[Any]) -> set[str]:
    """The lines that are long enough to tell one notebook from another."""
    stripped = {line.strip() for cell in cells for line in PACKED_CHECKS.sub("", cell.source).splitlines()}
    return {line for line in stripped if len(line) >= 20} - {"raise NotImplementedError()"}


def share(wanted: set[str], present: set[str]) -> float:
    return len(wanted & present) / max(len(wanted), 1)
