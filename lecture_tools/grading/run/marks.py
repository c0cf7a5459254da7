"""The automatic marks of one student's sheet, the answers that they are for, and the reasons."""

import re
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from lecture_tools.notebook.cell_roles import role
from lecture_tools.notebook.make_sheet import without_secrets

from ..assignments import grade_id, has_points, is_test
from ..cell_text import digest, squeezed
from ..intake.student_cells import is_own, work_by_mark


@dataclass
class Mark:
    """What the grader found for one cell with points. The fields are stored, so new ones need a default."""

    cell: str
    exercise: str
    heading: str
    question: str  # of a written answer
    is_written: bool
    max_score: float
    auto: float | None  # None if only a person can tell
    doubt: str  # why a person has to look, where that is not usual
    answer: str  # a digest of `work`
    work: list[dict[str, Any]]  # the student's cells
    shown: list[str]  # what running them showed, without anything hidden
    comment_cells: list[str]  # the cells on which Formgrader takes a comment for this mark
    cause: str = ""  # why a test failed: a short text that is equal for all who made the same mistake
    passes_visible: bool = False  # it has lost marks, but is known to pass a check that the student can see
    contest: dict[str, Any] = field(default_factory=dict)  # the details that `Contest.grade` gives


def content(cell: NotebookNode) -> dict[str, Any]:
    pictures = cell.get("attachments") or {}
    return {"cell_type": cell.cell_type, "source": squeezed(cell.source), "attachments": pictures}


def marks_in(notebook: NotebookNode) -> list[Mark]:
    """The automatic marks of a repaired and executed sheet."""
    names = {grade_id(cell) for cell in notebook.cells if has_points(cell)}
    work, marks = work_by_mark(notebook), []
    heading = text = ""
    commentable: list[str] = []  # Formgrader takes comments on answers and tasks, and none on tests
    for cell in notebook.cells:
        name = grade_id(cell)
        if role(cell, "solution") or role(cell, "task"):
            commentable.append(name)
        if cell.cell_type == "markdown" and not is_own(cell) and not role(cell, "solution"):
            text = re.sub(r"(?s)<details>.*?</details>", "", without_secrets(cell.source))
            heading = [heading, *re.findall(r"(?m)^##+ (.*)", text)][-1]
        if not has_points(cell):
            continue
        own, elsewhere = work[name]
        auto = None if role(cell, "task") else determine_grade(cell)[0]
        points, doubt = float(cell.metadata.nbgrader.points), cell.metadata.get("doubt", "")
        if elsewhere and auto != points:
            doubt = doubt or (
                "another version stands outside the answer cell, where the test does not see it"
                if is_test(cell)
                else "the answer cell is untouched, but another cell may hold the answer"
            )
        cells = [content(c) for c in own + elsewhere]
        marks.append(
            Mark(
                cell=name,
                exercise=name if name.removesuffix("_check") in names else name.removesuffix("_check"),
                heading=heading,
                question="" if is_test(cell) else re.sub(r"(?m)^#+ .*", "", text).strip(),
                is_written=not is_test(cell),
                max_score=points,
                auto=None if doubt else auto,
                doubt=doubt,
                answer=digest(cells),
                work=cells,
                shown=list(
                    dict.fromkeys(c.metadata.feedback for c in [*own, cell] if c.metadata.get("feedback"))
                ),
                comment_cells=commentable,
                passes_visible=cell.metadata.get("passes_visible", False),
                contest=cell.metadata.get("contest", {}),
            )
        )
        heading, commentable = "", []
    marks[-1].comment_cells += commentable
    return marks
