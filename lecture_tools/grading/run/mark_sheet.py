"""From one student's sheet to its marks."""

import copy
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from lecture_engine.checks.runner import NOT_ATTEMPTED

from ..assignments import grade_id, is_test
from ..cell_text import text
from ..intake.student_cells import work_by_mark
from .cell_results import fail
from .marks import Mark, marks_in
from .run_sheet import Runner

LONGEST_CAUSE = 300  # characters


@dataclass
class MarkedSheet:
    notebook: NotebookNode  # with the outputs of this run
    marks: list[Mark]
    stops: list[str]  # which cells had to be stopped, and why


def mark_sheet(sheet: NotebookNode, runner: Runner) -> MarkedSheet:
    """Run a student's rebuilt sheet against the runner's assignment, and give its automatic marks.

    `sheet` is not changed, and nothing is read from a marks folder or written to one.
    """
    notebook = copy.deepcopy(sheet)
    stops = runner.run(notebook)
    withdraw_marks_for_no_answer(notebook, runner)
    causes = {grade_id(cell): cell.metadata.pop("cause", "") for cell in notebook.cells}
    for cell in notebook.cells:
        cell.metadata.get("contest", {}).pop("shared", None)  # It is stored once, with the sheet.
    marks = marks_in(notebook)
    for mark in marks:
        if not mark.is_written:
            mark.cause = text(causes[mark.cell])[:LONGEST_CAUSE]
    return MarkedSheet(notebook, marks, stops)


def withdraw_marks_for_no_answer(notebook: NotebookNode, runner: Runner) -> None:
    """A test that gives some points for any wrong answer must not give them for no answer at all."""
    work = work_by_mark(notebook)
    for test in filter(is_test, notebook.cells):
        is_untouched = not work[grade_id(test)].own
        if is_untouched and 0 < determine_grade(test)[0] <= runner.for_no_answer.get(grade_id(test), 0):
            fail(test, "has no answer to test", NOT_ATTEMPTED)
