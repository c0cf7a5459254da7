"""totals.csv: a line for each person, with their score on every sheet of the term."""

import statistics

from ..record.people import People
from ..record.rows import Row, number


def totals_table(rows: list[Row], emails: dict[str, str]) -> list[list[str]]:
    people = People(rows, emails)
    rows = [row for row in rows if row.assignment]
    sheets = sorted({row.assignment for row in rows})
    usual = {sheet: usual_maximum([row for row in rows if row.assignment == sheet]) for sheet in sheets}
    lines = [["student", "name", *sheets, "total", "max_total", "unfinished", "email"]]
    for own in rows_by_person(rows, people):
        first, last = list(own.values())[0].sender, list(own.values())[-1].sender  # a name may be corrected
        scores = [own[sheet].score if sheet in own else None for sheet in sheets]
        maxima = usual | {sheet: row.max_score or 0 for sheet, row in own.items() if row.marks}
        sums = sum(score or 0 for score in scores), sum(maxima.values())
        unfinished = " ".join(sorted(sheet for sheet, row in own.items() if not row.is_final))
        lines.append([first.label, last.name, *map(number, [*scores, *sums]), unfinished, people.email(last)])
    return lines if people.emails else [line[:-1] for line in lines]


def usual_maximum(rows: list[Row]) -> float:
    """What a sheet is worth to someone who has no marks for it: the same as to most who have."""
    marked = [row for row in rows if row.marks]
    return max(statistics.multimode(row.max_score or 0 for row in marked or rows))


def oldest_first(row: Row) -> tuple[str, int]:
    """Moodle's numbers for participants, and Canvas's for files, grow with time."""
    return row.sender.platform_id.zfill(20), row.sender.attachment


def rows_by_person(rows: list[Row], people: People) -> list[dict[str, Row]]:
    """Each person's rows by sheet. A second row for the same sheet gets a line of its own."""
    found: dict[tuple[str, str], dict[str, Row]] = {}
    for row in sorted(rows, key=oldest_first):
        identity = people.identity(row.sender)
        own = found.setdefault((identity, ""), {})
        if row.assignment in own:
            own = found.setdefault((identity, row.sender.label), {})
        own[row.assignment] = row
    return sorted(found.values(), key=lambda own: own[min(own)].key)
