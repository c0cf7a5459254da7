"""A student's feedback: a notebook of text cells, and that notebook as a page that needs no network."""

import itertools
import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from lecture_engine.markdown_to_html import Pictures

from ..record.history import summary
from ..record.ledger import Ledger
from ..record.rows import RecordedMark, Row, number
from .markup import as_typed, fenced, literal, page

# A check breaks its sentences for a wide screen; here the browser does that.
WRAPPED = re.compile(r"(?m)^(\S.{69,})\n(?=\S)")


def page_name(ledger: Ledger, student: str) -> str:
    return f"feedback/{ledger.id_of(student)}.html"


def feedback_pages(ledger: Ledger) -> dict[str, bytes]:
    """A page for each student, with all their sheets."""
    pages = {}
    for student, keys in itertools.groupby(sorted(ledger.rows), key=lambda key: key[0]):
        rows = [ledger.rows[key] for key in keys]
        name = rows[0].sender.name
        pages[page_name(ledger, student)] = as_page(name, feedback(name, rows))
    return pages


def feedback(name: str, rows: list[Row]) -> NotebookNode:
    cells = [text(f"# Feedback for {literal(name)}")]
    for row in rows:
        total = summary(row) if row.marks else "not graded"
        cells.append(text(f"## {literal(row.assignment or 'Your submission')}: {total}"))
        notes = [row.refused] if row.marks else row.notes
        cells += [text(f"{literal(note)}.") for note in notes if note]
        for mark in row.counted:
            cells += exercise(mark)
    notebook = new_notebook()
    notebook.cells = [NotebookNode(cell | {"id": f"cell-{n}"}) for n, cell in enumerate(cells)]
    return notebook


def exercise(mark: RecordedMark) -> Iterator[NotebookNode]:
    score = "not marked yet" if mark.score is None else f"{number(mark.score)} of {number(mark.max_score)}"
    yield text(f"### {mark.heading or literal(mark.exercise)}: **{score}**")
    if mark.question:
        yield text(mark.question, "question")
    for cell in mark.work:
        source = fenced(cell["source"]) if cell["cell_type"] == "code" else cell["source"]
        yield text(source, "answer", cell["attachments"])
    if mark.score is not None and mark.score < mark.max_score:
        yield from why_lost(mark)
    if mark.comment:
        yield text(f"**Your teacher writes:**\n\n{as_typed(mark.comment)}", "comment")


def why_lost(mark: RecordedMark) -> Iterator[NotebookNode]:
    if mark.doubt:
        yield text(f"Your teacher looked at this, because the grader was unsure: {literal(mark.doubt)}")
    elif not mark.work:
        yield text("Not attempted.")
    elif mark.auto is not None and mark.auto < mark.max_score:
        yield text(what_the_tests_found(mark) + (" Running your sheet shows:" if mark.shown else ""))
        yield from (text(fenced(WRAPPED.sub(r"\1 ", shown)), "shown") for shown in mark.shown)
    if mark.hand.score is not None and not mark.comment:
        yield text("Your teacher gave this mark by hand.")


def what_the_tests_found(mark: RecordedMark) -> str:
    if mark.auto:
        return f"The tests gave this answer {number(mark.auto)} of {number(mark.max_score)} points."
    if mark.passes_visible and not mark.shown:
        return "This answer passes the check that you can see, but fails a hidden test."
    return "This answer did not pass the tests."


def text(source: str, kind: str = "text", attachments: Pictures | None = None) -> NotebookNode:
    cell = NotebookNode(cell_type="markdown", source=source, metadata=NotebookNode(tags=[kind]))
    if attachments:
        cell.attachments = attachments
    return cell


def as_page(name: str, notebook: NotebookNode) -> bytes:
    return page("feedback.html", name=name, cells=notebook.cells)
