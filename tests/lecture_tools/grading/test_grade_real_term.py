"""With real kernels and processes: the manual's two weeks, killed runs, and folders of released versions."""

import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from lecture_tools.cli import main
from lecture_tools.grading.assignments import RELEASED, cell_digests
from lecture_tools.notebook.cell_roles import role
from lecture_tools.notebook.files import course_folder, read_notebook
from tests.helpers import released
from tests.helpers.tiny_sheet import quiz, save
from tests.lecture_tools.grading.classroom import (
    SQUARE,
    answered,
    grade,
    hand_in,
    inserted,
    mark,
    page,
    results,
    scores,
    table,
    type_marks,
    zipped,
)

pytestmark = pytest.mark.grading

TWO, THREE = "02_nearest_neighbors", "03_distances"
CANVAS = "Student,ID,Section,Sheet 2 (5),Sheet 3 (6)\n  Points Possible,,,24,10\nAnn,11,A,{},\nBob,12,A,{},\n"
BORROWED = 'NeighborClassifier = lambda k: KNearestNeighbors(k, metric="l1")'


def solved(name, notebooks=None, **changes):
    """A sheet with the solution's answers, except for `changes`, in which None leaves a cell untouched."""
    notebooks = notebooks or course_folder()
    sheet = read_notebook(notebooks / f"exercises/{name}_exercises.ipynb")
    answers = {c.id: c.source for c in read_notebook(notebooks / f"solutions/{name}_solutions.ipynb").cells}
    for cell in sheet.cells:
        if role(cell, "solution"):
            cell.source = changes.get(cell.metadata.nbgrader.grade_id, answers[cell.id]) or cell.source
    return sheet


@pytest.mark.sandbox
def test_the_two_weeks_of_the_manual(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[3] / "docs/grading.md").read_text(encoding="utf-8")
    commands = re.findall(r"(?m)^lecture (grade week.*)", manual)
    first, upload, second, extension = (shlex.split(c.replace("marks", "out")) for c in commands)
    week1 = {
        "leeann_11_901_a.ipynb": solved(TWO, NeighborClassifier=BORROWED),
        "roebob_12_902_a.ipynb": solved(TWO, k_nearest=None, NeighborClassifier=None),
    }
    folder = zipped({"a.ipynb": solved(TWO, effect_of_k="An island."), "b.ipynb": solved(THREE)})
    week2 = {"leeann_11_903_a.ipynb": solved(THREE), "roebob_LATE_12_904_all.zip": folder}
    files = {
        "week1.zip": zipped(week1),
        "week2.zip": zipped(week2),
        "canvas.csv": CANVAS.format("", "").encode(),
    }
    monkeypatch.chdir(hand_in(tmp_path, files))

    assert main(first) == 0
    assert results(tmp_path) == {"leeann_11": ("5", "needs_marking"), "roebob_12": ("3", "needs_marking")}
    assert "NeighborClassifier: the results are right, but" in table(tmp_path)[0]["note"]
    waiting = [tuple(line.values())[:3] for line in table(tmp_path, "marks.csv") if not line["score"]]
    type_marks(tmp_path, {line: {"score": "1.5", "comment": "Go on."} for line in waiting})
    assert main(upload) == 0
    assert Path("out/upload/canvas.csv").read_text(encoding="utf-8") == CANVAS.format(19, 12)

    assert main(second) == 0
    totals = table(tmp_path, "totals.csv")
    assert [row[TWO] for row in totals] == ["9.5", "6"]
    assert all(r["score"] == r["max_score"] for r in table(tmp_path) if r["assignment"] == THREE)
    assert main(extension) == 0
    assert "6 of 12 -> 9.5 of 12 so far, other answers were handed in" in capsys.readouterr().out
    assert page(tmp_path, "roebob_12").count("Go on.") == 1


