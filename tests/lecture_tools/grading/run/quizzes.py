"""Assignments for the tests of the run stage."""

import copy

from nbformat.v4 import new_code_cell, new_notebook

from lecture_tools.grading.assignments import prepare
from lecture_tools.grading.run.mark_sheet import mark_sheet
from lecture_tools.grading.run.verify_solution import verified_runner
from tests.helpers.tiny_sheet import cell, graded, quiz

TEST = """\
from lecture_lib import check

check("{0}", {0})
### BEGIN HIDDEN TESTS
from lecture_lib.checks import verify

verify("{0}", {0})
### END HIDDEN TESTS"""


def quiz_assignment(folder):
    return prepare(quiz(), folder / "quiz_solutions.ipynb")


def checked_sheet(answers, imports="import numpy as np"):
    """A solution notebook. `answers` maps a cell's id to the exercise's name and the code. Each earns 1."""
    cells = [new_code_cell(imports, id="imports")]
    for cell_id, (name, code) in answers.items():
        cells.append(graded(new_code_cell(code), cell_id, solution=True))
        cells.append(graded(new_code_cell(TEST.format(name)), f"{cell_id}_check", points=1))
    return new_notebook(cells=cells)


def sheet_of(*cells):
    """A solution notebook from pairs of a kind and code. Its answers are a0, a1, ...; each test earns 1."""
    made, answers = [], 0
    for number, (kind, code) in enumerate(cells):
        new = new_code_cell(code, id=f"cell{number}")
        if kind == "answer":
            graded(new, f"a{answers}", solution=True)
            answers += 1
        elif kind != "given":
            graded(new, f"test{number}", points=1)
            if kind != "visible":
                new.source = f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"
            if kind not in ("test", "visible"):
                new.metadata.tags = [kind]
        made.append(new)
    return new_notebook(cells=made)


def rebuilt(assignment, **answers):
    """The sheet as the intake hands it on, with this code in its answer cells."""
    sheet = copy.deepcopy(assignment.master)
    for name, source in answers.items():
        cell(sheet, name).source = source
    return sheet


def runner_for(solution, folder, confined=True, timeout=120):
    """The runner, and a function that marks the sheet with the given code in its answer cells."""
    assignment = prepare(solution, folder / "quiz_solutions.ipynb")
    runner = verified_runner(assignment, 4242, timeout, confined)
    return runner, lambda **answers: mark_sheet(rebuilt(assignment, **answers), runner)
