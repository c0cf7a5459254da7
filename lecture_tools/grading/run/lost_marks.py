"""Why a test has lost marks, and whether the fault may lie with this computer and not with the student."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from nbformat import NotebookNode

from lecture_engine.checks.runner import NOT_ATTEMPTED
from lecture_engine.checks.short_cause import UNKNOWN, raises
from lecture_tools.notebook.cell_roles import role

from ..assignments import is_test
from ..code_analysis import defined
from .cell_results import error_in, has_lost_marks
from .judge_messages import Findings

Errors = list[tuple[type[BaseException], str]]
NOT_PLAIN = "the result is an object that cannot be compared"
MISSING_NAME = re.compile(r"name '(\w+)' is not defined")
# Code that raises one of these may have worked for the student. They read these texts too, so the texts
# quote nothing from the error, which could hold a hidden input.
LACKING: dict[type[BaseException], str] = {
    ImportError: "it needs a package that the grader does not have",
    EOFError: "it waits for input(), and nobody types while a sheet is graded",
    OSError: "it needs a file, a folder or a network that the grader does not have",
}


class Obstacles:
    """Follows one run of a sheet, and finds the tests that failed for lack of something."""

    def __init__(self, private_files: Collection[str]) -> None:
        self.private = {PurePosixPath(name).name for name in private_files}
        self.unfinished: dict[str, str] = {}  # the names that a cell may have left undefined, and why

    def lacking(self, errors: Errors) -> str:
        for kind, text in errors:
            if any(f"{name}'" in text or f"{name} " in text for name in self.private):
                continue  # No student has this file at home either.
            for lack, reason in LACKING.items():
                if issubclass(kind, lack):
                    return reason
            missing = MISSING_NAME.search(text) if issubclass(kind, NameError) else None
            if missing and (reason := self.unfinished.get(missing[1]) or self.unfinished.get("*", "")):
                return reason
        return ""

    def note_cell(self, source: str, errors: Errors) -> None:
        if reason := self.lacking(errors):
            self.unfinished |= dict.fromkeys(defined(source), reason)
            if re.search(r"import \*|%run|%load", source):  # These may define any name.
                self.unfinished["*"] = reason


def unlike_a_notebook(findings: Findings, has_lost: bool, changed_by_solution: set[str]) -> str:
    """Why the test might have given another mark in the student's own notebook, or an empty string."""
    for name, is_same_object in findings.changed_data.items():
        # A test may be there to see that nothing was written into the data, so a pass is not sure then.
        if name not in changed_by_solution and (has_lost or is_same_object):
            return f"the sheet's `{name}` was changed, and the test has used the original"
    if has_lost and findings.is_inexact:
        return "its result has a type that the test cannot use as it would in a notebook"
    return ""


def blame_answer_cells(cells: list[NotebookNode]) -> None:
    """Give a cause to each test that has lost marks and has none yet.

    A test raises NameError if the answer cell above it has failed. The cause is then that cell's.
    """
    answer = None
    for cell in cells:
        if role(cell, "solution"):
            answer = cell
        if not is_test(cell) or "cause" in cell.metadata:
            continue
        if answer and error_in(answer) and error_in(cell).startswith("NameError"):
            cell.metadata.cause = answer.metadata.get("cause") or general_cause(answer)
        elif has_lost_marks(cell):
            cell.metadata.cause = general_cause(cell)


def general_cause(cell: NotebookNode) -> str:
    """An error's message may hold a student's values or hidden inputs, so only its type is used.

    `Failed` is pytest's name for a test's own failure.
    """
    kind = error_in(cell).partition(":")[0]
    if kind == "NotImplementedError":
        return NOT_ATTEMPTED
    if kind == "NotPlainData":
        return NOT_PLAIN
    if kind in ("AssertionError", "Failed") or not re.fullmatch(r"\w{1,60}", kind):
        return UNKNOWN
    return raises(kind)
