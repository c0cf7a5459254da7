"""Trying a sheet's tests on the teacher's own answers, since a broken test would fail a whole class."""

import copy
from collections.abc import Iterable
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from lecture_tools.notebook.cell_output import printed

from ..assignments import Assignment, grade_id, is_test
from .cell_executor import error_in
from .run_confined import ConfinedRunner
from .run_sheet import Runner
from .sandbox import Sandbox

MANUAL = "docs/sandbox.md"


class RunnerMaker:
    """Gives each assignment a runner that has passed its solution: in the sandbox, wherever that works."""

    def __init__(self, timeout: int, insist_on_sandbox: bool = False, private: Iterable[Path] = ()) -> None:
        self.timeout, self.insist_on_sandbox, self.private = timeout, insist_on_sandbox, list(private)
        self.has_warned = False
        if insist_on_sandbox and (obstacle := Sandbox(self.private).obstacle):
            raise ValueError(f"--sandbox was given, but there is no sandbox: {obstacle}. See {MANUAL}")

    def for_assignment(self, assignment: Assignment, seed: int) -> Runner:
        # This run also fills the caches of Python and Matplotlib, which the sandbox can only read.
        plain = Runner(assignment, seed, self.timeout)
        require_full_marks(assignment, plain)
        own_files = [assignment.path.parent, *([assignment.checks] if assignment.checks else [])]
        sandbox = Sandbox(self.private + own_files)
        if sandbox.obstacle:
            if not self.has_warned:
                print(f"No sandbox: {sandbox.obstacle}. Submissions run with your own rights; see {MANUAL}.")
            self.has_warned = True
            if self.insist_on_sandbox:
                raise ValueError(f"--sandbox was given, but there is no sandbox. See {MANUAL}")
            return plain

        confined = ConfinedRunner(assignment, seed, self.timeout, sandbox)
        try:
            failure = first_failure(assignment, confined)
        except ValueError as error:  # no kernel started
            failure = str(error)
        if not failure:
            return confined
        why = f"in the sandbox, the solution of {assignment.name} fails: {' '.join(failure.split())[:200]}"
        if self.insist_on_sandbox:
            raise ValueError(f"--sandbox was given, but {why}. See {MANUAL}")
        print(f"No sandbox: {why}. Its submissions run with your own rights; see {MANUAL}.")
        return plain


def run_tests(notebook: NotebookNode, runner: Runner) -> list[NotebookNode]:
    notebook = copy.deepcopy(notebook)
    runner.run(notebook)
    return [cell for cell in notebook.cells if is_test(cell)]


def first_failure(assignment: Assignment, runner: Runner) -> str:
    """The first test that the solution fails, with the reason, or an empty string."""
    for test in run_tests(assignment.solution, runner):
        runner.model[grade_id(test)] = printed(test)
        score, most = determine_grade(test)
        if score != most:
            reason = error_in(test) or "the cell ends with a number, which nbgrader takes as the mark"
            return f"{grade_id(test)} ({reason})"
    return ""


def require_full_marks(assignment: Assignment, runner: Runner) -> None:
    if failure := first_failure(assignment, runner):
        raise ValueError(f"{assignment.path.name}: the solution itself fails {failure}; fix it")


def free_marks(assignment: Assignment, runner: Runner) -> list[str]:
    """The tests that an untouched sheet passes."""
    return [grade_id(test) for test in run_tests(assignment.master, runner) if determine_grade(test)[0]]
