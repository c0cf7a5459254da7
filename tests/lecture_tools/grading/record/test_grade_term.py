"""A marks folder from week to week. A stand-in takes the place of the kernel."""

import shutil
from unittest import mock

import pytest

from lecture_tools.notebook.make_sheet import make_sheet
from tests.helpers.tiny_sheet import cell, quiz, save
from tests.lecture_tools.grading.classroom import (
    answered,
    cubed,
    cubes,
    follow,
    gradebook,
    hand_in,
    line,
    mark,
    page,
    results,
    run,
    scores,
    table,
    type_marks,
    untouched,
    without_kernels,
    zipped,
)

pytestmark = pytest.mark.grading

WRONG = "def square(x):\n    return 0"
ANN, BOB = "leeann_11", "roebob_12"
WEEK_ONE = {f"{ANN}_901_a.ipynb": answered(why="Signs cancel."), f"{BOB}_902_a.ipynb": answered(square=WRONG)}
WEEK_TWO = {
    f"{ANN}_903_all.zip": zipped({"quiz.ipynb": untouched(), "cubes.ipynb": cubed()}),
    "roebob_LATE_12_904_all.zip": zipped({"quiz.ipynb": answered(), "cubes.ipynb": cubed("cube = abs")}),
}


@pytest.fixture
def root(tmp_path, capsys):
    """After week one, in which Ann has 6.5 and Bob 1 for a private quiz."""
    save(quiz(), tmp_path / "private/quiz_solutions.ipynb")
    with without_kernels(tmp_path):
        assert run(tmp_path, WEEK_ONE, "--source", tmp_path / "private") == 0
        mark(tmp_path, ANN, "why", 3.5, "Name the rule.")
        capsys.readouterr()
        yield tmp_path


@pytest.mark.parametrize("options", [[], ["--sheet", "04"], ["--sheet", "4"]])
def test_sheets_that_are_zipped_along_change_no_mark(root, options):
    assert run(root, WEEK_TWO, *options) == 0
    assert [(row["score"], row["late"]) for row in table(root)] == [
        ("5", "no"),
        ("6.5", "no"),
        ("0", "yes"),
        ("1", "no"),
    ]
    assert line(root, ANN, "why")["comment"] == "Name the rule."
    assert [list(row.values()) for row in table(root, "totals.csv")] == [
        [ANN, "leeann", "5", "6.5", "11.5", "12", ""],
        [BOB, "roebob", "0", "1", "1", "12", ""],
    ]


def test_the_printed_command_regrades_and_hand_marks_return_with_their_answer(root, capsys):
    assert run(root, WEEK_TWO) == 0
    assert follow(capsys.readouterr().out, "--sheet quiz") == 0
    assert f"{ANN}, quiz: 6.5 of 7 -> 0 of 7 so far, other answers were handed in" in capsys.readouterr().out
    assert (scores(root)[ANN, "quiz"], scores(root)[BOB, "quiz"]) == ("0", "3")
    assert run(root, WEEK_ONE) == 0
    assert follow(capsys.readouterr().out, f"--student {ANN}") == 0
    assert scores(root)[ANN, "quiz"] == "6.5" and "Name the rule." in page(root, ANN)
    history = [
        row["after"]
        for row in table(root, "history.csv")
        if (row["student"], row["assignment"]) == (ANN, "quiz")
    ]
    assert history == ["3 of 7 so far", "6.5 of 7", "0 of 7 so far", "6.5 of 7"]


def test_a_changed_answer_loses_its_comment_and_keeps_a_note_until_it_is_marked(root):
    changed = {f"{ANN}_905_a.ipynb": answered(why="Minus times minus.")}
    for _ in range(2):
        assert run(root, changed) == 0
        assert "why has changed since it was given 3.5" in table(root)[0]["note"]
    mark(root, ANN, "why", 4)
    assert run(root, changed) == 0
    assert (table(root)[0]["score"], table(root)[0]["note"]) == ("7", "")
    assert "Name the rule." not in page(root, ANN)


@pytest.mark.parametrize("options", [[], ["--sheet", "quiz"]])
@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("a.ipynb", b"{"),
        ("a.ipynb", {"cells": []}),
        ("a.zip", zipped({"a.ipynb": answered(), "b.ipynb": answered(square=WRONG)})),
    ],
    ids=["damaged", "another", "two versions"],
)
def test_a_file_that_cannot_be_graded_replaces_no_mark(root, capsys, name, file, options):
    assert run(root, {f"{ANN}_905_{name}": file, f"{BOB}_902_a.ipynb": answered()}, *options) == 0
    assert results(root) == {ANN: ("6.5", "graded"), BOB: ("3", "graded")}
    assert f"Left alone: quiz of {ANN}" in capsys.readouterr().out
    assert "for an earlier file" in table(root)[0]["note"]