def test_a_second_run_is_refused_and_a_killed_one_loses_nothing(tmp_path, monkeypatch, capsys):
    """It runs without the sandbox, so that a submission can signal through files."""
    started, gate = tmp_path / "started", tmp_path / "gate"
    waits = f"import os, time\nopen({str(started)!r}, 'w')\n"
    waits += f"while not os.path.exists({str(gate)!r}): time.sleep(0.1)"
    hand_in(tmp_path / "in", {"ann/a.ipynb": answered(why="Signs.")})
    startup = hand_in(
        tmp_path / "ipython", {"profile_default/startup/a.py": b"import math; math.floor = None"}
    )
    monkeypatch.setenv("IPYTHONDIR", str(startup))
    assert grade(tmp_path) == 0
    seed = re.search(r"\(seed \d+\)", capsys.readouterr().out)[0]
    mark(tmp_path, "ann", "why", 4)
    hand_in(
        tmp_path / "in", {"bob/a.ipynb": answered(double=f"{waits}\ndouble = lambda x: math.floor(2 * x)")}
    )

    command = [sys.executable, "-m", "lecture_tools", "grade", "in", "--out", "out", "--timeout", "600"]
    command.append("--no-sandbox")
    for name in {"SIGHUP", "SIGKILL", "SIGTERM"} & set(dir(signal)):
        if signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
            continue  # Under nohup, the grader would ignore it too, and this test would wait for ever.
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
            while not started.exists():
                assert process.poll() is None
                time.sleep(0.1)
            kernels = psutil.Process(process.pid).children(recursive=True)
            refused = grade(tmp_path)
            process.send_signal(getattr(signal, name))
        assert refused == 1 and "another `lecture grade` is running" in capsys.readouterr().err
        for _ in range(600):
            if not (kernels := [k for k in kernels if k.is_running() and k.status() != "zombie"]):
                break
            time.sleep(0.1)
        assert not kernels
        started.unlink()
    gate.touch()
    assert grade(tmp_path) == 0
    assert results(tmp_path) == {"ann": ("7", "graded"), "bob": ("3", "graded")}
    said = capsys.readouterr().out
    assert seed in said and "3 of 7 so far -> 7 of 7, marked in Formgrader" in said


def marks_and_comments(root):
    """What both tables say of the marks, in the columns that every release has and in any order."""
    grades = {tuple(row.values())[:9] for row in table(root)}
    marks = {(*tuple(line.values())[:5], line.get("comment")) for line in table(root, "marks.csv")}
    return grades, {line[:5] for line in marks}, {line for line in marks if line[5]}


@pytest.mark.history
@pytest.mark.sandbox
@pytest.mark.parametrize(
    "commit",
    [
        released.FIRST,  # It passes through every migration, so the quick run has only this one.
        *[pytest.param(commit, marks=pytest.mark.slow) for commit in released.RELEASES[1:]],
    ],
)
def test_a_released_versions_folder_and_sheets_keep_every_mark(tmp_path, capsys, commit):
    release, out = released.unpack(tmp_path / "release", commit), tmp_path / "out"
    notebooks = release / "notebooks"
    for path in notebooks.glob("exercises/*.ipynb"):
        assert cell_digests(read_notebook(path)) <= set(RELEASED[path.name].split())
    week1 = {
        "müllerzoë_LATE_11_901_a.ipynb": solved(TWO, notebooks),
        "roebob_12_902_a.ipynb": solved(TWO, notebooks, NeighborClassifier=None, effect_of_k=None),
        "poeeve_13_903_a.ipynb": b"{",
        "gonegus_14_904_a.ipynb": inserted(solved(TWO, notebooks, k_nearest=None), "imports", "helper = 1"),
    }
    hand_in(tmp_path / "week1", week1)
    hand_in(tmp_path / "week2", {"roebob_12_904_a.ipynb": answered(why="Signs.")})
    source = save(quiz(), tmp_path / "private/quiz.ipynb").parent
    released.lecture(release, "grade", tmp_path / "week1", "--out", out)
    (tmp_path / "week1/gonegus_14_904_a.ipynb").unlink()  # His sheet has to be run again from the record.
    mark(tmp_path, "gonegus_14", "effect_of_k", 1, sheet=TWO)
    zoe = Path(table(tmp_path)[1]["feedback"]).stem
    mark(tmp_path, zoe, "effect_of_k", 1.5, "Sehr schön.", sheet=TWO)
    mark(tmp_path, "roebob_12", "k_nearest_check", 0.5, sheet=TWO)
    released.lecture(release, "grade", tmp_path / "week2", "--out", out, "--source", source)
    grades, marks, _ = marks_and_comments(tmp_path)
    expected = grades, marks, {("müllerzoë_11", TWO, "effect_of_k", "1.5", "2", "Sehr schön.")}

    for week in "week1", "week2":
        assert main(["grade", str(tmp_path / week), "--out", str(out)]) == 0
        assert marks_and_comments(tmp_path) == expected
    assert {row["sandbox"] for row in table(tmp_path) if row["score"]} == {"yes"}
    # Work that was graded outside the sandbox is run again at once. Other work waits for --sheet.
    had_sandbox = commit not in (released.FIRST, released.SECOND, released.THIRD)
    assert capsys.readouterr().out.count("Trying the tests") == (0 if had_sandbox else 2)
    assert main(["grade", str(tmp_path / "week1"), "--out", str(out), "--sheet", "02"]) == 0
    assert capsys.readouterr().out.count("Trying the tests") == (1 if had_sandbox else 0)
    assert marks_and_comments(tmp_path) == expected and scores(tmp_path)["roebob_12", TWO] == "3.5"
    assert "Sehr schön." in page(tmp_path, "müllerzoë_11")


