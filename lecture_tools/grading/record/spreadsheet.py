"""CSV files that pass through a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)")
LIKE_A_VALUE = re.compile(r"[^\w]*\d[\d\W]*|true|false", re.IGNORECASE)
LONGEST_CELL = 10**9  # Moodle puts a whole essay, with its pictures, into one cell


@dataclass
class Table:
    """A file with any usual separator. It is written back in the form that it came in."""

    path: Path
    lines: list[list[str]]
    header_index: int
    separator: str
    line_ending: str
    byte_order_mark: bytes

    @property
    def header(self) -> list[str]:
        return [title.strip() for title in self.lines[self.header_index]]

    @property
    def body(self) -> list[list[str]]:
        """The rows below the header that are not empty."""
        return [line for line in self.lines[self.header_index + 1 :] if "".join(line).strip()]

    @staticmethod
    def cell(row: list[str], column: int) -> str:
        return row[column].strip() if column < len(row) else ""

    def content(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_ending).writerows(self.lines)
        return self.byte_order_mark + text.getvalue().encode(errors="surrogateescape")


def read_table(path: Path, find_header: Callable[[list[list[str]]], int | None], expected: str) -> Table:
    """Read a file with the first separator for which `find_header` finds a header among its lines."""
    content = path.read_bytes()
    text = content.decode("utf-8-sig", "surrogateescape")  # bytes that are not UTF-8 pass through unchanged
    byte_order_mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    line_ending = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    csv.field_size_limit(LONGEST_CELL)
    for separator in ",;\t":
        lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        if (header_index := find_header(lines)) is not None:
            return Table(path, lines, header_index, separator, line_ending, byte_order_mark)
    raise ValueError(f"{path} is not {expected}. In a spreadsheet, save it with the type CSV UTF-8")


def is_undecoded(cell: str) -> bool:
    """Whether a cell holds bytes that were not UTF-8."""
    return bool(re.search("[\udc80-\udcff]", cell))


def as_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def as_text(value: str) -> str:
    """Put an apostrophe before a value such as =1+1, which a spreadsheet would run as a formula."""
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(r"-\d+(\.\d+)?", value)
    return f"'{value}" if is_formula else value


def comment_cell(comment: str) -> str:
    """Put an apostrophe before a comment such as 1/2, which a spreadsheet would save as a date or number."""
    return f"'{comment}" if LIKE_A_VALUE.fullmatch(comment) else as_text(comment)


def score_cell(score: str) -> str:
    """A German spreadsheet reads 1.125 as 1125, and leaves 1.1250 alone."""
    return f"{score}0" if re.search(r"\.\d{3}$", score) else score


def from_text(value: str) -> str:
    """Undo `as_text` and `comment_cell`."""
    return value[1:] if comment_cell(value[1:]) == value else value


def table_content(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    # Without a byte order mark, Excel garbles accents.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