def test_each_sheet_keeps_its_source_and_seed(root, capsys):
    other = cubes()
    other.cells[0].source = "## The third power, in a sheet of the teacher's own"
    save(other, root / "other/powers.ipynb")
    handed_in = cubed()
    handed_in.cells[0].source = other.cells[0].source
    assert run(root, {f"{ANN}_903_a.ipynb": handed_in}, "--source", root / "other", "--seed", 5) == 0
    assert run(root, {f"{BOB}_904_a.ipynb": cubed()}) == 0
    expected = {(ANN, "quiz"): "6.5", (BOB, "quiz"): "1", (ANN, "powers"): "5", (BOB, "04_cubes"): "5"}
    assert scores(root) == expected
    capsys.readouterr()
    assert run(root, WEEK_ONE) == 0
    assert "Trying the tests" not in capsys.readouterr().out
    shutil.rmtree(root / "private")
    assert run(root, {f"{BOB}_904_a.ipynb": cubed()}) == 0
    assert scores(root) == expected


def test_another_sheet_with_the_same_name_is_refused_but_a_moved_one_is_not(root, capsys):
    (root / "private").rename(root / "moved")
    assert run(root, WEEK_ONE, "--source", root / "moved") == 0
    assert run(root, WEEK_ONE) == 0
    assert "Left" not in capsys.readouterr().out
    other = quiz()
    cell(other, "square_check").metadata.nbgrader.points = 9
    save(other, root / "other/quiz.ipynb")
    assert run(root, WEEK_ONE, "--source", root / "other") == 1
    assert "rename it" in capsys.readouterr().err
    assert scores(root)[ANN, "quiz"] == "6.5"


def test_an_amended_question_is_not_taken_for_an_answer(root):
    amended = answered(quiz(), question="Why is no square negative?", imports="import math as m")
    save(amended, root / "private/quiz_solutions.ipynb")
    assert run(root, WEEK_ONE) == 0
    assert results(root) == {ANN: ("6.5", "graded"), BOB: ("1", "graded")}


def test_stricter_checks_wait_until_the_sheet_is_named(root, capsys):
    download = {f"{ANN}_903_a.ipynb": cubed("cube = lambda x: abs(x) ** 3")}
    assert run(root, download) == 0
    stricter = cubes()
    stricter.cells[-1].source += "\nassert cube(-1) == -1"
    save(stricter, root / "course/solutions/04_cubes_solutions.ipynb")
    assert run(root, download) == 0
    assert scores(root)[ANN, "04_cubes"] == "5" and "--sheet 04_cubes" in capsys.readouterr().out
    assert run(root, download, "--sheet", "04") == 0
    assert scores(root)[ANN, "04_cubes"] == "0"


def test_a_new_library_counts_as_an_upgrade(root, capsys):
    with mock.patch("lecture_tools.grading.assignments.code_digest", lambda: "other files"):
        assert run(root, WEEK_ONE) == 0
    assert "the course's checks may have changed" in capsys.readouterr().out


def test_code_only_holds_for_its_own_sheet_and_can_be_undone(root):
    assert run(root, WEEK_ONE, "--code-only") == 0
    assert run(root, WEEK_TWO) == 0
    assert [(r["score"], r["max_score"], r["status"]) for r in table(root) if r["assignment"] == "quiz"] == [
        ("3", "3", "graded"),
        ("1", "3", "graded"),
    ]
    assert "Signs" not in page(root, ANN)
    assert run(root, WEEK_ONE) == 0
    assert scores(root)[ANN, "quiz"] == "6.5"


def test_files_that_the_teacher_adds_or_edits_are_kept(root, capsys):
    added = dict.fromkeys(["grades.xlsx", ".~lock.grades.csv#", "~$marks.csv", "feedback/notes.txt"], b"Mine")
    edited = dict.fromkeys(["grades.csv", f"feedback/{ANN}.html"], b"Edited")
    hand_in(root / "out", added | edited)
    for _ in range(2):
        assert run(root, WEEK_ONE) == 0
    (kept,) = (root / "out/kept").iterdir()
    assert {p.relative_to(kept).as_posix(): p.read_bytes() for p in kept.rglob("*.*")} == edited
    assert all((root / "out" / name).read_bytes() == b"Mine" for name in added)
    assert "Replaced: grades.csv" in capsys.readouterr().out


@pytest.mark.parametrize(("delimiter", "score"), [(",", "1.5"), (";", "1,5"), ("\t", " 1.50")])
def test_marks_typed_into_the_table_count_and_reach_formgrader(root, delimiter, score):
    type_marks(
        root, {(BOB, "quiz", "square"): {"score": score, "comment": "=1+1\nÜben!"}}, delimiter=delimiter
    )
    for _ in range(2):
        assert run(root, {f"{ANN}_903_a.ipynb": cubed()}) == 0
    assert (scores(root)[ANN, "quiz"], scores(root)[BOB, "quiz"]) == ("6.5", "2.5")
    assert line(root, BOB, "square")["comment"] == "'=1+1\nÜben!"
    with gradebook(root) as book:
        assert book.find_submission("quiz", BOB).score == 2.5
        assert book.find_comment("square", "quiz_exercises", "quiz", BOB).comment == "=1+1\nÜben!"
    type_marks(root, {(BOB, "quiz", "square"): {"score": ""}})
    assert run(root, WEEK_ONE) == 0
    assert scores(root)[BOB, "quiz"] == "1"