@pytest.mark.history
@pytest.mark.slow
def test_a_term_goes_on_where_the_second_release_left_it(tmp_path):
    release = released.unpack(tmp_path / "release", released.SECOND)
    source = save(quiz(), tmp_path / "private/quiz.ipynb").parent
    wrong, lowered = answered(square="square = abs", why="One."), answered(why="Two.")
    hand_in(tmp_path / "first", {"ann/a.ipynb": wrong, "bob/a.ipynb": lowered})
    hand_in(tmp_path / "second", {"ann/a.ipynb": answered(why="One.")})
    released.lecture(release, "grade", tmp_path / "first", "--out", tmp_path / "out", "--source", source)
    edits = {("ann", "quiz", "square"): {"score": "1"}, ("ann", "quiz", "why"): {"score": "4"}}
    type_marks(tmp_path, edits | {("bob", "quiz", "square"): {"score": "0.5", "comment": "Use a loop."}})
    released.lecture(release, "grade", tmp_path / "second", "--out", tmp_path / "out")
    type_marks(tmp_path, {("bob", "quiz", "why"): {"score": "2", "comment": "Typed, and not yet read."}})

    # Ann's mended answer stays final, and her first sheet does not come back.
    expected = {"ann": ("7", "graded"), "bob": ("3.5", "graded")}
    assert grade(tmp_path, submissions="first") == 0
    assert results(tmp_path) == expected
    hand_in(tmp_path / "third", {"bob/a.ipynb": answered(why="Two.", square=f"{SQUARE}  # Once more.")})
    assert grade(tmp_path, submissions="third") == 0
    assert results(tmp_path) == expected
    assert "Use a loop." in page(tmp_path, "bob") and "not yet read." in page(tmp_path, "bob")


@pytest.mark.sandbox
def test_a_mark_from_outside_the_sandbox_is_replaced_when_its_sheet_is_next_graded_in_it(tmp_path, capsys):
    hand_in(tmp_path, {"four.txt": b"4"})
    unconfined = (
        f"def square(x):\n    import os\n    return x * x * os.path.exists({str(tmp_path / 'four.txt')!r})"
    )
    hand_in(
        tmp_path / "in", {"ann/a.ipynb": answered(square=unconfined), "bob/a.ipynb": answered(why="Signs.")}
    )
    assert grade(tmp_path) == 0
    mark(tmp_path, "bob", "why", 4)
    assert [(row["score"], row["sandbox"]) for row in table(tmp_path)] == [("3", "no"), ("3", "no")]
    hand_in(tmp_path / "in", {"ann/a.ipynb": b"{"})  # A damaged file does not shield the earlier mark.
    assert grade(tmp_path, "--sandbox") == 0
    assert [(row["score"], row["sandbox"]) for row in table(tmp_path)] == [("1", "yes"), ("7", "yes")]
    assert "ann, quiz: 3 of 7 -> 1 of 7, it was run without the sandbox" in capsys.readouterr().out
