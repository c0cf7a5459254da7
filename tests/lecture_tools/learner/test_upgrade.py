"""`lecture start` on the course folders that the earlier releases made."""

import csv
import json
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from lecture_engine import resources
from lecture_lib.plots.sliders import WIDGET_VIEW
from lecture_tools.cli import main
from lecture_tools.learner import course_copy
from lecture_tools.learner.renew_cells import cell_digests
from lecture_tools.notebook import files
from tests.helpers import released

pytestmark = pytest.mark.history

RUN = "00_start_here.ipynb"
WORKED = ["06_linear_templates.ipynb", "exercises/02_nearest_neighbors_exercises.ipynb"]


@pytest.fixture(scope="module", params=released.RELEASES)
def made(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner") / "my-course"
    release = released.unpack(tmp_path_factory.mktemp("release"), request.param)
    released.lecture(release, "start", folder, "--solutions", "--no-open")
    return folder


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Today's course, in which the notebooks that this file works on are sure to have changed."""
    folder, real = shutil.copytree(files.course_folder(), tmp_path / "installed"), resources.bundled
    monkeypatch.setattr(resources, "bundled", lambda name: folder if name == "notebooks" else real(name))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    for name in RUN, *WORKED:
        add_cell(folder / name, "# A correction")
    return folder


def add_cell(path, source):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(new_code_cell(source))
    nbformat.write(notebook, path)


def notebooks(folder):
    return {path.relative_to(folder).as_posix(): cells_in(path) for path in folder.rglob("*.ipynb")}


def cells_in(path):
    return json.loads(path.read_bytes())["cells"]


def sources(path):
    return {cell.id: cell.source for cell in nbformat.read(path, 4).cells}


def test_the_bundled_records_are_those_of_the_releases(made):
    copy = course_copy.Copy(made)
    for name in notebooks(made):
        assert copy.given[name] == course_copy.edition(made / name)
        assert copy.history(name).latest == cell_digests(nbformat.read(made / name, 4).cells)


def test_work_stays_and_everything_else_is_renewed(made, course, tmp_path, monkeypatch):
    folder = shutil.copytree(made, tmp_path / "my-course")
    nbformat.write(NotebookClient(nbformat.read(folder / RUN, 4)).execute(), folder / RUN)
    add_cell(folder / RUN, "")
    assert WIDGET_VIEW.encode() in (folder / RUN).read_bytes()
    shutil.copy(folder / RUN, folder / "my notes.ipynb")
    old, typed = {"my notes.ipynb": cells_in(folder / RUN)}, {}
    for name in WORKED:
        notebook = nbformat.read(folder / name, 4)
        notebook.cells[0].source += " My note."
        notebook.cells.append(new_code_cell("my_answer = 42"))
        nbformat.write(notebook, folder / name)
        typed[name] = {cell.id: cell.source for cell in (notebook.cells[0], notebook.cells[-1])}
        old[name.replace(".ipynb", ".backup-1.ipynb")] = cells_in(folder / name)

    monkeypatch.chdir(folder / "exercises")
    for _release in range(2):
        assert main(["start", "--solutions", "--no-open"]) == 0
        for name in WORKED:
            assert sources(folder / name) == sources(course / name) | typed[name]
        worked = {name: cells_in(folder / name) for name in WORKED}
        assert notebooks(folder) == notebooks(course) | old | worked
        add_cell(course / RUN, "# The next release's correction")


def test_corrections_come_back_after_a_tab_of_that_release_has_saved_over_them(made, course, tmp_path):
    folder, name = shutil.copytree(made, tmp_path / "my-course"), WORKED[0]
    assert main(["start", str(folder), "--no-open"]) == 0
    for old in RUN, name:
        shutil.copy(made / old, folder / old)
    add_cell(folder / name, "my_answer = 42")
    typed = dict([sources(folder / name).popitem()])
    assert main(["start", str(folder), "--no-open"]) == 0
    assert cells_in(folder / RUN) == cells_in(course / RUN)
    assert sources(folder / name) == sources(course / name) | typed


@pytest.mark.grading
def test_a_sheet_that_was_solved_before_the_upgrade_gets_full_marks(made, tmp_path):
    folder, name = shutil.copytree(made, tmp_path / "my-course"), WORKED[1]
    sheet = nbformat.read(folder / name, 4)
    answers = sources(folder / name.replace("exercises", "solutions"))
    for cell in sheet.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = answers[cell.id]
    nbformat.write(sheet, folder / name)
    assert main(["start", str(folder), "--no-open"]) == 0

    (tmp_path / "in/ada").mkdir(parents=True)
    for file in (folder / "exercises").glob("02_*"):  # She hands in the backup too.
        shutil.copy(file, tmp_path / "in/ada")
    assert main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "marks"), "--code-only"]) == 0
    with (tmp_path / "marks/grades.csv").open(encoding="utf-8-sig") as table:
        (row,) = csv.DictReader(table)
    assert (row["status"], row["score"]) == ("graded", row["max_score"])