def test_a_mark_typed_into_an_outdated_table_goes_to_the_answer_that_it_showed(root):
    assert run(root, WEEK_ONE) == 0
    outdated = table(root, "marks.csv")
    assert run(root, {f"{ANN}_905_a.ipynb": answered(why="No idea."), f"{BOB}_906_a.ipynb": answered()}) == 0
    type_marks(root, {(ANN, "quiz", "why"): {"score": "4"}}, outdated)
    assert run(root, {f"{BOB}_906_a.ipynb": answered()}) == 0
    assert results(root) == {ANN: ("3", "needs_marking"), BOB: ("3", "graded")}
    assert run(root, WEEK_ONE, "--student", ANN) == 0
    assert scores(root)[ANN, "quiz"] == "7"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"score": "35"}, "not from 0 to 4"),
        ({"score": "3. Mai"}, "not a number"),
        ({"comment": "Schön"}, "UTF-8"),
    ],
)
def test_a_slip_in_the_table_is_named_and_nothing_is_erased(root, capsys, cells, message):
    type_marks(root, {(ANN, "quiz", "why"): cells}, encoding="cp1252")
    typed = (root / "out/marks.csv").read_bytes()
    assert run(root, WEEK_ONE) == 1
    error = capsys.readouterr().err
    assert message in error and f"({ANN}, why)" in error
    assert (root / "out/marks.csv").read_bytes() == typed


def test_moodles_new_numbers_make_no_new_students(root):
    def named(number):
        return f"Eve Poe_{number}_assignsubmission_file/a"

    assert run(root, {f"{named(31)}.ipynb": answered(square=WRONG)}) == 0
    assert run(root, {f"{named(57)}.ipynb": answered(), f"{named(57)}2.ipynb": cubed()}) == 0
    (eve,) = (row for row in table(root, "totals.csv") if row["name"] == "Eve Poe")
    assert (eve["quiz"], eve["04_cubes"], eve["total"]) == ("1", "5", "6")


def test_on_moodle_an_untouched_sheet_gives_way_when_it_is_due(root):
    folder = {"Eve_31_assignsubmission_file/a.ipynb": answered()}
    folder["Eve_31_assignsubmission_file/b.ipynb"] = make_sheet(cubes(), root / "cubes.ipynb")
    assert run(root, folder) == 0
    assert run(root, {"Eve_57_assignsubmission_file/a.ipynb": cubed()}) == 0
    assert [row["total"] for row in table(root, "totals.csv") if row["name"] == "Eve"] == ["8"]


def test_a_forgotten_source_does_not_make_a_zipped_sheet_the_only_one(root, capsys):
    unknown = cubed()
    unknown.cells[1].update(source="root = 1", metadata={"nbgrader": {"grade_id": "root"}})
    unknown.cells = unknown.cells[1:2]
    assert run(root, {f"{ANN}_903_a.zip": zipped({"a.ipynb": unknown, "b.ipynb": untouched()})}) == 0
    assert scores(root)[ANN, "quiz"] == "6.5" and "--source" in capsys.readouterr().out


def test_a_student_whom_nbgrader_removes_is_gone_but_for_the_history(root):
    assert run(root, WEEK_ONE) == 0
    with gradebook(root) as book:
        book.remove_student(ANN)
    assert run(root, {f"{BOB}_904_a.ipynb": cubed()}) == 0
    assert list(results(root)) == [BOB]
    assert any("Name the rule." in row["details"] for row in table(root, "history.csv") if not row["after"])


def test_a_row_without_a_key_fills_a_gap_or_is_named(root, capsys):
    lines = [dict(list(row.items())[:5]) for row in table(root, "marks.csv")]
    type_marks(root, {(BOB, "quiz", "why"): {"score": "2"}, (ANN, "quiz", "why"): {"score": "1"}}, lines)
    assert run(root, WEEK_ONE) == 1
    assert capsys.readouterr().err.count("it has no key") == 1
    type_marks(root, {(BOB, "quiz", "why"): {"score": "2"}}, lines)
    assert run(root, WEEK_ONE) == 0
    assert (scores(root)[ANN, "quiz"], scores(root)[BOB, "quiz"]) == ("6.5", "3")


def test_a_student_who_hands_in_another_sheet_is_listed(root, capsys):
    assert run(root, WEEK_ONE | {f"{BOB}_902_a.ipynb": cubed()}, "--sheet", "04") == 0
    assert [row["status"] for row in table(root) if row["assignment"] == "04_cubes"] == [
        "wrong_notebook",
        "graded",
    ]
    assert run(root, WEEK_ONE, "--sheet", "05") == 1
    assert "name one of 04_cubes, quiz" in capsys.readouterr().err
