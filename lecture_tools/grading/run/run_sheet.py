"""Running a sheet in a kernel, so that a hang or a crash costs only its cell's marks.

The results are left in the cells: their outputs, and in their metadata the `feedback` for the student, the
`cause` of a lost mark, and any `doubt` that a teacher has to settle.
"""

import contextlib
import re
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.utils import determine_grade

from lecture_lib.checks.runner import NOT_ATTEMPTED
from lecture_lib.checks.short_cause import BORROWS, UNKNOWN, raises
from lecture_tools.notebook.cell_output import printed
from lecture_tools.notebook.execute import running_kernel
from lecture_tools.notebook.files import write_file
from lecture_tools.notebook.make_sheet import role, without_secrets

from ..assignments import Assignment, grade_id, is_test
from ..code_analysis import defined, definitions, imports
from . import watchdog
from .cell_executor import Executor, error_in
from .kernel_settings import SAME_EVERYWHERE

MOST_STOPS = 10
KERNEL_SETUP = Path(__file__).with_name("kernel_setup.py")
PRINT_CAUSE = "__import__('lecture_lib.checks.short_cause', fromlist=['_']).print_cause_of_last_error()"


@dataclass
class Stop:
    index: int  # of the cell
    reason: str  # it completes "This cell ..."
    cause: str


class Runner:
    """Runs sheets of one assignment with the teacher's own rights, from any number of threads."""

    def __init__(self, assignment: Assignment, seed: int, timeout: int) -> None:
        self.assignment, self.seed, self.timeout = assignment, seed, timeout
        self.cancelled = threading.Event()
        self.model: dict[str, str] = {}  # what each test prints for the solution
        self.environment = SAME_EVERYWHERE | {
            "LECTURE_SEED": str(seed),
            "LECTURE_CHECKS": str(assignment.checks or ""),
        }
        # A variable of the student's that is called `check` must not fail a right answer.
        self.before_test = "from lecture_lib import check" if imports_check(assignment.sheet) else ""

    def run(self, notebook: NotebookNode) -> list[str]:
        """Fill in the outputs of `notebook`, and say which cells had to be stopped."""
        cells = cells_to_run(notebook)
        sources = [cell.source for cell in cells]
        stops: list[Stop] = []
        while cells and (stop := self.attempt(cells, sources)):
            stops.append(stop)
            # Start again in a new kernel, and keep at most the functions that the cell defines.
            kept = "" if is_test(cells[stop.index]) else definitions(sources[stop.index])
            sources[stop.index] = "" if kept == sources[stop.index] else kept
            if len(stops) == MOST_STOPS or self.cancelled.is_set():
                for cell in cells[stop.index + 1 :]:
                    fail(cell, "was not run, because too many cells before it had to be stopped", "not run")
                    cell.metadata.doubt = "too many cells before its test had to be stopped"
                del sources[stop.index + 1 :]
                break
        self.add_feedback(cells, sources)
        latest = {stop.index: stop for stop in stops}.values()
        for stop in latest:
            fail(cells[stop.index], stop.reason, stop.cause)
        blame_answer_cells(cells)
        return [f"{grade_id(cells[stop.index]) or 'an ungraded cell'} {stop.reason}" for stop in latest]

    def attempt(self, cells: list[NotebookNode], sources: list[str]) -> Stop | None:
        """Run `sources` in a new kernel, up to the first one that has to be stopped."""
        with self.watched_kernel() as (executor, dog):
            for index, (cell, source) in enumerate(zip(cells, sources, strict=True)):
                for name in "feedback", "cause", "doubt":  # of an earlier attempt
                    cell.metadata.pop(name, None)
                try:
                    if is_test(cell) and source:
                        self.run_test(executor, cell, source)
                    else:
                        run_into(cell, executor, source)
                    self.explain(executor, cell, source)
                except CellTimeoutError:
                    return Stop(index, f"was stopped after {self.timeout} seconds", "too slow")
                except DeadKernelError:
                    if dog.too_large:
                        return Stop(index, f"used over {watchdog.GIGABYTES} GB of memory", "too much memory")
                    return Stop(index, "killed the kernel", "kills the kernel")
        return None

    @contextlib.contextmanager
    def watched_kernel(self, secrets: bool = True) -> Iterator[tuple[Executor, watchdog.Watchdog]]:
        """A new kernel, with a watchdog. With `secrets`, it gets what the hidden tests need."""
        with contextlib.ExitStack() as stack:
            for tries_left in 2, 1, 0:  # two kernels that start together can pick the same port
                try:
                    executor = stack.enter_context(self.kernel(secrets))
                    break
                except (RuntimeError, CellTimeoutError) as error:
                    if not tries_left or self.cancelled.is_set():
                        raise ValueError(f"no kernel started ({error}); try `python -m ipykernel`") from error
            dog = watchdog.Watchdog(executor.km.provisioner.pid, self.cancelled)
            dog.start()
            stack.callback(dog.done.set)
            yield executor, dog

    @contextlib.contextmanager
    def kernel(self, secrets: bool) -> Iterator[Executor]:
        executor = Executor(self.timeout)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, content in self.assignment.grader_files.items():
                write_file(Path(folder, name), content)
            with running_kernel(executor, Path(folder), variables=self.environment):
                set_up(executor, "install(get_ipython())")
                yield executor

    def run_test(self, executor: Executor, cell: NotebookNode, source: str) -> None:
        executor.run(self.before_test)
        run_into(cell, executor, source)
        settle_mark(cell)
        if error_in(cell).startswith("Unsure: "):
            let_teacher_decide(cell, error_in(cell).removeprefix("Unsure: "))
        elif may_have_failed_verify(cell) and (cause := printed(executor.run(PRINT_CAUSE)).strip()):
            cell.metadata.cause = cause

    def explain(self, executor: Executor, cell: NotebookNode, source: str) -> None:
        """Give the cell, which has just run, its feedback."""
        if not needs_feedback(cell):
            return
        if is_test(cell):
            # What a hidden test prints or raises gives it away, so feedback comes from the visible part.
            self.quote_visible_test(cell, executor.run(without_secrets(source)))
        else:
            cell.metadata.feedback = error_in(cell)

    def quote_visible_test(self, cell: NotebookNode, visible: NotebookNode) -> None:
        """If it printed the same as for the solution, that would read like a pass beside a lost mark."""
        if error_in(visible) or not self.model.get(grade_id(cell), "").startswith(printed(visible)):
            cell.metadata.feedback = (printed(visible) + error_in(visible)).strip()

    def add_feedback(self, cells: list[NotebookNode], sources: list[str]) -> None:
        """Supply the feedback that `explain` had to leave out. Without a sandbox, there is none."""


