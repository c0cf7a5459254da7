"""One sheet is marked with no marks folder."""

import copy

import pytest

from lecture_tools.grading.cell_text import read_cells
from lecture_tools.grading.export.feedback_pages import why_lost
from lecture_tools.grading.intake.rebuild_sheet import repair
from lecture_tools.grading.record.rows import RecordedMark
from lecture_tools.grading.run.mark_sheet import mark_sheet
from lecture_tools.grading.run.run_sheet import Runner
from tests.lecture_tools.grading.classroom import answered, content
from tests.lecture_tools.grading.run.quizzes import quiz_assignment, runner_for, sheet_of

pytestmark = pytest.mark.grading

HIDDEN = "### BEGIN HIDDEN TESTS\nassert f(1) == 1\n### END HIDDEN TESTS"


def test_a_sheet_is_marked_without_a_term(tmp_path):
    assignment = quiz_assignment(tmp_path)
    handed_in = answered(square="def square(x):\n    return 0", why="Signs cancel.")
    sheet = repair(read_cells(content(handed_in)), assignment)
    before = copy.deepcopy(sheet)
    marked = mark_sheet(sheet, Runner(assignment, seed=1, timeout=60, public_files={}, sandbox=None))
    assert {mark.exercise: mark.auto for mark in marked.marks} == {"double": 1, "square": 0, "why": None}
    assert marked.stops == [] and sheet == before


@pytest.mark.parametrize(
    ("test", "told"),
    [
        (f"assert f(0) == 0\n{HIDDEN}", "passes the check that you can see, but fails a hidden test."),
        (HIDDEN, "This answer did not pass the tests.\n"),
        (f"print('Trying')\n{HIDDEN}", "This answer did not pass the tests.\n"),
        (f"assert f(2) == 2, 'two'\n{HIDDEN}", "Running your sheet shows:\n```\nAssertionError: two"),
        ("0.5 * (f(0) == 0) + 0.5 * (f(1) == 1)", "The tests gave this answer 0.5 of 1 points.\n"),
    ],
)
def test_the_feedback_says_only_what_is_known(tmp_path, test, told):
    _, mark = runner_for(sheet_of(("answer", "f = abs"), ("visible", test)), tmp_path, confined=False)
    (result,) = mark(a0="f = lambda x: 0").marks
    assert told in "".join(f"{cell.source}\n" for cell in why_lost(RecordedMark(**vars(result))))
