"""The report on the class, the notes on copies, and the markers' page. All answers here are model-written."""

import html
import re
from unittest import mock

import pytest
from nbformat.v4 import new_markdown_cell

from lecture_engine.checks.short_cause import UNKNOWN
from lecture_tools.grading import grade
from lecture_tools.grading.assignments import has_points, is_test, read_assignments
from lecture_tools.grading.export.hide_names import NameHider
from lecture_tools.grading.record.model_answers import model_answers_of
from lecture_tools.notebook.files import course_folder
from tests.helpers.tiny_sheet import cell, graded, quiz, save
from tests.lecture_tools.grading.classroom import (
    SQUARE,
    answered,
    cubed,
    inserted,
    line,
    page,
    results,
    run,
    table,
    type_marks,
    untouched,
    without_kernels,
)

pytestmark = pytest.mark.grading

MODEL = "A negative number times a negative number is positive, since the two minus signs cancel."
OWN = "Either both factors are below zero or neither is, so the product cannot be below zero."
CAUSES = {"2 * x": "this <doubles>.", "x**3": "this cubes.", "abs": "this is the size.", "-x": "the sign."}
CAUSES["return 0"] = UNKNOWN


@pytest.fixture
def root(tmp_path):
    save(answered(quiz(), why=f"**Model answer.** {MODEL}"), tmp_path / "private/quiz.ipynb")
    mark_sheet = grade.mark_sheet

    def with_causes(*arguments):
        """The quiz has plain asserts, which find no cause."""
        marked = mark_sheet(*arguments)
        for mark in marked.marks:
            found = [cause for code, cause in CAUSES.items() if code in str(mark.work) and mark.auto == 0]
            mark.cause = found[0] if found else ""
        return marked

    with without_kernels(tmp_path), mock.patch.object(grade, "mark_sheet", with_causes):
        yield tmp_path


def grade_class(root, sheets):
    download = {f"{name}/a.ipynb": sheet for name, sheet in sheets.items()}
    assert run(root, download, "--source", root / "private") == 0


def text_of(root, name):
    body = (root / "out" / name).read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def squaring(formula, above=""):
    return answered(square=f"def square(x):\n{above}    return {formula}")


def test_the_report_counts_causes_and_the_run_ends_with_three(root, capsys):
    formulas = ["2 * x"] * 4 + ["x**3"] * 3 + ["abs(x)"] * 2 + ["-x", "0"] + ["x * x"] * 8
    sheets = {f"student{n}": squaring(f, above=f"    # by student{n}\n") for n, f in enumerate(formulas)}
    grade_class(root, sheets | {"blank": untouched(), "damaged": b"{"})
    assert capsys.readouterr().out.splitlines()[-3:] == [
        "  4 of 20 in square: this <doubles>.",
        "  3 of 20 in square: this cubes.",
        "  2 of 20 in square: this is the size.",
    ]
    report = text_of(root, "report.html")
    assert "whole number 95% Write square , a function of one whole number 40%" in report
    assert "Full marks: 8, lost marks: 11, not attempted: 1." in report
    assert "4 students: this <doubles>. def square(x): return 2 * x 3 students: this cubes." in report
    assert "1 student: no cause was found" in report and "could not be graded: 1 student" in report
    assert not re.search(r"student\d|blank|damaged", report)
    assert line(root, "student0", "square")["cause"] == "this <doubles>."

    # The teacher's marks count, and a later week keeps this one in the report.
    type_marks(root, {(f"student{n}", "quiz", "square"): {"score": "2"} for n in range(4)})
    assert run(root, {"student0/a.ipynb": cubed()}) == 0
    assert "commonest" not in capsys.readouterr().out
    report = text_of(root, "report.html")
    assert "04_cubes" in report and "Full marks: 12, lost marks: 7" in report and "doubles" not in report


def test_an_example_shows_the_wrong_answer_that_it_calls(root):
    square = "def square(x):\n    return double(x) * x // 2"
    grade_class(root, {"ann": answered(double="def double(x):\n    return x + 2", square=square)})
    assert "def double(x): return x + 2 def square(x): return double(x)" in text_of(root, "report.html")


@pytest.mark.parametrize(
    "code",
    [
        "# Annie Okoro, with help from Bartholomew",
        '"""Written by Annie,\nwith Bartholomew."""',
        "author = 'Bartholomew'",
        "print(f'{x} says Annie')",
        'path = "C:/Users/aokoro/data.csv"',
        "annie_total = okoroTotal = ZOE = 0",
        "student_id = 4711234",
        "Annie Okoro did this (not Zoë",
        "text = 'Bartholomew, never closed",
        "王伟 = 1",
        "matrikel = 4711234 + 4_711_234 + 0.4711234 + len('4711234')",
        "def mueller_helper(kaiser=1):\n    return self.kaiser + np.müller + x4711234",
        "import mueller, numpy as kaiser\nkaiser = f(annie=1)",
    ],
)
def test_an_example_names_nobody(code):
    hider = NameHider("rows, 'stable'")
    kept = "from collections import Counter\nrows = np.argsort(x, kind='stable').sum(axis=1, keepdims=True)\n"
    kept += "n = Counter(rows).most_common(255)[0] + 1e-12 + 100_000"
    shown = hider.code(f"{kept}\n{code}")
    assert shown.startswith(kept)
    assert not re.search("annie|okoro|bartholomew|zo[eë]|4.?711|王|m[uü]e?ller|kaiser", shown, re.IGNORECASE)


