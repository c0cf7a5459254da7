"""A learner's copy of the course: what we gave them, and whether they have worked in it since.

A tab that was left open over an upgrade can save the old cells again, and the cells alone do not tell that
from the learner's own deleting and typing. So an upgrade that changes a notebook's cells writes a new
revision number into its metadata, and we keep a history for each revision. A notebook is always compared
with the history of the revision that it names.
"""

import dataclasses
import hashlib
import itertools
import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..notebook import files
from ..notebook.saved_notebook import Json, read_saved
from .renew_cells import CellDigests, CellHistory, can_be_matched, cell_digests, is_as_given, renew_cells

STATE = ".lecture"  # the folder in a copy that holds what `lecture start` remembers
# Release 0.1.0 kept no record in its copies, so this is the one that it would have written.
FIRST_RECORD = Path(__file__).with_name("first_release.json")
# Releases 0.1.0 and 0.2.0 kept no record of cells. This has the cells of their notebooks, by `whole` digest.
RELEASED_CELLS = Path(__file__).with_name("cells_of_releases.json")
REVISION = "lecture_revision"  # The key in a notebook's metadata. A first copy is revision 0, and has none.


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


def revision(notebook: Json) -> int:
    number = notebook.get("metadata", {}).get(REVISION)
    return number if isinstance(number, int) and number > 0 else 0


def with_revision(notebook: Json, number: int) -> bytes:
    """The content of a file that holds the notebook, laid out as Jupyter would save it."""
    from nbformat.v4 import to_notebook_json, writes  # Slow to import.

    notebook["metadata"][REVISION] = number
    return (writes(to_notebook_json(notebook)) + "\n").encode()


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
        """Whether our file has changed since this copy got it, or an older revision was saved over it."""
        original = files.course_folder() / name
        if name not in self.given or self.given[name].whole != digest(original.read_bytes()):
            return True
        history = self.history(name)
        return history is not None and not history.ends_with(read_saved(original)["cells"])

    def is_untouched(self, name: str) -> bool:
        """Whether nothing has been typed into the learner's file. It may have been run."""
        typed = edition(self.folder / name).typed
        if name in self.given and typed == self.given[name].typed:
            return True
        history = self.history(name)
        if history is not None and is_as_given(read_saved(self.folder / name)["cells"], history):
            return True
        return typed == edition(files.course_folder() / name).typed

    def has_correction(self, name: str) -> bool:
        """Whether we have changed more in the file than its stored outputs."""
        return name not in self.given or self.given[name].typed != edition(files.course_folder() / name).typed

    def give(self, name: str) -> None:
        """Put our file in the place of the learner's."""
        original = files.course_folder() / name
        content = original.read_bytes()  # The content alone, since an installation's files may be read-only.
        if original.suffix == ".ipynb":
            notebook, histories = read_saved(original), self.histories(name)
            history = CellHistory(cell_digests(notebook["cells"]))
            if not histories or histories[-1] != history or not histories[-1].ends_with(notebook["cells"]):
                histories.append(history)
            self.write_histories(name, histories)
            if revision(notebook) != len(histories) - 1:
                content = with_revision(notebook, len(histories) - 1)
        files.write_file(self.folder / name, content)
        self.write_edition(name)

    def can_renew_cells(self, name: str) -> bool:
        history = self.history(name)
        return history is not None and can_be_matched(read_saved(self.folder / name)["cells"], history)

    def renew_cells(self, name: str) -> Path | None:
        """Bring our corrections into a notebook with work. Returns its backup, if any cell has changed."""
        path, history, backup = self.folder / name, self.history(name), None
        assert history is not None
        notebook, histories = read_saved(path), self.histories(name)
        cells, history = renew_cells(
            notebook["cells"], read_saved(files.course_folder() / name)["cells"], history
        )
        if cells == notebook["cells"]:
            histories[known_revision(notebook, histories)] = history
            self.write_histories(name, histories)
        else:
            # The history comes first. If we are stopped after it, the notebook still names its old one.
            self.write_histories(name, [*histories, history])
            backup = copy_to_backup(path)
            files.write_file(path, with_revision(notebook | {"cells": cells}, len(histories)))
        self.write_edition(name)
        return backup

    def back_up(self, name: str) -> Path:
        """Rename the learner's file. The backup stays beside the notebook, where its links still work."""
        path = self.folder / name
        if histories := self.histories(name):  # Those of the first two releases are not written down yet.
            self.write_histories(name, histories)
        return path.rename(free_name(path, "backup"))

    def history(self, name: str) -> CellHistory | None:
        """The history of the revision that the learner's notebook now is."""
        if not (histories := self.histories(name)):
            return None
        history = histories[known_revision(read_saved(self.folder / name), histories)]
        # An editor may have dropped the revision number, so a cell from any revision counts as ours.
        given_out = {source for other in histories for source in other.sources()}
        return dataclasses.replace(history, earlier=sorted(given_out))

    def histories(self, name: str) -> list[CellHistory]:
        """A notebook's history at each revision. Empty for any other file, and where we have no record."""
        if not name.endswith(".ipynb"):
            return []
        stored = read_json(self.history_file(name))
        was_given = name in self.given and (self.folder / name).exists()
        if not stored and was_given and self.given[name].whole in released_cells():
            stored = {"latest": released_cells()[self.given[name].whole]}
        if not stored:
            return []
        # Releases 0.3.0 and 0.4.0 stored a single history.
        histories = [CellHistory(**fields) for fields in stored.get("revisions", [stored])]
        for history in histories:
            history.latest = {id: CellDigests(*digests) for id, digests in history.latest.items()}
        return histories

    def history_file(self, name: str) -> Path:
        return (self.folder / STATE / "cells" / name).with_suffix(".json")

    def write_histories(self, name: str, histories: list[CellHistory]) -> None:
        stored = {"revisions": [dataclasses.asdict(history) for history in histories]}
        files.write_file(self.history_file(name), json.dumps(stored).encode())

    def write_edition(self, name: str) -> None:
        self.given[name] = edition(files.course_folder() / name)
        files.write_file(self.record, json.dumps(self.given, indent=1).encode())


def known_revision(notebook: Json, histories: list[CellHistory]) -> int:
    """A notebook that was brought from another folder may name a revision that this one does not have."""
    return min(revision(notebook), len(histories) - 1)


def copy_to_backup(path: Path) -> Path:
    backup = free_name(path, "backup")
    files.write_file(backup, path.read_bytes())
    return backup


def back_up_other_revision(path: Path, notebook: Json) -> None:
    """Keep the file that `notebook` is about to replace, if it is of another revision. Both may hold work."""
    try:
        saved = read_saved(path)
    except (OSError, ValueError):  # There is no notebook to keep.
        return
    if revision(saved) != revision(notebook):
        copy_to_backup(path)


def free_name(path: Path, word: str) -> Path:
    """The first of NAME.word-1.ipynb, NAME.word-2.ipynb, ... that does not exist."""
    candidates = (path.with_stem(f"{path.stem}.{word}-{number}") for number in itertools.count(1))
    return next(candidate for candidate in candidates if not candidate.exists())
