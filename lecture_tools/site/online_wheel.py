"""The wheel that a published notebook installs: the library, its data and its checks, but not the command.

It is packed from the installed files, since `lecture site` also runs where the project's source is absent.
"""

import base64
import csv
import hashlib
import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import nbformat
from packaging.requirements import Requirement

import lecture_engine
import lecture_lib
from lecture_engine import resources

from ..notebook import files

# Students keep notebooks that name the file. So its name, and the version in it, never change.
VERSION = "0+online"
WHEEL = f"lecture_lib-{VERSION}-py3-none-any.whl"
INFO = f"lecture_lib-{VERSION}.dist-info"
# Only the `lecture` command needs these. Colab's own versions of several are too old for it.
ONLY_FOR_THE_COMMAND = {
    "filelock",
    "ipykernel",
    "jinja2",
    "jupyter-client",
    "jupyter-core",
    "jupyter-server",
    "jupyterlab",
    "jupyterlab-deck",
    "nbclient",
    "nbformat",
}


def wheel(solutions: bool) -> bytes:
    contents = library_files() | course_files(solutions) | description_files()
    contents[f"{INFO}/RECORD"] = record(contents)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)  # It has a fixed date, so the same course gives the same file.
            entry.external_attr = 0o100644 << 16  # A file that everyone may read.
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def read_folder(folder: Path, pattern: str, place: str) -> dict[str, bytes]:
    """The files of `folder` that match `pattern`, by the paths that they get under `place` in the wheel."""
    contents = {}
    for file in sorted(folder.rglob(pattern)):
        path = file.relative_to(folder)
        if file.is_file() and not files.is_litter(path):
            contents[f"{place}/{path.as_posix()}"] = file.read_bytes()
    return contents


def library_files() -> dict[str, bytes]:
    code: dict[str, bytes] = {}
    for package in lecture_engine, lecture_lib:
        code |= read_folder(Path(str(package.__file__)).parent, "*.py", package.__name__)
    # In an installation, the course's folder lies inside the library. `course_files` chooses from it.
    code = {name: content for name, content in code.items() if not name.startswith("lecture_lib/notebooks/")}
    return code | read_folder(resources.bundled("data"), "*", "lecture_lib/data")


def course_files(solutions: bool) -> dict[str, bytes]:
    contents: dict[str, bytes] = {}
    for folder in sorted(files.CODE_FOLDERS):
        contents |= read_folder(files.course_folder() / folder, "*", f"lecture_lib/notebooks/{folder}")
    # The map and the practice problems read the lessons' text.
    notebooks = files.lessons()
    if solutions:
        notebooks += files.course_notebooks("solutions")
    for path in notebooks:
        name = path.relative_to(files.course_folder()).as_posix()
        notebook = files.without_outputs(files.read_notebook(path))
        contents[f"lecture_lib/notebooks/{name}"] = nbformat.writes(notebook).encode()
    return contents


def requirements() -> list[str]:
    """What the whole course requires, without its extras and without what only the command needs."""
    needed = []
    for line in distribution("lecture-lib").requires or []:
        requirement = Requirement(line)
        is_in_an_extra = "extra ==" in str(requirement.marker)
        if not is_in_an_extra and requirement.name not in ONLY_FOR_THE_COMMAND:
            needed.append(line)
    return needed


def description_files() -> dict[str, bytes]:
    installed = distribution("lecture-lib")
    lines = [
        "Metadata-Version: 2.1",
        "Name: lecture-lib",
        f"Version: {VERSION}",
        f"Summary: The library of lecture-lib {installed.version}, without the `lecture` command",
        f"Requires-Python: {installed.metadata['Requires-Python']}",
        *(f"Requires-Dist: {requirement}" for requirement in requirements()),
    ]
    kind = ["Wheel-Version: 1.0", "Generator: lecture", "Root-Is-Purelib: true", "Tag: py3-none-any"]
    return {
        f"{INFO}/METADATA": "\n".join([*lines, ""]).encode(),
        f"{INFO}/WHEEL": "\n".join([*kind, ""]).encode(),
        f"{INFO}/LICENSE": resources.bundled("LICENSE").read_bytes(),
    }


def record(contents: dict[str, bytes]) -> bytes:
    """The list of a wheel's files, with their digests and sizes."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    for name, content in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        table.writerow([name, f"sha256={digest}", len(content)])
    table.writerow([f"{INFO}/RECORD", "", ""])
    return text.getvalue().encode()
