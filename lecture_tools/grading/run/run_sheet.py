"""Running a sheet: the student's cells in their own process, and the teacher's tests outside it.

A hang or a crash costs only its cell's marks. cell_results.py says what is left in the cells.
"""

import contextlib
import functools
import re
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from lecture_engine import weights
from lecture_engine.checks.short_cause import BORROWS
from lecture_tools.notebook.cell_output import printed
from lecture_tools.notebook.cell_roles import role
from lecture_tools.notebook.files import write_file
from lecture_tools.notebook.make_sheet import without_secrets

from ..assignments import Assignment, grade_id, is_test
from ..code_analysis import defined, definitions, imports, plain
from ..intake.student_cells import is_added, work_by_mark
from .cell_results import NOTED, error_in, fail, has_lost_marks, note_contest, set_outputs, settle_mark
from .judge_link import JudgeLink, Stopped, new_judge
from .judge_messages import Findings, Outside, Setup
from .lost_marks import Obstacles, blame_answer_cells, unlike_a_notebook
from .process_settings import FOR_THE_STUDENT, students_command, teachers_variables
from .sandbox import HOME, Sandbox
from .teachers_cells import (
    cells_to_run,
    imports_to_preload,
    is_free,
    needed_inside,
    outside_cells,
    runs_inside,
)

MOST_STOPS = 10
CACHE = ".cache"  # in the folder of the student's process
CHECKS_SOMETHING = re.compile(r"\b(assert|check\()")
SEED_INSIDE = "__import__('os').environ.setdefault('LECTURE_SEED', '0');"


