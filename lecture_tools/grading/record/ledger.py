"""The record of a term. A row changes only in `put` and `forget`: with a reason, and in one transaction."""

import copy
import dataclasses
import hashlib
import json
import re
import unicodedata
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ComputeChecksums

from lecture_tools.notebook.files import read_notebook
from lecture_tools.notebook.make_sheet import without_secrets

from ..assignments import Assignment, is_test
from ..run.cell_results import NOTED
from ..run.marks import Mark, marks_in
from .formgrader import hand_in_formgrader
from .history import Change, change_between
from .marks_folder import Folder
from .rows import FORMGRADER, OTHER_WORK, UNKNOWN_WORK, RecordedMark, Row

RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
CONFIG = """\
# Written by `lecture grade`, so that nbgrader's own commands use the same hidden inputs.
import os

os.environ["LECTURE_SEED"] = "{seed}"
c = get_config()
c.CourseDirectory.course_id = "default_course"
"""


class Put(NamedTuple):
    row: Row
    reason: str


class Forget(NamedTuple):
    key: tuple[str, str]
    reason: str


class Amend(NamedTuple):
    """New values for fields of a row that do not take a new run of the sheet."""

    key: tuple[str, str]
    reason: str
    fields: dict[str, Any]


class MoveSource(NamedTuple):
    sheet: str
    source: str


Update = Put | Forget | Amend | MoveSource


