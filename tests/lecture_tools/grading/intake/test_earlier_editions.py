"""A private sheet that is edited between handing out and grading."""

import pytest
from nbformat.v4 import new_markdown_cell

from lecture_tools.cli import main
from lecture_tools.grading.assignments import read_assignments
from lecture_tools.notebook.files import read_notebook
from tests.helpers.tiny_sheet import cell, quiz, save
from tests.lecture_tools.grading.classroom import (
    DOUBLE,
    answered,
    hand_in,
    inserted,
    line,
    page,
    run,
    without,
    without_kernels,
)

pytestmark = pytest.mark.grading

CHECKS = """\
from lecture_lib.checks import Exercise
def double(x):
    return 2 * x
def cases(rng):
    yield "", {}
    yield "", int(rng.integers(10**6))
EXERCISES = [Exercise(double, cases, [])]
"""


@pytest.fixture
def root(tmp_path):
    with without_kernels(tmp_path):
        first = inserted(quiz(), "question", new_markdown_cell("Hint: think of signs.", id="hint"))
        save(first, tmp_path / "private/quiz.ipynb")
        hand_in(tmp_path, {"private/checks/quiz_checks.py": CHECKS.format(1).encode()})
        yield tmp_path


def edit_and_grade(root, download, keep_hint):
    edited = answered(read_notebook(root / "private/quiz.ipynb"), question="Why is no square below 0?")
    cell(edited, "square").source = cell(edited, "square").source.replace("x):", 'x):\n    """x times x."""')
    save(edited if keep_hint else without(edited, "hint"), root / "private/quiz.ipynb")
    hand_in(root, {"private/checks/quiz_checks.py": CHECKS.format(22).encode()})
    assert run(root, download, "--source", root / "private") == 0


def test_the_sheets_of_assign_know_their_own_cells(root):
    assert main(["assign", str(root / "private"), "--out", str(root / "sheets")]) == 0
    sheet = answered(read_notebook(root / "sheets/quiz_exercises.ipynb"), double=DOUBLE, why="Signs.")
    edit_and_grade(root, {"ann/a.ipynb": sheet}, keep_hint=False)
    assert line(root, "ann", "why")["answer"] == "Signs."
    assert "carry" not in page(root, "ann") and "Not attempted" in page(root, "ann")


def test_sheets_without_stamps_are_known_by_what_the_class_has_in_common(root):
    def handed_out(**answers):
        return answered(read_assignments(root / "private")[0].sheet, double=DOUBLE, **answers)

    download = {"ann/a.ipynb": handed_out(why="Signs."), "bob/a.ipynb": handed_out()}
    download["eve/a.ipynb"] = handed_out(hint="Typed over the hint.")
    late = {"zoe/a.ipynb": handed_out(why="Late.")}
    edit_and_grade(root, download, keep_hint=True)
    assert run(root, late) == 0
    answers = {student: line(root, student, "why")["answer"] for student in ("ann", "bob", "eve", "zoe")}
    assert answers == {"ann": "Signs.", "bob": "", "eve": "Typed over the hint.", "zoe": "Late."}
    assert not any("carry" in page(root, student) for student in answers)
