"""Each graded sheet's questions, rubrics and model answers.

The ledger keeps them, so that the pages on the whole term need no earlier week's solution folder.
"""

import dataclasses
import re
from dataclasses import dataclass

from nbformat import NotebookNode

from lecture_tools.notebook.cell_roles import role
from lecture_tools.notebook.files import read_notebook
from lecture_tools.notebook.make_sheet import is_solution_only, without_secrets

from ..assignments import Assignment, grade_id, has_points, is_test
from .ledger import Ledger

MARK_SCHEME = re.compile(r"BEGIN MARK SCHEME[^\n]*\n(.*?)[^\n]*END MARK SCHEME", re.DOTALL)
SOLUTION_MARKER = re.compile(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?")
RUBRIC = re.compile(r"\A\s*\*\*Rubric[.:]?\*\*[.:]?")
HEADING = re.compile(r"(?m)^#+ (.*)")


@dataclass
class ModelAnswer:
    """The teacher's side of one cell with points."""

    cell: str
    is_written: bool
    points: float
    heading: str
    question: str
    rubric: str  # empty if the teacher wrote none
    answer: str
    is_code: bool  # whether `answer` is code, or else Markdown
    given: str  # what the sheet's answer cells hold before a student touches them
    pictures: dict[str, dict[str, str]]  # those that are attached to the question, rubric and answer


def remember_model_answers(ledger: Ledger, assignments: list[Assignment]) -> None:
    """Bring the ledger up to date with those of `assignments` that have been graded here."""
    for assignment in assignments:
        sheet = ledger.sheets.get(assignment.name)
        if sheet and sheet["source"] in (assignment.source, None):
            models = [dataclasses.asdict(model) for model in model_answers_of(assignment)]
            if models != ledger.book.stored["model"].get(assignment.name):
                ledger.set(assignment.name, models, kind="model")


def model_answers(ledger: Ledger) -> dict[str, list[ModelAnswer]]:
    """By the name of the sheet."""
    stored = ledger.book.stored["model"]
    sheets = stored.keys() & {row.assignment for row in ledger.rows.values()}
    return {sheet: [ModelAnswer(**model) for model in stored[sheet]] for sheet in sorted(sheets)}


def model_answers_of(assignment: Assignment) -> list[ModelAnswer]:
    rubrics = rubric_cells(read_notebook(assignment.path))
    stubs = {cell.id: cell.source for cell in assignment.sheet.cells}
    models = []
    texts: list[NotebookNode] = []  # the text cells since the last cell with points
    code: list[NotebookNode] = []  # the answer cells that the next test is for
    is_tested = False
    for cell in assignment.solution.cells:
        if cell.cell_type == "markdown" and not role(cell, "solution"):
            texts = [cell] if HEADING.match(cell.source) else [*texts, cell]
        elif role(cell, "solution") and not has_points(cell):
            code = [cell] if is_tested else [*code, cell]  # several tests may share one answer
            is_tested = False
        if has_points(cell):
            answers = code if is_test(cell) else [cell] if role(cell, "solution") else []
            given = "\n".join(stubs[answer.id] for answer in answers)
            models.append(model_answer(cell, texts, answers, rubrics.get(grade_id(cell)), given))
            texts = []
            is_tested = is_tested or is_test(cell)
    return models


def rubric_cells(solution: NotebookNode) -> dict[str, NotebookNode]:
    """The cell that holds the rubric, by the id of the cell with the points.

    It is for teachers only. It is named after that cell, or else follows it and begins with **Rubric.**
    """
    for_teachers = [
        cell for cell in solution.cells if is_solution_only(cell) and cell.cell_type == "markdown"
    ]
    by_name = {name: cell for cell in for_teachers for name in (cell.get("id"), grade_id(cell))}
    rubrics = {}
    latest = ""
    for cell in solution.cells:
        if has_points(cell):
            latest = grade_id(cell)
            if named := by_name.get(f"{latest}-rubric") or by_name.get(f"{cell.get('id')}-rubric"):
                rubrics[latest] = named
        elif cell in for_teachers and RUBRIC.match(cell.source) and cell not in rubrics.values():
            rubrics.setdefault(latest, cell)
    return rubrics


def model_answer(
    cell: NotebookNode,
    texts: list[NotebookNode],
    answers: list[NotebookNode],
    rubric: NotebookNode | None,
    given: str,
) -> ModelAnswer:
    question = "\n\n".join(without_secrets(text.source) for text in texts)
    heading = HEADING.match(question)
    answer = "\n\n".join(without_secrets(answer.source) for answer in answers)
    rubrics = [scheme for other in texts + answers for scheme in MARK_SCHEME.findall(other.source)]
    if rubric:
        rubrics.insert(0, RUBRIC.sub("", rubric.source))
    pictures: dict[str, dict[str, str]] = {}
    for other in [*texts, *answers, rubric or cell]:
        pictures |= other.get("attachments", {})
    return ModelAnswer(
        cell=grade_id(cell),
        is_written=not is_test(cell),
        points=float(cell.metadata.nbgrader.points),
        heading=heading[1] if heading else "",
        question=question[heading.end() :].strip() if heading else question,
        rubric="\n\n".join(text.strip() for text in rubrics),
        answer=SOLUTION_MARKER.sub("", answer).removeprefix("**Model answer.**").strip(),
        is_code=any(answer.cell_type == "code" for answer in answers),
        given=given,
        pictures={} if is_test(cell) else pictures,
    )
