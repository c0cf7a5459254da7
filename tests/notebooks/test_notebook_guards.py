"""Each way of spoiling a lesson turns pytest red, and the unspoiled lesson stays green."""

import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecture_tools.notebook.execute import tidy
from lecture_tools.notebook.files import write_notebook

ROOT = Path(__file__).parents[2]
SLIDER = """from lecture_lib import plots, slider
slider(lambda n=1: plots.bars({"a": 1 / n}, title="One", label="x"), n=[0, 1, 2])"""
CUT_OFF = """from lecture_lib import plots
plots.Picture(plots.Panel("One", "A word.", lambda ax: ax.text(9, 0, "far"), (2, 2)))"""
LINE = """from lecture_lib import plots
def draw(ax):
    ax.set_xlim(0, 1)
    ax.axvline(%s)
    ax.axis("off")
plots.Picture(plots.Panel("One", "A line.", draw, (4, 2)))"""
CLAIMS = """UNCOMPARED = {"timing"}
CLAIMS = {
    "The answer is even": lambda answer: answer % 2 == 0,
    "The answer": lambda printed: printed("[0-9]+").item() == 42,
}"""


def change_a_number(cells):
    cells[1].outputs[0].text = "43\n"


def clear_the_outputs(cells):
    cells[1].update(outputs=[], execution_count=None)


def skip_a_cell(cells):
    cells[1].metadata.tags = ["nbval-skip"]


def ignore_an_output(cells):
    cells[1].source = "# NBVAL_IGNORE_OUTPUT\n# It takes seconds.\n" + cells[1].source


def remove_the_listed_timing(cells):
    del cells[2]


def refresh_to_another_result(cells):
    cells[1].source, cells[1].outputs[0].text = "answer = 41\nprint(answer)", "41\n"


def print_another_result(cells):
    cells[1].source, cells[1].outputs[0].text = "answer = 42\nprint(answer + 2)", "44\n"


def reword_the_conclusion(cells):
    cells[0].source = "The answer is odd."


def break_a_slider_at_one_end(cells):
    cells += [new_code_cell(SLIDER), new_code_cell("'a later result'")]


def cut_off_a_hidden_figure(cells):
    hidden = {"jupyter": {"source_hidden": True, "outputs_hidden": True}}
    cells += [new_code_cell(CUT_OFF, metadata=hidden), new_code_cell("'a later result'")]


def drawing(x):
    """A cell that draws a line at `x`, and stores the figure of a line at 0.5."""
    cell, stored = new_code_cell(LINE % x, execution_count=3), {}
    exec(LINE.replace("\nplots.", "\npicture = plots.") % 0.5, stored)
    cell.outputs = [new_output("execute_result", stored["picture"]._repr_mimebundle_(), execution_count=3)]
    return cell


def add_a_sound_figure(cells):
    cells.append(drawing(0.5))


def move_a_line(cells):
    cells.append(drawing(0.51))


def run_the_cells_out_of_order(cells):
    cells[1].execution_count, cells[2].execution_count = 2, 1


SPOILED = {
    move_a_line: "figures are as stored",
    run_the_cells_out_of_order: "is refreshed",
    change_a_number: "Cell 0",
    clear_the_outputs: "stored outputs",
    skip_a_cell: "stored outputs",
    ignore_an_output: "stored outputs",
    remove_the_listed_timing: "stored outputs",
    refresh_to_another_result: "conclusion: The answer is even",
    print_another_result: "conclusion: The answer",
    reword_the_conclusion: "conclusions are listed",
    break_a_slider_at_one_end: "sliders draw at both ends",
    cut_off_a_hidden_figure: "figures fit their frames",
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """Whether each test of each lesson failed, from one run of pytest with the project's own settings."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "tests/notebooks/conclusions").mkdir(parents=True)
    (folder / "notebooks").mkdir()
    for name in (
        "pyproject.toml",
        "conftest.py",
        "tests/__init__.py",
        "tests/notebooks/notebook_guards.py",
        "tests/notebooks/in_kernel.py",
    ):
        shutil.copy(ROOT / name, folder / name)
    for name, spoil in {"sound": add_a_sound_figure, **{spoil.__name__: spoil for spoil in SPOILED}}.items():
        cell = new_code_cell("answer = 42\nprint(answer)", execution_count=1)
        cell.outputs = [new_output("stream", text="42\n")]
        timing = new_code_cell("# NBVAL_IGNORE_OUTPUT\nprint('now')", id="timing", execution_count=2)
        timing.outputs = [new_output("stream", text="then\n")]
        notebook = new_notebook(cells=[new_markdown_cell("The answer is *even*."), cell, timing])
        tidy(notebook)
        spoil(notebook.cells)
        nbformat.write(notebook, folder / f"notebooks/{name}.ipynb")
        (folder / f"tests/notebooks/conclusions/{name}.py").write_text(CLAIMS, encoding="utf-8")
    solution = new_notebook(cells=[new_markdown_cell("A question")])
    tidy(solution)
    for name in "with_its_sheet", "with_an_old_sheet":
        write_notebook(solution, folder / f"notebooks/solutions/{name}_solutions.ipynb")
    write_notebook(solution, folder / "notebooks/exercises/with_its_sheet_exercises.ipynb")
    solution.cells[0].source = "An earlier question"
    write_notebook(solution, folder / "notebooks/exercises/with_an_old_sheet_exercises.ipynb")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--check-refreshed", "--junitxml=r.xml"],
        cwd=folder,
        capture_output=True,
    )
    assert run.returncode == 1, run.stdout
    return {
        (case.get("classname").split(".")[-2], case.get("name")): case.find("failure") is not None
        for case in ElementTree.parse(folder / "r.xml").iter("testcase")
    }


def test_a_sound_lesson_passes(outcomes):
    assert {failed for (lesson, _), failed in outcomes.items() if lesson == "sound"} == {False}


def test_a_stale_sheet_fails(outcomes):
    assert outcomes["with_an_old_sheet_solutions", "is refreshed"]
    assert not outcomes["with_its_sheet_solutions", "is refreshed"]


@pytest.mark.parametrize(("spoil", "test"), SPOILED.items())
def test_a_spoiled_lesson_fails(outcomes, spoil, test):
    assert outcomes[spoil.__name__, test]
