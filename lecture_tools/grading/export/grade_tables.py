"""The tables of a marks folder: grades.csv, marks.csv, totals.csv and history.csv."""

import re

from ..record import typed_marks
from ..record.history import Change
from ..record.ledger import Ledger
from ..record.model_answers import model_answers
from ..record.rows import RecordedMark, Row, number
from ..record.spreadsheet import comment_cell, score_cell, table_content
from .copies import CopyNotes, find_copies
from .feedback_pages import page_name
from .totals import totals_table

GRADES = "student assignment score max_score status name platform_id late feedback note sandbox"
ANSWER_CHARACTERS = 30_000  # Excel holds at most 32,767 in a cell
PICTURE = re.compile(r"!\[[^\]\n]*\]\([^)\n]*\)|<img\s[^>]*>")


def tables(ledger: Ledger) -> dict[str, bytes]:
    """The content of each table, by the name of its file."""
    rows = [ledger.rows[key] for key in sorted(ledger.rows)]
    copies = find_copies(rows, model_answers(ledger))
    return {
        "grades.csv": table_content(grades_table(ledger, rows, copies)),
        "marks.csv": table_content(marks_table(ledger, rows, copies)),
        "totals.csv": table_content(totals_table(rows, ledger.emails)),
        "history.csv": table_content([Change._fields, *ledger.history]),
    }


def grades_table(ledger: Ledger, rows: list[Row], copies: CopyNotes) -> list[list[str]]:
    lines = [GRADES.split()]
    for row in rows:
        who = row.sender
        result = [number(row.score), number(row.max_score), row.state]
        note = joined(row.note, *(copies.get((*row.key, mark.cell), "") for mark in row.counted))
        sandbox = "yes" if row.confined else "no"
        sender = [who.name, who.platform_id, who.late]
        lines.append(
            [*row.key, *result, *sender, page_name(ledger, who.label), note, sandbox if row.marks else ""]
        )
    return lines


def marks_table(ledger: Ledger, rows: list[Row], copies: CopyNotes) -> list[list[str]]:
    """All answers to one question stand together, since that is how they are marked."""
    lines = {}
    for row in rows:
        for mark in row.counted:
            order = row.assignment, row.marks.index(mark), row.sender.label
            page = page_name(ledger, row.sender.label)
            lines[order] = marks_line(row, mark, copies.get((*row.key, mark.cell), ""), page)
    return [typed_marks.HEADER, *(lines[order] for order in sorted(lines))]


def marks_line(row: Row, mark: RecordedMark, copy_note: str, page: str) -> list[str]:
    needs_reading = mark.is_written or mark.score is None
    answer, missing = answer_in_table(mark, page) if needs_reading else ("", "")
    cells = {
        "student": row.sender.label,
        "assignment": row.assignment,
        "exercise": mark.exercise,
        "score": score_cell(number(mark.score)),
        "max_score": number(mark.max_score),
        "comment": comment_cell(mark.comment),
        "note": joined(missing, mark.note, copy_note),
        "answer": answer,
        "key": typed_marks.key_of(row, mark),
        "cause": mark.cause,
    }
    return [cells[title] for title in typed_marks.HEADER]


def answer_in_table(mark: RecordedMark, page: str) -> tuple[str, str]:
    """The answer as far as a spreadsheet can show it, and a note on what is missing."""
    texts, has_picture = [], False
    for cell in mark.work:
        text = cell["source"]
        if cell["cell_type"] != "code":
            text, count = PICTURE.subn(f"[a picture: see {page}]", text)
            has_picture = has_picture or count > 0
        texts.append(text)
    answer = "\n\n".join(texts)
    if len(answer) > ANSWER_CHARACTERS:
        note = f"the answer is too long for this table; read it in {page}"
        return f"[{note}]\n{answer[:ANSWER_CHARACTERS]} [cut here]", note
    return answer, f"the answer holds a picture; see it in {page}" if has_picture else ""


def joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))
