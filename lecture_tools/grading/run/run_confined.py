"""Running a sheet in the sandbox, and believing a test only as far as the judge confirms it."""

import ast
import contextlib
from collections import Counter
from collections.abc import Iterator

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from lecture_lib.checks.remote.ask_grader import VARIABLE
from lecture_lib.checks.runner import NOT_ATTEMPTED
from lecture_tools.notebook.cell_output import printed
from lecture_tools.notebook.make_sheet import role, without_secrets

from .. import data_files
from ..assignments import Assignment, grade_id, is_test
from ..code_analysis import plain
from ..intake.student_cells import is_added
from .cell_executor import Executor, error_in
from .confined_kernel import confined_kernel
from .judge_link import JUDGES, Findings, JudgeLink
from .kernel_settings import SAME_EVERYWHERE
from .run_sheet import (
    PRINT_CAUSE,
    Runner,
    fail,
    let_teacher_decide,
    may_have_failed_verify,
    needs_feedback,
    run_into,
    set_up,
    settle_mark,
)
from .sandbox import DATA_ARCHIVE, Sandbox

NOT_CARRIED_OUT = "the hidden test was changed or skipped"


class JudgedExecutor(Executor):
    judge: JudgeLink


class ConfinedRunner(Runner):
    """The first sheet that it runs must be the solution. That shows which exercises each test verifies."""

    def __init__(self, assignment: Assignment, seed: int, timeout: int, sandbox: Sandbox) -> None:
        super().__init__(assignment, seed, timeout)
        self.sandbox = sandbox
        self.required: dict[str, Counter[str]] = {}  # by the test's id
        self.files_for_tests = files_named_in(assignment.master, assignment)

    @contextlib.contextmanager
    def kernel(self, secrets: bool) -> Iterator[Executor]:
        notebook = self.assignment.master if secrets else self.assignment.sheet
        files = self.files_for_tests if secrets else self.assignment.public_files
        executor = JudgedExecutor(self.timeout)
        with JUDGES.new_judge(self.seed, self.assignment.checks) as executor.judge:
            link = executor.judge.kernel_end
            variables = SAME_EVERYWHERE | {VARIABLE: str(link.fileno())}
            if names_seed(notebook, files):
                variables["LECTURE_SEED"] = str(self.seed)
            with confined_kernel(executor, self.sandbox, files, variables, link.fileno()):
                link.close()
                set_up(executor, f"install(get_ipython())\nsettle_in_sandbox({DATA_ARCHIVE!r})")
                yield executor

    def run_test(self, executor: Executor, cell: NotebookNode, source: str) -> None:
        executor.run(self.before_test)
        executor.judge.collect(test_is_next=True)
        run_into(cell, executor, source)
        findings = executor.judge.collect()
        settle_mark(cell)
        verified = Counter(verdict.exercise for verdict in findings.verdicts if verdict.is_right)
        required = self.required.setdefault(grade_id(cell), verified)
        is_confirmed = required <= verified and not any(map(findings.has_failed, required))
        doubts = [verdict.doubt for verdict in findings.verdicts if verdict.doubt]

        if doubts and all(verdict.is_right for verdict in findings.verdicts):
            let_teacher_decide(cell, doubts[0])
        elif "Unsure" in source and error_in(cell).startswith("Unsure: "):  # the teacher's code raised it
            let_teacher_decide(cell, error_in(cell).removeprefix("Unsure: "))
        elif may_have_failed_verify(cell):
            self.find_cause(executor, cell, findings)
        elif not error_in(cell) and not is_confirmed:
            refuse_unconfirmed(cell)

    def find_cause(self, executor: Executor, cell: NotebookNode, findings: Findings) -> None:
        executor.run(PRINT_CAUSE)
        if cause := executor.judge.collect().cause:
            cell.metadata.cause = cause
        # These are the judge's own words, so they need no second run; see `add_feedback`.
        blank = "".join(verdict.text_if_blank for verdict in findings.verdicts)
        if cause == NOT_ATTEMPTED and blank and printed(cell) == blank:
            cell.metadata.feedback = blank.strip()

    def explain(self, executor: Executor, cell: NotebookNode, source: str) -> None:
        """This kernel may have seen hidden inputs, and could pass them on in anything that it prints."""

    def add_feedback(self, cells: list[NotebookNode], sources: list[str]) -> None:
        """Run the sheet once more as the student has it, in a kernel that sees nothing hidden."""
        waiting = [
            index
            for index, cell in enumerate(cells[: len(sources)])
            if needs_feedback(cell) and (is_test(cell) or role(cell, "solution") or is_added(cell))
        ]
        if not waiting or self.cancelled.is_set():
            return
        with (
            self.watched_kernel(secrets=False) as (executor, _),
            contextlib.suppress(CellTimeoutError, DeadKernelError),  # the marks are settled already
        ):
            for index, cell in enumerate(cells[: waiting[-1] + 1]):
                if is_test(cell):
                    executor.run(self.before_test)
                    visible = executor.run(without_secrets(sources[index]))
                    if index in waiting:
                        self.quote_visible_test(cell, visible)
                elif (error := error_in(executor.run(sources[index]))) and index in waiting:
                    cell.metadata.feedback = error


def files_named_in(notebook: NotebookNode, assignment: Assignment) -> dict[str, bytes]:
    """The handed-out files, and the private ones that the tests name. Those of the solution stay outside."""
    return assignment.public_files | data_files.grader_files(assignment.path.parent, notebook)


def names_seed(notebook: NotebookNode, files: dict[str, bytes]) -> bool:
    in_cells = any("LECTURE_SEED" in cell.source for cell in notebook.cells if cell.cell_type == "code")
    return in_cells or any(name.endswith(".py") and b"LECTURE_SEED" in text for name, text in files.items())


def refuse_unconfirmed(test: NotebookNode) -> None:
    """The kernel reports no error, although the judge has not found right all that the test verifies."""
    score, most = determine_grade(test)
    if not can_go_on_without_verify(test.source):
        fail(test, "earns nothing, because its hidden test was changed or skipped", NOT_CARRIED_OUT)
    elif score == most:
        test.metadata.doubt = "its test gives full marks, but `verify` has not confirmed them"


def can_go_on_without_verify(source: str) -> bool:
    """Whether a teacher's test may skip `verify` or catch its error, for example to give partial credit."""
    for node in ast.walk(ast.parse(plain(source))):
        if isinstance(node, ast.Try | ast.If | ast.With) and "verify" in ast.unparse(node):
            return True
    return False
