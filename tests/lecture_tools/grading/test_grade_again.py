"""Marking by hand, grading again, and the options of `lecture grade`."""

import csv
import random
import subprocess
import sys

import pytest

from lecture_tools.cli import main
from lecture_tools.grading.run.run_sheet import Runner
from tests.helpers.tiny_sheet import cell, exercise, quiz, save
from tests.lecture_tools.grading.classroom import answered, grade, hand_in, mark, page, results, table, zipped

pytestmark = pytest.mark.grading

WRONG = "def square(x):\n    return 0"


def nbgrader(root, *arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=root / "out/course", check=True)


def test_marks_given_by_hand_last_until_the_answer_changes(tmp_path, monkeypatch):
    ann, bob = answered(why="Signs cancel."), answered(why="It just is.", square=WRONG)
    hand_in(tmp_path / "in", {"ann/a.ipynb": ann, "bob/b.ipynb": bob})
    assert grade(tmp_path) == 0
    assert results(tmp_path) == {"ann": ("3", "needs_marking"), "bob": ("1", "needs_marking")}

    mark(tmp_path, "ann", "why", 3.5, "Name the <rule>.")
    mark(tmp_path, "bob", "why", 0)
    mark(tmp_path, "bob", "square_check", 1)
    with monkeypatch.context() as patch:
        patch.delattr(Runner, "judge")  # nothing has changed, so nothing runs
        assert grade(tmp_path) == 0
    marked = {"ann": ("6.5", "graded"), "bob": ("2", "graded")}
    assert results(tmp_path) == marked
    assert "Name the &lt;rule&gt;." in page(tmp_path, "ann")

    cell(ann, "why").source += " \r\n"
    hand_in(tmp_path / "in", {"ann/a.ipynb": ann})
    assert grade(tmp_path, "--seed", "5") == 0
    assert results(tmp_path) == marked

    changed = {"ann/a.ipynb": answered(why="Minus times minus."), "bob/b.ipynb": answered(bob, square="pass")}
    hand_in(tmp_path / "in", changed)
    assert grade(tmp_path, "--student", "ann") == 0
    assert results(tmp_path) == marked | {"ann": ("3", "needs_marking")}
    assert "why has changed since it was given 3.5" in table(tmp_path)[0]["note"]
    assert "rule" not in page(tmp_path, "ann")
    for options in [], ["--student", "bob"]:
        assert grade(tmp_path, *options) == 0
        assert results(tmp_path)["bob"] == ("1", "needs_marking")


def test_nbgraders_own_commands_work_in_the_course_folder(tmp_path):
    hand_in(tmp_path / "in", {"ann/a.ipynb": answered(square=WRONG, why="Signs.")})
    assert grade(tmp_path) == 0
    mark(tmp_path, "ann", "why", 4)
    hand_in(tmp_path / "out/course/submitted", {"bob/quiz/quiz_exercises.ipynb": answered()})
    nbgrader(tmp_path, "autograde", "quiz")
    nbgrader(tmp_path, "export")
    with (tmp_path / "out/course/grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(file)}
    assert scores == {"ann": ("5.0", "7.0"), "bob": ("3.0", "7.0")}


def test_the_seed_chooses_the_hidden_inputs_and_is_remembered_with_the_source(tmp_path, capsys):
    secret = random.Random(1).randrange(10**6, 10**7)
    hand_in(tmp_path / "in", {"ann/a.ipynb": answered(square=f"square = lambda x: {secret**2}")})
    assert grade(tmp_path, "--seed", "1") == 0
    assert main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out"), "--no-sandbox"]) == 0
    assert results(tmp_path) == {"ann": ("3", "graded")}
    assert capsys.readouterr().out.count("(seed 1)") == 2
    assert grade(tmp_path, "--seed", "2") == 0
    assert results(tmp_path) == {"ann": ("1", "graded")}

    before, longer = table(tmp_path), quiz()
    longer.cells += exercise("cube", "x**3", 1)
    save(longer, tmp_path / "private/quiz_solutions.ipynb")
    assert grade(tmp_path) == 1
    assert "gained or lost graded cells" in capsys.readouterr().err
    assert table(tmp_path) == before


def test_namesakes_stay_apart_with_their_ids_and_late_flags(tmp_path, capsys):
    files = {
        "leeann_11_901_quiz.ipynb": answered(),
        "leeann_LATE_12_902_quiz-1.ipynb": answered(square=WRONG),
    }
    hand_in(tmp_path, {"submissions.zip": zipped(files)})
    assert grade(tmp_path, submissions="submissions.zip") == 0
    columns = ["student", "score", "name", "platform_id", "late"]
    assert [[row[column] for column in columns] for row in table(tmp_path)] == [
        ["leeann_11", "3", "leeann", "11", "no"],
        ["leeann_12", "1", "leeann", "12", "yes"],
    ]
    for wanted, message in [("leeann", "2 students are called"), ("bob", "no students are called")]:
        assert grade(tmp_path, "--student", wanted, submissions="submissions.zip") == 1
        assert message in capsys.readouterr().err


def test_a_broken_test_stops_the_batch_before_anyone_gets_a_zero(tmp_path, capsys):
    broken = quiz()
    cell(broken, "square_check").source += "\nimport no_such_module"
    save(broken, tmp_path / "private/quiz.ipynb")
    hand_in(tmp_path / "in", {"ann/a.ipynb": answered()})
    assert grade(tmp_path) == 1
    assert "the solution itself fails square_check (ModuleNotFoundError" in capsys.readouterr().err
    assert not (tmp_path / "out/grades.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing --out out", "there is no folder or zip"),
        ("in/ann/a.ipynb --out out", "neither a folder nor a whole zip"),
        ("papers --out out", "holds no submission"),
        ("in --out in/out", "must be separate"),
        ("in --out papers", "did not write"),
        ("in --out out --seed -1", "--seed takes"),
        ("in --out out --source missing", "there is no folder"),
        ("in --out out --source papers", "holds no solution notebook"),
    ],
)
def test_a_mistaken_command_gets_one_message_and_writes_nothing(
    tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(hand_in(tmp_path, {"in/ann/a.ipynb": answered(), "papers/thesis.tex": b"Mine"}))
    before = set(tmp_path.rglob("*"))
    assert main(["grade", *arguments.split(), "--no-sandbox"]) == 1
    assert message in capsys.readouterr().err
    assert set(tmp_path.rglob("*")) == before
