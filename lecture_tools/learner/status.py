"""`lecture status`: how far a learner has come, read from the saved sheets. Nothing is run."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..notebook import files
from ..notebook.cell_output import printed
from ..notebook.cell_roles import TEXT_STUB, role
from ..notebook.saved_notebook import Json, read_saved
from .course_copy import intended_copy, is_copy

CHECK_CALL = re.compile(r"""(?m)^check\(\s*["'](\w+)["']""")
# `check` puts a colon after the exercise's name, and the table of a sheet's last cell puts spaces.
VERDICT = re.compile(r"(?m)^(\w+)(?:: | {3,})(right|not right yet|borrowed|interrupted|not attempted)\b")
RIGHT, WRONG, NOT_CHECKED = "right", "wrong", "not checked"
TITLES = ["Sheet", "Right", "Wrong", "Not checked", "Written", "Go on with"]


class Rank(NamedTuple):
    """How much a cell's verdict on an exercise counts. The verdict with the greatest rank is the latest."""

    is_about_the_answer: bool  # The learner may also have checked another function under that name.
    time: str  # When the cell ran, if the editor has recorded that.
    ran_after_the_answer: bool  # Cells' numbers tell no more than this, since a restart counts from 1 again.


@dataclass
class SheetStatus:
    path: Path
    verdicts: dict[str, str] = field(default_factory=dict)  # By exercise, in the sheet's order.
    written: list[bool] = field(default_factory=list)  # For each written question, whether it has an answer.
    unclear: list[str] = field(default_factory=list)  # Exercises with two verdicts, in an unknown order.
    fault: str = ""  # Why the file cannot be read.

    @property
    def name(self) -> str:
        return self.path.stem.removesuffix("_exercises")

    def count(self, verdict: str) -> int:
        return list(self.verdicts.values()).count(verdict)

    def is_begun(self) -> bool:
        has_a_verdict = self.count(NOT_CHECKED) < len(self.verdicts) or bool(self.unclear)
        return has_a_verdict or any(self.written)

    def next_step(self) -> str:
        """The first exercise that is not right, and after those the written questions. Empty when done."""
        for exercise, verdict in self.verdicts.items():
            if verdict != RIGHT:
                return exercise
        return "" if all(self.written) else "the written questions"


def status(folder: Path) -> None:
    folder = intended_copy(folder)
    if not is_copy(folder):
        raise ValueError(
            f"there is no copy of the course in {folder}; name your folder, as in `lecture status FOLDER`, "
            "or make one with `lecture start`"
        )
    # A dot within a name marks a backup, such as NAME.backup-1.ipynb.
    paths = [path for path in sorted(folder.glob("exercises/*.ipynb")) if "." not in path.stem]
    sheets = [read_status(path) for path in paths]
    print(f"Your exercises in {folder}, when you last checked and saved them:\n")
    print_table([TITLES, *(table_row(sheet) for sheet in sheets)])
    for sheet in sheets:
        if sheet.unclear:
            print(
                f"\nexercises/{sheet.path.name} holds different verdicts on {', '.join(sheet.unclear)}, "
                "and does not show which is the latest. Run all of its cells, and save it."
            )
    print(f"\n{advice(sheets, folder)}")


def read_status(path: Path) -> SheetStatus:
    try:
        cells = read_saved(path)["cells"]
    except ValueError as error:
        return SheetStatus(path, fault=str(error))
    original = files.course_folder() / "exercises" / path.name
    sheet = SheetStatus(path)
    # Our own sheet names the exercises, since the learner may have deleted a cell that checks one.
    for cell in read_saved(original)["cells"] if original.exists() else cells:
        if cell["cell_type"] == "code":
            sheet.verdicts |= dict.fromkeys(CHECK_CALL.findall(cell["source"]), NOT_CHECKED)
    for exercise in sheet.verdicts:
        latest = latest_verdicts(exercise, cells)
        if len(latest) == 1:
            sheet.verdicts[exercise] = latest.pop()
        elif len(latest) > 1:
            sheet.unclear.append(exercise)
    for cell in cells:
        if role(cell, "solution") and role(cell, "grade"):
            sheet.written.append(cell["source"].strip() not in ("", *TEXT_STUB))
    return sheet


def latest_verdicts(exercise: str, cells: list[Json]) -> set[str]:
    """The saved verdicts that may be the latest: from its check, the sheet's last cell, or any other cell."""
    definition = re.compile(rf"(?m)^(def|class) {exercise}\b")
    call = re.compile(rf"""\bprogress\(|\bcheck\(\s*["']{exercise}["'],\s*{exercise}\s*\)""")
    answer_number = max((run_number(cell) for cell in cells if definition.search(cell["source"])), default=0)
    verdicts_by_rank: dict[Rank, set[str]] = {}
    for cell in cells:
        if word := dict(VERDICT.findall(printed(cell))).get(exercise):
            verdict = {"right": RIGHT, "not attempted": NOT_CHECKED}.get(word, WRONG)
            rank = Rank(
                is_about_the_answer=role(cell, "grade") or bool(call.search(cell["source"])),
                time=cell["metadata"].get("execution", {}).get("iopub.execute_input", ""),
                ran_after_the_answer=run_number(cell) >= answer_number,
            )
            verdicts_by_rank.setdefault(rank, set()).add(verdict)
    if not verdicts_by_rank:
        return set()
    return verdicts_by_rank[max(verdicts_by_rank)]


def run_number(cell: Json) -> int:
    return cell.get("execution_count") or 0


def table_row(sheet: SheetStatus) -> list[str]:
    if sheet.fault:
        return [sheet.name, "", "", "", "", f"{sheet.fault}; `lecture start` says what to do"]
    counts = [str(sheet.count(verdict)) for verdict in (RIGHT, WRONG, NOT_CHECKED)]
    written = f"{sum(sheet.written)} of {len(sheet.written)}"
    next_step = (sheet.next_step() or "done") if sheet.is_begun() else ""
    return [sheet.name, *counts, written, next_step]


def print_table(rows: list[list[str]]) -> None:
    """The first and the last column are aligned to the left, and the numbers between them to the right."""
    widths = [max(len(text) for text in column) for column in zip(*rows, strict=True)]
    for name, *numbers, next_step in rows:
        middle = [text.rjust(width) for text, width in zip(numbers, widths[1:], strict=False)]
        print("  ".join([name.ljust(widths[0]), *middle, next_step]).rstrip())


def advice(sheets: list[SheetStatus], folder: Path) -> str:
    """Where to go on: the furthest sheet that is begun, or else the lesson after it."""
    readable = [sheet for sheet in sheets if not sheet.fault]
    begun = [number for number, sheet in enumerate(readable) if sheet.is_begun()]
    furthest = begun[-1] if begun else 0
    for sheet in readable[furthest:] + readable[:furthest]:
        if not sheet.next_step():
            continue
        file, lesson = f"exercises/{sheet.path.name}", folder / f"{sheet.name}.ipynb"
        if sheet.is_begun():
            return f"Go on with {sheet.next_step()}, in {file}."
        if lesson.exists():
            return f"Go on with the lesson {lesson.name}, and then with its sheet."
        return f"Go on with {file}."
    if readable and len(readable) == len(sheets):
        return "You have finished every sheet."
    return "Run `lecture start` to get the sheets that are missing or damaged."
