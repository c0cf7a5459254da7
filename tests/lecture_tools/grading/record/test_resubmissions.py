"""What becomes of a mark when other work is handed in, or when an old download is graded again."""

import shutil
from unittest import mock

import pytest
from nbformat.v4 import new_markdown_cell

from lecture_tools.cli import main
from lecture_tools.grading import grade
from lecture_tools.grading.export.run_summary import quoted_for_windows
from lecture_tools.grading.record.formgrader import Gradebook
from lecture_tools.notebook import files
from tests.helpers.tiny_sheet import quiz, save
from tests.lecture_tools.grading.classroom import (
    SQUARE,
    answered,
    follow,
    hand_in,
    inserted,
    line,
    mark,
    page,
    results,
    run,
    table,
    type_marks,
    untouched,
    without_kernels,
    zipped,
)

pytestmark = pytest.mark.grading

WRONG = "def square(x):\n    return 0"


@pytest.fixture
def root(tmp_path):
    save(quiz(), tmp_path / "private/quiz.ipynb")
    with without_kernels(tmp_path):
        yield tmp_path


def grade_quiz(root, download, *options):
    assert run(root, download, "--source", root / "private", *options) == 0


@pytest.mark.parametrize(
    ("sheet", "score"),
    [
        (answered(square=f"# Once more.\n{SQUARE}  # the power"), "0.5"),
        (answered(square=SQUARE.replace("\n", "\n\n    # why not\n   \n")), "0.5"),
        (inserted(answered(), "square", "# A cell of comments."), "0.5"),
        (answered(square=SQUARE.replace("x**2", "x * x")), ""),
        (answered(square=f"{SQUARE}\ntext = '# no comment'"), ""),
        (answered(square=WRONG), ""),
        (answered(untouched(), why="Only this."), ""),
    ],
    ids=["comments", "blank lines", "a cell of comments", "other code", "a string", "wrong", "removed"],
)
def test_a_lowered_mark_survives_comments_and_any_other_change_waits(root, sheet, score):
    grade_quiz(root, {"ann/a.ipynb": answered()})
    type_marks(root, {("ann", "quiz", "square"): {"score": "0.5", "comment": "Use a loop."}})
    for _ in range(2):
        grade_quiz(root, {"ann/a.ipynb": sheet})
        assert line(root, "ann", "square")["score"] == score
        assert ("Use a loop." in page(root, "ann")) == bool(score)
    assert results(root)["ann"][1] == ("graded" if score else "needs_marking")


def test_a_written_answer_keeps_its_mark_over_blank_lines_but_not_over_a_heading(root):
    grade_quiz(root, {"ann/a.ipynb": answered(why="Signs.\nThey cancel.")})
    outdated = table(root, "marks.csv")
    grade_quiz(root, {"ann/a.ipynb": answered(why="Signs.\n\nThey cancel.")})
    type_marks(root, {("ann", "quiz", "why"): {"score": "3"}}, outdated)
    grade_quiz(
        root, {"ann/a.ipynb": inserted(answered(why="Signs."), "why", new_markdown_cell("They cancel."))}
    )
    assert line(root, "ann", "why")["score"] == "3"
    grade_quiz(root, {"ann/a.ipynb": answered(why="# Not so\nSigns.\nThey cancel.")})
    assert line(root, "ann", "why")["score"] == ""


@pytest.mark.parametrize("options", [[], ["--sheet", "quiz"], ["--seed", "3"]], ids=str)
def test_replaced_work_returns_only_with_student(root, capsys, options):
    first = {"Ann O'Lee/a.ipynb": answered(square=WRONG), "bob/a.ipynb": answered()}
    grade_quiz(root, first)
    grade_quiz(root, {"Ann O'Lee/a.ipynb": answered()})
    grade_quiz(root, first, *options)
    assert results(root)["Ann O'Lee"] == ("3", "graded")
    assert follow(capsys.readouterr().out, "--student") == 0
    assert results(root)["Ann O'Lee"] == ("1", "graded")


