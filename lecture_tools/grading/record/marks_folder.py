"""The marks folder: one run at a time, and no file of the teacher's is ever written over."""

import contextlib
import hashlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import InvalidEntry
from sqlalchemy.exc import DBAPIError

from lecture_tools.notebook import files
from lecture_tools.notebook.process_lock import process_lock

from .formgrader import Gradebook

LOCK = ".grading.lock"
DATABASE = "course/gradebook.db"
OWN_FOLDERS = ["course", "feedback", "upload", "kept"]


def is_marks_folder(path: Path) -> bool:
    return (path / LOCK).exists() or (path / DATABASE).exists()


@contextlib.contextmanager
def opened(path: Path) -> Iterator["Folder"]:
    """Lock the folder for this run. While it is open, a failure of the database becomes a plain message."""
    if not is_marks_folder(path):
        files.refuse_foreign(path, "grade")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with process_lock(path / LOCK, seconds=1) as is_ours:
            if not is_ours:
                raise ValueError(f"another `lecture grade` is running in {path}; wait until it ends")
            files.write_file(path / files.RECORD, b'{"grade": []}')
            files.keep_private(path)
            with contextlib.closing(Gradebook(path / DATABASE)) as book:
                yield Folder(path, book)
    except (sqlite3.Error, DBAPIError, InvalidEntry, OSError) as error:
        if message := explain(error, path):
            raise OSError(message) from error
        raise


def explain(error: BaseException | None, path: Path) -> str:
    """What an error of SQLite's means for the teacher. It is empty if the fault is in this program."""
    while error and not isinstance(error, sqlite3.Error):  # SQLAlchemy and nbgrader wrap it in their own
        error = error.__cause__ or error.__context__
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # the other bits only give details
        case sqlite3.SQLITE_FULL:
            return f"the disk that holds {path} is full; make room and grade again. No mark is lost"
        case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
            return (
                f"{path} cannot be written ({error}); see that its disk has room and that you may write there"
            )
        case sqlite3.SQLITE_BUSY:
            return f"another program is using {path / DATABASE}; close it and grade again"
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return f"{path / DATABASE} cannot be read ({error}); restore it from a backup"
    return ""


class Folder:
    def __init__(self, path: Path, book: Gradebook) -> None:
        self.path, self.book = path, book
        self.keep = path / "kept" / time.strftime("%Y-%m-%d_%H-%M-%S")
        while self.keep.exists():
            self.keep = self.keep.with_name(f"{self.keep.name}+")
        self.kept: list[str] = []  # the teacher's edited files that this run has replaced

    def write(self, contents: dict[str, bytes]) -> None:
        """Replace these files. One that is not as we left it is first copied to kept/."""
        changed = []
        for name, content in contents.items():
            old = self.read(name)
            if old == content:
                continue
            then, now = hashlib.sha256(old or b"").hexdigest(), hashlib.sha256(content).hexdigest()
            self.keep_if_edited(name)
            self.book.store("file", name, [then, now])  # both, since the run may end before it is replaced
            changed.append(name)
        self.book.commit()
        for name in changed:
            with self.replacing(name):
                files.write_file(self.path / name, contents[name])

    def remove(self, name: str) -> None:
        self.keep_if_edited(name)
        with self.replacing(name):
            (self.path / name).unlink(missing_ok=True)

    def is_edited(self, name: str) -> bool:
        """Whether the file is there, and is not as we left it."""
        content = self.read(name)
        ours = self.book.stored["file"].get(name, [])
        return content is not None and hashlib.sha256(content).hexdigest() not in ours

    def keep_if_edited(self, name: str) -> None:
        if self.is_edited(name):
            again = self.kept.count(name) * "again/"  # it was edited once more during the run
            files.write_file(self.keep / f"{again}{name}", (self.path / name).read_bytes())
            self.kept.append(name)

    def read(self, name: str) -> bytes | None:
        return (self.path / name).read_bytes() if (self.path / name).exists() else None

    def write_upload(self, contents: dict[str, bytes]) -> bool:
        """Write these files in upload/, and move those of an earlier run to kept/. Says if there were any."""
        ours = {name for name in self.book.stored["file"] if name.startswith("upload/")} | set(contents)
        earlier = {name: old for name in sorted(ours) if (old := self.read(name)) is not None}
        if earlier == contents:
            return False
        for name, old in earlier.items():
            files.write_file(self.keep / name, old)
        for name in earlier:
            with self.replacing(name):
                (self.path / name).unlink()
        self.write(contents)
        return bool(earlier)

    @contextlib.contextmanager
    def replacing(self, name: str) -> Iterator[None]:
        try:
            yield
        except PermissionError as error:  # Windows locks a file that is open
            raise ValueError(
                f"{self.path / name} cannot be replaced; close it in your spreadsheet and grade again"
            ) from error
