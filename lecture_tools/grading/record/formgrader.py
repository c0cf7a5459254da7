"""nbgrader's database, through which Formgrader shows marks and takes them. It also stores the ledger,
so that one transaction changes both. Only the main thread comes here."""

import json
import logging
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any
from unittest import mock

from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import api, dbutil
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL, text
from sqlalchemy.exc import SAWarning

from .rows import Hand, RecordedMark

Cells = dict[str, Any]  # the database's lines for one submission, by the id of the cell
SILENT = logging.Logger("grading")
SILENT.disabled = True


def url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path), query={"timeout": "60"})


def create(path: Path) -> None:
    """Make an empty database, under another name until it is whole."""
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    # nbgrader would ask the program `alembic` for this version, and a user install leaves that off the PATH.
    version = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
    with mock.patch.object(api, "get_alembic_version", return_value=version):
        api.Gradebook(url(partial)).close()
    partial.replace(path)


class Gradebook:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            create(path)
        self.url = url(path)
        self.book = api.Gradebook(self.url)
        self.db = self.book.db
        self.db.execute(text("CREATE TABLE IF NOT EXISTS ledger (kind, key, value, PRIMARY KEY (kind, key))"))
        self.stored: dict[str, dict[str, Any]] = defaultdict(dict)
        for kind, key, value in self.db.execute(text("SELECT kind, key, value FROM ledger")):
            self.stored[kind][key] = json.loads(value)

    def store(self, kind: str, key: str, value: object) -> None:
        """Like every change here, it lasts once `commit` is called."""
        self.stored[kind][key] = value
        line = {"kind": kind, "key": key, "value": json.dumps(value)}
        self.db.execute(text("INSERT OR REPLACE INTO ledger VALUES (:kind, :key, :value)"), line)

    def commit(self) -> None:
        self.db.commit()

    def close(self) -> None:
        self.book.close()

    def add_assignment(self, name: str, master: NotebookNode) -> None:
        self.book.update_or_create_assignment(name)
        names = {"assignment": name, "notebook": f"{name}_exercises", "db_url": self.url}
        try:
            SaveCells(log=SILENT).preprocess(master, {"nbgrader": names})
        except RuntimeError as error:
            raise ValueError(
                f"{name} has gained or lost graded cells since it was graded here; "
                "undo that, or give the sheet or --out a new name"
            ) from error

    def add_submission(self, student: str, assignment: str) -> None:
        self.book.update_or_create_student(student)
        with warnings.catch_warnings(action="ignore", category=SAWarning):  # about nbgrader's own code
            self.book.update_or_create_submission(assignment, student)

    def lines(self, table: Any, student: str | None) -> dict[tuple[str, str], Cells]:
        """All of api.Grade or api.Comment in one query, since a term has tens of thousands."""
        submission = api.SubmittedAssignment
        names = submission.student_id, api.Assignment.name.label("sheet"), api.BaseCell.name.label("cell")
        query = (
            self.db.query(*names, *table.__table__.columns)
            .select_from(table)
            .join(api.BaseCell, table.cell_id == api.BaseCell.id)
            .join(api.SubmittedNotebook, table.notebook_id == api.SubmittedNotebook.id)
            .join(submission, api.SubmittedNotebook.assignment_id == submission.id)
            .join(api.Assignment, submission.assignment_id == api.Assignment.id)
        )
        found: dict[tuple[str, str], Cells] = defaultdict(dict)
        for line in query.filter(submission.student_id == student) if student else query:
            found[line.student_id, line.sheet][line.cell] = line
        return found

    def submissions(self, student: str | None = None) -> dict[tuple[str, str], tuple[Cells, Cells]]:
        """The grades and comments for each student and assignment."""
        grades, comments = self.lines(api.Grade, student), self.lines(api.Comment, student)
        return {key: (grades[key], comments[key]) for key in grades}

    def show(self, student: str, assignment: str, marks: list[RecordedMark]) -> None:
        """Copy these marks and their comments to where Formgrader shows them."""
        grades, comments = self.submissions(student).get((student, assignment), ({}, {}))
        for mark in marks:
            if grade := grades.get(mark.cell):
                values = {"auto_score": mark.auto, "needs_manual_grade": mark.score is None}
                values |= {"manual_score": mark.hand.score, "extra_credit": mark.hand.extra}
                self.db.execute(api.Grade.__table__.update().filter_by(id=grade.id).values(values))
            for cell in comments.keys() & mark.comment_cells:
                change = api.Comment.__table__.update().filter_by(id=comments[cell].id)
                self.db.execute(change.values(manual_comment=mark.hand.comments.get(cell)))


def hand_in_formgrader(mark: RecordedMark, grades: Cells, comments: Cells) -> Hand:
    """The score, extra credit and comments that Formgrader holds for a mark."""
    if mark.cell not in grades:
        return mark.hand
    texts = dict(mark.hand.comments)
    for cell in mark.comment_cells:
        if cell in comments:
            texts[cell] = comments[cell].manual_comment
    grade = grades[mark.cell]
    return Hand(grade.manual_score, grade.extra_credit, {cell: text for cell, text in texts.items() if text})
