"""Bringing our corrections into a notebook in which the learner has worked. Cells are matched by id.

Only a cell that is still as we gave it out is ever replaced or removed. The learner's cells keep their
order, and a cell that the learner has deleted does not come back.
"""

import copy
import hashlib
import json
from dataclasses import dataclass, field
from typing import NamedTuple

from ..notebook.saved_notebook import Json

LAYOUT_KEYS = ("slideshow", "tags")  # the metadata that a teacher edits to prepare a class


class CellDigests(NamedTuple):
    source: str
    layout: str


@dataclass
class CellHistory:
    """What one notebook in a learner's copy has been given, and what could not be brought into it."""

    latest: dict[str, CellDigests]  # The cells of the last edition, by id and in order.
    earlier: list[str] = field(default_factory=list)  # The source digests that only older editions had.
    deleted: list[str] = field(default_factory=list)  # The ids of our cells that the learner has deleted.
    stayed: list[str] = field(default_factory=list)  # The ids of cells with work, which missed a correction.
    reordered: bool = False  # Whether we have changed the order of the cells.

    def sources(self) -> set[str]:
        return {*self.earlier, *(digests.source for digests in self.latest.values())}

    def ends_with(self, cells: list[Json]) -> bool:
        """Whether the last edition had just these cells, in this order."""
        return list(cell_digests(cells).items()) == list(self.latest.items())


def short_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def source_digest(cell: Json) -> str:
    return short_digest([cell.get("id"), cell["cell_type"], cell["source"].replace("\r\n", "\n")])


def layout_digest(cell: Json) -> str:
    slide_type = cell["metadata"].get("slideshow", {}).get("slide_type")
    return short_digest([slide_type, sorted(cell["metadata"].get("tags", []))])[:4]


def cell_digests(cells: list[Json]) -> dict[str, CellDigests]:
    return {
        cell["id"]: CellDigests(source_digest(cell), layout_digest(cell)) for cell in cells if "id" in cell
    }


def can_be_matched(theirs: list[Json], history: CellHistory) -> bool:
    """Some editors drop or replace all ids. Nothing then says which cell is which."""
    return any(cell.get("id") in history.latest for cell in theirs)


def is_as_given(theirs: list[Json], history: CellHistory) -> bool:
    """Whether nothing has been typed since the last edition. Shift+Enter may have added an empty cell."""
    cells = [cell for cell in theirs if cell["source"].strip() or cell.get("id") in history.latest]
    return len(cells) == len(history.latest) and history.ends_with(cells)


def renew_cells(theirs: list[Json], ours: list[Json], history: CellHistory) -> tuple[list[Json], CellHistory]:
    """The learner's cells with the corrections from our new edition, and the history from then on."""
    new_cells = {cell["id"]: cell for cell in ours if "id" in cell}
    new_digests, given_out = cell_digests(ours), history.sources()
    given_out |= {digests.source for digests in new_digests.values()}
    present = {cell.get("id") for cell in theirs}
    deleted = {id for id in [*history.deleted, *history.latest] if id not in present}

    cells, stayed = [], []
    for cell in theirs:
        id = cell.get("id", "")
        before, now = history.latest.get(id), new_digests.get(id)
        if source_digest(cell) not in given_out:
            cells.append(cell)
            is_corrected = (before and before.source) != (now and now.source)
            if is_corrected or id in history.stayed:
                stayed.append(id)
        elif id in new_cells:
            cells.append(renewed(cell, new_cells[id], before))

    position = 0  # Just after the last of our cells, in our order, that the learner has.
    for id, cell in new_cells.items():
        ids = [other.get("id") for other in cells]
        if id in ids:
            position = ids.index(id) + 1
        elif id not in deleted:
            cells.insert(position, copy.deepcopy(cell))
            position += 1

    earlier = given_out - {digests.source for digests in new_digests.values()}
    reordered = history.reordered or not in_same_order(list(history.latest), list(new_digests))
    return cells, CellHistory(new_digests, sorted(earlier), sorted(deleted), stayed, reordered)


def renewed(theirs: Json, ours: Json, before: CellDigests | None) -> Json:
    """Our version of a cell. It keeps a slide type or tags that the learner has set."""
    is_corrected = source_digest(theirs) != source_digest(ours)
    cell = copy.deepcopy(ours if is_corrected else theirs)  # An unchanged cell keeps the learner's outputs.
    has_own_layout = before is not None and layout_digest(theirs) != before.layout
    layout = theirs["metadata"] if has_own_layout else ours["metadata"]
    for key in LAYOUT_KEYS:
        if key in layout:
            cell["metadata"][key] = layout[key]
        else:
            cell["metadata"].pop(key, None)
    return cell


def in_same_order(first: list[str], second: list[str]) -> bool:
    """Whether the ids that are in both lists come in the same order."""
    return [id for id in first if id in second] == [id for id in second if id in first]


def missed_corrections(theirs: list[Json], history: CellHistory) -> list[Json]:
    """The cells that had to stay, unless the learner has since made them equal to ours."""
    current = {digests.source for digests in history.latest.values()}
    return [
        cell for cell in theirs if cell.get("id") in history.stayed and source_digest(cell) not in current
    ]


def has_old_order(theirs: list[Json], history: CellHistory) -> bool:
    ids = [cell.get("id", "") for cell in theirs]
    return history.reordered and not in_same_order(ids, list(history.latest))
