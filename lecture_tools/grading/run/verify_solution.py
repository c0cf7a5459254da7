"""Trying a sheet's tests on the teacher's own answers, since a broken test would fail a whole class."""

import copy
import dataclasses
from collections.abc import Iterable
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from lecture_tools.notebook.cell_output import printed

from ..assignments import FREE_POINTS, RUN_INSIDE, Assignment, grade_id, is_test
from .cell_results import error_in
from .handout import public_files
from .ready_features import ready_features
from .run_sheet import Runner
from .sandbox import MANUAL, Sandbox
from .teachers_cells import is_free


def verified_runner(
    assignment: Assignment, seed: int, timeout: int, confined: bool, private: Iterable[Path] = ()
) -> Runner:
    """A runner under which the solution earns full marks, and an untouched sheet does not.

    Raises ValueError, with the test and the reason, if there is none. The sandbox hides the `private` paths.
    """
    runner = Runner(assignment, seed, timeout, public_files(assignment, timeout), sandbox=None)
    runner.features = ready_features(runner)
    # This run also fills the caches of Python, Matplotlib and Numba, which the sandbox can only read.
    if failure := first_failure(runner):
        raise ValueError(f"{assignment.path.name}: {explain(failure, runner)}")
    if confined:
        own_files = [assignment.path.parent, *([assignment.checks] if assignment.checks else [])]
        runner = dataclasses.replace(runner, sandbox=Sandbox([*private, *own_files]))
        if failure := first_failure(runner):
            raise ValueError(
                f"{assignment.path.name}: only in the sandbox, the solution fails {failure}. It has no "
                f"network there, and no files but those that the sheet names; {MANUAL} says what to do"
            )
    if assignment.source:  # The course's own tests make sure of this for its sheets.
        try_untouched_sheet(runner)
    return runner


def first_failure(runner: Runner) -> str:
    """The first test that the solution fails, with the reason, or an empty string."""
    notebook = copy.deepcopy(runner.assignment.solution)
    runner.run_solution(notebook)
    earlier_error = ""
    for cell in notebook.cells:
        if not is_test(cell):
            earlier_error = earlier_error or error_in(cell)
            continue
        runner.model[grade_id(cell)] = printed(cell)
        runner.contest = runner.contest or cell.metadata.get("contest", {}).get("shared", {})
        score, most = determine_grade(cell)
        if score != most:
            return f"{grade_id(cell)} ({' '.join(reason_for(cell, earlier_error).split())[:300]})"
    return ""


def reason_for(test: NotebookNode, earlier_error: str) -> str:
    if reason := test.metadata.get("contest", {}).get("reason"):
        return str(reason)
    if not error_in(test):
        score, most = determine_grade(test)
        return f"the test ends with the number {score:g}, so it gives only {score:g} of {most:g} points"
    return f"{error_in(test)}, after an earlier {earlier_error}" if earlier_error else error_in(test)


def explain(failure: str, runner: Runner) -> str:
    """Find out by experiment why the solution fails, and say what to do about it."""
    with_secrets = dataclasses.replace(runner, shares_secrets=True)
    if test_of(first_failure(with_secrets)) != test_of(failure):
        return (
            f"the solution fails {failure}, because it needs a private file or the seed. No student's code "
            f"gets those, and neither does a test with the tag `{RUN_INSIDE}`. Name the file in the sheet to "
            "hand it out, or let the hidden test read it and pass its data to the answer"
        )
    as_one_notebook = first_failure(dataclasses.replace(with_secrets, all_inside=True))
    if test_of(as_one_notebook) == test_of(failure):
        return f"the solution itself fails {as_one_notebook}; fix it"
    return (
        f"the solution fails {failure}, but only because the test runs outside the student's process. If the "
        f"test needs their live objects, give its cell the tag `{RUN_INSIDE}`. A student can then read and "
        f"forge that test, and it gets no private file and no seed; see {MANUAL}"
    )


def test_of(failure: str) -> str:
    return failure.partition(" ")[0]


def try_untouched_sheet(runner: Runner) -> None:
    notebook = copy.deepcopy(runner.assignment.master)
    runner.run(notebook)
    for test in filter(is_test, notebook.cells):
        score, most = determine_grade(test)
        if is_free(test):
            continue
        if score and score == most:
            raise ValueError(
                f"{runner.assignment.path.name}: an untouched sheet earns the marks of {grade_id(test)}. "
                "Give it a test that raises an error. If everyone is to get them, give its cell the tag "
                f"`{FREE_POINTS}`"
            )
        runner.for_no_answer[grade_id(test)] = score
