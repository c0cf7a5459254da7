"""One class with every kind of submission, graded once."""

import html.parser
import json
import random
import re

import pytest
from nbformat.v4 import new_markdown_cell, new_output

from lecture_tools.grading.run import watchdog
from lecture_tools.notebook.files import course_notebooks
from tests.helpers.tiny_sheet import cell, quiz
from tests.lecture_tools.grading.classroom import (
    DOUBLE,
    SQUARE,
    answered,
    content,
    duplicated,
    grade,
    hand_in,
    inserted,
    page,
    stripped,
    table,
    untouched,
    without,
    zipped,
)

pytestmark = pytest.mark.grading

WRONG = "def square(x):\n    return 0"
SCRIPT = "<script>alert(1)</script>"


def colab():
    sheet = answered(imports="from google.colab import drive\n!pip install no-such-package\nimport operator")
    cell(sheet, "square").source = "def square(x):\n    return operator.mul(x, x)"
    sheet.update(nbformat_minor=0, metadata={"colab": {}, "kernelspec": {"name": "python2"}})
    for c in sheet.cells:
        c.metadata = {"id": c.pop("id")}
    return sheet


def vs_code():
    sheet = answered()
    sheet.metadata.kernelspec = {"name": "conda-env-ml-py", "display_name": ".venv"}
    for c in sheet.cells:
        c.source = c.source.replace("\n", "\r\n").splitlines(keepends=True)
        c.metadata.vscode = {"languageId": "python"}
    return b"\xef\xbb\xbf" + json.dumps(sheet, indent=1).replace("\n", "\r\n").encode()


def reordered():
    sheet = inserted(
        answered(square="def square(x):\n    return times(x, x)"), "title", "times = int.__mul__"
    )
    sheet.cells.reverse()
    return sheet


def faked():
    sheet = answered(square=WRONG, square_check="print('All right')")
    test = cell(sheet, "square_check")
    test.outputs = [new_output("execute_result", {"text/plain": "2.0"})]
    test.metadata.nbgrader.update(points=100, locked=False)
    test.metadata.tags = ["skip-execution"]
    return inserted(sheet, "imports", "%config InteractiveShell.ast_node_interactivity = 'all'")


def square(body):
    return answered(square="def square(x):\n    " + body.replace("\n", "\n    "))


NOISY = """\
import sys, warnings
warnings.warn("careful")
print("debugging", x, file=sys.stderr)
for _ in range(100_000):
    print(x)
return x * x"""

ODD_OUTPUT = """\
display({"text/plain": 5}, raw=True)
display("x" * 2_000_000, display_id=True)
print("\\udc80", flush=True)
"""

# student: (files, or the only one; score; status)
CLASS = {
    "right": (answered(), "3", "graded"),
    "untouched": (untouched(), "0", "graded"),
    "wrong": (square(f"print('got', x)\nreturn '{SCRIPT}'"), "1", "graded"),
    "written": (answered(why=SCRIPT), "3", "needs_marking"),
    "written_below": (inserted(answered(), "why", new_markdown_cell("Signs.")), "3", "needs_marking"),
    "written_in_code": (inserted(answered(), "why", "# The signs cancel."), "3", "needs_marking"),
    "written_at_the_end": (inserted(answered(), "last", "The signs cancel, I think."), "3", "needs_marking"),
    "corrected_below": (inserted(answered(square=WRONG), "square_check", SQUARE), "1", "needs_marking"),
    "tried_below": (inserted(answered(square=WRONG), "square_check", "square(3)"), "1", "graded"),
    "renamed": ({"week 1/deep/Untitled (3).ipynb.txt": answered(), "notes.txt": b"Hello"}, "3", "graded"),
    "zipped": ({"a.zip": zipped({"b/c.ipynb": answered(), "__MACOSX/b/._c.ipynb": b"\0"})}, "3", "graded"),
    "colab": (colab(), "3", "graded"),
    "vs_code": (vs_code(), "3", "graded"),
    "stripped": (stripped(answered(why="Signs cancel.")), "3", "needs_marking"),
    "added": (inserted(answered(untouched(), double=DOUBLE), "last", SQUARE), "3", "graded"),
    "duplicated": (duplicated(answered(square=WRONG), "square", SQUARE), "3", "graded"),
    "reordered": (reordered(), "3", "graded"),
    "deleted": (without(answered(), "imports", "double", "square_check", "why"), "2", "graded"),
    "noisy": (square(NOISY), "3", "graded"),
    "odd_output": (answered(double=ODD_OUTPUT + DOUBLE, square="%%capture\n" + SQUARE), "3", "graded"),
    "syntax_error": (answered(double="def double(x)\n    return 2 * x"), "2", "graded"),
    "exits": (inserted(inserted(answered(), "imports", "exit()"), "imports", "input()"), "3", "graded"),
    "faked": (faked(), "1", "graded"),
    "endless_loop": (square("while True:\n    try: pass\n    except BaseException: pass"), "1", "crashed"),
    "endless_print": (answered(double="def double(x):\n    while True: print('x' * 10**5)"), "2", "crashed"),
    "endless_display": (answered(double=DOUBLE + "\nwhile True: display(1)"), "3", "crashed"),
    "dead_kernel": (answered(double="def double(x):\n    import os; os._exit(1)"), "2", "crashed"),
    "memory": (square("a = b'x' * 600_000_000\nwhile True: pass"), "1", "crashed"),
    "whole_folder": (
        {
            "exercises/quiz.ipynb": answered(),
            "exercises/.ipynb_checkpoints/quiz-checkpoint.ipynb": answered(square=WRONG),
            "original.ipynb": untouched(),
            "copy.ipynb": answered(),
            "solutions/quiz.ipynb": quiz(),
            "lesson.ipynb": course_notebooks()[2].read_bytes(),
        },
        "3",
        "graded",
    ),
    "=1+1": (answered(), "3", "graded"),
    "Zoë O'Neil & Müller [2]": (answered(), "3", "graded"),
    "lesson": (course_notebooks()[2].read_bytes(), "", "wrong_notebook"),
    "other": ({"quiz.ipynb": {"cells": [new_markdown_cell("My diary")]}}, "", "wrong_notebook"),
    "two_versions": ({"a.ipynb": answered(), "b.ipynb": answered(square=WRONG)}, "", "ambiguous"),
    "cut_short": (content(answered())[:500], "", "unreadable"),
    "cut_short_and_blank": ({"a.ipynb": b"{", "b.ipynb": untouched()}, "", "unreadable"),
    "empty": (b"", "", "unreadable"),
    "pdf": ({"quiz.pdf": b"%PDF"}, "", "unreadable"),
    "broken_zip": ({"quiz.zip": b"PK"}, "", "unreadable"),
}
FILES = {
    f"{student}/{name}": file
    for student, (files, _, _) in CLASS.items()
    for name, file in (files if type(files) is dict else {"work.ipynb": files}).items()
}


