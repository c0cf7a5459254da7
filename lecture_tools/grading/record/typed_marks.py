"""Reading the scores and comments that a teacher has typed into marks.csv, or a marker into a copy of it.

There is one rule: a row is used only if it is whole, agrees with its key, and can mean only one thing.
Otherwise the run stops and names it, and no row is used. The key says whose answer the row shows, what score
and comment it was written with, and how many changes that mark had had by then.
"""

import copy
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from ..cell_text import digest, squeezed
from .ledger import Ledger
from .rows import POINTS, TYPED, Hand, RecordedMark, Row, number
from .spreadsheet import Table, as_number, from_text, is_undecoded, read_table

NAMES = ["student", "assignment", "exercise"]
FIRST_HEADER = [*NAMES, "score", "max_score"]  # the first release's table, which has no keys
HEADER = [*FIRST_HEADER, "comment", "note", "answer", "key", "cause"]
NEEDED = [*FIRST_HEADER, "comment", "key"]
KEY = re.compile(r"(k[0-9a-f]{12})-([0-9a-f]{12})-([0-9a-f]{6})-([0-9a-f]{6})(?:-(\d{1,6})c)?")
COPIES = "from-markers"  # the folder for copies of marks.csv, in which only what was typed counts
FAULTS_SHOWN = 5
ADVICE = (
    "Nothing in the file was used or changed. Fix it and grade again. If it was sorted by mistake, undo "
    "that, or move the file away: the next run then writes a new one, with the marks of all earlier runs"
)


def key_of(row: Row, mark: RecordedMark) -> str:
    parts = [place_of(*row.key, mark.cell), mark.answer, score_stamp(mark.score), comment_stamp(mark.comment)]
    return "-".join([*parts, f"{len(mark.changes)}c"])


def place_of(student: str, assignment: str, cell: str) -> str:
    return "k" + digest([student, assignment, cell])  # the letter keeps a spreadsheet from seeing a number


def score_stamp(score: float | None) -> str:
    return digest(number(score))[:6]


def comment_stamp(comment: str) -> str:
    return digest(comment.split())[:6]


@dataclass
class Edit:
    """What one row of the table gives to one answer."""

    row: Row
    mark: RecordedMark
    answer: str
    hand: Hand


class TakenBack(ValueError):
    """An untouched row of an outdated table. An edit may have been taken back, or never been in this copy."""


def read_typed(ledger: Ledger) -> None:
    """Enter the edits of marks.csv and of the markers' copies into the ledger."""
    folder = ledger.folder
    (folder.path / COPIES).mkdir(exist_ok=True)
    if not ledger.rows:
        return
    # A run that was stopped may have left our own earlier table in place, and that one holds no edit.
    if folder.is_edited("marks.csv"):
        read_file(ledger, folder.path / "marks.csv", is_copy=False)
    for path in sorted((folder.path / COPIES).glob("[!.~]*")):
        read_file(ledger, path, is_copy=True)
        folder.remove(f"{COPIES}/{path.name}")


def read_file(ledger: Ledger, path: Path, is_copy: bool) -> None:
    edited: dict[tuple[str, str], Row] = {}
    for edit in TypedTable(path, list(ledger.rows.values()), is_copy).edits():
        if edit.row.key not in edited:
            edited[edit.row.key] = copy.deepcopy(edit.row)
        edited[edit.row.key].marks[edit.row.marks.index(edit.mark)].give(edit.answer, edit.hand, TYPED)
    for row in edited.values():
        ledger.put(row, TYPED)


def find_header(lines: list[list[str]]) -> int | None:
    """The header's position. Sorting may have moved it down, and one of its titles may be misspelled."""
    for index, line in enumerate(lines):
        if len({title.strip().lower() for title in line} & set(FIRST_HEADER)) >= 3:
            return index
    return None


