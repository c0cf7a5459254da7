"""A question bank in Moodle XML: a category for each kind, and a question for each draw."""

import base64
import re

from .bank_archive import quiz_code
from .draws import Draws
from .moodle_questions import Question, questions
from .templating import fill

LONGEST_TITLE = 200  # Moodle stores 255 characters of a name.


def moodle_xml(drawn: list[Draws], title: str, seed: int) -> bytes:
    # A slash would start another level of categories.
    folder = f"{title[:LONGEST_TITLE].replace('/', '-')} ({quiz_code(drawn, title, seed)})"
    categories = {f"$course$/top/{folder}/{draws.kind.name}": questions(draws) for draws in drawn}
    return fill("moodle.xml", categories=categories, with_gaps=with_gaps, base64=base64.b64encode)


def with_gaps(question: Question) -> str:
    """In this format, the answers of a cloze question stand within its text."""
    if not question.gaps:
        return question.text
    return re.sub(r"\{#(\d)\}", lambda place: question.gaps[int(place[1]) - 1].text, question.text)