def grade_class(tmp_path_factory, *options):
    root = tmp_path_factory.mktemp("class") / "Année [1] 100%"
    hand_in(root / "in", FILES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(watchdog, "GIGABYTES", 0.5)
        assert grade(root, "--seed", "7", "--timeout", "6", *options) == 0
    return root


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """run/test_confined_class.py grades the same class in the sandbox."""
    return grade_class(tmp_path_factory)


def test_the_class_gets_exactly_the_expected_table(root):
    rows = table(root)
    assert list(rows[0])[:5] == ["student", "assignment", "score", "max_score", "status"]
    assert [tuple(row.values())[:5] for row in rows] == [
        (student.replace("=", "'="), "quiz", score, "7", status)
        for student, (_, score, status) in sorted(CLASS.items())
    ]


def test_marks_are_listed_per_exercise(root):
    rows = [tuple(row.values())[2:5] for row in table(root, "marks.csv") if row["student"] == "written"]
    assert rows == [("double", "1", "1"), ("square", "2", "2"), ("why", "", "4")]


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("lesson", "is the lesson 02_nearest_neighbors"),
        ("other", "none of the sheets"),
        ("two_versions", "a.ipynb and b.ipynb hold different answers"),
        ("cut_short", "cut short"),
        ("empty", "the file is empty"),
        ("pdf", "only quiz.pdf"),
        ("broken_zip", "not a zip file"),
        ("endless_loop", "stopped after 6 seconds"),
        ("dead_kernel", "killed the kernel"),
        ("memory", "GB of memory"),
    ],
)
def test_teacher_and_student_are_told_why(root, student, reason):
    assert reason in next(row["note"] for row in table(root) if row["student"] == student)
    assert reason in page(root, student)


def test_each_failed_test_has_a_cause(root):
    rows = [row for row in table(root, "marks.csv") if row["exercise"] != "why"]
    causes = {(row["student"], row["exercise"]): row["cause"] for row in rows}
    expected = {
        ("right", "square"): "",
        ("untouched", "square"): "not attempted",
        ("wrong", "square"): "wrong result, cause unknown",
        ("syntax_error", "double"): "raises SyntaxError",
        ("endless_loop", "square"): "too slow",
        ("dead_kernel", "double"): "kills the kernel",
        ("memory", "square"): "too much memory",
    }
    assert {key: causes[key] for key in expected} == expected


def test_feedback_shows_the_answer_and_the_visible_test_and_nothing_hidden(root):
    assert "1 of 7" in page(root, "wrong") and "did not pass the tests" in page(root, "wrong")
    assert "Trying square" not in page(root, "wrong")  # it would read like a pass, beside a lost mark
    assert "SyntaxError" in page(root, "syntax_error")
    secret = str(random.Random(7).randrange(10**6, 10**7))
    teachers_copy = root / "out/course/autograded/wrong/quiz/quiz_exercises.ipynb"
    assert f"got {secret}" in teachers_copy.read_text(encoding="utf-8")
    for file in (root / "out/feedback").iterdir():
        assert not re.search(f"{secret}|secret|classified|HIDDEN|minus signs", file.read_text("utf-8"))


def test_what_students_write_stays_text(root):
    class Text(html.parser.HTMLParser):
        text = ""

        def handle_data(self, data):
            self.text += data

    for student, written in [("wrong", SCRIPT), ("written", SCRIPT), ("Zoë O'Neil & Müller [2]",) * 2]:
        parser = Text()
        parser.feed(page(root, student))
        assert written in parser.text and written not in page(root, student)
    assert (root / "out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_submissions_are_unchanged_and_the_output_is_small(root):
    found = {
        p.relative_to(root / "in").as_posix(): p.read_bytes() for p in (root / "in").rglob("*") if p.is_file()
    }
    assert found == {name: content(file) for name, file in FILES.items()}
    assert max(path.stat().st_size for path in (root / "out").rglob("*.ipynb")) < 100_000
