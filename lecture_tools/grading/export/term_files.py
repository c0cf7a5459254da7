"""Bringing a marks folder's tables and pages up to date with its ledger."""

from ..record.ledger import Ledger
from ..record.model_answers import model_answers
from ..record.spreadsheet import as_number, read_table
from ..record.typed_marks import is_same_name, read_typed
from .class_report import report_page
from .class_results import SheetResult, class_results
from .feedback_pages import feedback_pages
from .grade_tables import grades_table, tables
from .leaderboard import contest_tables
from .marking_guide import guide_page
from .totals import totals_table

NOT_SCORES = {
    "student",
    "assignment",
    "status",
    "name",
    "platform_id",
    "late",
    "feedback",
    "note",
    "unfinished",
}


def update_tables(ledger: Ledger) -> None:
    """Read the marks given by hand, and only then write the tables afresh."""
    rows = [ledger.rows[key] for key in sorted(ledger.rows)]
    if ledger.folder.is_edited("grades.csv"):
        refuse_typed_scores(ledger, "grades.csv", grades_table(ledger, rows, {}), ["student", "assignment"])
    if ledger.folder.is_edited("totals.csv"):
        refuse_typed_scores(ledger, "totals.csv", totals_table(rows, ledger.emails), ["student"])
    ledger.read_formgrader()
    read_typed(ledger)
    ledger.folder.write(tables(ledger) | contest_tables(ledger))


def refuse_typed_scores(ledger: Ledger, name: str, ours: list[list[str]], naming: list[str]) -> None:
    """Stop if a table that we only write holds other scores than `ours`. They would silently not count.

    `naming` lists the columns that say whose scores a row holds.
    """
    path = ledger.folder.path / name
    try:
        table = read_table(path, lambda lines: 0 if lines and set(naming) <= set(lines[0]) else None, "ours")
    except ValueError:  # Nothing in it can be taken for a score. The file is kept before it is replaced.
        return
    expected = [dict(zip(ours[0], line, strict=True)) for line in ours[1:]]
    for line in table.body:
        cells = {title: table.cell(line, column) for column, title in enumerate(table.header)}
        owners = [row for row in expected if all(is_same_name(cells[title], row[title]) for title in naming)]
        for title in sorted(cells.keys() & set(ours[0]) - NOT_SCORES):
            typed = as_number(cells[title])
            if owners and typed is not None and all(typed != as_number(row[title]) for row in owners):
                raise ValueError(
                    f"{path} has {cells[title]} under {title!r} for {cells['student']}, and the record has "
                    f"{owners[0][title] or 'nothing'}. Marks count only in marks.csv. Type yours there, "
                    f"move {name} away, and grade again"
                )


def write_pages(ledger: Ledger) -> list[SheetResult]:
    """Returns how the class did, as the report shows it."""
    results = class_results(ledger)
    pages = {"report.html": report_page(results), "rubrics.html": guide_page(model_answers(ledger))}
    pages |= feedback_pages(ledger)
    ledger.folder.write(pages)
    current = pages.keys() | contest_tables(ledger).keys()
    for name in list(ledger.book.stored["file"]):
        if name.startswith(("feedback/", "contest-")) and name not in current:  # It has no row any more.
            ledger.folder.remove(name)
    return results
