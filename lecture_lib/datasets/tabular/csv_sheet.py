"""The rows of a CSV file. pandas would pad a short row and follow a stray quote, so we check each first."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from pandas.io.common import get_handle

from .number_formats import is_number
from .table_layout import Layout, Row
from .table_options import Options, give, tidy

BLOCK = 2**16  # The number of characters that are checked at once
END = "\x04"  # Put after the last line. Only a quote that is never closed brings it into a cell.
QUOTING = ("quotechar", "quoting", "doublequote", "escapechar", "skipinitialspace")

Block = tuple[Sequence[int], str]  # The numbers of some examples, and their CSV text


def as_block(rows: list[Row], sep: str) -> Block:
    text = io.StringIO()
    csv.writer(text, delimiter=sep, lineterminator="\n").writerows(cells for _, cells in rows)
    return [number for number, _ in rows], text.getvalue()


class CsvSheet:
    """A CSV file, or its content, read with one separator."""

    def __init__(self, source: Path | str | bytes, sep: str, options: Options) -> None:
        self.source, self.options, self.choice = source, options, {"sep": sep}
        # A separator such as \s+ is a pattern. Each match is replaced by a character that no file has.
        self.pattern = sep if len(sep.encode()) > 1 else None
        self.sep = "\x1f" if self.pattern else sep

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        source, encoding = self.source, self.options.get("encoding", "utf-8")
        if isinstance(source, str):
            source, encoding = source.encode(), "utf-8"
        raw = io.BytesIO(source) if isinstance(source, bytes) else source
        try:
            with get_handle(
                raw, "rb", compression=self.options.get("compression", "infer"), is_text=False
            ) as file:
                yield io.TextIOWrapper(file.handle, encoding, self.options.get("encoding_errors"))
        except UnicodeError:
            others = [give(encoding=name) for name in ("utf-8", "cp1252", "utf-16") if name != encoding]
            advice = f'Save it as "CSV UTF-8", or {", or ".join(others)}'
            raise ValueError(f"The file is not {encoding.upper()} text. {advice}") from None

    def _cleaned(self, line: str) -> str:
        """The line without its comment, and with plain separators. Text in quotes is left alone."""
        if comment := self.options.get("comment"):
            line = re.sub(f'("[^"]*")|{re.escape(comment)}.*', lambda match: match[1] or "", line)
        if self.pattern:
            line = re.sub(f'("[^"]*")|{self.pattern}', lambda match: match[1] or self.sep, line.strip())
        return line.removeprefix("\ufeff")

    def _reader(self, lines: Iterable[str]) -> Any:
        csv.field_size_limit(2**31 - 1)  # A cell may hold a whole document.
        dialect = {"skipinitialspace": True} | {
            key: self.options[key] for key in QUOTING if key in self.options
        }
        return csv.reader(map(self._cleaned, lines), delimiter=self.sep, **dialect)

    def rows(self) -> Iterator[Row]:
        with self._open() as file:
            yield from enumerate(self._reader(file), 1)

    def blocks(self, layout: Layout, wanted: list[int]) -> Iterator[Block]:
        """All the examples, some at a time."""
        done = 0
        with self._open() as file:
            while done < layout.last and (text := file.read(BLOCK) + file.readline()):
                if numbers := self._plain_rows(text, done, layout):
                    done = numbers[-1]
                    yield numbers, text
                    continue
                lines, rows = io.StringIO(text).readlines(), []
                reader = self._reader(chain(lines, file, [END]))  # A quoted cell may go on after these lines.
                while (start := reader.line_num) < len(lines):
                    done, cells = done + 1, next(reader)
                    if layout.is_example(done, cells):
                        if reader.line_num > start + 1:
                            self._refuse_stray_quote(done, cells, layout)
                        if layout.is_whole(done, cells):
                            rows.append((done, cells))
                yield as_block(rows, self.sep)

    def _plain_rows(self, text: str, done: int, layout: Layout) -> range | None:
        """A shortcut past the check of each row: the lines' numbers, if each is clearly a whole example."""
        if self.pattern or self.options.keys() & {*QUOTING, "comment"}:
            return None
        others = bytes(set(range(256)) - set(f'{self.sep}"\n'.encode()))
        marks = text.encode().translate(None, others)  # Only separators, quotes and line ends remain.
        marks = re.sub(rb'"[^"\n]*"', b"", marks.replace(b'""', b""))
        count, surplus = len(marks) // layout.width, layout.width - len(layout.header)
        numbers = range(done + 1, done + count + 1)
        first_names = r"\W+".join(re.findall(r"\w+", " ".join(layout.header))[:3])
        is_plain = (
            marks == (self.sep * (layout.width - 1) + "\n").encode() * count
            and text.endswith("\n")
            and (not surplus or text.count(self.sep * surplus + "\n") == count)
            and not re.search(rf"\n\W*(\n|{first_names})", "\n" + text)  # An empty row, or the header
            and not any(map(layout.skips, numbers if self.options["skiprows"] else [done + 1, done + count]))
        )
        return numbers if is_plain else None

    def _refuse_stray_quote(self, number: int, cells: list[str], layout: Layout) -> None:
        """Refuse a quote that is never closed, and a quoted cell whose lines look like whole rows."""
        text = self.sep.join(cell if "\n" in cell else cell.replace(self.sep, " ") for cell in cells)
        lines = [line.split(self.sep) for line in text.split("\n")]
        rows = [line for line in lines if len(line) == layout.width]
        if END in text or (
            len(rows) > 1 and sum(_is_like(row, [*layout.examples, cells]) for row in rows) > 1
        ):
            fault = "is not closed" if END in text else "makes one cell of several rows"
            raise ValueError(
                f"Row {number} has a quote that {fault}: {lines[0][:12]}. Correct the quote, or remove the "
                f"line breaks from its cell. If all quotes are ordinary text, {give(quoting=csv.QUOTE_NONE)}"
            )


def _is_like(line: list[str], examples: list[list[str]]) -> bool:
    """Do most columns of numbers or of categories hold such a value in this line too?"""
    fits = []
    for cell, *column in zip(line, *(row for row in examples[-30:] if len(row) == len(line)), strict=True):
        kinds = ["0" if is_number(text) else tidy(text).strip('"') for text in [cell, *column]]
        if len(set(kinds[1:])) <= len(column) / 2 and not any("\n" in text for text in column):
            fits.append(kinds[0] in kinds[1:])
    return not fits or sum(fits) > len(fits) / 2
