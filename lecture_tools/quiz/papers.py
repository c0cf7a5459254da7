"""Papers to print, and their key."""

import base64
import hashlib
from dataclasses import dataclass
from string import ascii_uppercase

from lecture_engine.markdown_to_html import phrase
from lecture_engine.problems import fragments
from lecture_engine.problems.description import ROUNDING_RULE, RUBRIC_RULE, Part
from lecture_lib.problems import Number, num

from .draws import Draw, Draws
from .quiz_folder import HAND_OUT, PRIVATE
from .templating import fill


@dataclass
class Heading:
    """What the teacher says at the top of each paper."""

    title: str
    date: str
    instructions: str | None  # None stands for the usual ones.


def papers_and_key(drawn: list[Draws], heading: Heading, command: str) -> dict[str, bytes]:
    """The content of each file, by its name. The key names the `command` that writes them again."""
    versions = len(drawn[0].for_papers)
    papers = {
        ascii_uppercase[version]: [(draws.kind, draws.for_papers[version]) for draws in drawn]
        for version in range(versions)
    }
    # The code tells which key a printed paper belongs to. The seed itself would give the answers away.
    first_paper = repr([draw.problem.identity for _, draw in papers["A"]])
    minutes = sum(draws.kind.minutes for draws in drawn)
    usual = f"The problems take about {minutes} minutes. You may use a pocket calculator."
    shared = {
        "title": heading.title,
        "date": heading.date,
        "instructions": usual if heading.instructions is None else heading.instructions,
        "rounding_rule": ROUNDING_RULE,
        "rubric_rule": RUBRIC_RULE,
        "num": num,
        "code": hashlib.sha256(first_paper.encode()).hexdigest()[:4].upper(),
        "points": sum(draws.points for draws in drawn),
        "fragments": fragments,
        "phrase": phrase,
        "statement": statement,
    }
    contents = {
        f"{HAND_OUT}/paper-{letter}.html": fill("paper.html", letter=letter, problems=problems, **shared)
        for letter, problems in papers.items()
    }
    contents[f"{PRIVATE}/key.html"] = fill(
        "key.html", papers=papers, command=command, accepted=accepted, **shared
    )
    return contents


def statement(draw: Draw) -> str:
    address = f"data:image/png;base64,{base64.b64encode(draw.png).decode()}"
    return fragments.statement(draw.problem, picture_address=address)


def accepted(part: Part) -> str:
    """The range of numbers that count for a rounded answer."""
    if not isinstance(part, Number) or part.places is None:
        return ""
    center, tolerance = part.band(part.answer)
    return f"{num(center - tolerance, part.places)} to {num(center + tolerance, part.places)}".replace(
        "-", "−"
    )
