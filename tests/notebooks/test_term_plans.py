"""The plans in docs/term_plans.md fit into their classes, and teach first what is needed later."""

import math
import re
import shlex
from pathlib import Path

import nbformat
import pytest

from lecture_engine.problems.catalog import course_kinds, select
from lecture_lib.problems import Written
from lecture_tools.cli import build_parser
from tests.helpers.full_lessons import FULL_LESSONS

ROOT = Path(__file__).parents[2]
PLANS = ["Six weeks", "Twelve weeks", "Fourteen weeks"]
EXAM_MINUTES = {"midterm": 60, "final": 90}


def section(plan):
    manual = (ROOT / "docs/term_plans.md").read_text(encoding="utf-8")
    return manual.partition(f"## {plan}\n")[2].partition("\n## ")[0]


def weeks(plan):
    """For each week: its classes, their minutes, the homework and the number of written answers."""
    rows = []
    for row in re.findall(r"(?m)^\| \d+ \|(.*)\|$", section(plan)):
        *classes, minutes, homework, written, _goal = (entry.strip() for entry in row.split("|"))
        rows.append((classes, [int(number) for number in minutes.split(" and ")], homework, int(written)))
    return rows


def numbers(entry):
    return re.findall(r"\d\d", entry)


def cells(folder, number):
    (path,) = (ROOT / folder).glob(f"{number}_*.ipynb")
    return nbformat.read(path, as_version=4).cells


def needs(folder, number):
    opening = cells(folder, number)[0].source
    return set(re.findall(r"\]\((?:\.\./)?(\d\d)_", opening.partition("*Needs:*")[2]))


def exam_kinds(name):
    manual = (ROOT / "docs/exams.md").read_text(encoding="utf-8")
    (command,) = re.findall(rf"(?m)^lecture (quiz .* --out out/{name}\b.*)", manual)
    return select(build_parser().parse_args(shlex.split(command)).lessons, course_kinds())


def class_minutes(entry):
    """A class with neither a lesson nor an exam takes all the time that there is."""
    if not numbers(entry):
        return EXAM_MINUTES.get(entry, 90)
    reading = 0
    for lesson in numbers(entry):
        reading += int(re.search(r"Takes:\* about (\d+) minutes", cells("notebooks", lesson)[0].source)[1])
    return math.ceil(reading * 3 / 4)


def written_answers(classes, homework):
    count = 1 if homework == "contest" else 0  # Its report.
    for sheet in numbers(homework):
        for cell in cells("notebooks/exercises", sheet):
            if cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get("solution"):
                count += 1
    for exam in EXAM_MINUTES.keys() & set(classes):
        for kind in exam_kinds(exam):
            count += sum(isinstance(part, Written) for part in kind.draw(0).parts)
    return count


@pytest.mark.parametrize(("plan", "length"), list(zip(PLANS, [6, 12, 14])))
def test_a_plan_has_taught_what_each_lesson_sheet_and_exam_needs(plan, length):
    assert len(weeks(plan)) == length
    taught = set()
    for classes, _minutes, homework, _written in weeks(plan):
        for entry in classes:
            for lesson in numbers(entry):
                assert needs("notebooks", lesson) <= taught, f"lesson {lesson}"
                taught.add(lesson)
            if entry in EXAM_MINUTES:
                assert {kind.lesson for kind in exam_kinds(entry)} <= taught, entry
        for sheet in numbers(homework):
            assert needs("notebooks/exercises", sheet) <= taught, f"sheet {sheet}"
    if length == 14:
        assert len(taught) == len(FULL_LESSONS)


@pytest.mark.parametrize("plan", PLANS)
def test_every_class_fits_and_the_work_of_marking_is_counted(plan):
    total = 0
    for classes, minutes, homework, written in weeks(plan):
        assert minutes == [class_minutes(entry) for entry in classes]
        assert max(minutes) <= 90
        assert written == written_answers(classes, homework)
        total += written
    assert f"each student hands in {total} written answers" in section(plan)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/exercises/*.ipynb")), ids=lambda path: path.name)
def test_a_sheet_mentions_no_earlier_lesson_that_it_does_not_need(path):
    """A lesson counts as needed if the sheet's opening names it, or the opening of a needed lesson does."""
    number = path.name[:2]
    needed, waiting = set(), needs("notebooks/exercises", number)
    while waiting:
        needed.add(lesson := waiting.pop())
        waiting |= needs("notebooks", lesson) - needed
    text = " ".join(cell.source for cell in cells("notebooks/exercises", number))
    mentioned = {lesson for lesson in re.findall(r"[Ll]esson (\d\d)", text) if lesson < number}
    assert mentioned <= needed
