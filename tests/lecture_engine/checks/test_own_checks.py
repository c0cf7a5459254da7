"""A teacher's own check, on its way from the private file into a sheet."""

import base64
import zlib

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecture_engine.checks import find_exercise
from lecture_engine.checks.exercise import call, fingerprint
from lecture_engine.checks.explain_verdict import feedback
from lecture_engine.checks.packed_checks import pack, unpack
from lecture_engine.resources import bundled
from lecture_lib import check
from lecture_lib.checks import Unsure, carry, verify
from lecture_tools.notebook.embed_checks import add_checks, checks_file, without_hidden_inputs
from tests.notebooks import answers

TABLE = """
import numpy as np
from lecture_lib.checks import Exercise, hard

def spread(X):
    secret_name = X.astype(float)
    return secret_name.max(axis=0) - secret_name.min(axis=0)

def cases(rng):
    yield "", np.array([[1.0, 5], [4, 0]])
    yield "", rng.integers(10**6, size=(3, 2)).astype(float)

EXERCISES = [Exercise(spread, cases, [("the smallest value is missing.", lambda X: X.max(axis=0))],
                      hard=[hard.fractions("X")])]
"""


@pytest.fixture(autouse=True)
def forget():
    yield
    find_exercise.CARRIED.clear()


@pytest.fixture
def write(tmp_path):
    def table(text=TABLE):
        (tmp_path / "checks").mkdir(exist_ok=True)
        (tmp_path / "checks/quiz_checks.py").write_text(text, encoding="utf-8")
        return checks_file(tmp_path / "quiz_solutions.ipynb")

    return table


def carried_cell(file):
    answer = new_code_cell("def spread(X): ...", metadata={"nbgrader": {"solution": True}})
    notebook = new_notebook(cells=[new_markdown_cell("# Quiz"), new_code_cell("import numpy"), answer])
    for _ in range(2):
        add_checks(notebook, file)
    assert len(notebook.cells) == 4
    return notebook.cells[2]


def test_the_sheet_alone_checks_and_names_mistakes(write, capsys):
    source = carried_cell(file := write()).source
    file.unlink()
    exec(source, {})
    for answer, words in [
        (lambda X: np.ptp(X, axis=0), "spread: right"),
        (lambda X: X.max(axis=0), "the smallest value is missing"),
        (lambda X: np.ptp(X.astype(int), axis=0), "loses the fractions"),
        (lambda X: -np.ptp(X, axis=0), "every sign reversed"),
    ]:
        check("spread", answer)
        assert words in " ".join(capsys.readouterr().out.split())
    with pytest.raises(ValueError, match="teacher's file"):
        verify("spread", lambda X: np.ptp(X, axis=0))


def test_the_sheet_holds_neither_code_nor_hidden_inputs(write):
    source = carried_cell(file := write()).source
    text = source + zlib.decompress(base64.b64decode(source.split('"""')[1])).decode()
    (exercise,) = find_exercise.read_table(file)
    assert "secret_name" not in text and "axis" not in text
    assert str(exercise.visible_cases()[1].inputs["X"][0, 0]) in text
    assert not any(str(exercise.hidden_cases(seed)[1].inputs["X"][0, 0]) in text for seed in range(20))
    assert without_hidden_inputs(file) == []


def test_grading_uses_the_private_file(write, monkeypatch):
    exec(carried_cell(file := write()).source, {})
    monkeypatch.setenv("LECTURE_CHECKS", str(file))
    verify("spread", lambda X: np.ptp(X, axis=0))
    with pytest.raises(AssertionError, match="fails on other inputs"):
        verify("spread", lambda X: find_exercise.CARRIED["spread"].reference(X))
    with pytest.raises(Unsure):
        verify("spread", find_exercise.find("spread").reference)


def test_cases_without_chance_are_noticed(write):
    assert without_hidden_inputs(write(TABLE.replace("rng.", "np.random.default_rng(0)."))) == ["spread"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("import numpy as np", "", "line 10: NameError"),
        ("def cases(rng):", "def cases(rng)", "expected ':'"),
        ("EXERCISES", "exercises", "a list called EXERCISES"),
        ("hard=[", "judge=print, hard=[", "one right result"),
        ('yield "", np.array', 'yield "", \n    np.array', "a note, and then X"),
        ("return secret_name.max", "return {} or {1: 2} or secret_name.max", "its reference fails it"),
        ("X.astype(float)", "X.astype(flaot)", "its reference raises NameError"),
        ('fractions("X")', 'fractions("x")', "`x` is not a parameter of spread"),
        ("size=(3, 2)", "size=(300, 200)", "too large to store"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(write, old, new, words):
    with pytest.raises(ValueError, match="quiz_checks.py") as caught:
        carried_cell(write(TABLE.replace(old, new)))
    assert words in str(caught.value)


def test_a_damaged_cell_says_so(write):
    with pytest.raises(ValueError, match="fresh sheet"):
        carry(pack(find_exercise.read_table(write()))[:-20])


def test_the_courses_own_tables_do_not_travel():
    assert checks_file(bundled("notebooks") / "solutions/02_nearest_neighbors_solutions.ipynb") is None


@pytest.mark.parametrize("lesson", ["01", "02", "09"])
def test_a_carried_check_is_the_same_check(lesson):
    answers.load()
    exercises = [entry for entry in find_exercise.sheets()[lesson] if entry.use is call or entry.class_name]
    for original, carried in zip(exercises, unpack(pack(exercises))):
        before, after = ([fingerprint(c.inputs) for c in e.visible_cases()] for e in (original, carried))
        assert before == after
        assert feedback(carried, answers.ANSWERS[original.name]).status == "right"
        _, old, new, words = next(entry for entry in answers.PLANTED if entry[0] == original.name)
        assert words in " ".join(feedback(carried, answers.mutant(original.name, old, new)).details.split())
