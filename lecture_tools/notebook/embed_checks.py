"""A teacher's own checks: finding their private file, and packing its visible part into the sheet."""

import textwrap
import traceback
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from lecture_engine.checks.exercise import fingerprint
from lecture_engine.checks.find_exercise import read_table
from lecture_engine.checks.packed_checks import pack
from lecture_engine.resources import bundled

from .cell_roles import role

CELL_ID = "carried_checks"
MOST_CHARACTERS = 300_000
SOURCE = '''# Run this cell: it holds the checks for this sheet.
from lecture_lib.checks import carry

carry("""
{}
""")'''


def checks_file(solution: Path) -> Path | None:
    """The file checks/NAME_checks.py in or beside the solution's folder, unless it is the course's own."""
    name, folder = f"{solution.stem.removesuffix('_solutions')}_checks.py", solution.resolve().parent
    ours = bundled("notebooks") / "checks" / name
    for file in folder / "checks" / name, folder.parent / "checks" / name:
        if file.is_file():
            return None if ours.is_file() and ours.read_bytes() == file.read_bytes() else file
    return None


def add_checks(solution: NotebookNode, file: Path) -> None:
    """Put a locked, folded cell with the visible checks of `file` into a notebook, after its imports."""
    try:
        packed = pack(read_table(file))
    except Exception as error:  # The file is the teacher's code, and may raise anything.
        steps = [step for step in traceback.extract_tb(error.__traceback__) if step.filename == str(file)]
        where = f", line {steps[-1].lineno}: {type(error).__name__}" if steps else ""
        advice = ""
        if isinstance(error, ModuleNotFoundError) and str(error.name).startswith("lecture_lib.checks."):
            advice = ". Import from `lecture_lib.checks` itself; CHANGELOG.md says where each name is"
        raise ValueError(f"{file}{where}: {error}{advice}") from None
    if len(packed) > MOST_CHARACTERS:
        raise ValueError(f"{file}: its cases are too large to store in a sheet; use fewer or smaller ones")
    cell = new_code_cell(SOURCE.format("\n".join(textwrap.wrap(packed, 100))), id=CELL_ID.replace("_", "-"))
    roles = {"grade": False, "solution": False, "task": False, "locked": True}
    cell.metadata.update(
        jupyter={"source_hidden": True}, nbgrader={"grade_id": CELL_ID, "schema_version": 3, **roles}
    )
    solution.cells = [other for other in solution.cells if other.get("id") != cell.id]
    solution.cells.insert(after_set_up(solution), cell)


def after_set_up(notebook: NotebookNode) -> int:
    """The position after the code that comes before the first exercise, which may install the course."""
    position = int(notebook.cells[0].cell_type == "markdown" and not role(notebook.cells[0], "solution"))
    for index, cell in enumerate(notebook.cells):
        if role(cell, "solution") or role(cell, "grade"):
            break
        if cell.cell_type == "code":
            position = index + 1
    return position


def without_hidden_inputs(file: Path) -> list[str]:
    """The exercises that would be graded only on inputs that the sheet shows."""
    return [
        exercise.name
        for exercise in read_table(file)
        if {fingerprint(case.inputs) for case in exercise.hidden_cases(0)}
        <= {fingerprint(case.inputs) for case in exercise.visible_cases()}
    ]
