"""Which cells of a rebuilt sheet are the student's own, and which mark each of them is for."""

import itertools
import re
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from lecture_tools.notebook.cell_roles import role

from ..assignments import grade_id, is_test, names_of_answer
from ..cell_text import squeezed
from ..code_analysis import defines_afresh, statements

ADDED = "added-by-student"


class Work(NamedTuple):
    """The student's cells that one mark is for."""

    own: list[NotebookNode]
    elsewhere: list[NotebookNode]  # cells that may be meant as the answer, though they stand out of place


def is_code(cell: NotebookNode) -> bool:
    return bool(cell.cell_type == "code")


def is_added(cell: NotebookNode) -> bool:
    return ADDED in cell.metadata.get("tags", [])


def is_own(cell: NotebookNode) -> bool:
    """Whether the student wrote the cell: it is an answer cell that was changed, or a new cell."""
    if role(cell, "solution"):
        return bool(cell.metadata.nbgrader.checksum != compute_checksum(cell))
    return is_added(cell)


def is_written(cell: NotebookNode) -> bool:
    """Whether it is an answer that a person marks."""
    return role(cell, "solution") and role(cell, "grade")


def own_work(notebook: NotebookNode) -> list[str]:
    return [squeezed(cell.source) for cell in notebook.cells if is_own(cell)]


def work_by_mark(notebook: NotebookNode) -> dict[str, Work]:
    """The work for each cell that has points, by that cell's id."""
    cells = notebook.cells
    work = {}
    for index, cell in enumerate(cells):
        if is_test(cell):
            tested = code_tested_at(cells, index)
            own = [code for code in tested if is_own(code)]
            work[grade_id(cell)] = Work(own, other_versions(cells, index, tested))
        elif is_written(cell) and is_own(cell):
            work[grade_id(cell)] = Work([cell], [])
        elif is_written(cell):
            work[grade_id(cell)] = Work([], stray_answers(cells, index))
        elif role(cell, "task"):  # a task has no answer cell, so all the work counts
            work[grade_id(cell)] = Work([other for other in cells if is_own(other)], [])
    return work


def code_tested_at(cells: list[NotebookNode], test: int) -> list[NotebookNode]:
    """The answer cells and added code above the test at index `test`, back to the test before them.

    Tests with no such code between them share the same answer.
    """
    tested: list[NotebookNode] = []
    for cell in reversed(cells[:test]):
        if is_test(cell) and tested:
            break
        if is_code(cell) and (role(cell, "solution") or is_added(cell)):
            tested.insert(0, cell)
    return tested


def other_versions(cells: list[NotebookNode], test: int, tested: list[NotebookNode]) -> list[NotebookNode]:
    """The student's cells that define a tested answer again, where the test at index `test` cannot see it.

    These are code cells below the test, and text cells anywhere.
    """
    answers = [cell for cell in tested if role(cell, "solution")]
    if not answers:
        return []
    names = set()
    for answer in answers:
        names |= names_of_answer(answer)
        names.add(grade_id(answer))  # an answer with a syntax error defines nothing
    header = re.compile(rf"\b(def|class) ({'|'.join(map(re.escape, names))})\b")
    tested_code = [statements(cell.source) for cell in tested]

    versions = []
    for index, cell in enumerate(cells):
        if is_code(cell) and is_own(cell) and index > test:
            if defines_afresh(cell.source, names) and statements(cell.source) not in tested_code:
                versions.append(cell)
        elif not is_code(cell) and is_added(cell) and header.search(cell.source):
            versions.append(cell)
    return versions


def stray_answers(cells: list[NotebookNode], index: int) -> list[NotebookNode]:
    """The cells that may hold the answer to the untouched written question at `index`.

    These are the cells that were added next to it. If there are none, it is any prose from the start
    of this question onward that does not stand next to another written question.
    """
    if beside := added_beside(cells, index):
        return beside
    taken = []
    for place, cell in enumerate(cells):
        if is_written(cell):
            taken += added_beside(cells, place)
    onward = cells[start_of_question(cells, index) :]
    return [cell for cell in onward if is_added(cell) and is_prose(cell) and cell not in taken]


def start_of_question(cells: list[NotebookNode], index: int) -> int:
    """Where the cells that lead to the answer at `index` begin: after the answer or test before it."""
    for place in reversed(range(index)):
        if role(cells[place], "solution") or role(cells[place], "grade"):
            return place + 1
    return 0


def added_beside(cells: list[NotebookNode], index: int) -> list[NotebookNode]:
    """The student's new cells straight above and below the cell at `index`."""
    above = list(itertools.takewhile(is_added, reversed(cells[:index])))
    below = list(itertools.takewhile(is_added, cells[index + 1 :]))
    return above[::-1] + below


def is_prose(cell: NotebookNode) -> bool:
    """Whether it is a text cell, or a code cell that holds only comments or words."""
    return not is_code(cell) or not statements(cell.source)
