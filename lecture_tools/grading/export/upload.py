"""Filling in a platform's table of grades, and zipping the feedback that goes with it."""

from dataclasses import dataclass
from pathlib import Path

from ..intake.collect import Student
from ..intake.senders import Sender
from ..record.marks_folder import Folder
from ..record.plan import Plan
from ..record.rows import Row
from ..record.spreadsheet import read_table
from .canvas import CanvasGradebook, assignment_columns, is_canvas_header
from .feedback_pages import feedback
from .moodle import MoodleWorksheet, is_moodle_header
from .platform_file import Line, PlatformFile, two_decimals, zipped

EXCUSED = ("EX", "N/A")


@dataclass
class Result:
    """One student's marks on the sheets that the download is for."""

    sender: Sender
    file: str  # the submitted file that the feedback answers
    rows: list[Row]
    unfinished: list[str]  # why the marks are not final
    refused: list[Row]  # why files of this download could not be graded


def read_platform_file(path: Path, column: str | None) -> PlatformFile:
    if not path.is_file():
        raise FileNotFoundError(f"there is no gradebook at {path}")
    table = read_table(path, find_header, "Canvas's gradebook or Moodle's grading worksheet, as a CSV file")
    if is_canvas_header(table.header):
        return CanvasGradebook(table, column)
    worksheet = MoodleWorksheet(table)
    if column:
        raise ValueError(f"{path} is Moodle's worksheet for one assignment; leave out --column")
    return worksheet


def find_header(lines: list[Line]) -> int | None:
    filled = [index for index, line in enumerate(lines) if "".join(line).strip()]
    for index in filled:
        if is_canvas_header(lines[index]):
            return index
    for index, following in zip(filled, filled[1:], strict=False):
        if is_moodle_header(lines[index], lines[following]):
            return index
    return None


def require_right_column(platform: PlatformFile, plan: Plan) -> None:
    """Refuse last week's --column with this week's sheet, and last week's --sheet with this week's column."""
    if not isinstance(platform, CanvasGradebook):
        return
    sheets, header = sheet_names(plan), platform.table.header
    for column in assignment_columns(platform.table):
        filled_from = plan.ledger.book.stored["column"].get(platform.id_of(column))
        if filled_from is None or not platform.has_grades(column):
            continue
        if column == platform.column and not set(filled_from) & set(sheets):
            raise ValueError(
                f"{header[column]} holds the grades of {', '.join(filled_from)}, and this run is for "
                f"{', '.join(sheets)}. Check --sheet and --column. To replace those grades, first clear that "
                f"column in {platform.table.path.name}"
            )
        if column != platform.column and filled_from == sheets:
            raise ValueError(
                f"the grades of {', '.join(sheets)} are in {header[column]}, and this run would also write "
                f"them into {header[platform.column]}. Check --sheet and --column. If you mean that, delete "
                f"the column {header[column]} from {platform.table.path.name}"
            )


def sheet_names(plan: Plan) -> list[str]:
    return sorted(sheet.name for sheet in plan.sheets)


def write_upload(platform: PlatformFile, plan: Plan, folder: Folder) -> list[str]:
    """Write the filled-in table and feedback.zip to upload/. Returns lines for the teacher."""
    results = [result_of(student, plan) for student in plan.students]
    remarks, returned, filled = [], {}, 0
    for result in results:
        sender, line = result.sender, platform.line_of(result.sender)
        if line is None and not sender.is_anonymous:
            remarks.append(unmatched(platform, sender))
            continue
        rows = result.rows
        if result.unfinished:
            remarks.append(f"not finished: {sender.label} ({', '.join(result.unfinished)})")
            rows = result.refused  # The student needs to know this now, to hand the sheet in again.
            if not rows:
                continue
        elif line is None:  # Canvas takes the feedback, but its gradebook does not list anonymous ids
            remarks.append(unmatched(platform, sender))
        elif (old := platform.table.cell(line, platform.column)) in EXCUSED:
            remarks.append(f"left at {old}: {sender.label}")
            continue
        else:
            remarks += fill_in(platform, line, result)
            filled += 1
        name, content = platform.feedback_file(sender, result.file, feedback(plan.ledger, sender.name, rows))
        returned[name] = content
    if absent := len(platform.lines.keys() - {result.sender.platform_id for result in results}):
        remarks.append(f"others in the gradebook, left as they were: {absent}")

    if filled and isinstance(platform, CanvasGradebook):
        plan.ledger.set(platform.id_of(platform.column), sheet_names(plan), kind="column")
    name = f"upload/{platform.table.path.name}"
    moved = folder.write_upload({name: platform.table.content(), "upload/feedback.zip": zipped(returned)})
    lines = [
        f"Filled in {filled} of {len(results)} under {platform.table.header[platform.column]} in "
        f"{folder.path / name}, out of {two_decimals(platform.points)} points; feedback.zip is beside it.",
        *(f"  {remark}" for remark in sorted(remarks)),
    ]
    if moved:
        lines.append(f"The earlier files of upload/ are now in {folder.keep / 'upload'}.")
    return lines + platform.instructions() if returned else lines


def unmatched(platform: PlatformFile, sender: Sender) -> str:
    why = platform.why_unmatched(sender)
    return f"not matched: {sender.label} ({why})" if why else f"not matched: {sender.label}"


def result_of(student: Student, plan: Plan) -> Result:
    graded = [copy.file for copy in plan.found[student].copies if copy.assignment in plan.sheets]
    names = [entry.parts[0] for entry in student.entries]
    holding_a_sheet = [name for name in names if any(file.startswith(name) for file in graded)]
    refused = plan.refused[student.sender.label]
    held = {copy.assignment.name for copy in plan.found[student].copies} - {row.assignment for row in refused}
    rows, unfinished = [], set()
    for key in plan.row_keys(student):
        row = plan.ledger.rows.get(key)
        if row is None or row.assignment not in held:  # Marks from another download are not this one's.
            reasons = [other.status for other in refused if other.assignment == key[1]]
            unfinished.update(reasons or ["a sheet is missing"])
        elif row.is_final:
            rows.append(row)
        else:
            unfinished.add(row.state)
    return Result(student.sender, (holding_a_sheet or names)[0], rows, sorted(unfinished), refused)


def fill_in(platform: PlatformFile, line: Line, result: Result) -> list[str]:
    """Write the student's grade into their line. Returns remarks on it."""
    most = sum(row.max_score or 0 for row in result.rows)
    score = sum(row.score or 0 for row in result.rows)
    old, new = platform.table.cell(line, platform.column), platform.grade_for(score / most if most else 0)
    line += [""] * (platform.column + 1 - len(line))
    line[platform.column] = new
    remarks = []
    if old and platform.read_number(old) != platform.read_number(new):
        remarks.append(f"{old} becomes {new}: {result.sender.label}")
    if any(row.status == "crashed" for row in result.rows):
        remarks.append(f"filled in, though a cell crashed: {result.sender.label}")
    return remarks
