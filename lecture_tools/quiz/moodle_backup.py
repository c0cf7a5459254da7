"""A finished Moodle quiz, as the backup of one activity (.mbz). It draws one question of each kind.

The questions belong to the quiz and not to the course, so that no other quiz can draw them.
"""

import hashlib
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from .bank_archive import quiz_code, zipped
from .draws import Draws
from .moodle_bank import LONGEST_TITLE
from .moodle_questions import Question, questions
from .templating import fill

# The backup's files refer to each other by these ids. Moodle replaces them when it restores the quiz.
IDS = {"course_context": 2, "quiz_context": 3, "top_category": 1}
ACTIVITY = "activities/quiz_1"
# Moodle reads these files even if they list nothing. Each has the name of its root element.
EMPTY_FILES = {
    "groups.xml": "groups",
    "outcomes.xml": "outcomes_definition",
    "roles.xml": "roles_definition",
    "scales.xml": "scales_definition",
    f"{ACTIVITY}/roles.xml": "roles",
}


class Entry(NamedTuple):
    """A question or one of its gaps, with the ids that it has in the backup."""

    id: int
    parent: int  # 0, unless this is a gap
    question: Question
    answer_ids: list[int]
    gap_ids: list[int]

    @property
    def picture_hash(self) -> str:
        return hashlib.sha1(self.question.png, usedforsecurity=False).hexdigest()


class Category(NamedTuple):
    id: int
    name: str
    points: int
    entries: list[Entry]


def moodle_mbz(drawn: list[Draws], title: str, seed: int) -> bytes:
    ids = count(IDS["top_category"] + 1)
    categories = []
    for draws in drawn:
        category = Category(next(ids), draws.kind.name, draws.points, [])
        for question in questions(draws):
            category.entries.extend(entries(question, ids))
        categories.append(category)
    with_picture = [entry for category in categories for entry in category.entries if entry.question.png]

    values = IDS | {
        "title": title[:LONGEST_TITLE],
        "code": quiz_code(drawn, title, seed),
        "categories": categories,
        "with_picture": with_picture,
        "points": sum(draws.points for draws in drawn),
        "minutes": sum(draws.kind.minutes for draws in drawn),
    }
    contents = {}
    for name in "moodle_backup.xml", "questions.xml", "files.xml":
        contents[name] = fill(f"moodle_backup/{name}", **values)
    for name in "module.xml", "quiz.xml", "grades.xml", "inforef.xml":
        contents[f"{ACTIVITY}/{name}"] = fill(f"moodle_backup/{name}", **values)
    for name, root in EMPTY_FILES.items():
        contents[name] = fill("moodle_backup/empty.xml", root=root)
    for entry in with_picture:
        contents[f"files/{entry.picture_hash[:2]}/{entry.picture_hash}"] = entry.question.png
    return zipped(contents)


def entries(question: Question, ids: Iterator[int]) -> list[Entry]:
    """The question's entry, and one for each of its gaps."""
    own_id = next(ids)
    gaps = [Entry(next(ids), own_id, gap, [next(ids) for _ in gap.answers], []) for gap in question.gaps]
    answer_ids = [next(ids) for _ in question.answers]
    return [Entry(own_id, 0, question, answer_ids, [gap.id for gap in gaps]), *gaps]
