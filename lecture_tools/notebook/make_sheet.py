"""Making an exercise sheet from a solution notebook.

The markers are nbgrader's, and so is the result, but `lecture refresh` has to work without that extra.
"""

import copy
import re
from pathlib import Path

from nbformat import NotebookNode

from .cell_roles import TEXT_STUB, role
from .execute import name_cell, tidy

CODE_STUB = ["# YOUR CODE HERE", "raise NotImplementedError()"]
MARKER = re.compile(r"(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST|MARK[ _-]*SCHEME)", re.IGNORECASE)


def sheet_name(solution: Path) -> str:
    return f"{solution.stem.removesuffix('_solutions')}_exercises.ipynb"


def is_solution_only(cell: NotebookNode) -> bool:
    return "solution-only" in cell.metadata.get("tags", [])


def make_sheet(solution: NotebookNode, path: Path, keep_secrets: bool = False) -> NotebookNode:
    """The notebook that students get. `solution` was read from `path`, and is not changed.

    The grader's own copy keeps the secrets: the hidden tests and mark schemes.
    """
    sheet = copy.deepcopy(solution)
    for number, cell in enumerate(sheet.cells, 1):
        if not is_solution_only(cell):
            try:
                clear(cell, keep_secrets)
            except ValueError as error:
                where = name_cell(path, number, solution.cells[number - 1])
                raise ValueError(f"{where}: {error}") from None
    sheet.cells = [cell for cell in sheet.cells if not is_solution_only(cell)]
    tidy(sheet)
    return sheet


def clear(cell: NotebookNode, keep_secrets: bool) -> None:
    answer, graded = role(cell, "solution"), role(cell, "grade")
    stub = CODE_STUB if cell.cell_type == "code" else TEXT_STUB
    if "BEGIN SOLUTION" in cell.source and not answer:
        raise ValueError("it holds a solution, but its nbgrader metadata does not make it an answer cell")
    if "BEGIN HIDDEN TESTS" in cell.source and not graded:
        raise ValueError("it holds hidden tests, but its nbgrader metadata does not make it a graded cell")
    if answer and "BEGIN SOLUTION" not in cell.source:
        cell.source = "\n".join(stub)
    cell.source = replace_regions(cell.source, "SOLUTION", stub)
    public = without_secrets(cell.source)
    for line in public.split("\n"):
        if line.lstrip().startswith(("#", "=")) and MARKER.search(line):
            raise ValueError(f"`{line.strip()}` is misspelled or out of place, so a secret could leak")
    if not keep_secrets:
        cell.source = public

    if cell.cell_type == "code":
        cell.update(outputs=[], execution_count=None)
    if answer or graded or role(cell, "locked"):
        cell.metadata.deletable = False
        if not answer:
            cell.metadata.editable = False
    for name in list(cell.get("attachments", {})):
        if answer and name not in cell.source:  # a picture in a model answer
            del cell.attachments[name]


def without_secrets(source: str) -> str:
    return replace_regions(replace_regions(source, "HIDDEN TESTS", []), "MARK SCHEME", [])


def replace_regions(source: str, name: str, stub: list[str]) -> str:
    lines: list[str] = []
    inside = False
    for line in source.split("\n"):
        if f"BEGIN {name}" in line:
            if inside:
                raise ValueError(f"BEGIN {name} comes twice with no END {name} between")
            inside = True
            indent = line[: len(line) - len(line.lstrip())]
            lines += [indent + text for text in stub]
        elif inside:
            inside = f"END {name}" not in line
        else:
            lines.append(line)
    if inside:
        raise ValueError(f"BEGIN {name} has no END {name}")
    return "\n".join(lines)
