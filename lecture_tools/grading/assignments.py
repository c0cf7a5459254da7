"""Reading a folder of solution notebooks."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from nbgrader.preprocessors import ClearOutput, ComputeChecksums

import lecture_engine
import lecture_lib
from lecture_engine.resources import bundled

from ..notebook.cell_roles import role
from ..notebook.embed_checks import add_checks, checks_file
from ..notebook.execute import name_cell, tidy
from ..notebook.files import course_folder, read_notebook
from ..notebook.make_sheet import is_solution_only, make_sheet, sheet_name
from . import data_files
from .cell_text import digest, squeezed
from .code_analysis import defined

STUB = re.compile("YOUR (CODE|ANSWER) HERE")
# The cells of released sheets. Without them, a text that we have since amended would pass for an answer.
RELEASED = json.loads(Path(__file__).with_name("released_cells.json").read_bytes())
RUN_INSIDE = "run-inside"  # the tag of a test that needs the student's live objects
FREE_POINTS = "free-points"  # the tag of a test that is not run, and gives its points to everyone
VALID_KINDS: set[str] = set()  # see `validate_once`


@dataclass(eq=False)
class Assignment:
    """One sheet, in the three versions that grading needs. They hold the same cells in the same order."""

    path: Path
    solution: NotebookNode
    master: NotebookNode  # stubs in place of the solutions, but with the hidden tests
    sheet: NotebookNode  # what the students get
    checks: Path | None  # the teacher's own file of checks
    known_cells: set[str]  # digests of the cells that it has been handed out with, now or earlier
    siblings: list["Assignment"] = field(default_factory=list, repr=False)  # all of its folder, itself too

    @property
    def name(self) -> str:
        return self.path.stem.removesuffix("_solutions")

    @property
    def file_name(self) -> str:
        return sheet_name(self.path)

    @property
    def max_score(self) -> float:
        return sum(cell.metadata.nbgrader.points for cell in self.sheet.cells if has_points(cell))

    def answer_names(self, index: int) -> set[str]:
        """What the answer cell at `index` has to define."""
        cell = self.solution.cells[index]
        if not (role(cell, "solution") and cell.cell_type == "code"):
            return set()
        return names_of_answer(cell)

    @cached_property
    def grader_files(self) -> dict[str, bytes]:
        """The data files that the solution or its hidden tests may need, by their paths."""
        return data_files.grader_files(self.path.parent, self.solution)

    @property
    def source(self) -> str:
        return source_name(self.path.parent)

    @cached_property
    def tests_digest(self) -> str:
        """A digest of a teacher's own tests, data and checks. It is empty for the course's sheets.

        Marks folders store it, so the way it is computed must not change.
        """
        if not self.source:
            return ""
        cells = [cell for cell in self.master.cells if cell.cell_type == "code" or has_points(cell)]
        tests = [(cell.source, cell.metadata.get("nbgrader"), *grading_settings(cell)) for cell in cells]
        files = {name: hashlib.sha256(data).hexdigest() for name, data in self.grader_files.items()}
        checks = self.checks.read_bytes().hex() if self.checks else None
        return digest([tests, files, checks])

    @cached_property
    def course_digest(self) -> str:
        """A digest of whatever an upgrade of the course may change about this sheet's marks."""
        if self.source:
            return code_digest()
        cells = [cell for cell in self.master.cells if cell.cell_type == "code" or has_points(cell)]
        return digest([code_digest(), [(cell.source, cell.metadata.get("nbgrader")) for cell in cells]])


@cache
def code_digest() -> str:
    """A digest of the files that have a part in a verdict: the library, the checks and the grader."""
    folders = [Path(str(package.__file__)).parent for package in (lecture_lib, lecture_engine)]
    folders += [bundled("notebooks") / "checks", Path(__file__).parent]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    return digest([file.read_text(encoding="utf-8") for file in files])


def grading_settings(cell: NotebookNode) -> list[object]:
    """What a cell's metadata says on how to run it. It is empty for the sheets of earlier releases."""
    settings: list[object] = [
        tag for tag in (RUN_INSIDE, FREE_POINTS) if tag in cell.metadata.get("tags", [])
    ]
    return settings + ([cell.metadata.seconds] if "seconds" in cell.metadata else [])