def test_canvas_tells_an_older_download_that_was_never_graded(root):
    grade_quiz(root, {"leeann_LATE_11_950_a.ipynb": answered()})
    for older in answered(square=WRONG), answered(), b"{":
        grade_quiz(root, {"leeann_11_901_a.ipynb": older})
        assert [(row["score"], row["late"], row["note"]) for row in table(root)] == [("3", "yes", "")]


def test_a_damaged_file_that_was_replaced_is_not_held_against_the_new_one(root):
    for file in b"{", answered(), b"{":
        grade_quiz(root, {"ann/a.ipynb": file})
    assert (table(root)[0]["score"], table(root)[0]["note"]) == ("3", "")


def test_a_name_that_canvas_has_corrected_keeps_its_marks(root):
    grade_quiz(root, {"leeann_11_901_a.ipynb": answered()})
    mark(root, "leeann_11", "square_check", 1)
    grade_quiz(root, {"roeann_11_902_a.ipynb": answered()})
    assert results(root) == {"leeann_11": ("2", "graded")}


def test_a_damaged_file_or_one_regrade_raises_nobodys_maximum(root):
    download = {"ann/a.ipynb": answered(), "bob/a.ipynb": answered(), "cem/a.ipynb": answered()}
    download["eve/a.ipynb"] = b"{"
    grade_quiz(root, download, "--code-only")
    assert [row["max_score"] for row in table(root)] == ["3"] * 4
    assert [row["max_total"] for row in table(root, "totals.csv")] == ["3"] * 4
    grade_quiz(root, download, "--student", "bob")
    assert [row["max_total"] for row in table(root, "totals.csv")] == ["3"] * 4


def test_deciding_what_a_download_may_change_writes_nothing(root):
    grade_quiz(root, {"ann/a.ipynb": answered(), "bob/a.ipynb": answered(), "eve/a.ipynb": answered()})
    shutil.move(root / "private", root / "moved")
    download = {"ann/a.ipynb": answered(square=WRONG), "bob/a.ipynb": b"{", "cem/a.ipynb": b"{"}
    download |= {"eve/a.ipynb": answered()}
    plans, make_plan = [], grade.Plan

    def plan_without_writing(*arguments):
        with (
            mock.patch.multiple(Gradebook, store=None, show=None, commit=None),
            mock.patch.object(files, "write_file", None),
        ):
            plans.append(make_plan(*arguments))
        return plans[0]

    with mock.patch.object(grade, "Plan", plan_without_writing):
        assert run(root, download, "--source", root / "moved", "--sheet", "quiz") == 0
    assert {type(update).__name__ for update in plans[0].updates} == {"Put", "Forget", "Amend", "MoveSource"}
    assert [job.row.key for job in plans[0].jobs] == [("ann", "quiz")]


def test_the_printed_command_works_with_awkward_paths(root, capsys):
    folder = hand_in(root / "R&D (it's 1)", {"a.zip": zipped({"ann/a.ipynb": answered(square=WRONG)})})
    grade_quiz(root, {"ann/a.ipynb": answered(square=WRONG)})
    grade_quiz(root, {"ann/a.ipynb": answered()})
    assert main(["grade", str(folder / "a.zip"), "--out", str(root / "out")]) == 0
    assert follow(capsys.readouterr().out, "--student") == 0
    assert results(root) == {"ann": ("1", "graded")}


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\Users\zoë\week1.zip", r"C:\Users\zoë\week1.zip"),
        (r"C:\My marks", r'"C:\My marks"'),
        ("R&D", '"R&D"'),
        ("O'Neil_31", '"O\'Neil_31"'),
        ("My marks\\", r'"My marks\\"'),
    ],
)
def test_windows_gets_double_quotes(word, quoted):
    assert quoted_for_windows(word) == quoted
