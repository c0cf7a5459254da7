"""What each student has handed in: the sheets that can be graded, and what is wrong with the other files."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from nbformat import NotebookNode

from ..assignments import Assignment
from ..cell_text import Cell, read_cells
from .collect import Student
from .earlier_editions import shared_by_the_class
from .rebuild_sheet import repair
from .recognize import describe, recognize
from .student_cells import own_work
from .student_files import files_of


@dataclass
class Copy:
    """A sheet that can be graded."""

    file: str
    assignment: Assignment
    notebook: NotebookNode
    is_solution: bool
    notes: list[str] = field(default_factory=list)


@dataclass
class Problem:
    status: str
    reason: str
    assignment: Assignment | None = None


@dataclass
class Found:
    """One student's part of a download."""

    copies: list[Copy]
    problems: list[Problem]
    has_unknown_sheet: bool

    @property
    def sheets(self) -> set[Assignment]:
        damaged = {p.assignment for p in self.problems if p.assignment and p.status != "wrong_notebook"}
        return damaged | {copy.assignment for copy in self.copies}

    @property
    def attempted(self) -> set[Assignment]:
        """The sheets without those that are untouched, as they come along in a zipped course folder."""
        return self.sheets - {copy.assignment for copy in self.copies if not own_work(copy.notebook)}


@dataclass
class Notebook:
    """A file of a student's, read but not yet rebuilt."""

    file: str
    named_after: Assignment | None
    cells: list[Cell] = field(default_factory=list)
    fits: list[Assignment] = field(default_factory=list)
    damage: str = ""


def examine(students: Iterable[Student], assignments: list[Assignment]) -> dict[Student, Found]:
    notebooks = {student: notebooks_of(student, assignments) for student in students}
    for assignment in assignments:
        sheets_by_student = []
        for own in notebooks.values():
            if cells := [cell for one in own if one.fits == [assignment] for cell in one.cells]:
                sheets_by_student.append(cells)
        assignment.known_cells |= shared_by_the_class(assignment, sheets_by_student)
    return {student: sort_out(student, own) for student, own in notebooks.items()}


def notebooks_of(student: Student, assignments: list[Assignment]) -> list[Notebook]:
    notebooks = []
    for file in files_of(student):
        named = [assignment for assignment in assignments if assignment.name in file.name]
        notebook = Notebook(file.name, max(named, key=lambda a: len(a.name), default=None))
        if file.problem:
            notebook.damage = file.problem
        else:
            try:
                notebook.cells = read_cells(file.content)
            except ValueError as error:
                if ".ipynb" not in file.name.lower():  # it was never meant as a notebook
                    continue
                notebook.damage = str(error)
            notebook.fits = recognize(notebook.cells, assignments)
        notebooks.append(notebook)
    return notebooks


def sort_out(student: Student, notebooks: list[Notebook]) -> Found:
    """Rebuild the student's sheets, with one copy of each, and say what is wrong with their other files."""
    rivals: dict[Assignment, list[Copy]] = {}
    problems, strays = [], []
    for notebook in notebooks:
        if notebook.damage:
            reason = f"{notebook.file} cannot be read: {notebook.damage}"
            problems.append(Problem("unreadable", reason, notebook.named_after))
        elif not notebook.fits:
            strays.append(notebook)
        elif len(notebook.fits) > 1:
            names = " and ".join(assignment.name for assignment in notebook.fits)
            problems.append(Problem("ambiguous", f"{notebook.file} fits {names} equally well"))
        else:
            (assignment,) = notebook.fits
            is_solution = any("BEGIN HIDDEN TESTS" in cell.source for cell in notebook.cells)
            copy = Copy(notebook.file, assignment, repair(notebook.cells, assignment), is_solution)
            rivals.setdefault(assignment, []).append(copy)

    chosen = [choose(copies) for copies in rivals.values()]
    problems += [problem for problem in chosen if isinstance(problem, Problem)]
    if not chosen and not problems:  # beside a sheet, a lesson is only part of a zipped folder
        for stray in strays:
            reason = f"{stray.file} is {describe(stray.cells)}"
            problems.append(Problem("wrong_notebook", reason, stray.named_after))
        if not strays:
            problems.append(Problem("unreadable", without_notebook(student)))
    has_unknown_sheet = any(cell.grade_id for stray in strays for cell in stray.cells)
    return Found([copy for copy in chosen if isinstance(copy, Copy)], problems, has_unknown_sheet)


def without_notebook(student: Student) -> str:
    names = [entry.parts[-1] for entry in student.entries if entry.open]
    return f"no notebook was handed in, only {', '.join(names[:3])}" if names else "the folder is empty"


def choose(copies: list[Copy]) -> Copy | Problem:
    """Of several copies of a sheet, the only one with work of the student's own."""
    own = [copy for copy in copies if not copy.is_solution] or copies
    worked = [copy for copy in own if own_work(copy.notebook)] or own
    first = worked[0]
    if len({tuple(own_work(copy.notebook)) for copy in worked}) > 1:
        names = " and ".join(copy.file for copy in worked)
        return Problem("ambiguous", f"{names} hold different answers; keep one of them", first.assignment)
    if first.is_solution:
        first.notes.append(f"{first.file} is a copy of the solution notebook")
    return first
