"""`lecture grade`: mark a download, and bring the term's tables and pages up to date."""

import contextlib
import os
import secrets
import warnings
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from ..cli import DEFAULT_TIMEOUT
from .assignments import Assignment, read_assignments
from .export import run_summary
from .export.term_files import update_tables, write_pages
from .export.upload import read_platform_file, require_right_column, write_upload
from .intake.collect import Student, students_in
from .intake.handed_in import examine
from .record import marks_folder
from .record.known_sheets import known_sheets, named
from .record.ledger import Ledger
from .record.model_answers import remember_model_answers
from .record.plan import Job, Plan
from .record.upgrade_marks import upgrade
from .run.mark_sheet import mark_sheet
from .run.run_sheet import Runner
from .run.sandbox import Sandbox
from .run.verify_solution import verified_runner

KERNELS = min(os.cpu_count() or 1, 4)


def grade(
    submissions: Path,
    out: Path,
    source: Path | None,
    seed: int | None,
    student: str | None,
    sheet: list[str] | None,
    code_only: bool,
    confined: bool,
    gradebook: Path | None,
    column: str | None,
    timeout: int,
) -> None:
    require_apart(out, submissions, source)
    if seed is not None and not 0 <= seed < 2**32:
        raise ValueError(f"--seed takes a whole number from 0 to {2**32 - 1}, not {seed}")
    if column and not gradebook:
        raise ValueError("--column picks an assignment in Canvas's export; name that file with --gradebook")
    if confined:
        Sandbox([submissions, out]).require()
    platform = read_platform_file(gradebook, column) if gradebook else None
    given = read_assignments(source) if source else None

    with contextlib.ExitStack() as stack:
        # Parsing a student's code warns about such things as "\d".
        stack.enter_context(warnings.catch_warnings(action="ignore", category=SyntaxWarning))
        students = stack.enter_context(students_in(submissions))
        chosen = None if student is None else select(students, student)
        ledger = Ledger(stack.enter_context(marks_folder.opened(out)))
        upgrade(ledger)
        if "seed" not in ledger.settings:
            ledger.set("seed", secrets.randbelow(10**9))
        if ledger.rows:
            update_tables(ledger)  # Even a run that fails later passes on the marks given by hand.
        if platform:
            ledger.add_emails(platform.emails)

        assignments = known_sheets(ledger, given)
        wanted = list(dict.fromkeys(named(name, assignments) for name in sheet or []))
        found = examine(tqdm(students, "Reading", leave=False, disable=None), assignments)
        plan = Plan(ledger, found, assignments, wanted, seed, code_only, chosen, confined)
        if platform and not plan.sheets:
            raise ValueError(
                "--gradebook needs to know what this download is for; name the sheet with --sheet"
            )
        if platform:
            require_right_column(platform, plan)
        runners = {}
        for assignment in dict.fromkeys(job.copy.assignment for job in plan.jobs):
            print(f"Trying the tests of {assignment.name} on their solution")
            its_seed = plan.seed_of(assignment)
            runners[assignment] = verified_runner(assignment, its_seed, timeout, confined, [submissions, out])
        for assignment, runner in runners.items():
            ledger.add_sheet(assignment, runner.seed, runner.public_files)
            ledger.set(assignment.name, runner.contest, kind="contest")
        if seed is not None:
            ledger.set("seed", seed)
        ledger.apply(plan.updates)
        run_all(plan.jobs, ledger, runners)

        remember_model_answers(ledger, assignments)
        update_tables(ledger)  # again, since the teacher may have gone on marking meanwhile
        results = write_pages(ledger)
        remarks = write_upload(platform, plan, ledger.folder) if platform else []

        again = ["lecture", "grade", str(submissions), "--out", str(out)]
        for option, value in ("--source", source), ("--seed", seed):
            if value is not None:
                again += [option, str(value)]
        if timeout != DEFAULT_TIMEOUT:
            again += ["--timeout", str(timeout)]
        if not confined:
            again.append("--no-sandbox")
        print(
            *run_summary.state_of(ledger, plan),
            *remarks,
            *run_summary.advice(plan, again),
            *run_summary.changes(ledger),
            *run_summary.commonest_causes(results, plan),
            sep="\n",
        )
        ledger.set("told", len(ledger.history))


def require_apart(out: Path, submissions: Path, source: Path | None) -> None:
    """Refuse a marks folder in which the run would write among its own inputs."""
    inputs = [submissions, source] if source else [submissions]
    ours = [out / name for name in marks_folder.OWN_FOLDERS]
    holds_an_input = any(path.is_relative_to(own) for path in inputs for own in ours)
    if holds_an_input or out.is_relative_to(submissions) or out == source:
        raise ValueError("--out must be separate from the submissions and the solutions; name another folder")


def select(students: list[Student], wanted: str) -> Student:
    """The student whom --student names."""
    exact = [student for student in students if wanted == student.sender.label]
    found = exact or [s for s in students if wanted in (s.sender.name, s.sender.platform_id)]
    if len(found) != 1:
        labels = ", ".join(repr(student.sender.label) for student in (found or students)[:5])
        raise ValueError(f"{len(found) or 'no'} students are called {wanted!r}; name one, such as {labels}")
    return found[0]


def run_all(jobs: list[Job], ledger: Ledger, runners: dict[Assignment, Runner]) -> None:
    alike: dict[object, list[Job]] = {}  # zipped folders bring many untouched sheets, and one run serves all
    for job in jobs:
        alike.setdefault(
            (job.row.assignment, *(c.source for c in job.copy.notebook.cells), job.row.basis["work"]), []
        ).append(job)

    pool = ThreadPoolExecutor(KERNELS)  # threads are enough, since each kernel is a process
    try:
        running = {
            pool.submit(mark_sheet, g[0].copy.notebook, runners[g[0].copy.assignment]): g
            for g in alike.values()
        }
        for future in tqdm(as_completed(running), "Grading", len(running), unit="sheet", disable=not jobs):
            marked = future.result()
            for job in running[future]:
                job.row.status = "crashed" if marked.stops else "graded"
                job.row.notes += marked.stops
                ledger.record(job.row, marked.marks, marked.notebook, job.reason)
            marked.notebook.cells.clear()  # a class's outputs need not fit in memory
    finally:
        for runner in runners.values():
            runner.cancelled.set()
        pool.shutdown(cancel_futures=True)
