"""What a learner is told after an interrupt, after a restart, and for an answer that is not their own."""

import functools
import runpy

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import lecture_lib
from lecture_engine.checks.find_exercise import find, sheets
from lecture_engine.resources import bundled
from lecture_lib import check
from lecture_lib.checks import Unsure, progress, solved, verify
from tests.notebooks.answers import define

ENDLESS = """
def k_nearest(distances, k):
    while True:
        tries.append(1); raise KeyboardInterrupt
"""


def test_an_interrupt_shows_the_learners_line_and_later_cells_do_not_hang(capsys):
    tries = []
    answer = define(ENDLESS, "k_nearest", {"tries": tries})
    check("k_nearest", answer)
    text = capsys.readouterr().out
    assert "in k_nearest, line 4:\n    tries.append(1)" in text and len(text.splitlines()) < 8
    assert not solved({"k_nearest": answer}, "k_nearest") and len(tries) == 1
    with pytest.raises(KeyboardInterrupt):
        verify("k_nearest", answer)


def test_cells_that_were_not_run_are_not_called_unattempted(capsys):
    progress({}, "02")
    text = " ".join(capsys.readouterr().out.split())
    assert text.count("cell not run") == 4 and "Run All Cells" in text
    assert "not attempted" not in text and "0 of 4" not in text


def test_cells_run_out_of_order_say_what_to_do():
    sheet = nbformat.read(bundled("notebooks") / "exercises/02_nearest_neighbors_exercises.ipynb", 4)
    cells = {cell.id: cell for cell in sheet.cells}
    cells["k-nearest"].source = "def k_nearest(distances, k):\n    return np.argsort(distances)"
    sheet.cells = [cells[id] for id in ("l1-distances-check", "k-nearest", "k-nearest-check", "progress")]
    NotebookClient(sheet, allow_errors=True, timeout=120).execute()
    early, _, no_imports, summary = ("".join(o.get("text", "") for o in c.outputs) for c in sheet.cells)
    assert "Run the cell that defines `l1_distances` first" in early
    assert "name 'np' is not defined" in no_imports and "The imports are at" in " ".join(no_imports.split())
    assert "cell not run" in summary


BORROWERS = [
    ("stable_softmax", "stable_softmax = lecture_lib.softmax"),
    ("stable_softmax", "from lecture_lib import softmax as f\ndef stable_softmax(s): return f(s) + 0"),
    ("stable_softmax", "def f(s): return lecture_lib.softmax(s)\ndef stable_softmax(s): return f(s)"),
    ("l2_table", "def l2_table(A, B): return lecture_lib.pairwise_distances(A, B)"),
    (
        "NeighborClassifier",
        "class NeighborClassifier(lecture_lib.KNearestNeighbors):\n"
        "    def __init__(self, k): super().__init__(k, metric='l1')",
    ),
    ("to_rows", "to_rows = find('to_rows').reference"),
    ("to_images", "to_images = functools.partial(find('to_images').reference)"),
    ("to_images", "def to_images(*data): return find('to_images').reference(*data)"),
    ("k_nearest", "f = runpy.run_path(table)['k_nearest']\ndef k_nearest(d, k): return f(d, k)"),
]


@pytest.mark.parametrize(("name", "source"), BORROWERS)
def test_a_borrowed_answer_waits_for_the_teacher(name, source, capsys):
    table = str(bundled("notebooks") / "checks/02_nearest_neighbors_checks.py")
    tools = {"lecture_lib": lecture_lib, "find": find, "functools": functools, "runpy": runpy, "table": table}
    answer = define(source, name, tools)
    check(name, answer)
    assert capsys.readouterr().out.startswith(f"{name}: borrowed")
    assert not solved({name: answer}, name)
    with pytest.raises(Unsure, match="the answer calls the"):
        verify(name, answer)


def test_the_library_may_help_with_what_is_not_the_task():
    def distance_contrast(queries, points):
        table = lecture_lib.pairwise_distances(queries, points)
        return np.ptp(table, axis=1) / table.min(axis=1)

    def classify_gearboxes(X, y, X_new):
        return lecture_lib.GaussianBayes(2, stationary=True).train(X, y).predict(X_new)

    verify("distance_contrast", distance_contrast)
    verify("classify_gearboxes", classify_gearboxes)


def test_a_wrong_answer_is_wrong_even_if_it_borrows():
    with pytest.raises(AssertionError) as caught:
        verify("stable_softmax", lambda scores: lecture_lib.softmax(scores.T).T)
    assert not isinstance(caught.value, Unsure)


def test_the_tables_name_things_that_the_library_has():
    named = {name for sheet in sheets().values() for exercise in sheet for name in exercise.library}
    assert named <= {*dir(lecture_lib), *dir(lecture_lib.distort)}
