"""`lecture drop`: take a sheet or a student out of a marks folder's tables and pages."""

from pathlib import Path

from .export.term_files import update_tables, write_pages
from .record import marks_folder
from .record.known_sheets import sheet_called
from .record.ledger import Ledger
from .record.people import People
from .record.rows import Row
from .record.upgrade_marks import upgrade


def drop(folder: Path, sheet: str | None, student: str | None) -> None:
    if not marks_folder.is_marks_folder(folder):
        raise ValueError(f"{folder} is not a marks folder; name the --out folder of `lecture grade`")
    with marks_folder.opened(folder) as opened:
        ledger = Ledger(opened)
        upgrade(ledger)
        if not ledger.rows:
            raise ValueError(f"{folder} holds no marks")
        update_tables(ledger)  # so that history.csv also keeps what was typed since the last run
        if student is None:
            name = sheet_called(sheet or "", sorted({row.assignment for row in ledger.rows.values()} - {""}))
            option, rows = "--sheet", [row for row in ledger.rows.values() if row.assignment == name]
        else:
            option, rows = "--student", rows_of_student(ledger, student)
            name = rows[0].sender.label
        for row in rows:
            ledger.drop(row.key, option)
        update_tables(ledger)
        write_pages(ledger)
    print(f"Dropped {name}. Rows taken out: {len(rows)}. {folder / 'history.csv'} keeps their marks.")
    print(f"To bring them back, grade their download again with {option}.")


def rows_of_student(ledger: Ledger, wanted: str) -> list[Row]:
    """All rows of one person, who may have another number on Moodle in each week."""
    rows = [ledger.rows[key] for key in sorted(ledger.rows)]
    people = People(rows, ledger.emails)
    found = [row for row in rows if wanted == row.sender.label]
    if not found:
        found = [
            row
            for row in rows
            if wanted in (row.sender.name, row.sender.platform_id, people.email(row.sender))
        ]
    identities = {people.identity(row.sender) for row in found}
    if len(identities) != 1 or not wanted:
        labels = ", ".join(map(repr, list(dict.fromkeys(row.sender.label for row in found or rows))[:5]))
        raise ValueError(
            f"{len(identities) or 'no'} students are called {wanted!r}; name one, such as {labels}"
        )
    return [row for row in rows if people.identity(row.sender) in identities]