@dataclass
class Runner:
    """Runs sheets of one assignment, from any number of threads."""

    assignment: Assignment
    seed: int
    timeout: int
    public_files: dict[str, bytes]
    sandbox: Sandbox | None
    features: dict[str, bytes] = field(default_factory=dict)  # see ready_features.py
    # These serve experiments with the teacher's own solution. No submission is run with them.
    shares_secrets: bool = False  # the student's process gets the seed and all files
    all_inside: bool = False  # every test runs in the student's process
    watches_files: bool = False  # a cell's metadata says what was `opened_inside` and `opened_outside`
    keeps_cache_in: Path | None = None  # where the student's process has its cache, if that is to last
    # What the solution's run has shown.
    contest: dict[str, Any] = field(default_factory=dict)  # what is the same for all entries of a contest
    model: dict[str, str] = field(default_factory=dict)  # what each test prints
    data_origins: set[str] = field(default_factory=set)  # see handles.Remote
    changed_by_solution: dict[str, set[str]] = field(default_factory=dict)  # see given_data.py
    for_no_answer: dict[str, float] = field(default_factory=dict)  # what each test gives an untouched sheet
    cancelled: threading.Event = field(default_factory=threading.Event)

    @functools.cached_property
    def outside(self) -> dict[str, Outside]:
        return {} if self.all_inside else outside_cells(self.assignment.solution)

    @functools.cached_property
    def before_test(self) -> str:
        """A variable of the student's that is called `check` must not fail a right answer."""
        return "from lecture_lib import check" if imports_check(self.assignment.sheet) else ""

    def run(self, notebook: NotebookNode) -> list[str]:
        """Fill in the outputs of `notebook`, and say which cells had to be stopped."""
        run = SheetRun(self, notebook)
        stops = run.run()
        if not self.cancelled.is_set():
            run.add_feedback()
        return stops

    def run_solution(self, solution: NotebookNode) -> None:
        """Fill in the outputs of `solution`, and remember where its answers give plain data."""
        self.data_origins = set()
        run = SheetRun(self, solution)
        run.run()
        self.changed_by_solution = run.changed_data
        self.data_origins = {origin for origin, is_handle in run.gave_handle.items() if not is_handle}

    @contextlib.contextmanager
    def judge(self) -> Iterator[JudgeLink]:
        """A new judge, and a new process for the student's cells."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            setup = self.setup_in(Path(scratch))
            for name, content in self.assignment.grader_files.items():
                write_file(setup.folder / name, content)
            with new_judge(setup, imports_to_preload(self.outside), self.timeout, self.cancelled) as judge:
                yield judge

    def setup_in(self, scratch: Path) -> Setup:
        folder, student_folder = scratch / "judge", scratch / "student"
        folder.mkdir()
        student_folder.mkdir()
        (scratch / "matplotlibrc").touch()
        # What a sheet caches is for its temporary folder, and would only fill the teacher's own cache.
        own_folders = {
            "IPYTHONDIR": str(scratch / "ipython"),
            "MATPLOTLIBRC": str(scratch / "matplotlibrc"),
            "LECTURE_CACHE": str(scratch / "cache"),
            "LECTURE_WEIGHTS": str(weights.folder()),
        }
        seed = {"LECTURE_SEED": str(self.seed)}
        files = self.assignment.grader_files if self.shares_secrets else self.public_files
        files = files | {f"{CACHE}/{name}": content for name, content in self.features.items()}
        if self.sandbox:
            room = sum(map(len, files.values()))
            command, variables = self.sandbox.command(room) + students_command(), self.sandbox.environment
            variables = variables | {"LECTURE_CACHE": f"{HOME}/{CACHE}"}
        else:
            command, variables = students_command(), teachers_variables() | own_folders
            variables["LECTURE_CACHE"] = str(self.keeps_cache_in or student_folder / CACHE)
        return Setup(
            folder=folder,
            file_names=list(self.assignment.grader_files),
            variables=own_folders | seed | {"LECTURE_CHECKS": str(self.assignment.checks or "")},
            command=command,
            is_confined=self.sandbox is not None,
            student_folder=student_folder,
            student_variables=variables | FOR_THE_STUDENT | (seed if self.shares_secrets else {}),
            student_files=files,
            data_origins=self.data_origins,
            watch=self.assignment.path.parent.resolve() if self.watches_files else None,
        )


class SheetRun:
    """The cells of one sheet, while they are being run."""

    def __init__(self, runner: Runner, notebook: NotebookNode) -> None:
        self.runner, self.notebook, self.cells = runner, notebook, cells_to_run(notebook)
        self.sources = [cell.source for cell in self.cells]
        self.outside = [runner.outside.get(cell.id) for cell in self.cells]
        self.gave_handle: dict[str, bool] = {}
        self.changed_data: dict[str, set[str]] = {}  # by the id of the test

    def run(self) -> list[str]:
        stops = self.attempt_until_it_ends() if self.cells else {}
        for index, stopped in stops.items():
            fail(self.cells[index], stopped.reason, stopped.cause)
        blame_answer_cells(self.cells)
        return [f"{grade_id(self.cells[n]) or 'an ungraded cell'} {stop.reason}" for n, stop in stops.items()]

    def attempt_until_it_ends(self) -> dict[int, Stopped]:
        """Returns why cells had to be stopped, by their positions."""
        stops: dict[int, Stopped] = {}
        count = 0
        while stop := self.attempt():
            index, stopped = stop
            stops[index] = stopped
            self.shorten(index)
            count += 1
            if count == MOST_STOPS or self.runner.cancelled.is_set():
                for cell in self.cells[index + 1 :]:
                    fail(cell, "was not run, because too many cells before it had to be stopped", "not run")
                    cell.metadata.doubt = "too many cells before its test had to be stopped"
                break
        return stops

    def attempt(self) -> tuple[int, Stopped] | None:
        """Run the cells in new processes, up to the first one that has to be stopped."""
        obstacles = Obstacles(self.runner.assignment.grader_files.keys() - self.runner.public_files.keys())
        with self.runner.judge() as judge:
            for index, cell in enumerate(self.cells):
                for name in NOTED:  # of an earlier attempt
                    cell.metadata.pop(name, None)
                cell.update(outputs=[], execution_count=index + 1)
                judge.timeout = self.seconds_for(cell)
                try:
                    if is_test(cell) and self.sources[index] and not is_free(cell):
                        self.run_test(judge, index, obstacles)
                    elif not is_test(cell):
                        self.run_cell(judge, index, obstacles)
                except Stopped as stopped:
                    return index, stopped
        return None

    def seconds_for(self, cell: NotebookNode) -> int:
        """The teacher can give a cell more time in its metadata. A student's own metadata is never kept."""
        return max(self.runner.timeout, cell.metadata.get("seconds", 0))

    def shorten(self, index: int) -> None:
        """The next attempt keeps at most the functions that the stopped cell defines."""
        cell, source = self.cells[index], self.sources[index]
        kept = "" if is_test(cell) or definitions(source) == source else definitions(source)
        self.sources[index] = kept
        if self.outside[index] and not role(cell, "solution"):
            self.outside[index] = Outside(kept, set(), set(), defined(kept)) if kept else None

    def run_cell(self, judge: JudgeLink, index: int, obstacles: Obstacles) -> None:
        cell, source = self.cells[index], self.sources[index]
        outside = self.outside[index]
        if outside and not role(cell, "solution"):
            findings = judge.run_given(outside)
        else:
            if outside:
                judge.run_imports(outside.source)
            findings = judge.run_inside(source, keep_going=is_students(cell))
        set_outputs(cell, findings.outputs)
        obstacles.note_cell(source, findings.errors)
        self.note_files(cell, findings)

    def run_test(self, judge: JudgeLink, index: int, obstacles: Obstacles) -> None:
        test, source = self.cells[index], self.sources[index]
        outside = self.outside[index]
        if outside:
            others = [cell.source for cell in self.cells if not is_test(cell) or runs_inside(cell)]
            if visible := needed_inside(without_secrets(source), others):
                self.note_files(test, judge.run_inside(visible, keep_going=True))
            findings = judge.run_test(outside)
            self.gave_handle = findings.gave_handle
        else:
            judge.run_inside(f"{self.runner.before_test}\n{SEED_INSIDE}")
            findings = judge.run_inside(source, is_test=True)
        set_outputs(test, findings.outputs)
        settle_mark(test)
        if outside:
            note_contest(test)
        self.note_files(test, findings)
        if findings.doubt:
            without_exercise_name = re.sub(r"^\w+: ", "", findings.doubt)
            test.metadata.update(doubt=without_exercise_name, cause=BORROWS)
        elif has_lost_marks(test):
            if findings.cause:
                test.metadata.cause = findings.cause
            if lack := obstacles.lacking(findings.errors):
                test.metadata.doubt = lack
        if "doubt" not in test.metadata and "contest" not in test.metadata:
            expected = self.runner.changed_by_solution.get(test.id, set())
            if doubt := unlike_a_notebook(findings, has_lost_marks(test), expected):
                test.metadata.doubt = doubt
        self.changed_data[test.id] = set(findings.changed_data)

    def note_files(self, cell: NotebookNode, findings: Findings) -> None:
        if self.runner.watches_files:
            cell.metadata.setdefault("opened_inside", []).extend(findings.opened_inside)
            cell.metadata.setdefault("opened_outside", []).extend(findings.opened_outside)

    def add_feedback(self) -> None:
        """Run the sheet once more as the student has it, in a process that sees nothing hidden.

        The first one has seen hidden inputs, and could pass them on in anything that it prints.
        """
        work = work_by_mark(self.notebook)
        waiting = []
        for cell in filter(is_test, self.cells):
            own = work[grade_id(cell)].own
            is_explained = "doubt" in cell.metadata or "score" in cell.metadata.get("contest", {})
            if own and has_lost_marks(cell) and not is_explained:
                waiting += [
                    answer.id for answer in own if error_in(answer) and "feedback" not in answer.metadata
                ]
                if "feedback" not in cell.metadata and plain(without_secrets(cell.source)):
                    waiting.append(cell.id)
        if not waiting:
            return
        last = max(index for index, cell in enumerate(self.cells) if cell.id in waiting)
        with self.runner.judge() as judge, contextlib.suppress(Stopped):  # the marks are settled already
            for cell, source in zip(self.cells[: last + 1], self.sources, strict=False):
                shown = new_code_cell(without_secrets(source) if is_test(cell) else source)
                judge.timeout = self.seconds_for(cell)
                if is_test(cell):
                    judge.run_inside(self.runner.before_test)
                set_outputs(shown, judge.run_inside(shown.source, is_test(cell), is_students(cell)).outputs)
                if cell.id in waiting and is_test(cell):
                    self.quote_visible_test(cell, shown)
                elif cell.id in waiting and error_in(shown):
                    cell.metadata.feedback = error_in(shown)

    def quote_visible_test(self, test: NotebookNode, visible: NotebookNode) -> None:
        """If it printed the same as for the solution, that would read like a pass beside a lost mark."""
        if error_in(visible) or not self.runner.model.get(grade_id(test), "").startswith(printed(visible)):
            test.metadata.feedback = (printed(visible) + error_in(visible)).strip()
        elif CHECKS_SOMETHING.search(plain(visible.source)):
            test.metadata.passes_visible = True


def is_students(cell: NotebookNode) -> bool:
    """In such a cell, a line that fails only on this computer must not take the lines below it along."""
    return role(cell, "solution") or is_added(cell)


def imports_check(sheet: NotebookNode) -> bool:
    lines = [line for cell in sheet.cells if cell.cell_type == "code" for line in imports(cell.source)]
    return any(line.startswith("from lecture_lib") and "check" in defined(line) for line in lines)
