"""An ordinary slip of the teacher's gives the right marks, or stops the run."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from lecture_tools.cli import main
from lecture_tools.grading.assignments import read_assignments
from lecture_tools.grading.intake.earlier_editions import stamped
from lecture_tools.notebook.make_sheet import make_sheet
from tests.helpers.tiny_sheet import cell, quiz, save
from tests.lecture_tools.grading.classroom import (
    answered,
    cubed,
    cubes,
    hand_in,
    line,
    page,
    results,
    run,
    scores,
    table,
    type_marks,
    without_kernels,
)

pytestmark = pytest.mark.grading

ROOT = Path(__file__).parents[4]
WEEK_ONE = {f"{name}/a.ipynb": answered(why=f"Says {name}.") for name in ("ann", "bob", "cem")}
WEEK_TWO = {"ann/a.ipynb": cubed(), "bob/a.ipynb": cubed()}
ANN = "ann", "quiz", "why"


@pytest.fixture
def root(tmp_path):
    save(quiz(), tmp_path / "private/quiz.ipynb")
    with without_kernels(tmp_path):
        assert run(tmp_path, WEEK_ONE, "--source", tmp_path / "private") == 0
        yield tmp_path


def drop(root, *options):
    return main(["drop", str(root / "out"), *options])


def all_text(root):
    names = ["grades.csv", "marks.csv", "totals.csv", "report.html", "rubrics.html", "feedback/*"]
    return "".join(path.read_text("utf-8") for name in names for path in (root / "out").glob(name))


def set_points(root, points):
    solution = quiz()
    cell(solution, "why").metadata.nbgrader.points = points
    save(solution, root / "private/quiz.ipynb")


def test_a_sheet_that_nobody_has_worked_on_gets_no_row(root, capsys):
    zipped_along = WEEK_ONE | {"ann/b.ipynb": make_sheet(cubes(), root / "cubes.ipynb")}
    for download in WEEK_ONE, zipped_along:
        assert run(root, download, "--sheet", "04") == 1
        assert "nobody has handed in work on 04_cubes" in capsys.readouterr().err
        assert run(root, download) == 0
        assert "cubes" not in all_text(root)


def test_a_dropped_sheet_leaves_every_page_and_returns_with_its_marks(root):
    assert run(root, WEEK_TWO) == 0
    type_marks(root, {ANN: {"score": "4", "comment": "Good."}})
    assert drop(root, "--sheet", "quiz") == 0
    assert run(root, WEEK_ONE) == 0
    assert "quiz" not in all_text(root) and not (root / "out/feedback/cem.html").exists()
    assert [row["max_total"] for row in table(root, "totals.csv")] == ["5", "5"]
    assert ("ann", "7 of 7", "") in [
        (r["student"], r["before"], r["after"]) for r in table(root, "history.csv")
    ]
    assert run(root, WEEK_ONE, "--sheet", "quiz") == 0
    assert scores(root)["ann", "quiz"] == "7" and "Good." in page(root, "ann")


def test_a_dropped_student_stays_out_until_they_are_named_or_hand_in_new_work(root, capsys):
    assert drop(root, "--student", "bob") == 0
    assert run(root, WEEK_ONE, "--sheet", "quiz") == 0
    assert "bob" not in all_text(root) and "Left out: bob" in capsys.readouterr().out
    assert run(root, WEEK_TWO) == 0
    assert ("bob", "04_cubes") in scores(root) and ("bob", "quiz") not in scores(root)
    assert run(root, WEEK_ONE, "--student", "bob") == 0
    assert scores(root)["bob", "quiz"] == "3"


def test_drop_follows_a_student_through_moodles_numbers_and_refuses_what_is_not_there(root, capsys):
    assert run(root, {"Eve_31_assignsubmission_file/a.ipynb": answered()}) == 0
    assert run(root, {"Eve_57_assignsubmission_file/a.ipynb": cubed()}) == 0
    assert drop(root, "--student", "Eve_31") == 0
    assert "Eve" not in all_text(root)
    assert drop(root, "--student", "zoe") == drop(root, "--sheet", "07") == 1
    assert main(["drop", str(root / "private"), "--sheet", "quiz"]) == 1
    said = capsys.readouterr().err
    assert "no students are called" in said and "name one of quiz" in said and "not a marks folder" in said


@pytest.mark.parametrize("points", [2, 8])
def test_a_hand_mark_waits_when_its_points_change_and_returns_with_them(root, capsys, points):
    type_marks(root, {ANN: {"score": "3", "comment": "Good."}, ("bob", "quiz", "why"): {"score": "0"}})
    set_points(root, points)
    assert run(root, WEEK_ONE, "--student", "cem") == 1
    assert "without --student" in capsys.readouterr().err
    assert run(root, {"cem/a.ipynb": WEEK_ONE["cem/a.ipynb"]}) == 0
    assert {row["max_score"] for row in table(root)} == {str(3 + points)}
    waiting = line(root, "ann", "why")
    assert (waiting["score"], waiting["comment"], results(root)["bob"]) == ("", "Good.", ("3", "graded"))
    assert waiting["note"] == f"why was given 3 of 4, and is now worth {points}"
    type_marks(root, {ANN: {"score": "1.5"}})
    for other_points, expected in (points, "1.5"), (4, "3"), (points, "1.5"):
        set_points(root, other_points)
        assert run(root, WEEK_ONE) == 0
        assert line(root, "ann", "why")["score"] == expected


def test_code_only_is_the_same_for_the_whole_class(root, capsys):
    assert run(root, WEEK_ONE, "--student", "bob", "--code-only") == 1
    assert run(root, {"ann/a.ipynb": WEEK_ONE["ann/a.ipynb"]}, "--code-only") == 0
    assert run(root, {"bob/a.ipynb": answered(why="Later.")}, "--sheet", "quiz", "--student", "bob") == 0
    assert run(root, {"dia/a.ipynb": answered(why="Late.")}, "--sheet", "quiz") == 0
    assert [row["max_score"] for row in table(root)] == ["3"] * 4
    assert "left out, as for the rest of the class" in capsys.readouterr().out
    assert run(root, WEEK_ONE) == 0
    assert [row["max_score"] for row in table(root)] == ["7"] * 4


def test_a_comment_without_a_score_makes_a_changed_answer_wait(root):
    type_marks(root, {("ann", "quiz", "square"): {"comment": "Use a product."}})
    changed = {"ann/a.ipynb": answered(square="square = lambda x: x * x")}
    assert run(root, changed) == 0
    waiting = line(root, "ann", "square")
    assert (
        waiting["score"] == ""
        and 'since your comment "Use a product." (its test now gives 2)' in waiting["note"]
    )
    type_marks(root, {("ann", "quiz", "square"): {"comment": "Better."}})
    assert run(root, changed) == 0
    assert line(root, "ann", "square")["score"] == "2"


def test_the_table_says_what_it_cannot_show_of_an_answer(root):
    pasted = answered(why="See ![image.png](attachment:image.png)")
    cell(pasted, "why").attachments = {"image.png": {"image/png": "AAAA"}}
    sheets = {"ann": answered(why="word " * 1000 + "end"), "bob": answered(why="word " * 8000 + "end")}
    sheets |= {"cem": pasted, "dia": answered(why="![a](data:image/png;base64,BBBB)")}
    assert run(root, {f"{name}/a.ipynb": sheet for name, sheet in sheets.items()}) == 0
    ann, bob, cem, dia = table(root, "marks.csv")[-4:]
    assert ann["answer"].endswith("end") and ann["note"] == ""
    assert len(bob["answer"]) < 32_767 and "read it in feedback/bob.html" in bob["note"]
    assert "word end" in page(root, "bob")
    for row, data in (cem, "AAAA"), (dia, "BBBB"):
        assert "holds a picture" in row["note"] and f'src="data:image/png;base64,{data}"' in page(
            root, row["student"]
        )


def test_a_teachers_copy_of_our_sheet_is_not_graded_with_our_tests(root, capsys):
    solution = cubes()
    solution.cells[0].source += " that is negative"
    save(solution, root / "other/powers.ipynb")
    handed_in = answered(stamped(read_assignments(root / "other")[0].sheet), cube="cube = abs")
    assert run(root, {"ann/a.ipynb": handed_in}) == 0
    assert ("ann", "04_cubes") not in scores(root) and "--source" in capsys.readouterr().out


def test_a_marks_folder_is_closed_to_other_accounts_and_to_git(root):
    assert os.name != "posix" or (root / "out").stat().st_mode & 0o077 == 0
    subprocess.run(["git", "init", "-q", root], check=True)
    assert subprocess.check_output(["git", "add", "-A", "--dry-run", "out"], cwd=root) == b""


def test_git_ignores_every_private_name_that_the_docs_use(tmp_path):
    names = set()
    for doc in ROOT.glob("docs/*.md"):
        for command in re.findall(
            r"lecture (?:grade|assign|drop|quiz|contest) [^`\n]*", doc.read_text("utf-8")
        ):
            names.update(
                re.findall(
                    r"(?:^lecture (?:grade|assign|contest)|--out|--source|--gradebook) ([a-z]\S*)", command
                )
            )
    assert {"marks", "my-solutions", "private", "week1.zip", "canvas.csv"} <= names
    paths = sorted(name if "." in name else f"{name}/file" for name in names)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / ".gitignore").write_bytes((ROOT / ".gitignore").read_bytes())
    assert subprocess.check_output(["git", "check-ignore", *paths], cwd=tmp_path, text=True).split() == paths


def test_a_folder_whose_check_table_has_an_old_import_still_opens(root, capsys):
    hand_in(root / "private", {"checks/quiz_checks.py": b"from lecture_lib.checks.common import labels"})
    type_marks(root, {ANN: {"score": "4"}})
    assert run(root, WEEK_TWO) == 0
    assert scores(root)["ann", "quiz"] == "7" and scores(root)["ann", "04_cubes"] == "5"
    assert "Import from `lecture_lib.checks` itself" in capsys.readouterr().out
