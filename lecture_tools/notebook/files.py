"""Finding, reading and writing the course's files, and guarding an --out folder."""

import contextlib
import copy
import errno
import json
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lecture_engine import resources

# Importing nbformat takes about a second, so only the functions that need it do so.
if TYPE_CHECKING:
    from nbformat import NotebookNode

CODE_FOLDERS = {"checks", "diagrams", "problems"}  # The library reads these where they are installed.
PRACTICE = "practice.ipynb"  # It stands beside the lessons, but is none.
RECORD = ".lecture-output.json"
# What merely looking at a folder leaves in it.
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints"}


def course_folder() -> Path:
    return resources.bundled("notebooks")


def course_title() -> str:
    """The title is written in one place: it is the first heading of README.md."""
    for line in resources.bundled("README.md").read_text(encoding="utf-8-sig").splitlines():
        if line.startswith("# "):
            return line.removeprefix("# ").strip()
    raise ValueError("README.md has no title; begin it with a line such as `# My course`")


def course_notebooks(subfolder: str = "") -> list[Path]:
    """The lessons and the practice notebook, or those in "exercises" or "solutions", in order."""
    return sorted((course_folder() / subfolder).glob("[!.]*.ipynb"))


def lessons() -> list[Path]:
    if found := [path for path in course_notebooks() if path.name != PRACTICE]:
        return found
    raise FileNotFoundError(f"there are no lessons in {course_folder()}; install lecture-lib again")


def companions() -> list[Path]:
    """The pictures, tables and other files that go with the notebooks, relative to the course folder."""
    found = []
    for file in sorted(course_folder().rglob("*")):
        path = file.relative_to(course_folder())
        if file.suffix == ".ipynb" or path.parts[0] in CODE_FOLDERS or is_litter(path):
            continue
        if file.is_file():
            found.append(path)
    return found


def is_litter(path: Path) -> bool:
    """Whether a relative path is hidden, or was left by looking at a folder or by running its code."""
    return any(part.startswith(".") or part in {*LITTER, "__pycache__"} for part in path.parts)


def read_notebook(path: Path) -> "NotebookNode":
    import nbformat

    if not path.is_file():
        raise FileNotFoundError(f"there is no notebook at {path}")
    try:
        with warnings.catch_warnings(action="ignore"):  # about cell ids, which nbformat then mends
            notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
            nbformat.validate(notebook)
    except (ValueError, TypeError, AttributeError, AssertionError, nbformat.ValidationError) as error:
        cause = str(error).partition("\n")[0] or "its format's version cannot be read"
        raise ValueError(f"{path} is not a valid notebook: {cause}") from error
    return notebook


def without_outputs(notebook: "NotebookNode") -> "NotebookNode":
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def write_notebook(notebook: "NotebookNode", path: Path) -> None:
    import nbformat

    write_file(path, (nbformat.writes(notebook) + "\n").encode())


def write_file(path: Path, content: bytes) -> None:
    """Write all or nothing, so that Ctrl-C or a full disk cannot leave half a notebook."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with explaining_full_disk(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(content)
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def explaining_full_disk(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise OSError(f"the disk that holds {path} is full; make room and try again") from error
        raise


def keep_private(folder: Path) -> None:
    """Close a folder to other accounts and to git. This happens once, so its owner can open it up again."""
    if not (folder / ".gitignore").exists():
        with contextlib.suppress(PermissionError):  # It is someone else's, or the disk has no permissions.
            folder.chmod(0o700)
        write_file(folder / ".gitignore", b"# This folder is private.\n*\n")


def claim_output(folder: Path, command: str, names: Iterable[str]) -> None:
    """Reserve `folder` for `command`, which is about to write the files or subfolders `names` into it.

    The names are recorded first, so that what an interrupted command leaves behind is still its own.
    """
    own = refuse_foreign(folder, command)
    write_file(folder / RECORD, json.dumps({command: sorted(own.union(names) - {RECORD})}).encode())


def refuse_foreign(folder: Path, command: str) -> set[str]:
    """Returns the names that `command` has claimed in `folder`, which must hold no others."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file; give --out a new or empty folder")
    try:
        own = set(json.loads((folder / RECORD).read_bytes())[command]) | {RECORD}
    except (FileNotFoundError, KeyError, ValueError):
        own = set()
    if foreign := sorted({entry.name for entry in folder.glob("*")} - own - LITTER, reverse=True):
        raise ValueError(
            f"{folder} holds {foreign[0]}, which `lecture {command}` did not write; "
            "give --out a new or empty folder"
        )
    return own
