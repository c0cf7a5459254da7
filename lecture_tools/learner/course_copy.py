"""A learner's copy of the course: what we gave them, and whether they have worked in it since."""

import dataclasses
import hashlib
import itertools
import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..notebook import files
from ..notebook.saved_notebook import read_saved
from .renew_cells import CellDigests, CellHistory, can_be_matched, cell_digests, renew_cells

STATE = ".lecture"  # the folder in a copy that holds what `lecture start` remembers
# Release 0.1.0 kept no record in its copies, so this is the one that it would have written.
FIRST_RECORD = Path(__file__).with_name("first_release.json")
# Releases 0.1.0 and 0.2.0 kept no record of cells. This has the cells of their notebooks, by `whole` digest.
RELEASED_CELLS = Path(__file__).with_name("cells_of_releases.json")


class Edition(NamedTuple):
    """Two digests of a file as we gave it out."""

    whole: str
    typed: str


def edition(path: Path) -> Edition:
    """Digest a file. Running a notebook and saving it changes `whole`, but not `typed`."""
    whole = digest(path.read_bytes())
    if path.suffix != ".ipynb":
        return Edition(whole, whole)
    try:
        cells = read_saved(path)["cells"]
    except ValueError:  # A damaged notebook may still hold work.
        return Edition(whole, whole)
    typed = [
        (
            cell["cell_type"],
            cell["source"].strip().splitlines(),
            cell["metadata"].get("slideshow", {}).get("slide_type"),
            sorted(cell["metadata"].get("tags", [])),
        )
        for cell in cells
        if cell["source"].strip()  # Shift+Enter on the last cell adds an empty one.
    ]
    return Edition(whole, digest(json.dumps(typed).encode()))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def read_json(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):  # With no record, whatever differs from ours counts as work.
        return {}


def read_record(path: Path) -> dict[str, Edition]:
    return {name: Edition(*digests) for name, digests in read_json(path).items()}


@cache
def released_cells() -> dict[str, Any]:
    return read_json(RELEASED_CELLS)


def is_copy(folder: Path) -> bool:
    if (folder / STATE).is_dir():
        return True
    # A copy by the first release has no such folder, but some lesson and some sheet.
    places = {Path(name).parent for name in read_record(FIRST_RECORD) if (folder / name).is_file()}
    return {Path(), Path("exercises")} <= places


def intended_copy(folder: Path) -> Path:
    """Inside a copy, the command that made it means that copy, and not a new one within it."""
    for place in folder, *folder.parents:
        if is_copy(place):
            return place if folder.name in ("my-course", place.name) else folder
    return folder


class Copy:
    """Files are named by their paths in the course, such as exercises/NAME.ipynb."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.record = folder, folder / STATE / "given.json"
        self.given = read_record(FIRST_RECORD) | read_record(self.record)

    def is_outdated(self, name: str) -> bool:
        """Whether our file has changed since this copy got it."""
        ours = digest((files.course_folder() / name).read_bytes())
        return name not in self.given or self.given[name].whole != ours

    def is_untouched(self, name: str) -> bool:
        """Whether nothing has been typed into the learner's file. It may have been run."""
        typed = edition(self.folder / name).typed
        if name in self.given and typed == self.given[name].typed:
            return True
        return typed == edition(files.course_folder() / name).typed

    def has_correction(self, name: str) -> bool:
        """Whether we have changed more in the file than its stored outputs."""
        return name not in self.given or self.given[name].typed != edition(files.course_folder() / name).typed

    def give(self, name: str) -> None:
        """Put our file in the place of the learner's."""
        original = files.course_folder() / name
        # The content alone, since an installation's files may be read-only.
        files.write_file(self.folder / name, original.read_bytes())
        if original.suffix == ".ipynb":
            self.write_history(name, CellHistory(cell_digests(read_saved(original)["cells"])))
        self.write_edition(name)

    def can_renew_cells(self, name: str) -> bool:
        history = self.history(name)
        return history is not None and can_be_matched(read_saved(self.folder / name)["cells"], history)

    def renew_cells(self, name: str) -> Path | None:
        """Bring our corrections into a notebook with work. Returns its backup, if any cell has changed."""
        from nbformat.v4 import to_notebook_json, writes  # Slow to import.

        path, history, backup = self.folder / name, self.history(name), None
        assert history is not None
        notebook = read_saved(path)
        cells, history = renew_cells(
            notebook["cells"], read_saved(files.course_folder() / name)["cells"], history
        )
        if cells != notebook["cells"]:
            backup = free_name(path, "backup")
            files.write_file(backup, path.read_bytes())
            notebook["cells"] = cells
            files.write_file(path, (writes(to_notebook_json(notebook)) + "\n").encode())
        # The notebook comes first. If we are stopped here, the next start finds nothing left to change.
        self.write_history(name, history)
        self.write_edition(name)
        return backup

    def back_up(self, name: str) -> Path:
        """Rename the learner's file. The backup stays beside the notebook, where its links still work."""
        path = self.folder / name
        return path.rename(free_name(path, "backup"))

    def history(self, name: str) -> CellHistory | None:
        stored = read_json(self.history_file(name))
        if not stored and name in self.given and self.given[name].whole in released_cells():
            stored = {"latest": released_cells()[self.given[name].whole]}
        if not stored:
            return None
        history = CellHistory(**stored)
        history.latest = {id: CellDigests(*digests) for id, digests in history.latest.items()}
        return history

    def history_file(self, name: str) -> Path:
        return (self.folder / STATE / "cells" / name).with_suffix(".json")

    def write_history(self, name: str, history: CellHistory) -> None:
        files.write_file(self.history_file(name), json.dumps(dataclasses.asdict(history)).encode())

    def write_edition(self, name: str) -> None:
        self.given[name] = edition(files.course_folder() / name)
        files.write_file(self.record, json.dumps(self.given, indent=1).encode())


def free_name(path: Path, word: str) -> Path:
    """The first of NAME.word-1.ipynb, NAME.word-2.ipynb, ... that does not exist."""
    candidates = (path.with_stem(f"{path.stem}.{word}-{number}") for number in itertools.count(1))
    return next(candidate for candidate in candidates if not candidate.exists())