def test_a_cause_does_not_quote_a_name_from_the_code():
    hider = NameHider("it is not defined")
    assert hider.message("the name 'annie_sum' is not defined", "return annie_sum") == (
        "the name '...' is not defined"
    )


def test_code_that_was_only_lowered_by_hand_is_not_shown_as_a_mistake(root):
    grade_class(root, {"ann": squaring("x * x * 1")})
    type_marks(root, {("ann", "quiz", "square"): {"score": "1"}})
    grade_class(root, {"ann": squaring("x * x * 1")})
    report = text_of(root, "report.html")
    assert "lost marks by hand: 1 student" in report and "x * x" not in report and "no cause" not in report
    assert "did not pass" not in page(root, "ann")


@pytest.mark.parametrize("named", [{}, {"grade_id": "why-rubric"}], ids=["only tagged", "in the panel"])
def test_a_rubric_written_in_jupyterlab_is_found(root, named):
    rubric = new_markdown_cell(
        f"{'' if named else '**Rubric.**'} 4 points: names the signs.", id="a-random-id"
    )
    rubric.metadata.tags = ["solution-only"]
    if named:
        rubric.metadata.nbgrader = named | {
            "schema_version": 3,
            "locked": True,
            "grade": False,
            "solution": False,
        }
    solution = inserted(quiz(), "why", rubric)
    cell(solution, "why").id = "another-random-id"
    save(solution, root / "private/quiz.ipynb")
    grade_class(root, {"ann": answered()})
    assert "Rubric 4 points: names the signs." in text_of(root, "rubrics.html")


def test_copies_are_pointed_out_and_change_no_mark(root):
    explained = f"{SQUARE}  # two stars raise the number to the second power"
    long = (
        "def double(x):\n" + "".join(f"    step{n} = x * {n} + {n}\n" for n in range(13)) + "    return 2 * x"
    )
    sheets = {
        "ann": answered(why=OWN, square=explained),
        "bob": answered(why=OWN.upper().replace(", ", "\n"), square=explained.replace("\n", "\n\n")),
        "cem": answered(why=f"I think: {MODEL}", double=long),
        "dia": answered(why="Signs cancel.", double=long),
        "eve": answered(why="Signs cancel.", square=f"{SQUARE}  # the number is multiplied by itself here"),
    }
    grade_class(root, sheets)
    assert {(r["student"], r["note"]) for r in table(root, "marks.csv") if r["note"]} == {
        ("ann", "why is the same as that of bob"),
        ("bob", "why is the same as that of ann"),
        ("ann", "square is the same as that of bob"),
        ("bob", "square is the same as that of ann"),
        ("cem", "why is the same as the model answer"),
        ("cem", "double is the same as that of dia"),
        ("dia", "double is the same as that of cem"),
    }
    assert set(results(root).values()) == {("3", "needs_marking")}
    assert "same as that of bob" in table(root)[0]["note"] and "bob" not in page(root, "ann")

    grade_class(root, {"zoe": answered(why=OWN)})
    assert line(root, "ann", "why")["note"] == "why is the same as that of bob, zoe"


def test_the_markers_page_has_each_kind_of_rubric_and_follows_edits(root):
    rubric = new_markdown_cell("**Rubric.**\n\n- 4 points: names the signs.", id="why-rubric")
    rubric.metadata.tags = ["solution-only"]
    scheme = "=== BEGIN MARK SCHEME ===\n1 point for zero.\n=== END MARK SCHEME ==="
    task = graded(new_markdown_cell(f"Draw it.\n{scheme.replace('zero', 'axes')}"), "draw", points=1)
    task.metadata.nbgrader.update(task=True, grade=False)
    solution = inserted(quiz(), "why", rubric)
    solution.cells += [
        new_markdown_cell("### The smallest\n\nWhich square is smallest?", id="second"),
        graded(new_markdown_cell(f"That of 0.\n{scheme}"), "smallest", points=1, solution=True),
        new_markdown_cell("And the largest?", id="third"),
        graded(new_markdown_cell("There is none."), "largest", points=1, solution=True),
        task,
    ]
    save(solution, root / "private/quiz.ipynb")
    grade_class(root, {"ann": answered()})
    guide = text_of(root, "rubrics.html")
    assert "never negative? Rubric 4 points: names the signs. Model answer Two minus signs cancel." in guide
    assert "Which square is smallest? Rubric 1 point for zero. Model answer That of 0." in guide
    assert "And the largest? Rubric This question has no rubric." in guide
    assert guide.endswith("Draw it. Rubric 1 point for axes.") and "MARK SCHEME" not in guide
    assert not re.search("names the signs|1 point for", page(root, "ann") + text_of(root, "report.html"))

    cell(solution, "why-rubric").source += " And more."
    save(solution, root / "private/quiz.ipynb")
    assert run(root, {"ann/a.ipynb": cubed()}) == 0
    assert "names the signs. And more." in text_of(root, "rubrics.html")


def test_each_of_the_courses_questions_is_found_with_its_model_answer():
    for assignment in read_assignments(course_folder() / "solutions"):
        models = model_answers_of(assignment)
        written = [not is_test(c) for c in assignment.sheet.cells if has_points(c)]
        assert [model.is_written for model in models] == written
        assert all(model.heading and model.question and model.answer for model in models), assignment.name