class Ledger:
    """Beside the rows, it stores under these kinds:

    "folder": the seed, how many changes have been told, and notebooks that are yet to be written;
    "sheet": each sheet's source, seed and tests, and digests of every cell that it has had;
    "model": each sheet's questions and model answers; "email": the addresses in Moodle's worksheets;
    "id": each student's name in nbgrader; "change": the history; "file": see `Folder.write`;
    "dropped": the rows that `lecture drop` has taken out; "column": the sheets of each of Canvas's columns;
    "contest": what all entries of a contest share; "nickname": each student's on a leaderboard.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder, self.book = folder, folder.book
        self.settings, self.sheets = self.book.stored["folder"], self.book.stored["sheet"]
        self.emails: dict[str, str] = self.book.stored["email"]
        self.rows = self.stored_rows()
        self.write_notebooks()

    def stored_rows(self) -> dict[tuple[str, str], Row]:
        resubmitted = {(c.student, c.assignment) for c in self.history if c.reason == OTHER_WORK}
        rows = {}
        for stored in filter(None, self.book.stored["row"].values()):  # a forgotten row is stored as None
            row = Row.restored(stored)
            is_from_second_release = "replaced" not in stored
            if is_from_second_release and row.key in resubmitted:
                row.replaced = [UNKNOWN_WORK]
            rows[row.key] = row
        return rows

    def set(self, name: str, value: object, kind: str = "folder") -> None:
        self.book.store(kind, name, value)
        self.book.commit()

    @property
    def history(self) -> list[Change]:
        changes = self.book.stored["change"]
        return [Change(*changes[key]) for key in sorted(changes, key=int)]

    def add_emails(self, emails: dict[str, str]) -> None:
        for participant, email in emails.items():
            self.book.store("email", participant, email)
        self.book.commit()

    def id_of(self, student: str) -> str:
        """The student's name in nbgrader. It is chosen when it is first asked for."""
        ids = self.book.stored["id"]
        if student not in ids:
            self.book.store("id", student, file_name(student, list(ids.values())))
        return str(ids[student])

    def notebook_name(self, step: str, row: Row) -> str:
        return (
            f"course/{step}/{self.id_of(row.sender.label)}/{row.assignment}/{row.assignment}_exercises.ipynb"
        )

    def has_notebook(self, row: Row) -> bool:
        return (self.folder.path / self.notebook_name("autograded", row)).exists()

    def add_sheet(self, assignment: Assignment, seed: int, public_files: dict[str, bytes]) -> None:
        """Enter a sheet whose submissions are about to be graded, and write it to nbgrader's folders."""
        name = assignment.name
        self.book.add_assignment(name, assignment.master)
        record = {"source": assignment.source, "seed": seed, "tests": assignment.tests_digest}
        self.book.store("sheet", name, record | {"cells": sorted(assignment.known_cells)})
        release, _ = ComputeChecksums().preprocess(copy.deepcopy(assignment.sheet), {})
        contents = {"course/nbgrader_config.py": CONFIG.format(seed=seed).encode()}
        for step, notebook, needed in [
            ("source", assignment.solution, assignment.grader_files),
            ("release", release, public_files),
        ]:
            sheet = {assignment.file_name: nbformat.writes(notebook).encode()}
            contents |= {f"course/{step}/{name}/{file}": data for file, data in (needed | sheet).items()}
        self.folder.write(contents)
        for file in assignment.grader_files.keys() - public_files.keys():  # it may have been public before
            self.folder.remove(f"course/release/{name}/{file}")

    def apply(self, updates: list[Update]) -> None:
        for update in updates:
            match update:
                case Put(row, reason):
                    self.put(row, reason)
                case Forget(key, reason):
                    self.forget(key, reason)
                case Amend(key, reason, fields):
                    self.amend(key, reason, fields)
                case MoveSource(sheet, source):
                    self.set(sheet, self.sheets[sheet] | {"source": source}, kind="sheet")

    def put(self, row: Row, reason: str) -> None:
        self.add_to_history(row.key, row, reason)
        self.book.show(self.id_of(row.sender.label), row.assignment, row.marks)
        self.set(json.dumps(row.key), dataclasses.asdict(row), kind="row")
        self.rows[row.key] = row

    def forget(self, key: tuple[str, str], reason: str) -> None:
        if key in self.rows:
            self.add_to_history(key, None, reason)
            self.set(json.dumps(key), None, kind="row")
            del self.rows[key]

    def drop(self, key: tuple[str, str], option: str) -> None:
        """Forget a row, but keep it aside: the same work stays out until `option` names it again."""
        self.book.store(
            "dropped", json.dumps(key), {"option": option, "row": dataclasses.asdict(self.rows[key])}
        )
        self.forget(key, f"dropped with {option}")

    def dropped(self, key: tuple[str, str]) -> tuple[str, Row] | None:
        """The option with which the row was dropped, and that row."""
        stored = self.book.stored["dropped"].get(json.dumps(key))
        if stored is None or key in self.rows:
            return None
        return stored["option"], Row.restored(stored["row"])

    def add_to_history(self, key: tuple[str, str], new: Row | None, reason: str) -> None:
        if change := change_between(key, self.rows.get(key), new, reason):
            self.book.store("change", str(len(self.book.stored["change"])), change)

    def amend(self, key: tuple[str, str], reason: str, fields: dict[str, Any]) -> None:
        if any(getattr(self.rows[key], name) != value for name, value in fields.items()):
            self.read_formgrader(key[0])  # or else `put` would write over what was just entered there
            self.put(dataclasses.replace(self.rows[key], **fields), reason)

    def record(self, row: Row, marks: list[Mark], notebook: NotebookNode, reason: str) -> None:
        """Enter the marks of an executed sheet. Those given by hand stay with the answers that got them."""
        self.read_formgrader(row.sender.label)
        dropped = self.dropped(row.key)
        old = dropped[1] if dropped else self.rows.get(row.key)
        earlier = {
            mark.cell: mark for mark in (old.marks if old and old.marks else self.marks_in_course(row))
        }
        row.marks = [RecordedMark.following(mark, earlier.get(mark.cell)) for mark in marks]
        self.book.add_submission(self.id_of(row.sender.label), row.assignment)
        versions = {"autograded": notebook, "submitted": as_submitted(notebook)}
        due = {
            self.notebook_name(step, row): nbformat.v4.writes(version) for step, version in versions.items()
        }
        self.book.store("folder", "notebooks", due)  # so that Formgrader shows what the marks are for
        self.put(row, reason)
        self.write_notebooks()

    def write_notebooks(self) -> None:
        """Write the notebooks of the last recorded row, which an interrupted run may have left unwritten."""
        if due := self.settings.get("notebooks"):
            self.folder.write({name: text.encode() for name, text in due.items()})
            self.set("notebooks", {})

    def read_formgrader(self, student: str | None = None) -> None:
        """Take over what the teacher has entered there, for one student or for all."""
        submissions = self.book.submissions(self.id_of(student) if student else None)
        for row in list(self.rows.values()):
            if student not in (None, row.sender.label):
                continue
            grades, comments = submissions.get((self.id_of(row.sender.label), row.assignment), ({}, {}))
            if row.marks and not grades and student is None:
                self.forget(row.key, "removed from nbgrader's database")
            hands = [hand_in_formgrader(mark, grades, comments) for mark in row.marks]
            if hands != [mark.hand for mark in row.marks]:
                marked = copy.deepcopy(row)
                for mark, hand in zip(marked.marks, hands, strict=True):
                    mark.give(mark.answer, hand, FORMGRADER)
                self.put(marked, FORMGRADER)

    def marks_in_course(self, row: Row) -> list[RecordedMark]:
        """The marks that nbgrader alone holds: from the first release, or from its own commands."""
        student, path = self.id_of(row.sender.label), self.folder.path / self.notebook_name("autograded", row)
        stored = self.book.submissions(student).get((student, row.assignment))
        if not stored or not path.exists():
            return []
        marks = [RecordedMark(**vars(mark)) for mark in marks_in(read_notebook(path))]
        for mark in marks:
            if grade := stored[0].get(mark.cell):
                if grade.needs_manual_grade and grade.manual_score is None:
                    mark.auto = None
                else:
                    mark.auto, mark.doubt = grade.auto_score, ""
                mark.give(mark.answer, hand_in_formgrader(mark, *stored))
        return marks


def file_name(student: str, taken: list[str]) -> str:
    """The student's name in nbgrader and in file names: short, safe on every system, and theirs alone."""
    letters = unicodedata.normalize("NFKD", student).encode("ascii", "ignore").decode()
    name = re.sub(r"[^\w-]+", "_", letters).strip("_-")[:40] or "student"
    if name != student or name.lower() in map(str.lower, taken) or RESERVED_ON_WINDOWS.fullmatch(name):
        name += "-" + hashlib.sha256(student.encode()).hexdigest()[:6]
    return name


def as_submitted(executed: NotebookNode) -> NotebookNode:
    """The executed sheet without its outputs, its hidden tests and what grading has noted in it."""
    notebook = copy.deepcopy(executed)
    for cell in notebook.cells:
        for name in NOTED:
            cell.metadata.pop(name, None)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        if is_test(cell):
            cell.source = without_secrets(cell.source)
    return notebook