def imports_check(sheet: NotebookNode) -> bool:
    lines = [line for cell in sheet.cells if cell.cell_type == "code" for line in imports(cell.source)]
    return any(line.startswith("from lecture_lib") and "check" in defined(line) for line in lines)


def cells_to_run(notebook: NotebookNode) -> list[NotebookNode]:
    """The code cells up to the last graded one."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    last = max((index for index, cell in enumerate(code) if role(cell, "grade")), default=-1)
    return code[: last + 1]


def set_up(executor: Executor, calls: str) -> None:
    """Run `calls` of the functions in kernel_setup.py, and leave no name behind in the kernel."""
    program = f"{KERNEL_SETUP.read_text(encoding='utf-8')}\n{calls}"
    if error := error_in(executor.run(f"exec({program!r}, {{'__name__': 'kernel_setup'}})")):
        raise RuntimeError(error)


def run_into(cell: NotebookNode, executor: Executor, source: str) -> None:
    done = executor.run(source)
    cell.update(outputs=done.outputs, execution_count=done.execution_count)


def settle_mark(test: NotebookNode) -> None:
    """nbgrader takes a test's first shown value as its mark, even if an error follows. Let the error win."""
    if error_in(test):
        test.outputs = [output for output in test.outputs if output.output_type != "execute_result"]
    try:
        determine_grade(test)
    except (ValueError, KeyError):
        fail(test, "ends with a value that nbgrader cannot take as its mark", UNKNOWN)


def let_teacher_decide(test: NotebookNode, doubt: str) -> None:
    without_exercise_name = re.sub(r"^\w+: ", "", doubt)
    test.metadata.update(doubt=without_exercise_name, cause=BORROWS)


def may_have_failed_verify(test: NotebookNode) -> bool:
    return error_in(test).startswith("AssertionError") and "verify" in test.source


def needs_feedback(cell: NotebookNode) -> bool:
    return bool(error_in(cell)) and "feedback" not in cell.metadata and "doubt" not in cell.metadata


def fail(cell: NotebookNode, reason: str, cause: str) -> None:
    message = f"This cell {reason}."
    cell.metadata.update(feedback=message, cause=cause)
    cell.outputs = [new_output("error", ename="Stopped", evalue=message, traceback=[message])]


def blame_answer_cells(cells: list[NotebookNode]) -> None:
    """Give a cause to each test that has lost marks and has none yet.

    A test raises NameError if the answer cell above it has failed. The cause is then that cell's.
    """
    answer = None
    for cell in cells:
        if role(cell, "solution"):
            answer = cell
        if not is_test(cell) or "cause" in cell.metadata:
            continue
        score, most = determine_grade(cell)
        if answer and error_in(answer) and error_in(cell).startswith("NameError"):
            cell.metadata.cause = answer.metadata.get("cause") or general_cause(answer)
        elif score < most:
            cell.metadata.cause = general_cause(cell)


def general_cause(cell: NotebookNode) -> str:
    """An error's message may hold a student's values or hidden inputs, so only its type is used."""
    kind = error_in(cell).partition(":")[0]
    if kind == "NotImplementedError":
        return NOT_ATTEMPTED
    if kind == "AssertionError" or not re.fullmatch(r"\w{1,60}", kind):
        return UNKNOWN
    return raises(kind)
