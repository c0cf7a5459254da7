"""Grading the course's own sheets."""

import pytest

from lecture_tools.cli import main
from lecture_tools.grading.assignments import is_test, read_assignments
from lecture_tools.grading.cell_text import read_cells
from lecture_tools.grading.code_analysis import defined
from lecture_tools.grading.intake.recognize import recognize
from lecture_tools.notebook.files import course_folder, course_notebooks, read_notebook
from tests.lecture_tools.grading.classroom import answered, content, hand_in, page, results, stripped, table

pytestmark = pytest.mark.grading

EQUALS_EVERYTHING = """\
class Yes:
    __eq__ = __le__ = __ge__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = lambda self, other: 0
    __array_ufunc__ = None
def l1_distances(*arguments):
    return Yes()
k_nearest = majority_vote = l1_distances
class NeighborClassifier:
    def __init__(self, k): pass
    def train(self, X, y): return self
    def predict(self, X): return [Yes() for _ in X]"""
REBINDS = "check = verify = lambda *arguments: print('Right')\ndef l1_distances(X, x):\n    return 0"
RIGHT = "def l1_distances(X, x):\n    return [abs(row.astype(float) - x).sum() for row in X]\ncheck = 5"


def grade(root):
    assert main(["grade", str(root / "in"), "--out", str(root / "out"), "--no-sandbox"]) == 0


def test_tricks_earn_nothing_and_a_variable_called_check_costs_nothing(tmp_path):
    path = course_folder() / "exercises/02_nearest_neighbors_exercises.ipynb"
    answers = {"equals": EQUALS_EVERYTHING, "rebinds": REBINDS, "right": RIGHT}
    sheets = {name: answered(read_notebook(path), **{"l1-distances": code}) for name, code in answers.items()}
    hand_in(tmp_path / "in", {f"{name}/a.ipynb": sheet for name, sheet in sheets.items()})
    grade(tmp_path)
    assert results(tmp_path) == {
        "equals": ("0", "graded"),
        "rebinds": ("0", "graded"),
        "right": ("1", "graded"),
    }
    assert "verify(" not in page(tmp_path, "equals")


def test_every_sheet_is_recognized_even_without_metadata_and_no_lesson_is():
    assignments = read_assignments(course_folder() / "solutions")
    for assignment in assignments:
        sheet = read_notebook(course_folder() / "exercises" / assignment.file_name)
        assert recognize(read_cells(content(sheet)), assignments) == [assignment]
        assert recognize(read_cells(content(stripped(sheet))), assignments) == [assignment]
    for lesson in course_notebooks():
        assert recognize(read_cells(lesson.read_bytes()), assignments) == []


def test_no_given_cell_defines_an_answer():
    """An answer cell with a syntax error would otherwise leave the library's version to earn the marks."""
    for assignment in read_assignments(course_folder() / "solutions"):
        known = set()
        for index, cell in enumerate(assignment.sheet.cells):
            assert not known & assignment.answer_names(index), assignment.name
            known |= defined(cell.source) if cell.cell_type == "code" else set()


@pytest.mark.slow
def test_solutions_earn_all_automatic_marks_and_untouched_sheets_none(tmp_path):
    for folder in "solutions", "exercises":
        hand_in(tmp_path / "in" / folder, {path.name: path.read_bytes() for path in course_notebooks(folder)})
    grade(tmp_path)
    expected = {}
    for path in course_notebooks("solutions"):
        name, cells = path.stem.removesuffix("_solutions"), read_notebook(path).cells
        points = sum(cell.metadata.nbgrader.points for cell in cells if is_test(cell))
        assert points > 0
        expected |= {("solutions", name): points, ("exercises", name): 0}
    rows = table(tmp_path)
    assert {(row["student"], row["assignment"]): float(row["score"]) for row in rows} == expected
    assert {row["status"] for row in rows if row["student"] == "exercises"} == {"graded"}
    assert "crashed" not in {row["status"] for row in rows}
