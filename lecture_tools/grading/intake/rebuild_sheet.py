"""Putting a student's work into a fresh copy of the sheet, which has every cell once and in order.

A *place* is the index of a cell in the sheet as it was handed out.
"""

import copy
import re
from collections import defaultdict
from dataclasses import dataclass, field

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecture_tools.notebook.cell_roles import role

from ..assignments import Assignment, grade_id, is_test
from ..cell_text import Cell, digest, squeezed
from ..code_analysis import defined, defines_afresh, imports, statements, used
from .student_cells import ADDED, is_code, is_own

TOP = -1  # the place above the sheet's first cell
# Colab needs these lines. Here they would fail, or install packages into the teacher's Python.
COLAB_ONLY = re.compile(
    r"^([ \t]*)((?:[!%].*\b(?:pip3?|conda|mamba|apt)\b|(?:from|import) google\.colab|drive\.mount\().*)",
    re.MULTILINE,
)


@dataclass
class PlacedCells:
    """The cells that a student wrote, by their places in the sheet."""

    answers: dict[int, Cell] = field(default_factory=dict)
    added_after: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))


def repair(cells: list[Cell], assignment: Assignment) -> NotebookNode:
    """A fresh copy of the sheet, with its hidden tests, that holds the work in the student's `cells`."""
    placed = place_cells(cells, assignment)
    notebook = copy.deepcopy(assignment.master)
    for place, cell in enumerate(notebook.cells):
        if not role(cell, "solution"):
            continue
        if is_code(cell):
            if answer := take_code_answer(place, placed, assignment):
                cell.source = runnable(answer.source)
        elif answer := take_written_answer(place, placed):
            cell.source = answer.source
            if answer.attachments:
                cell.attachments = from_dict(answer.attachments)

    ordered = earlier_imports(cells, assignment)
    ordered += map(as_added, placed.added_after[TOP])
    for place, cell in enumerate(notebook.cells):
        ordered.append(cell)
        ordered += map(as_added, placed.added_after[place])
    notebook.cells = ordered
    for cell in list(notebook.cells):
        if role(cell, "solution") and is_code(cell):
            bring_helpers_forward(cell, notebook.cells)
    return notebook


def with_present_tests(graded: NotebookNode, assignment: Assignment) -> NotebookNode:
    """A fresh copy of the sheet that holds the work in `graded`, which `repair` made earlier."""
    notebook = copy.deepcopy(assignment.master)
    by_id = {cell.id: cell for cell in notebook.cells}
    by_grade_id = {grade_id(cell): cell for cell in notebook.cells if grade_id(cell)}
    position = 0  # where the next added cell goes
    for old in graded.cells:
        new = by_grade_id.get(grade_id(old)) or by_id.get(old.get("id"))
        if new is not None:
            position = max(position, notebook.cells.index(new) + 1)
            if role(new, "solution") and is_own(old):
                new.source = old.source
                if old.get("attachments"):
                    new.attachments = old.attachments
        elif is_own(old):
            notebook.cells.insert(
                position, as_added(Cell(is_code(old), old.source, attachments=old.get("attachments", {})))
            )
            position += 1
    cells = [Cell(True, cell.source, is_as_handed_out=True) for cell in graded.cells if is_given_code(cell)]
    notebook.cells[:0] = earlier_imports(cells, assignment)
    return notebook


def is_given_code(cell: NotebookNode) -> bool:
    return is_code(cell) and not is_own(cell) and not is_test(cell)


def is_from_an_edition(cell: Cell, assignment: Assignment) -> bool:
    """Whether the sheet was ever handed out with this cell as it is."""
    return cell.is_as_handed_out or digest(squeezed(cell.source)) in assignment.known_cells


def earlier_imports(cells: list[Cell], assignment: Assignment) -> list[NotebookNode]:
    """A cell for each import that the student's edition of the sheet had, and today's has not.

    An answer may rely on it.
    """
    present = {line for cell in assignment.sheet.cells if is_code(cell) for line in imports(cell.source)}
    dropped = []
    for cell in cells:
        if cell.is_code and is_from_an_edition(cell, assignment):
            dropped += [line for line in imports(cell.source) if line not in present]
    return [new_code_cell(line) for line in dict.fromkeys(dropped)]