def source_name(folder: Path) -> str:
    """Empty for the course's own solutions, which move with each installation."""
    return "" if folder.resolve() == (course_folder() / "solutions").resolve() else str(folder)


def names_of_answer(cell: NotebookNode) -> set[str]:
    """The name that is the answer cell's id, if the cell defines it, and otherwise all that it defines."""
    names = defined(cell.source)
    return {grade_id(cell)} if grade_id(cell) in names else names


def cell_digests(notebook: NotebookNode) -> set[str]:
    return {digest(squeezed(cell.source)) for cell in notebook.cells}


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def has_points(cell: NotebookNode) -> bool:
    return role(cell, "grade") or role(cell, "task")


def is_test(cell: NotebookNode) -> bool:
    return role(cell, "grade") and not role(cell, "solution")


def read_assignments(folder: Path) -> list[Assignment]:
    """An assignment for each solution notebook in `folder`. It says which notebooks it leaves out."""
    if not folder.is_dir():
        raise FileNotFoundError(f"there is no folder at {folder}; name the folder of your solution notebooks")
    found: dict[str, Assignment] = {}
    for path in sorted(folder.glob("[!.]*.ipynb")):
        notebook = read_notebook(path)
        if not any(map(has_points, notebook.cells)):
            print(f"Left out {path.name}: no cell in it has points")
            continue
        assignment = prepare(notebook, path)
        if is_unanswered(notebook):
            print(f"Left out {path.name}: it holds no solution")
        elif assignment.name in found:
            raise ValueError(f"{found[assignment.name].path.name} and {path.name} name one sheet; rename one")
        else:
            found[assignment.name] = assignment
    if not found:
        raise ValueError(f"{folder} holds no solution notebook; docs/grading.md shows how to write one")
    for assignment in found.values():
        assignment.siblings = list(found.values())
    return list(found.values())


def is_unanswered(notebook: NotebookNode) -> bool:
    """Whether it is a sheet for students, which has a stub in every answer cell."""
    answers = [cell.source for cell in notebook.cells if role(cell, "solution")]
    return bool(answers) and all(STUB.search(text) and "BEGIN SOLUTION" not in text for text in answers)


def prepare(solution: NotebookNode, path: Path) -> Assignment:
    """Make the three versions from a solution notebook, which was read from `path`."""
    solution.nbformat_minor = 5  # the first format in which cells have ids
    if checks := checks_file(path):
        add_checks(solution, checks)
    for number, cell in enumerate(solution.cells, 1):
        cell.setdefault("id", hashlib.sha256(f"{number} {cell.source}".encode()).hexdigest()[:12])
    require_valid_metadata(solution, path)

    sheet = make_sheet(solution, path)
    solution.cells = [cell for cell in solution.cells if not is_solution_only(cell)]
    tidy(solution)
    ClearOutput().preprocess(solution, {})
    master, _ = ComputeChecksums().preprocess(make_sheet(solution, path, keep_secrets=True), {})
    released = RELEASED.get(sheet_name(path), "").split()
    return Assignment(path, solution, master, sheet, checks, cell_digests(sheet).union(released))


def require_valid_metadata(solution: NotebookNode, path: Path) -> None:
    ids: set[str] = set()
    for number, cell in enumerate(solution.cells, 1):
        try:
            validate_once(cell)
            if grade_id(cell) in ids:
                raise ValidationError(f"the id {grade_id(cell)!r} is used twice")
        except ValidationError as error:
            reason = error.message.splitlines()[0]
            raise ValueError(f"{name_cell(path, number, cell)}: bad nbgrader metadata: {reason}") from error
        if grade_id(cell):
            ids.add(grade_id(cell))


def validate_once(cell: NotebookNode) -> None:
    """nbgrader takes milliseconds for each cell, and most cells differ only in the letters of their ids."""
    without_letters = re.sub(r"[a-zA-Z0-9_-]+", "x", grade_id(cell))
    kind = json.dumps([cell.cell_type, cell.metadata.get("nbgrader", {}) | {"grade_id": without_letters}])
    if kind not in VALID_KINDS:
        MetadataValidator().validate_cell(cell)
        VALID_KINDS.add(kind)
