"""`lecture status`, on the course's real sheets with the real output of `check`."""

import re
import shutil

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_output

from lecture_lib import check
from lecture_lib.checks import progress
from lecture_tools.cli import main
from lecture_tools.notebook import files

SHEET = "exercises/02_nearest_neighbors_exercises.ipynb"


def right(distances, k):
    return np.argsort(distances, axis=1, kind="stable")[:, :k]


def wrong(*inputs):
    return 0


def not_attempted(*inputs):
    raise NotImplementedError


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ".lecture").mkdir()
    (tmp_path / "exercises").mkdir()
    for name in "02_nearest_neighbors", "03_distances":
        for file in f"{name}.ipynb", f"exercises/{name}_exercises.ipynb":
            shutil.copyfile(files.course_folder() / file, tmp_path / file)
    return tmp_path


def edit(folder, change):
    notebook = files.read_notebook(folder / SHEET)
    change(notebook.cells)
    files.write_notebook(notebook, folder / SHEET)


def run_check(cells, capsys, name, answer):
    check(name, answer)
    (cell,) = (cell for cell in cells if f'check("{name}"' in cell.source)
    cell.outputs = [new_output("stream", text=capsys.readouterr().out)]


def shown(folder, capsys):
    """The row of sheet 02, and the closing advice."""
    assert main(["status", str(folder)]) == 0
    lines = capsys.readouterr().out.splitlines()
    (row,) = (line for line in lines if line.startswith("02_"))
    return re.split(r"  +", row)[1:], lines[-1]


def test_a_new_copy_begins_with_its_first_lesson(folder, capsys):
    row, advice = shown(folder, capsys)
    assert row == ["0", "0", "4", "0 of 2"] and "lesson 02_nearest_neighbors.ipynb" in advice


def test_the_verdicts_are_counted_and_the_first_open_exercise_is_named(folder, capsys):
    def work(cells):
        for name, answer in ("k_nearest", right), ("l1_distances", wrong), ("majority_vote", not_attempted):
            run_check(cells, capsys, name, answer)
        cells.append(new_code_cell("an old try", outputs=[new_output("stream", text="l1_distances: right")]))
        cells[:] = [cell for cell in cells if 'check("majority_vote"' not in cell.source]
        next(cell for cell in cells if cell.source == "YOUR ANSWER HERE").source = "Because."

    edit(folder, work)
    shutil.copy(folder / SHEET, (folder / SHEET).with_suffix(".backup-1.ipynb"))
    row, advice = shown(folder, capsys)
    assert row == ["1", "1", "2", "1 of 2", "l1_distances"]
    assert advice == f"Go on with l1_distances, in {SHEET}."


@pytest.mark.parametrize(
    ("answer_ran", "checked", "last_cell", "expected"),
    [  # Each cell's run is the answer that it saw, its number, and its minute if that was recorded.
        (7, (wrong, 5, None), (right, 8, None), "right"),
        (7, (wrong, 8, None), (right, 5, None), "wrong"),
        (3, (right, 4, None), (wrong, 20, None), "unclear"),  # corrected after a restart, or broken later
        (3, (wrong, 4, None), (right, 20, None), "unclear"),  # broken after a restart, or corrected later
        (3, (right, 4, None), (right, 20, None), "right"),
        (3, (wrong, 4, 59), (right, 20, 10), "wrong"),  # broken after a restart
        (3, (right, 30, 10), (wrong, 8, 59), "wrong"),
        (3, (wrong, 4, 59), (right, 20, None), "wrong"),
        (3, (right, 4, 10), (None, 1, 59), "right"),  # The last cell says "cell not run".
        (3, (not_attempted, 2, 10), (right, 4, 59), "right"),
    ],
)
def test_the_later_of_a_check_and_the_last_cell_counts(
    folder, capsys, answer_ran, checked, last_cell, expected
):
    def work(cells):
        run_check(cells, capsys, "k_nearest", checked[0])
        progress({"k_nearest": last_cell[0]} if last_cell[0] else {}, "02")
        by_id = {cell.id: cell for cell in cells}
        by_id["progress"].outputs = [new_output("stream", text=capsys.readouterr().out)]
        by_id["k-nearest"].execution_count = answer_ran
        for id, (_, number, minute) in ("k-nearest-check", checked), ("progress", last_cell):
            by_id[id].execution_count = number
            if minute:
                by_id[id].metadata.execution = {"iopub.execute_input": f"2030-01-01T10:{minute}:00.000000Z"}

    edit(folder, work)
    counts = {"right": ["1", "0", "3"], "wrong": ["0", "1", "3"], "unclear": ["0", "0", "4"]}
    row, advice = shown(folder, capsys)
    assert row[:3] == counts[expected] and SHEET in advice
    main(["status", str(folder)])
    assert ("different verdicts on k_nearest" in capsys.readouterr().out) == (expected == "unclear")


def test_after_a_finished_sheet_comes_the_next_lesson(folder, capsys):
    def finish(cells):
        for cell in cells:
            cell.source = cell.source.replace("YOUR ANSWER HERE", "Because.")
            for name in re.findall(r'check\("(\w+)"', cell.source):
                cell.outputs = [new_output("stream", text=f"{name}: right, on every input.")]

    edit(folder, finish)
    row, advice = shown(folder, capsys)
    assert row == ["4", "0", "0", "2 of 2", "done"] and "03_distances.ipynb" in advice


def test_a_damaged_sheet_and_a_wrong_folder_are_named(folder, capsys):
    (folder / SHEET).write_bytes(b"")
    assert "is empty" in shown(folder, capsys)[0][0]
    shutil.rmtree(folder)
    assert main(["status", str(folder)]) == 1
    assert "no copy of the course" in capsys.readouterr().err and not folder.exists()
