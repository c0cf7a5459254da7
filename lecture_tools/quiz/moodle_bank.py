"""A question bank in Moodle XML: a category for each kind, and a question for each draw."""

import base64
import html
import re
from typing import Any, NamedTuple

from lecture_engine.markdown_to_html import mathjax, phrase
from lecture_engine.problems import fragments
from lecture_engine.problems.description import Part
from lecture_lib.problems import Choice, Kind

from . import bank_text
from .bank_text import decimal
from .draws import Draw, Draws
from .templating import fill


class Answer(NamedTuple):
    text: str
    is_right: bool
    feedback: str


def moodle_xml(drawn: list[Draws]) -> bytes:
    categories = {}
    for draws in drawn:
        lesson, _, name = draws.kind.name.partition(":")
        folder = f"Lesson {lesson}" if lesson.isdecimal() else lesson
        categories[f"$course$/top/{folder}/{name}"] = [
            question(draws.kind, draw, number) for number, draw in enumerate(draws.for_banks, 1)
        ]
    return fill("moodle.xml", categories=categories)


def question(kind: Kind, draw: Draw, number: int) -> dict[str, Any]:
    """A problem of several parts is a cloze question, whose answers stand within its text."""
    problem, first = draw.problem, draw.problem.parts[0]
    statement = bank_text.statement(problem, "@@PLUGINFILE@@/picture.png")
    if len(problem.parts) == 1:
        question_type = "multichoice" if isinstance(first, Choice) else "numerical"
        parts = [(fragments.question(problem, 0, mathjax), "")]
    else:
        question_type, statement = "cloze", outside_gaps(statement)
        parts = [
            (outside_gaps(fragments.question(problem, index, mathjax)), gap(part))
            for index, part in enumerate(problem.parts)
        ]
    text = bank_text.render(
        "moodle_text.html",
        statement=statement,
        parts=parts,
        asks_for_a_number=bank_text.asks_for_a_number(*problem.parts),
    )
    return {
        "type": question_type,
        "name": f"{kind.name} {number:02}",
        "text": text,
        "picture": base64.b64encode(draw.png).decode(),
        "solution": bank_text.render("moodle_solution.html", kind=kind, problem=problem),
        "points": problem.points,
        "answers": [] if question_type == "cloze" else answers(first),
        "tolerance": "" if isinstance(first, Choice) else decimal(first.tolerance),
    }


def answers(part: Part) -> list[Answer]:
    if isinstance(part, Choice):
        return [Answer(*option) for option in bank_text.options(part)]
    wrong = [Answer(decimal(value), False, phrase(cause, mathjax)) for cause, value in part.mistakes.items()]
    return [Answer(decimal(part.answer), True, ""), *wrong]


def gap(part: Part) -> str:
    """One part of a cloze question, such as {1:NUMERICAL:=0.4:0.009~%0%0.8:0.009#That is the recall.}"""
    alternatives = []
    for answer in answers(part):
        text = within_gap(answer.text)
        if not isinstance(part, Choice):
            text += f":{decimal(part.tolerance)}"
        if answer.feedback:
            text += f"#{within_gap(answer.feedback)}"
        alternatives.append(("=" if answer.is_right else "%0%") + text)
    gap_type = "MULTICHOICE_V" if isinstance(part, Choice) else "NUMERICAL"
    return f"{{{part.points}:{gap_type}:{'~'.join(alternatives)}}}"


def within_gap(fragment: str) -> str:
    """Escape HTML for a gap, where Moodle decodes entities once, and where } # ~ end a text."""
    escaped = html.escape(fragment, quote=False).replace("}", r"\}").replace("#", r"\#")
    escaped = escaped.replace("~", "&#126;")
    # A backslash at the end would escape the character that ends the text.
    return re.sub(r"\\$", "&#92;", escaped)


def outside_gaps(fragment: str) -> str:
    """Hide each brace that Moodle could take for the start of a gap."""
    return re.sub(r"\{(?=#|\d*:)", "&#123;", fragment)
