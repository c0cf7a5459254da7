"""A student opens the published notebooks in an environment that has Colab's versions, and not the course."""

import json
import re
from urllib.request import urlopen

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from lecture_tools.cli import main
from lecture_tools.grading.assignments import read_assignments
from lecture_tools.grading.cell_text import read_cells
from lecture_tools.grading.intake.rebuild_sheet import repair
from lecture_tools.grading.intake.recognize import recognize
from lecture_tools.grading.intake.student_cells import own_work
from lecture_tools.notebook import files
from lecture_tools.notebook.cell_roles import role
from lecture_tools.site.addresses import checked_addresses
from lecture_tools.site.online_notebooks import write_online_edition
from lecture_tools.site.online_wheel import WHEEL
from tests.helpers.colab import Colab, as_colab_saves, serving
from tests.lecture_tools.grading.classroom import hand_in, results

pytestmark = [pytest.mark.install, pytest.mark.site, pytest.mark.grading]

SHEET = "exercises/02_nearest_neighbors_exercises.ipynb"
WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def site(folder):
    with serving(folder) as url:
        write_online_edition(folder, checked_addresses(url, "ada/course"), False, has_practice=True)
        yield url


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    return Colab(tmp_path_factory.mktemp("colab"))


def download(site, name):
    with urlopen(f"{site}/notebooks/{name}") as answer:
        return nbformat.reads(answer.read().decode(), 4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed(notebook):
    return "".join(output.get("text", "") for output in outputs(notebook))


def solved(sheet):
    solution = files.read_notebook(files.course_folder() / "solutions/02_nearest_neighbors_solutions.ipynb")
    answers = {cell.id: cell.source for cell in solution.cells}
    for cell in sheet.cells:
        if cell.cell_type == "code" and role(cell, "solution"):
            cell.source = answers[cell.id]
    return sheet


# The tests up to the first install depend on their order.
def test_a_site_that_cannot_be_reached_stops_the_notebook_with_one_message(site, folder, colab):
    with serving(folder) as closed:
        pass
    for address in closed, f"{site}/moved":
        notebook = download(site, "practice.ipynb")
        notebook.cells[0].source = notebook.cells[0].source.replace(site, address)
        with pytest.raises(CellExecutionError) as failure:
            colab.run(notebook)
        assert failure.value.ename == "ConnectionError"
        assert failure.value.evalue.startswith(f"The course's site did not deliver {address}/lecture_lib")
        assert "During handling" not in failure.value.traceback


def test_whoever_skips_the_first_cell_is_sent_back_to_it(site, colab):
    sheet = download(site, SHEET)
    del sheet.cells[0]
    with pytest.raises(CellExecutionError, match="Run the cell at the very top first"):
        colab.run(sheet)


def test_a_lesson_installs_the_course_with_no_restart_and_replaces_nothing(site, colab):
    before = colab.packages()
    lesson = colab.run(download(site, "02_nearest_neighbors.ipynb"))
    assert before <= colab.packages()
    added = {name.partition("-")[0] for name in colab.packages() - before}
    assert added == {"lecture_lib", "math_core", "pillow_heif"}
    assert "Installing" in printed(lesson) and "1,617 of 2,000 right" in printed(lesson)
    assert any(WIDGET in output.get("data", {}) for output in outputs(lesson))
    assert [output.text for output in outputs(lesson) if output.get("name") == "stderr"] == []


def test_practice_runs_and_needs_no_site_once_the_course_is_there(site, folder, colab):
    notebook = download(site, "practice.ipynb")
    notebook.cells.append(new_code_cell('_.buttons["Show the solution"].click()'))
    notebook.cells.append(new_code_cell("from lecture_lib import plots\nplots.course_map()"))
    (folder / WHEEL).rename(folder / "away")
    try:
        colab.run(notebook)
    finally:
        (folder / "away").rename(folder / WHEEL)
    assert "Installing" not in printed(notebook)
    assert WIDGET in outputs(notebook)[-2].data
    link = "(https://colab.research.google.com/github/ada/course/blob/gh-pages/notebooks/02_nearest_neighbors.ipynb)"
    assert link in json.dumps(notebook.metadata.widgets)
    assert "02 nearest neighbors" in outputs(notebook)[-1].data["text/plain"].lower()


def test_a_sheet_is_checked_there_and_graded_like_any_other(site, colab, tmp_path):
    sheet = colab.run(solved(download(site, SHEET)))
    assert "4 of 4" in printed(sheet)
    handed_in = {
        "colab/Copy of 02.ipynb": as_colab_saves(sheet),
        "laptop/02.ipynb": solved(files.read_notebook(files.course_folder() / SHEET)),
        "untouched/02.ipynb": as_colab_saves(download(site, SHEET)),
    }
    hand_in(tmp_path / "in", handed_in)
    assert main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out"), "--no-sandbox"]) == 0
    full = ("8", "graded")
    assert results(tmp_path) == {"colab": full, "laptop": full, "untouched": ("0", "graded")}


def test_nothing_that_publishing_adds_to_a_sheet_counts_as_work_but_what_is_typed_there_does(site):
    assignments = read_assignments(files.course_folder() / "solutions")
    for assignment in assignments:
        sheet = download(site, f"exercises/{assignment.file_name}")
        for saved in sheet, as_colab_saves(sheet):
            cells = read_cells(json.dumps(saved).encode())
            assert recognize(cells, assignments) == [assignment]
            assert own_work(repair(cells, assignment)) == []
    sheet.cells[0].source += "\nimport operator"
    (work,) = own_work(repair(read_cells(json.dumps(sheet).encode()), assignment))
    assert work.endswith("import operator")


@pytest.mark.slow
def test_the_lines_for_any_other_notebook_replace_nothing_either(site, folder, tmp_path):
    colab = Colab(tmp_path)
    before = colab.packages()
    lines = (folder / "README.md").read_text(encoding="utf-8").split("```")[1]
    lines = lines.replace("!pip", f"!{colab.python} -m pip")  # On Colab, these are the same.
    notebook = colab.run(new_notebook(cells=[new_code_cell(lines), new_code_cell("import lecture_lib")]))
    assert before < colab.packages(), printed(notebook)


@pytest.mark.slow
def test_a_package_that_is_too_old_stops_the_install_and_the_advice_works(site, tmp_path):
    colab = Colab(tmp_path)
    colab.run(new_notebook(cells=[new_code_cell("%pip install --quiet tqdm==4.60.0")]))
    before = colab.packages()
    with pytest.raises(CellExecutionError, match="tqdm") as failure:
        colab.run(download(site, "practice.ipynb"))
    assert colab.packages() == before
    advice = re.search("`(%pip install .*)`", failure.value.evalue)[1]
    colab.run(new_notebook(cells=[new_code_cell(advice)]))
    assert "Installing" not in printed(colab.run(download(site, "practice.ipynb")))


@pytest.mark.slow
@pytest.mark.weights
@pytest.mark.parametrize("name", [path.name for path in files.lessons()])
def test_every_lesson_runs_there(name, site, colab):
    lesson = colab.run(download(site, name))
    assert any("image/png" in output.get("data", {}) for output in outputs(lesson))
    assert [output.text for output in outputs(lesson) if output.get("name") == "stderr"] == []
