"""A full disk gets one true message, and loses no mark."""

import errno
import os
import sqlite3
from pathlib import Path
from unittest import mock

import pytest
from sqlalchemy import Engine, event

from tests.helpers.tiny_sheet import quiz, save
from tests.lecture_tools.grading.classroom import answered, results, run, type_marks, without_kernels

pytestmark = pytest.mark.grading

LONG = {"bob/a.ipynb": answered(why="Signs cancel. " * 10_000)}


@pytest.fixture
def root(tmp_path):
    save(quiz(), tmp_path / "private/quiz.ipynb")
    with without_kernels(tmp_path):
        assert run(tmp_path, {"ann/a.ipynb": answered(why="Signs.")}, "--source", tmp_path / "private") == 0
        type_marks(tmp_path, {("ann", "quiz", "why"): {"score": "4"}})
        yield tmp_path
        assert run(tmp_path, LONG) == 0
        assert results(tmp_path) == {"ann": ("7", "graded"), "bob": ("3", "needs_marking")}


def test_no_room_for_the_database(root, capsys):
    def allow_no_more_pages(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(Engine, "connect", allow_no_more_pages)
    try:
        assert run(root, LONG) == 1
    finally:
        event.remove(Engine, "connect", allow_no_more_pages)
    assert "is full; make room" in capsys.readouterr().err


def disk_full():
    error = sqlite3.OperationalError("database or disk is full")
    error.sqlite_errorcode = sqlite3.SQLITE_FULL
    return error


def test_no_room_for_a_new_student_in_nbgraders_tables(root, capsys):
    def refuse_students(cursor, statement, *_):
        if statement.startswith("INSERT INTO student"):
            raise disk_full()

    event.listen(Engine, "do_execute", refuse_students)
    try:
        assert run(root, LONG) == 1
    finally:
        event.remove(Engine, "do_execute", refuse_students)
    assert "is full; make room" in capsys.readouterr().err


def test_no_room_for_the_lock(root, capsys):
    open_file = os.open

    def open_unless_lock(path, *arguments, **options):
        if Path(path).name == ".grading.lock":
            raise OSError(errno.ENOSPC, "No space left on device")
        return open_file(path, *arguments, **options)

    with mock.patch("os.open", open_unless_lock):
        assert run(root, LONG) == 1
    assert "is full; make room" in capsys.readouterr().err


def test_no_room_for_a_file(root, capsys):
    write = Path.write_bytes

    def write_unless_full(path, content):
        if path.is_relative_to(root / "out/feedback"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with mock.patch.object(Path, "write_bytes", write_unless_full):
        assert run(root, LONG) == 1
    assert "is full; make room" in capsys.readouterr().err
