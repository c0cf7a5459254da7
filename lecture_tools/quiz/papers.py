"""Papers to print, and their key."""

import base64
import hashlib
from string import ascii_uppercase

from lecture_engine.markdown_to_html import phrase
from lecture_engine.problems import fragments
from lecture_engine.problems.description import Part
from lecture_lib.problems import Number, num

from .draws import Draw, Draws
from .quiz_folder import HAND_OUT, PRIVATE
from .templating import fill


def papers_and_key(drawn: list[Draws], title: str, seed: int) -> dict[str, bytes]:
    """The content of each file, by its name."""
    versions = len(drawn[0].for_papers)
    papers = {
        ascii_uppercase[version]: [(draws.kind, draws.for_papers[version]) for draws in drawn]
        for version in range(versions)
    }
    # The code tells which key a printed paper belongs to. The seed itself would give the answers away.
    first_paper = repr([draw.problem.identity for _, draw in papers["A"]])
    shared = {
        "title": title,
        "code": hashlib.sha256(first_paper.encode()).hexdigest()[:4].upper(),
        "points": sum(draws.points for draws in drawn),
        "minutes": sum(draws.kind.minutes for draws in drawn),
        "fragments": fragments,
        "phrase": phrase,
        "statement": statement,
    }
    contents = {
        f"{HAND_OUT}/paper-{letter}.html": fill("paper.html", letter=letter, problems=problems, **shared)
        for letter, problems in papers.items()
    }
    names = " ".join(draws.kind.name for draws in drawn)
    command = f"lecture quiz {names} --versions {versions} --seed {seed}"
    contents[f"{PRIVATE}/key.html"] = fill(
        "key.html", papers=papers, command=command, accepted=accepted, **shared
    )
    return contents


def statement(draw: Draw) -> str:
    address = f"data:image/png;base64,{base64.b64encode(draw.png).decode()}"
    return fragments.statement(draw.problem, picture_address=address)


def accepted(part: Part) -> str:
    """The other rounding that practice and the banks accept too, if there is one."""
    if not isinstance(part, Number) or part.places is None:
        return ""
    nearest, unit = float(num(part.answer, part.places)), 10**-part.places
    for other in (nearest - unit, nearest + unit):
        if abs(other - part.answer) <= part.tolerance:
            return num(other, part.places).replace("-", "−")
    return ""
