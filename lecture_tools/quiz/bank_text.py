"""What the question banks for Moodle and for Canvas write in the same way."""

from collections.abc import Sequence
from typing import Any

from lecture_engine.markdown_to_html import mathjax, paragraphs, phrase
from lecture_engine.problems import fragments
from lecture_engine.problems.description import ROUNDING_RULE, RUBRIC_RULE, Part
from lecture_lib.problems import Choice, Number, Problem

from .templating import fill


def decimal(value: float) -> str:
    """A number with no exponent, and with enough digits that a tolerance around it stays in its place."""
    return f"{value:z.8f}".rstrip("0").removesuffix(".")


def render(template: str, **values: Any) -> str:
    """A question's text or its solution, as HTML."""
    helpers = {"fragments": fragments, "paragraphs": paragraphs, "phrase": phrase, "mathjax": mathjax}
    return with_borders(fill(template, **helpers, **values).decode())


def with_borders(text: str) -> str:
    """A platform's page has none of our style sheets, so a table carries its own lines."""
    cell = 'style="border: 1px solid #999; padding: 0.2em 0.8em; text-align: center"'
    text = text.replace("<table>", '<table style="border-collapse: collapse; margin-bottom: 1em">')
    return text.replace("<th>", f"<th {cell}>").replace("<td>", f"<td {cell}>")


def statement(problem: Problem, picture_address: str) -> str:
    return fragments.statement(problem, mathjax, picture_address)


def options(part: Choice) -> list[tuple[str, bool, str]]:
    """Each option as HTML, whether it is right, and the mistake that leads to it."""
    causes = {wrong: cause for cause, wrong in part.mistakes.items()}
    return [
        (phrase(option, mathjax), option == part.answer, phrase(causes.get(option, ""), mathjax))
        for option in part.options
    ]


def typing_hint(parts: Sequence[Part]) -> str:
    """How to type a number that the platform marks, if a part asks for one."""
    numbers = [part for part in parts if isinstance(part, Number)]
    if not numbers:
        return ""
    # Both platforms mark 1/4 and 25% wrong. They read 0,25 only in some languages.
    hint = "Type decimals with a point, not a comma. Use no fraction bar and no percent sign."
    if any(part.places is not None for part in numbers):
        hint += f" {ROUNDING_RULE}"
    return f"<p><em>{hint}</em></p>"


def whole_problem(problem: Problem, picture_address: str) -> str:
    """The text of a question that has one place for the answer: an essay, or a problem of one part."""
    return render(
        "whole_problem.html",
        problem=problem,
        statement=statement(problem, picture_address),
        hint=typing_hint(problem.parts),
    )


def for_markers(problem: Problem) -> str:
    """What earns each point of an essay."""
    return render("for_markers.html", problem=problem, rounding_rule=ROUNDING_RULE, rubric_rule=RUBRIC_RULE)
