"""The rows of an .xlsx workbook, as text."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook

from .csv_sheet import Block, as_block
from .table_layout import Layout, Row
from .table_options import give_more

NO_RESULT = "=?"  # Stands for a formula whose result the file does not store.


class WorkbookSheet:
    sep = ","

    def __init__(self, sheet: Any, formulas: set[str], decimal: str) -> None:
        self.choice = {"sheet_name": sheet.title}
        if sheet.parent.read_only:
            sheet.reset_dimensions()  # Some programs store a wrong size.
        rows = [[_as_text(cell, formulas, decimal) for cell in row] for row in sheet.rows]
        for merged in [] if sheet.parent.read_only else sheet.merged_cells.ranges:
            for row in rows[
                merged.min_row : merged.max_row
            ]:  # Only downward, so a wide title stays one cell.
                row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
        width = max(map(len, rows), default=0)
        self.cells = [row + [""] * (width - len(row)) for row in rows]

    def rows(self) -> Iterator[Row]:
        return enumerate(self.cells, 1)

    def blocks(self, layout: Layout, wanted: list[int]) -> Iterator[Block]:
        rows = [row for row in self.rows() if layout.is_example(*row) and layout.is_whole(*row)]
        for number, cells in rows:
            if names := [layout.names[i] for i in wanted if cells[i] == NO_RESULT]:
                raise ValueError(
                    f'"{names[0]}" has a formula in row {number}, and the file does not store its result. '
                    "Save the file again in a spreadsheet program, "
                    f"or {give_more(layout.options, 'ignore', names)}"
                )
        yield as_block(rows, self.sep)


def open_workbook(path: Path, sheet_name: str | int | None, decimal: str) -> list[WorkbookSheet]:
    try:
        # openpyxl shows merged cells only in its slower mode, and formulas only in a second reading.
        with ZipFile(path) as archive:
            parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
            tags = {tag for part in parts for tag in re.findall(rb"[<:](mergeCell|f)[ />]", part)}
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),  # They are about styles.
            closing(load_workbook(path, read_only=b"mergeCell" not in tags, data_only=True)) as book,
        ):
            names = [sheet.title for sheet in book.worksheets]
            chosen = [name for i, name in enumerate(names) if sheet_name in (None, i, name)]
            if not chosen:
                raise ValueError(f"{path.name} has no sheet {sheet_name!r}. Choose from {names}")
            formulas = {name: _formulas(path, name) if b"f" in tags else set() for name in chosen}
            return [WorkbookSheet(book[name], formulas[name], decimal) for name in chosen]
    except (BadZipFile, KeyError, ParseError):
        fault = "is not a workbook, or is damaged, or has a password"
        raise ValueError(f"{path.name} {fault}. Open it, and save it again") from None


def _formulas(path: Path, name: str) -> set[str]:
    with closing(load_workbook(path, read_only=True)) as book:
        book[name].reset_dimensions()
        return {cell.coordinate for row in book[name].rows for cell in row if cell.data_type == "f"}


def _as_text(cell: Any, formulas: set[str], decimal: str) -> str:
    if cell.value is None or cell.data_type == "e":  # "e" is an error, such as #DIV/0!
        return NO_RESULT if cell.data_type == "n" and getattr(cell, "coordinate", "") in formulas else ""
    if isinstance(cell.value, float):
        return str(cell.value).removesuffix(".0").replace(".", decimal)
    return str(cell.value)
