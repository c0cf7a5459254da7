"""The results of a contest: contest-NAME.csv, and a leaderboard that uses nicknames."""

import json
import secrets
from dataclasses import dataclass

import numpy as np

from lecture_engine import contest_scores as scores

from ..record.ledger import Ledger
from ..record.rows import RecordedMark, Row, number
from ..record.spreadsheet import table_content

ADJECTIVES = (
    "Amber Bold Brave Bright Calm Clever Eager Gentle Jolly Keen Lively Lucky Merry Nimble Quiet Swift"
)
ANIMALS = "Badger Beaver Crane Falcon Gecko Heron Ibex Koala Lynx Marten Otter Panda Puffin Robin Seal Wren"


@dataclass
class Entry:
    name: str
    score: float
    low: float
    high: float
    is_method: bool  # one of the course's, and not a student's
    is_near_best: bool = False  # chance could explain its distance from the best
    rank: int = 0


@dataclass
class Leaderboard:
    measure: str
    examples: int
    levels: list[tuple[str, float]]
    entries: list[Entry]  # the best first

    @property
    def lowest(self) -> float:
        """Where the axis begins: at a whole tenth."""
        least = min([entry.low for entry in self.entries] + [score for _, score in self.levels])
        return min(int(10 * least), 9) / 10


def contest_mark(row: Row) -> RecordedMark | None:
    """A test that was stopped has no details, so a contest's only test is taken too."""
    tests = [mark for mark in row.marks if not mark.is_written]
    return next((mark for mark in tests if mark.contest), tests[0] if len(tests) == 1 else None)


def contest_rows(ledger: Ledger) -> dict[str, list[Row]]:
    """By the name of each contest that has a row."""
    found: dict[str, list[Row]] = {}
    for key in sorted(ledger.rows):
        if ledger.book.stored["contest"].get(key[1]):
            found.setdefault(key[1], []).append(ledger.rows[key])
    return found


def nickname(ledger: Ledger, row: Row) -> str:
    """It is drawn at random when it is first asked for, so nobody can work it out from a name."""
    given, key = ledger.book.stored["nickname"], json.dumps(row.key)
    if key not in given:
        taken = {name for other, name in given.items() if json.loads(other)[1] == row.assignment}
        names = {f"{adjective} {animal}" for adjective in ADJECTIVES.split() for animal in ANIMALS.split()}
        free = sorted(names - taken) or [f"{name} {len(taken)}" for name in names]
        ledger.set(key, secrets.choice(free), kind="nickname")
    return str(given[key])


def contest_tables(ledger: Ledger) -> dict[str, bytes]:
    tables = {}
    for name, rows in contest_rows(ledger).items():
        lines = [["student", "score", "low", "high", "points", "nickname"]]
        for row in rows:
            mark = contest_mark(row)
            details = mark.contest if mark else {}
            values = [
                details.get("score"),
                *details.get("interval", [None, None]),
                mark.score if mark else None,
            ]
            shown_as = nickname(ledger, row) if "score" in details else ""
            lines.append([row.sender.label, *map(number, values), shown_as])
        tables[f"contest-{name}.csv"] = table_content(lines)
    return tables


def leaderboard(ledger: Ledger, rows: list[Row]) -> Leaderboard | None:
    shared = ledger.book.stored["contest"].get(rows[0].assignment)
    if not shared:
        return None
    weights = np.array(shared["weights"])
    digits = {(name, True): text for name, text in shared["methods"].items()}
    for row in rows:
        mark = contest_mark(row)
        # After the hidden examples have changed, --student can leave others with marks on the old ones.
        if mark and len(mark.contest.get("hits", "")) == len(weights):
            digits[nickname(ledger, row), False] = mark.contest["hits"]

    entries = []
    all_hits = {key: scores.from_digits(text) for key, text in digits.items()}
    best = max(all_hits.values(), key=lambda hits: scores.score_of(hits, weights), default=None)
    for (name, is_method), hits in all_hits.items():
        score = scores.score_of(hits, weights)
        is_near_best = best is not None and not scores.is_clearly_worse(hits, best, weights)
        entries.append(Entry(name, score, *scores.interval(score, weights), is_method, is_near_best))
    entries.sort(key=lambda entry: (-entry.score, entry.is_method, entry.name))
    for entry in entries:
        entry.rank = 1 + sum(other.score > entry.score and not other.is_method for other in entries)
    return Leaderboard(shared["measure"], len(weights), shared["levels"], entries)
