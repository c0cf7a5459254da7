"""Our sheets' right and wrong answers get the same marks, causes and feedback in the sandbox as at home.

The answers are the model-written ones that test the checks, and the sheets' own solutions.
"""

import contextlib
import inspect
import io
import re

import numpy as np
import pytest
from nbgrader.utils import determine_grade

from lecture_engine.checks.find_exercise import find, sheets
from lecture_engine.checks.short_cause import BORROWS, short_cause
from lecture_lib import check
from lecture_tools.grading.assignments import prepare
from lecture_tools.grading.run.mark_sheet import mark_sheet
from lecture_tools.grading.run.run_sheet import Runner
from lecture_tools.grading.run.sandbox import Sandbox
from lecture_tools.grading.run.verify_solution import first_failure, verified_runner
from lecture_tools.notebook.files import course_notebooks, read_notebook
from tests.helpers.tiny_sheet import cell
from tests.lecture_tools.grading.run.quizzes import checked_sheet, rebuilt
from tests.notebooks import answers

pytestmark = pytest.mark.sandbox

answers.load()
SEED, TIMEOUT = 11, 300
LESSON_OF = {exercise.name: lesson for lesson, sheet in sheets().items() for exercise in sheet}
# Each takes another way through the sandbox's wall, and is tried with the mistake that has these words.
SAMPLE = {
    "to_images": "a picture is uint8",  # its `use` needs the reference
    "l2_table": "asks for no loop",  # so does this one, which also counts lines
    "likeliest_sequence": "never finish",  # its `use` comes from the table, and runs inside
    "NeighborClassifier": "",  # a class
    "cross_scores": "",  # an input is a function from the table
    "points_to_cover": "",  # a very long integer
    "classify_gearboxes": "",  # the true labels are withheld
}


def module_of(name):
    """The file with the second right answer, as code that needs nothing from the tests."""
    source = inspect.getsource(inspect.getmodule(answers.ANSWERS[name]))
    return re.sub(r"(?m)^from \. import .*", "plant, ONE_AXIS = lambda *_: lambda f: f, ''", source)


def second_answer(name, old="", new=""):
    source = inspect.getsource(answers.ANSWERS[name])
    source = source[re.search(rf"(?m)^(def|class) {name}\b", source).start() :]
    return f"exec({module_of(name)!r})\n{source.replace(old, new) if old else source}"


def solution(name, old="", new=""):
    imports, source = (answers.solution_cell(LESSON_OF[name], id).source for id in ("imports", name))
    source = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", source)
    return f"{imports}\n{source.replace(old, new) if old else source}"


def compare(rows, folder):
    """Each row is an exercise's name, an answer, and the mark that it must get."""
    right = {f"a{n}": (name, solution(name)) for n, (name, _, _) in enumerate(rows)}
    assignment = prepare(checked_sheet(right), folder / "all_solutions.ipynb")
    sheet = rebuilt(assignment, **{f"a{n}": code for n, (_, code, _) in enumerate(rows)})
    runner = Runner(assignment, SEED, TIMEOUT, {}, Sandbox())
    assert first_failure(runner) == ""
    marked = mark_sheet(sheet, runner)
    assert marked.stops == []
    names = {"np": np}
    for number, ((name, code, expected), mark) in enumerate(zip(rows, marked.marks, strict=True)):
        assert (name, score(marked, mark)) == (name, expected)
        answer = answers.define(code, name, names)
        names = dict(getattr(answer, "__globals__", names))
        with contextlib.redirect_stdout(io.StringIO()) as at_home:
            check(name, answer)
        if expected == 0:
            assert (number, name, mark.cause) == (number, name, short_cause(find(name), answer))
            assert without_addresses(mark.shown) == without_addresses([at_home.getvalue().strip()])
        else:
            assert mark.cause == ("" if expected else BORROWS)


def score(marked, mark):
    """`mark.auto` would wait for the teacher, because these sheets hold several versions of an answer."""
    test = cell(marked.notebook, mark.cell)
    return None if "doubt" in test.metadata else determine_grade(test)[0]


def without_addresses(texts):
    return re.sub(r"0x[0-9a-f]+", "", "\n".join(texts))


def test_a_sample(tmp_path):
    rows = []
    for name, words in SAMPLE.items():
        old, new = next(p[1:3] for p in answers.PLANTED if p[0] == name and words in p[3])
        rows += [(name, second_answer(name), 1), (name, second_answer(name, old, new), 0)]
    borrows = (
        "import lecture_lib\nNeighborClassifier = lambda k: lecture_lib.KNearestNeighbors(k, metric='l1')"
    )
    series = "import pandas\nright = l1_distances\nl1_distances = lambda *a: pandas.Series(right(*a))"
    rows += [
        ("NeighborClassifier", borrows, None),
        ("l1_distances", f"{solution('l1_distances')}\n{series}", 1),
        ("l1_distances", "def l1_distances(X, x):\n    print('hello')\n    X[0] = 0", 0),
        ("l1_distances", "l1_distances = 5", 0),
        ("l1_distances", "def l1_distances(X, x):\n    raise NotImplementedError()", 0),
    ]
    compare(rows, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("lesson", sheets())
def test_every_answer(lesson, tmp_path):
    names = [exercise.name for exercise in sheets()[lesson]]
    rows = [(name, code(name), 1) for name in names for code in (solution, second_answer)]
    for code, mistakes in (second_answer, answers.PLANTED), (solution, answers.wrong_solutions()):
        rows += [(name, code(name, old, new), 0) for name, old, new, _ in mistakes if name in names]
    compare(rows, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("path", course_notebooks("solutions"), ids=lambda path: path.name[:2])
def test_every_sheet_is_graded_in_the_sandbox(path):
    assignment = prepare(read_notebook(path), path)
    runner = verified_runner(assignment, SEED, TIMEOUT, confined=True)
    assert all(
        text.endswith("right, on every input that the check tried.\n") for text in runner.model.values()
    )
