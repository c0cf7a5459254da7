"""Recognizing the cells of a sheet that the teacher has edited since it was handed out.

The old text of such a cell would otherwise look like something that the student wrote.
"""

import copy
from collections import Counter

from nbformat import NotebookNode

from lecture_tools.notebook.cell_roles import role

from ..assignments import Assignment
from ..cell_text import HANDED_OUT, Cell, digest, squeezed


def stamped(sheet: NotebookNode) -> NotebookNode:
    """A copy of the sheet in which each cell carries a digest of the text that it is handed out with."""
    sheet = copy.deepcopy(sheet)
    for cell in sheet.cells:
        cell.metadata[HANDED_OUT] = digest(squeezed(cell.source))
    return sheet


def shared_by_the_class(assignment: Assignment, sheets_by_student: list[list[Cell]]) -> set[str]:
    """Digests of the texts that most students, and at least two, have in a cell that is not for answers.

    This finds the earlier edition of a sheet without stamps: one that an earlier release made, or whose
    metadata an editor has dropped.
    """
    given = {cell.id for cell in assignment.sheet.cells if not role(cell, "solution")}
    counts: Counter[str] = Counter()
    for cells in sheets_by_student:
        counts.update({digest(squeezed(cell.source)) for cell in cells if cell.id in given})
    return {text for text, count in counts.items() if count >= 2 and count > len(sheets_by_student) / 2}