class TypedTable:
    def __init__(self, path: Path, rows: list[Row], is_copy: bool) -> None:
        self.is_copy = is_copy
        self.table: Table = read_table(path, find_header, "a table of marks, so fix it or move it away")
        self.titles = [title.lower() for title in self.table.header]
        self.check_header()
        marks = [(row, mark) for row in rows for mark in row.marks]
        self.by_place = {place_of(*row.key, mark.cell): (row, mark) for row, mark in marks}
        self.by_names = {(*row.key, mark.exercise): (row, mark) for row, mark in marks}

    def check_header(self) -> None:
        titles = Counter(filter(None, self.titles))
        needed = FIRST_HEADER if set(titles) <= set(FIRST_HEADER) else NEEDED
        for title in needed:
            if titles[title] != 1:
                count = titles[title] or "no"
                raise ValueError(
                    f"{self.table.path} has {count} columns called {title!r}, and needs one. {ADVICE}"
                )
        for column, title in enumerate(self.titles):
            if (
                title
                and title not in HEADER
                and any(self.table.cell(line, column) for line in self.table.body)
            ):
                raise ValueError(
                    f"{self.table.path} has a column {title!r} of your own, and what it holds would not "
                    "count. Move that to `score` or `comment`, or to a file of your own, and delete the "
                    "column"
                )

    def edits(self) -> list[Edit]:
        """The edits in all rows, above the header too. Raises ValueError if any row breaks the rule."""
        edits: dict[tuple[str, str], tuple[int, Edit]] = {}
        faults: dict[tuple[str, int], str] = {}  # by the row's key and number
        in_doubt = set()  # those of `faults` that another row with the same key may settle
        settled = set()  # the keys of the rows that can mean only one thing
        for line, values in enumerate(self.table.lines, 1):
            if line == self.table.header_index + 1 or not "".join(values).strip():
                continue
            cells = {title: from_text(self.table.cell(values, n)) for n, title in enumerate(self.titles)}
            try:
                self.require_whole(values)
                edit = self.edit_in(cells) if "key" in cells else self.edit_without_key(cells)
                settled.add(cells.get("key"))
                if edit is None:
                    continue
                place = place_of(*edit.row.key, edit.mark.cell)
                first_line, first = edits.setdefault((place, edit.answer), (line, edit))
                if first.hand != edit.hand:
                    raise ValueError(f"row {first_line} marks the same answer differently; keep one of them")
            except ValueError as error:
                names = ", ".join(filter(None, [cells["student"], cells["exercise"]]))
                faults[cells.get("key", ""), line] = f"{self.table.path}, row {line} ({names[:100]}): {error}"
                if isinstance(error, TakenBack):
                    in_doubt.add((cells["key"], line))
        for key, line in in_doubt:
            if key in settled:  # Two markers' copies were joined, and the other row holds the edit.
                del faults[key, line]
        if faults:
            raise ValueError(self.complaint(list(faults.values()), bool(in_doubt & faults.keys())))
        return [edit for _, edit in edits.values()]

    def complaint(self, faults: list[str], may_be_a_copy: bool) -> str:
        lines = faults[:FAULTS_SHOWN]
        if len(faults) > FAULTS_SHOWN:
            lines.append(f"{len(faults) - FAULTS_SHOWN} more rows are faulty.")
        if may_be_a_copy:
            lines.append(
                "Nothing in the file was used or changed. If it is an old copy or another marker's, move it "
                f"into the folder {self.table.path.with_name(COPIES)} and grade again. Only what was typed "
                "into it counts there"
            )
        return "\n".join(lines if may_be_a_copy else [*lines, ADVICE])

    def require_whole(self, values: list[str]) -> None:
        """Refuse a row whose cells do not stand under their titles. Empty cells at its end may be missing."""
        last_needed = max(n for n, title in enumerate(self.titles) if title in NEEDED)
        if len(values) > len(self.titles):
            hint = "; in a text editor, write 1.5 and not 1,5, and put quotes around a comment with a comma"
            count = f"it has {len(values)} cells, and the header has {len(self.titles)}"
            raise ValueError(count + hint if self.table.separator == "," else count)
        if len(values) <= last_needed:
            raise ValueError(f"it has only {len(values)} of the {len(self.titles)} cells; fix or delete it")
        for title, value in zip(self.titles, values, strict=False):
            if not title and value.strip():
                raise ValueError(f"{value[:40]!r} is in a column with no title")

    def edit_in(self, cells: dict[str, str]) -> Edit | None:
        key = KEY.fullmatch(cells["key"])
        if key is None:
            raise ValueError("its key is missing or damaged")
        place, answer, written_score, written_comment, changes = key.groups()
        score, comment = score_in(cells), squeezed(cells["comment"])
        new_score = score_stamp(score) != written_score
        new_comment = comment_stamp(comment) != written_comment
        if any(is_undecoded(cells[title]) for title in [*NAMES, "comment"]):
            raise ValueError("its accents cannot be read; save the file with the type CSV UTF-8")

        if place not in self.by_place:
            student, sheet, exercise = (cells[title] for title in NAMES)
            if place not in [place_of(student, sheet, cell) for cell in (exercise, f"{exercise}_check")]:
                raise ValueError("its key belongs to no answer in this folder")
            if new_score or new_comment:
                raise ValueError("this answer has been removed from the folder; delete the row")
            return None
        row, mark = self.by_place[place]
        owner = [*row.key, mark.exercise]
        if not all(is_same_name(cells[title], name) for title, name in zip(NAMES, owner, strict=True)):
            raise ValueError(f"its key belongs to another row ({', '.join(owner)})")

        if new_score:
            require_in_range(score, mark)
        recorded = hand = mark.by_hand.get(answer, Hand())
        shown_now = mark.score if answer == mark.answer else hand.score
        is_score_recorded = number(score) == number(shown_now) or (
            new_score and score is None and not hand.is_mark
        )
        is_comment_recorded = comment.split() == hand.comment.split()
        since = [change for change in mark.changes[int(changes or 0) :] if change.answer == answer]
        score_sources = [change.source for change in since if change.column == "score"]
        comment_sources = [change.source for change in since if change.column == "comment"]
        if changes is None:  # An earlier release wrote the row, and may have changed the mark since.
            if hand.is_mark and not mark.is_above_maximum and score_stamp(shown_now) != written_score:
                score_sources = score_sources or [TYPED]
            if comment_stamp(hand.comment) != written_comment:
                comment_sources = comment_sources or [TYPED]

        if score_sources and not is_score_recorded:
            what = (
                f"its score is {number(score) or 'empty'}, but the mark is now {number(shown_now) or 'empty'}"
            )
            self.refuse_outdated(what, score_sources, new_score, row, mark, answer)
        if comment_sources and not is_comment_recorded:
            what = f"its comment is not the present one, {hand.comment[:60]!r}"
            self.refuse_outdated(what, comment_sources, new_comment, row, mark, answer)
        if new_score and not score_sources:
            hand = replace(hand, score=score, extra=None)
        if new_comment and not comment_sources:
            commented_cell = [*mark.comment_cells, mark.cell][0]
            hand = replace(hand, comments={commented_cell: comment} if comment else {})
        return Edit(row, mark, answer, hand) if hand != recorded else None

    def refuse_outdated(
        self, what: str, sources: list[str], is_edited: bool, row: Row, mark: RecordedMark, answer: str
    ) -> None:
        """The mark has changed since the row was written, and now differs. Raise unless that is harmless."""
        if not is_edited and (self.is_copy or TYPED not in sources or POINTS in sources):
            return
        message = f"{what} ({sources[-1]} since this row was written). To keep that, delete the row."
        if answer == mark.answer:
            message += f" To use the row as it stands, change its key to {key_of(row, mark)}"
        raise ValueError(message) if is_edited else TakenBack(message)

    def edit_without_key(self, cells: dict[str, str]) -> Edit | None:
        """A row of the first release's table. It may be outdated, so it never replaces a teacher's mark."""
        score = score_in(cells)
        if score is None:
            return None
        found = self.by_names.get((cells["student"], cells["assignment"], cells["exercise"]))
        if found:
            row, mark = found
            if number(score) in (number(mark.auto), number(mark.score)):
                return None
            if not mark.hand.is_mark and not mark.withdrawn:
                require_in_range(score, mark)
                return Edit(row, mark, mark.answer, replace(mark.hand, score=score))
        raise ValueError("it has no key, so its score may be for an earlier answer or mark; delete the row")


def score_in(cells: dict[str, str]) -> float | None:
    score = as_number(unicodedata.normalize("NFKC", cells["score"]))  # some keyboards type wide digits
    if cells["score"] and score is None:
        raise ValueError(f"the score {cells['score'][:40]!r} is not a number")
    return score


def require_in_range(score: float | None, mark: RecordedMark) -> None:
    if score is not None and not 0 <= score <= mark.max_score:
        raise ValueError(f"the score {score:g} is not from 0 to {mark.max_score:g}")


def is_same_name(cell: str, name: str) -> bool:
    """Whether a cell shows this name. A spreadsheet saves a name such as 0042 as 42."""
    if as_number(cell) is not None:
        return as_number(cell) == as_number(name.strip())
    return unicodedata.normalize("NFC", cell) == unicodedata.normalize("NFC", name.strip())
