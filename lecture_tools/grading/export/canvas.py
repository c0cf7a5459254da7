"""Canvas's gradebook, and the feedback that "Re-Upload Submissions" takes."""

import re
from collections import Counter

import nbformat
from nbformat import NotebookNode

from ..intake.senders import Sender
from ..record.spreadsheet import Table
from .feedback_pages import as_page
from .platform_file import Line, PlatformFile, two_decimals, zipped

ASSIGNMENT = re.compile(r"(?P<title>.+) \((?P<id>\d+)\)")
USER_ID = re.compile(r"(\d+)([.,]0+)?")  # a spreadsheet may have added decimals
WITH_DECIMALS = re.compile(r"-?\d[\d.,\s']*([.,])\d\d?")


def is_canvas_header(line: Line) -> bool:
    titles = {title.strip() for title in line}
    return "ID" in titles and bool({"Student", "LastName"} & titles)


class CanvasGradebook(PlatformFile):
    def __init__(self, table: Table, wanted_column: str | None) -> None:
        self.table, self.emails = table, {}
        self.column = assignment_column(table, wanted_column)
        self.decimal_mark = decimal_mark(table)
        ids = table.header.index("ID")
        self.lines = {}
        maxima = []
        for line in table.body:
            if user := USER_ID.fullmatch(table.cell(line, ids)):
                self.lines[user[1]] = line
            else:  # "Points Possible" is among the lines above the students
                maxima.append(table.cell(line, self.column))

        title = table.header[self.column]
        stated = next((cell for cell in maxima if re.search("[1-9]", cell)), None)
        if stated is None:
            raise ValueError(f"{table.path} gives no points for {title}; set them, and export again")
        self.points = self.read_number(stated) or 0
        if not self.points:
            raise ValueError(
                f"{table.path}: the points for {title}, {stated!r}, can be read in more than one way or not "
                "at all; use the file as Canvas exports it"
            )

    def id_of(self, column: int) -> str:
        """Canvas's number for the assignment. It stays the same when the title changes."""
        return self.table.header[column].rpartition("(")[2].removesuffix(")")

    def has_grades(self, column: int) -> bool:
        return any(
            self.read_number(self.table.cell(line, column)) is not None for line in self.lines.values()
        )

    def read_number(self, cell: str) -> float | None:
        """Canvas writes at most two decimals, and may put a sign between groups of three digits."""
        decimals = re.escape(self.decimal_mark)
        match = re.fullmatch(rf"(-?\d+(?:(?!{decimals})[.,\s'’]\d{{3}})*)(?:{decimals}(\d\d?))?", cell)
        if match is None:
            return None
        whole = re.sub(r"[^-\d]", "", match[1])
        return float(f"{whole}.{match[2] or 0}")

    def line_of(self, sender: Sender) -> Line | None:
        if sender.platform != "Canvas" or sender.is_anonymous:  # an anonymous id may look like a user's
            return None
        return self.lines.get(sender.platform_id)

    def why_unmatched(self, sender: Sender) -> str:
        if sender.is_anonymous:
            return "anonymous, so type the score from grades.csv into SpeedGrader"
        return ""

    def grade_for(self, share: float) -> str:
        return two_decimals(self.points * share).replace(".", self.decimal_mark)

    def feedback_file(self, sender: Sender, original: str, feedback: NotebookNode) -> tuple[str, bytes]:
        # Canvas shows the file under the name of the original, so it is of the same kind if possible.
        if original.lower().endswith(".zip"):
            return original, zipped({"feedback.html": as_page(sender.name, feedback)})
        if ".ipynb" in original.lower() or original.lower().endswith(".json"):
            return original, nbformat.writes(feedback).encode()
        return f"{original}.html", as_page(sender.name, feedback)

    def instructions(self) -> list[str]:
        return [
            f'In Canvas, upload {self.table.path.name} with "Import" in the gradebook, and feedback.zip with '
            '"Re-Upload Submissions" on the page of the assignment.'
        ]


def assignment_columns(table: Table) -> list[int]:
    return [column for column, title in enumerate(table.header) if ASSIGNMENT.fullmatch(title)]


def assignment_column(table: Table, wanted: str | None) -> int:
    """The column that --column names, by its whole title, its name or its id; or else the only one."""
    found = []
    for column, title in enumerate(table.header):
        if match := ASSIGNMENT.fullmatch(title):
            names = [name.casefold() for name in (title, match["title"], match["id"])]
            if wanted is None or wanted.strip().casefold() in names:
                found.append(column)
    if len(found) != 1:
        titles = (
            ", ".join(f'"{table.header[column]}"' for column in found or assignment_columns(table))
            or "it has none"
        )
        raise ValueError(f"name one assignment of {table.path.name} with --column: {titles}")
    return found[0]


def decimal_mark(table: Table) -> str:
    """The point or comma that the table's scores use. Where none has decimals, the separator tells."""
    first_score = min(assignment_columns(table))
    marks: Counter[str] = Counter()
    for line in table.body:
        for cell in line[first_score:]:
            if match := WITH_DECIMALS.fullmatch(cell.strip()):
                marks[match[1]] += 1
    if marks:
        return marks.most_common(1)[0][0]
    return "," if table.separator == ";" else "."
