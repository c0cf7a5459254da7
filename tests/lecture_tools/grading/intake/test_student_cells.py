"""A written answer is found wherever the student has typed it."""

import copy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecture_tools.grading.assignments import prepare
from lecture_tools.grading.cell_text import read_cells
from lecture_tools.grading.intake.rebuild_sheet import repair
from lecture_tools.grading.intake.student_cells import work_by_mark
from tests.helpers.tiny_sheet import quiz
from tests.lecture_tools.grading.classroom import answered, content, inserted

pytestmark = pytest.mark.grading
ANSWER = "The signs cancel."


@pytest.fixture
def assignment(tmp_path):
    """The quiz, with a given cell between the written question and its answer cell."""
    solution = inserted(quiz(), "question", new_code_cell("print((-2) ** 2)", id="example"))
    return prepare(solution, tmp_path / "quiz_solutions.ipynb")


@pytest.fixture
def sheet(assignment):
    return copy.deepcopy(assignment.sheet)


def work_for_the_question(sheet, assignment):
    """The text that counts as the answer, and the text that is shown to the teacher as a possible one."""
    work = work_by_mark(repair(read_cells(content(sheet)), assignment))["why"]
    return [cell.source for cell in work.own], [cell.source for cell in work.elsewhere]


@pytest.mark.parametrize("after", ["example", "why"])
def test_text_next_to_the_answer_cell_is_the_answer(sheet, assignment, after):
    inserted(sheet, after, new_markdown_cell(ANSWER))
    assert work_for_the_question(sheet, assignment) == ([ANSWER], [])


@pytest.mark.parametrize("after", ["square_check", "question", "last"])
def test_text_further_away_is_shown_to_the_teacher(sheet, assignment, after):
    inserted(sheet, after, new_markdown_cell(ANSWER))
    assert work_for_the_question(sheet, assignment) == ([], [ANSWER])


def test_text_typed_over_the_question_is_shown_to_the_teacher(sheet, assignment):
    assert work_for_the_question(answered(sheet, question=ANSWER), assignment) == ([], [ANSWER])


def test_a_note_in_an_earlier_exercise_is_no_answer(sheet, assignment):
    inserted(sheet, "double", new_markdown_cell("This one was easy."))
    assert work_for_the_question(sheet, assignment) == ([], [])
