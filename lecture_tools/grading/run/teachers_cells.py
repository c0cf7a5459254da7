"""What the judge runs for each cell of a sheet, and which names it takes from the student for that.

All of it comes from the teacher's notebook. Nothing that a student hands in can add to it.
"""

import re

from nbformat import NotebookNode

from lecture_tools.notebook.cell_roles import role
from lecture_tools.notebook.make_sheet import without_secrets

from ..assignments import FREE_POINTS, RUN_INSIDE, grade_id, is_test
from ..code_analysis import defined, definitions, imports, statements, used
from .judge_messages import Outside

WORD = re.compile(r"\w+")
DEFINES_A_FUNCTION = re.compile(r"\b(def|lambda)\b")
# The fork server may import these for all judges. Other packages may start threads, which a fork loses.
SAFE_TO_PRELOAD = {"lecture_lib", "numpy", "scipy", "matplotlib", "pandas", "sklearn"}


def runs_inside(test: NotebookNode) -> bool:
    return RUN_INSIDE in test.metadata.get("tags", [])


def is_free(test: NotebookNode) -> bool:
    return FREE_POINTS in test.metadata.get("tags", [])


def cells_to_run(notebook: NotebookNode) -> list[NotebookNode]:
    """The code cells up to the last graded one."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    last = max((index for index, cell in enumerate(code) if role(cell, "grade")), default=-1)
    return code[: last + 1]


def outside_cells(solution: NotebookNode) -> dict[str, Outside]:
    """By the id of the cell. A cell that is missing here runs only in the student's process."""
    planned: dict[str, Outside] = {}
    answers: set[str] = set()  # the names that an answer was the last to define
    given: set[str] = set()  # the names that a given cell was the last to define, hidden tests aside
    dependent: set[str] = set()  # those of `given` that rest on an answer
    in_functions: set[str] = set()  # the words that a function of an earlier cell may look up
    cells = cells_to_run(solution)
    for cell in cells:
        if role(cell, "solution"):
            own_imports = imports_of_answer(cell)
            planned[cell.id] = Outside(own_imports, set())
            answers = (answers | defined(cell.source)) - defined(own_imports)
            given -= defined(cell.source)
            continue
        if is_test(cell) and (runs_inside(cell) or is_free(cell)):
            continue
        words = set(WORD.findall(cell.source))  # also those in quotes, as in `"model" in globals()`
        outside = Outside(
            cell.source, answers & (words | in_functions), given & used(cell.source), defined(cell.source)
        )
        planned[cell.id] = outside
        if is_test(cell):
            given -= defined(without_secrets(cell.source))
        else:
            outside.works_an_answer = bool(used_at_once(cell.source) & (answers | dependent))
            dependent -= defined(cell.source) - used(cell.source)
            if used(cell.source) & (answers | dependent):
                dependent |= defined(cell.source) - defined("\n".join(imports(cell.source)))
            given |= defined(cell.source)
        answers -= defined(cell.source)
        if DEFINES_A_FUNCTION.search(cell.source):
            in_functions |= words
    leave_out_demonstrations(cells, planned)
    return {cell_id: outside for cell_id, outside in planned.items() if outside.source}


def used_at_once(source: str) -> set[str]:
    """The names that a cell uses other than in the functions and classes that it only defines."""
    running = [line for line in statements(source) if not line.startswith(("def ", "class ", "@"))]
    called = {name for line in running for name in used(line)}
    return (
        used(source)
        if called & defined(definitions(source)) - defined("\n".join(imports(source)))
        else called
    )


def imports_of_answer(cell: NotebookNode) -> str:
    """The imports in a solution's answer cell are the teacher's, unless the import is the answer."""
    return "\n".join(line for line in imports(cell.source) if grade_id(cell) not in defined(line))


def leave_out_demonstrations(cells: list[NotebookNode], planned: dict[str, Outside]) -> None:
    """Remove each given cell that puts an answer to work, and defines nothing that a test needs.

    It then runs only in the student's process, where it can do all that it does in a notebook.
    """
    needed: set[str] = set()
    for cell in cells:
        if cell.id in planned and DEFINES_A_FUNCTION.search(planned[cell.id].source):
            needed |= used(planned[cell.id].source) - defined(planned[cell.id].source)
    for cell in reversed(cells):
        outside = planned.get(cell.id)
        if outside is None:
            continue
        if outside.works_an_answer and not defined(outside.source) & needed:
            del planned[cell.id]
        else:
            needed |= used(outside.source)


def imports_to_preload(planned: dict[str, Outside]) -> list[str]:
    found = []
    for outside in planned.values():
        for line in imports(outside.source):
            if WORD.findall(line)[1] in SAFE_TO_PRELOAD and (line.startswith("from") or "," not in line):
                found.append(line)
    return list(dict.fromkeys(found))


def needed_inside(visible_test: str, other_cells: list[str]) -> str:
    """What the student's process runs of a test's visible part, since their code may use its names."""
    own_imports = "\n".join(imports(visible_test))
    names = defined(visible_test) - defined(own_imports)
    if any(names & used(source) for source in other_cells):
        return "\n".join(statements(visible_test))
    return own_imports
