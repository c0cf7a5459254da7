"""Which of a sheet's data files are handed out, and so may also enter the sandbox.

A file that the sheet names is handed out. One that only lies in a folder which the sheet names is withheld if
a hidden test names it or opens it, unless the sheet opens it too. Only running the tests can tell what they
open, since a path can be spelled in any number of ways. A file that only a helper module names, or that lies
in its package, is handed out if the sheet opens it.
"""

import copy
import functools
import itertools
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from lecture_tools.notebook.cell_roles import role
from lecture_tools.notebook.make_sheet import without_secrets

from .. import data_files
from ..assignments import Assignment, is_test
from .run_sheet import Runner

SEEDS_TO_TRY = range(8)


def public_files(assignment: Assignment, timeout: int) -> dict[str, bytes]:
    named, in_folders = named_and_in_folders(assignment)
    files = assignment.grader_files
    modules = data_files.modules_imported(assignment.sheet, files)
    for_helpers = data_files.near_modules(modules, files, files) - named - in_folders
    in_doubt = in_folders | for_helpers
    for only_the_start in True, False:  # Most sheets load their data before the first answer, which is quick.
        if in_doubt:
            in_doubt = in_doubt - opened_by_the_sheet(assignment, timeout, only_the_start)
    withheld = in_doubt & for_helpers
    in_doubt -= for_helpers
    # The sheets of one source share their files, so one must not hand out the secrets of another.
    for other in assignment.siblings or [assignment]:
        if in_doubt and in_doubt & other.grader_files.keys():
            withheld |= secrets_among(in_doubt, other, timeout)
    public = named | ((in_folders | for_helpers) - withheld)
    return {name: content for name, content in assignment.grader_files.items() if name in public}


def named_and_in_folders(assignment: Assignment) -> tuple[set[str], set[str]]:
    """The files that the sheet names or imports, and those that only a named folder would hand out."""
    in_sheet, in_solution = data_files.mentions(assignment.sheet), data_files.mentions(assignment.solution)
    named = {name for name in assignment.grader_files if data_files.is_named(Path(name), in_sheet)}
    public = {
        name for name in assignment.grader_files if data_files.is_public(Path(name), in_sheet, in_solution)
    }
    named |= data_files.modules_imported(assignment.sheet, assignment.grader_files)
    return named, public - named


def secrets_among(names: set[str], assignment: Assignment, timeout: int) -> set[str]:
    """Those of `names` that only the solution or the hidden tests of this sheet name or open."""
    names = names - named_and_in_folders(assignment)[0] - opened_by_the_sheet(assignment, timeout, False)
    in_solution = data_files.mentions(assignment.solution)
    named = {name for name in names if data_files.is_named(Path(name), in_solution)}
    opened = [(names - named) & opened_by_the_tests(assignment, seed, timeout) for seed in SEEDS_TO_TRY]
    if varying := set.union(*opened) - set.intersection(*opened):
        folder = Path(min(varying)).parent.as_posix()
        raise ValueError(
            f"{assignment.path.name}: the seed decides which files its hidden tests open in {folder}/, and "
            "that folder is handed out. Move the hidden files to a folder that only the hidden tests name"
        )
    return named | opened[0]


@functools.lru_cache(maxsize=100)
def opened_by_the_sheet(assignment: Assignment, timeout: int, only_the_start: bool) -> set[str]:
    """What the given cells and the visible tests open, once the answers are right."""
    notebook = copy.deepcopy(assignment.solution)
    if only_the_start:
        notebook.cells = list(itertools.takewhile(lambda cell: not role(cell, "solution"), notebook.cells))
    for cell in filter(is_test, notebook.cells):
        cell.source = without_secrets(cell.source)
    # The cells after the last test are not run for a mark, but the students run them.
    notebook.cells.append(empty_test())
    watcher(assignment, 0, timeout, all_inside=True).run_solution(notebook)
    given = [cell for cell in notebook.cells if not role(cell, "solution")]
    return {name for cell in given for name in cell.metadata.get("opened_inside", [])}


def empty_test() -> NotebookNode:
    roles = {"grade": True, "solution": False, "points": 0, "grade_id": ""}
    return new_code_cell(metadata={"nbgrader": roles})


@functools.lru_cache(maxsize=1000)
def opened_by_the_tests(assignment: Assignment, seed: int, timeout: int) -> set[str]:
    notebook = copy.deepcopy(assignment.solution)
    watcher(assignment, seed, timeout, all_inside=False).run_solution(notebook)
    opened = set()
    for cell in notebook.cells:
        opened.update(cell.metadata.get("opened_outside", []))  # a table of checks may be read at any time
        if is_test(cell):
            opened.update(cell.metadata.get("opened_inside", []))
    return opened


def watcher(assignment: Assignment, seed: int, timeout: int, all_inside: bool) -> Runner:
    return Runner(
        assignment, seed, timeout, {}, None, shares_secrets=True, all_inside=all_inside, watches_files=True
    )