def place_cells(cells: list[Cell], assignment: Assignment) -> PlacedCells:
    """Go through a student's cells from the top, and find the place of each one that they wrote."""
    sheet = assignment.sheet.cells
    by_grade_id = {grade_id(cell): place for place, cell in enumerate(sheet) if grade_id(cell)}
    by_id = {cell.id: place for place, cell in enumerate(sheet)}
    given_texts = [squeezed(cell.source) for cell in sheet]
    placed = PlacedCells()
    reached = TOP  # the place of the latest cell that came with the sheet
    for cell in cells:
        text = squeezed(cell.source)
        place = by_grade_id.get(cell.grade_id, by_id.get(cell.id))
        if not text:
            continue
        if text in given_texts:  # untouched
            reached = place_of_untouched(text, given_texts, place, reached)
        elif is_from_an_edition(cell, assignment):  # untouched, but from an earlier edition
            if place is not None:
                reached = place
        elif place is None or place in placed.answers:  # a new cell, or a second copy of an answer cell
            placed.added_after[reached].append(cell)
        elif role(sheet[place], "solution"):
            reached = place
            placed.answers[place] = cell
        elif not is_code(sheet[place]):  # an edited text of the sheet
            reached = place
            placed.added_after[place].append(cell)
        else:  # edited code of the sheet; what was added to a test has to run before that test
            reached = place
            if extra := additions(cell.source, sheet[place]):
                after = place - 1 if is_test(sheet[place]) else place
                placed.added_after[after].append(Cell(True, extra))
    return placed


def place_of_untouched(text: str, given_texts: list[str], by_id: int | None, reached: int) -> int:
    """Several cells of a sheet may have this text. Take the one with the cell's id, or else the next one."""
    equal = [place for place, given in enumerate(given_texts) if given == text]
    if by_id is not None and by_id in equal:
        return by_id
    further_down = [place for place in equal if place > reached]
    return further_down[0] if further_down else equal[0]


def additions(source: str, given: NotebookNode) -> str:
    """What the student has added to a cell that came with the sheet, such as one more import."""
    if "BEGIN HIDDEN TESTS" in source:
        return ""
    original = statements(given.source)
    locked = defined(given.source) if role(given, "locked") else set()
    new = [line for line in statements(runnable(source)) if line not in original and line != "pass"]
    return "\n".join(line for line in new if not defined(line) & locked)


def take_code_answer(place: int, placed: PlacedCells, assignment: Assignment) -> Cell | None:
    """The answer cell or, if that is untouched or gone, the student's cell that defines the same names.

    An added cell that becomes the answer is taken out of `placed.added_after`.
    """
    sheet = assignment.sheet.cells
    answer = placed.answers.get(place)
    if answer and statements(answer.source) != statements(sheet[place].source):
        return answer

    # Next to the answer cell, any of its names will do. Further away, only one that no other answer has.
    names = assignment.answer_names(place)
    unique = names.difference(*(assignment.answer_names(n) for n in range(len(sheet)) if n != place))
    searches = [(placed.added_after[place], names), (placed.added_after[place - 1], names)]
    searches += [(placed.added_after[n], unique) for n in reversed(range(TOP, len(sheet)))]
    searches.append(([cell for n, cell in placed.answers.items() if n != place], unique))
    for group, wanted in searches:
        for cell in reversed(group):
            if cell.is_code and defines_afresh(cell.source, wanted):
                group.remove(cell)
                placed.answers[place] = cell
                return cell
    return answer


def take_written_answer(place: int, placed: PlacedCells) -> Cell | None:
    """The written answer, joined with any text that the student has put just above or below it."""
    parts = take_text_after(place - 1, placed)
    if place in placed.answers:
        parts.append(placed.answers[place])
    parts += take_text_after(place, placed)
    if not parts:
        return None
    text = "\n\n".join(dict.fromkeys(squeezed(part.source) for part in parts))
    pictures = {name: picture for part in parts for name, picture in part.attachments.items()}
    return Cell(False, text, attachments=pictures)


def take_text_after(place: int, placed: PlacedCells) -> list[Cell]:
    """Remove the text cells that were added after `place`, and return them."""
    added = placed.added_after[place]
    placed.added_after[place] = [cell for cell in added if cell.is_code]
    return [cell for cell in added if not cell.is_code]


def runnable(source: str) -> str:
    return COLAB_ONLY.sub(r"\1pass  # not run when grading: \2", source)


def as_added(cell: Cell) -> NotebookNode:
    if cell.is_code:
        return new_code_cell(runnable(cell.source), metadata={"tags": [ADDED]})
    return new_markdown_cell(cell.source, metadata={"tags": [ADDED]}, attachments=cell.attachments)


def bring_helpers_forward(answer: NotebookNode, cells: list[NotebookNode]) -> None:
    """Insert into `cells`, above `answer`, a copy of each later cell that defines something it needs.

    That answer worked for the student, who ran the later cell first. A helper may need helpers too.
    """
    users = [answer]
    for user in users:  # the list grows while we go through it
        index = next(n for n, cell in enumerate(cells) if cell is user)
        known = {name for cell in cells[: index + 1] if is_code(cell) for name in defined(cell.source)}
        missing = used(user.source) - known
        for helper in cells[index + 1 :]:
            if not (is_code(helper) and is_own(helper) and defined(helper.source) & missing):
                continue
            missing -= defined(helper.source)
            if helper.source not in [cell.source for cell in users]:
                early_copy = as_added(Cell(True, helper.source))
                users.append(early_copy)
                cells.insert(index, early_copy)
