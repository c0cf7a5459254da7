"""The rows of a CSV file. pandas would pad a short row and follow a stray quote, so we check each first."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from pandas.io.common import get_handle

from .number_formats import is_number
from .plain_rows import plain_rows
from .table_layout import Layout, Row
from .table_options import Options, give, tidy

BLOCK = 2**18  # The number of characters that are checked at once, below the header
QUOTING = ("quotechar", "quoting", "doublequote", "escapechar", "skipinitialspace")

Block = tuple[np.ndarray, bytes]  # The numbers of some examples, and their CSV text


def as_block(rows: list[Row], sep: str) -> Block:
    text = io.StringIO()
    csv.writer(text, delimiter=sep, lineterminator="\n").writerows(map(tidy, cells) for _, cells in rows)
    return np.array([number for number, _ in rows], int), text.getvalue().encode()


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
        if '" ' in line:  # A strict reader allows no space after a closing quote.
            line = re.sub(rf'("[^"]*")(?: +(?={re.escape(self.sep)}|$))?', r"\1", line)
        return line.removeprefix("\ufeff")

    def _reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        csv.field_size_limit(2**31 - 1)  # A cell may hold a whole document.
        dialect: dict[str, Any] = {"skipinitialspace": True}
        dialect |= {key: self.options[key] for key in QUOTING if key in self.options}
        return csv.reader(map(self._cleaned, lines), delimiter=self.sep, strict=strict, **dialect)

    def rows(self) -> Iterator[Row]:
        with self._open() as file:
            yield from enumerate(self._reader(file), 1)

    def blocks(self, layout: Layout, wanted: list[int]) -> Iterator[Block]:
        """All the examples, some at a time."""
        done, is_usual = 0, not self.pattern and not self.options.keys() & {*QUOTING, "comment"}
        with self._open() as file:
            while done < layout.last:
                text = file.read(BLOCK if done >= layout.above else 0) + file.readline()
                if not text:
                    return
                data = text.encode()
                if is_usual and (numbers := plain_rows(text, data, done, layout)):
                    done = numbers[-1]
                    yield np.arange(numbers.start, numbers.stop), data
                else:
                    rows = list(self._checked_rows(io.StringIO(text).readlines(), file, done, layout))
                    done = rows[-1][0]
                    yield as_block(
                        [row for row in rows if layout.is_example(*row) and layout.is_whole(*row)], self.sep
                    )

    def _checked_rows(self, lines: list[str], rest: TextIO, number: int, layout: Layout) -> Iterator[Row]:
        """The rows that begin in these lines. A quoted cell may go on in the rest of the file."""
        reader = self._reader(chain(lines, rest), strict=True)
        while (start := reader.line_num) < len(lines):
            number += 1
            try:
                cells = next(reader)
                is_stray = reader.line_num > start + 1 and self._holds_rows(cells, layout)
            except csv.Error:
                cells, is_stray = [], True
            if is_stray and not layout.skips(number):
                raise ValueError(
                    f"Row {number} has a quote that is not closed at the end of its cell: "
                    f"{lines[start][:80]!r}. Correct the quote. If it is right, remove the line breaks "
                    "from its cell. If all quotes in the file are ordinary text, "
                    + give(quoting=csv.QUOTE_NONE)
                )
            yield number, cells

    def _holds_rows(self, cells: list[str], layout: Layout) -> bool:
        """Do the lines of a quoted cell look like whole rows? Then its quotes are stray ones."""
        text = self.sep.join(cell if "\n" in cell else cell.replace(self.sep, " ") for cell in cells)
        rows = [line.split(self.sep) for line in text.split("\n") if line.count(self.sep) == layout.width - 1]
        return len(rows) > 1 and sum(_is_like(row, [*layout.examples, cells]) for row in rows) > 1


def _is_like(line: list[str], examples: list[list[str]]) -> bool:
    """Do most columns of numbers or of categories hold such a value in this line too?"""
    fits = []
    for cell, *column in zip(line, *(row for row in examples[-30:] if len(row) == len(line)), strict=True):
        kinds = ["0" if is_number(text) else tidy(text).strip('"') for text in [cell, *column]]
        if len(set(kinds[1:])) <= len(column) / 2 and not any("\n" in text for text in column):
            fits.append(kinds[0] in kinds[1:])
    return not fits or sum(fits) > len(fits) / 2
