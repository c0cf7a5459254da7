"""A student's feedback: a notebook of text cells, and that notebook as a page that needs no network."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from lecture_engine.markdown_to_html import Pictures

from ..record.history import summary
from ..record.ledger import Ledger
from ..record.rows import RecordedMark, Row, number
from ..run.lost_marks import NOT_PLAIN
from .leaderboard import nickname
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
        pages[page_name(ledger, student)] = as_page(name, feedback(ledger, name, rows))
    return pages


def feedback(ledger: Ledger, name: str, rows: list[Row]) -> NotebookNode:
    cells = [text(f"# Feedback for {literal(name)}")]
    for row in rows:
        total = summary(row) if row.marks else "not graded"
        cells.append(text(f"## {literal(row.assignment or 'Your submission')}: {total}"))
        notes = [row.refused] if row.marks else row.notes
        cells += [text(f"{literal(note)}.") for note in notes if note]
        for mark in row.counted:
            cells += exercise(mark, nickname(ledger, row) if "score" in mark.contest else "")
    notebook = new_notebook()
    notebook.cells = [NotebookNode(cell | {"id": f"cell-{n}"}) for n, cell in enumerate(cells)]
    return notebook


def exercise(mark: RecordedMark, shown_as: str) -> Iterator[NotebookNode]:
    score = "not marked yet" if mark.score is None else f"{number(mark.score)} of {number(mark.max_score)}"
    yield text(f"### {mark.heading or literal(mark.exercise)}: **{score}**")
    if mark.question:
        yield text(mark.question, "question")
    for cell in mark.work:
        source = fenced(cell["source"]) if cell["cell_type"] == "code" else cell["source"]
        yield text(source, "answer", cell["attachments"])
    if shown_as:
        yield from contest_result(mark.contest, shown_as)
    if mark.score is not None and mark.score < mark.max_score:
        yield from why_lost(mark)
    if mark.comment:
        yield text(f"**Your teacher writes:**\n\n{as_typed(mark.comment)}", "comment")


def contest_result(details: dict[str, Any], shown_as: str) -> Iterator[NotebookNode]:
    (low, high), classes = details["interval"], [literal(name) for name in details["classes"]]
    level = f"the level “{literal(details['level'])}”" if details["level"] else "no level"
    yield text(
        f"On the hidden examples, your {details['measure']} is **{details['score']:.1%}** (95% interval: "
        f"{low:.1%} to {high:.1%}). That reaches {level}. On the leaderboard, you are **{shown_as}**."
    )
    lines = [["true class", *classes], ["---", *["--:"] * len(classes)]]
    lines += [
        [f"**{name}**", *map(str, counts)] for name, counts in zip(classes, details["confusion"], strict=True)
    ]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    yield text(
        f"Each row counts the hidden examples of one class, by the label that you gave them:\n\n{table}"
    )


def why_lost(mark: RecordedMark) -> Iterator[NotebookNode]:
    if mark.doubt:
        yield text(f"Your teacher looked at this, because the grader was unsure: {literal(mark.doubt)}")
    elif not mark.work:
        yield text("Not attempted.")
    elif mark.auto is not None and mark.auto < mark.max_score and "score" not in mark.contest:
        yield text(what_the_tests_found(mark) + (" Running your sheet shows:" if mark.shown else ""))
        yield from (text(fenced(WRAPPED.sub(r"\1 ", shown)), "shown") for shown in mark.shown)
    if mark.hand.score is not None and not mark.comment:
        yield text("Your teacher gave this mark by hand.")


def what_the_tests_found(mark: RecordedMark) -> str:
    if mark.contest:
        return f"Your classifier got no score. The reason: {as_typed(mark.contest['reason'])}."
    if mark.auto:
        return f"The tests gave this answer {number(mark.auto)} of {number(mark.max_score)} points."
    if mark.cause == NOT_PLAIN:
        return f"This answer did not pass the tests, because {NOT_PLAIN}."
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
