"""A draw as a question of Moodle. Both the finished quiz and the question bank are written from these."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lecture_engine.markdown_to_html import Formula, mathjax, phrase
from lecture_engine.problems import fragments
from lecture_engine.problems.description import Part
from lecture_lib.problems import Choice, Number, Problem, num

from . import bank_text
from .draws import Draws
from .moodle_popup import one_line_formula

PICTURE = "@@PLUGINFILE@@/picture.png"


class Answer(NamedTuple):
    text: str
    is_right: bool
    feedback: str
    tolerance: str = ""  # only for a number


@dataclass
class Question:
    """A cloze question has a gap for each part. A gap is a question too, and its text is Moodle's syntax."""

    type: str  # numerical, multichoice, cloze or essay
    name: str
    points: int
    text: str  # In a cloze question, {#1} stands for the first gap.
    solution: str = ""
    png: bytes = b""
    answers: list[Answer] = field(default_factory=list)
    gaps: list["Question"] = field(default_factory=list)
    for_markers: str = ""  # only for an essay


def questions(draws: Draws) -> list[Question]:
    made = []
    for number, draw in enumerate(draws.for_banks, 1):
        problem, name = draw.problem, f"{draws.kind.name} {number:02}"
        if problem.is_written:
            question = essay(problem, name)
        elif len(problem.parts) > 1:
            question = cloze(problem, name)
        else:
            (part,) = problem.parts
            text = bank_text.whole_problem(problem, PICTURE)
            question = Question(type_of(part), name, part.points, text, answers=answers(part, mathjax))
        question.png = draw.png
        question.solution = bank_text.render("moodle_solution.html", kind=draws.kind, problem=problem)
        made.append(question)
    return made


def essay(problem: Problem, name: str) -> Question:
    text = bank_text.whole_problem(problem, PICTURE)
    return Question("essay", name, problem.points, text, for_markers=bank_text.for_markers(problem))


def cloze(problem: Problem, name: str) -> Question:
    text = bank_text.render(
        "moodle_cloze.html",
        statement=outside_gaps(bank_text.statement(problem, PICTURE)),
        questions=[outside_gaps(fragments.question(problem, i, mathjax)) for i in range(len(problem.parts))],
        hint=bank_text.typing_hint(problem.parts),
    )
    return Question("cloze", name, problem.points, text, gaps=[gap(part, name) for part in problem.parts])


def type_of(part: Part) -> str:
    return "multichoice" if isinstance(part, Choice) else "numerical"


def answers(part: Part, formula: Formula) -> list[Answer]:
    """Moodle takes the first answer that matches, and shows a number as it is stored: as in the key."""
    if isinstance(part, Choice):
        return [Answer(*option) for option in bank_text.options(part)]
    assert isinstance(part, Number)
    numbers: list[Answer] = []
    for cause, value in [("", part.answer), *part.mistakes.items()]:
        tolerance = bank_text.decimal(part.band(value).tolerance)
        numbers.append(Answer(num(value, part.places), not numbers, phrase(cause, formula), tolerance))
    return numbers


def gap(part: Part, name: str) -> Question:
    alternatives = answers(part, one_line_formula)  # A number's feedback is a pop-up here.
    gap_type = "MULTICHOICE_V" if isinstance(part, Choice) else "NUMERICAL"
    text = f"{{{part.points}:{gap_type}:{gap_body(alternatives)}}}"
    return Question(type_of(part), name, part.points, text, answers=alternatives)


def gap_body(alternatives: Sequence[Answer]) -> str:
    """The answers in Moodle's syntax, such as =0.40:0.01~%0%0.80:0.01#That is the recall."""
    pieces = []
    for answer in alternatives:
        text = within_gap(answer.text)
        if answer.tolerance:
            text += f":{answer.tolerance}"
        if answer.feedback:
            text += f"#{within_gap(answer.feedback)}"
        pieces.append(("=" if answer.is_right else "%0%") + text)
    return "~".join(pieces)


def within_gap(fragment: str) -> str:
    """Escape HTML for a gap, where Moodle decodes entities once, and where } # ~ end a text."""
    escaped = html.escape(fragment, quote=False).replace("}", r"\}").replace("#", r"\#")
    escaped = escaped.replace("~", "&#126;")
    # A backslash at the end would escape the character that ends the text.
    return re.sub(r"\\$", "&#92;", escaped)


def outside_gaps(fragment: str) -> str:
    """Hide each brace that Moodle could take for the start of a gap."""
    return re.sub(r"\{(?=#|\d*:)", "&#123;", fragment)
