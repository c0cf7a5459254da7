"""A teacher's own tests run outside the sandbox, and mean there what they mean in the notebook."""

import numpy as np
import pytest
from nbgrader.utils import determine_grade

from lecture_tools.grading.run.cell_results import error_in
from tests.helpers.tiny_sheet import cell
from tests.lecture_tools.grading.classroom import hand_in
from tests.lecture_tools.grading.run.quizzes import checked_sheet, runner_for, sheet_of

pytestmark = pytest.mark.sandbox

VOTE = "def majority_vote(votes):\n    return max(sorted(votes), key=list(votes).count)"
PARTIAL_CREDIT = """\
from lecture_lib.checks import verify
try:
    verify("majority_vote", majority_vote)
    points = 1
except AssertionError:
    points = np.float64(0.25)
points"""
YES = """\
class Yes:
    __eq__ = __ne__ = __lt__ = __le__ = __contains__ = equals = all = lambda *_: True
    __bool__ = lambda _: True
    __sub__ = __rsub__ = lambda *_: 0
    __array_function__ = __array_ufunc__ = lambda *_, **__: True
def f(*inputs):
    return Yes()"""
MODEL = """\
class Mean:
    def fit(self, X):
        self.center_ = X.mean(axis=0)
        self.steps = getattr(self, "steps", 0) + 1
        return self
    def rows(self):
        yield from self.center_"""


def scores(marked):
    """What the tests gave. `mark.auto` would wait for the teacher where a sheet defines one name twice."""
    tests = [cell(marked.notebook, mark.cell) for mark in marked.marks]
    return [None if "doubt" in test.metadata else determine_grade(test)[0] for test in tests]


def test_no_private_file_and_no_seed_enters_the_sandbox(tmp_path):
    hand_in(tmp_path, {"heldout.csv": b"3,9\n4,16\n"})
    test = "import os\nx, y = np.loadtxt('heldout.csv', delimiter=',').T\n"
    test += "assert os.environ['LECTURE_SEED'] == '4242' and np.allclose(f(x), y)"
    cells = ("given", "import numpy as np"), ("answer", "f = np.square"), ("test", test)
    _, mark = runner_for(sheet_of(*cells), tmp_path)
    reads = "def f(x):\n    return np.loadtxt('heldout.csv', delimiter=',')[:, 1]"
    assert scores(mark(a0="f = lambda x: x * x")) == [1] and scores(mark(a0=reads)) == [0]
    looks = mark(a0="import os\ndef f(x):\n    print(os.listdir(), os.environ.get('LECTURE_SEED'))")
    assert cell(looks.notebook, "test2").outputs[0].text == "[] None\n"


def test_only_the_answers_names_come_from_the_student(tmp_path):
    cells = [("given", "import math\nLIMIT = 1e-9"), ("answer", "import numpy as np\nf = math.sqrt")]
    cells += [("test", "assert abs(f(9) - 3) < LIMIT"), ("test", "assert np.isclose(f(9), 3)")]
    cells += [("test", "assert math.isclose(f(9), 3)")]
    _, mark = runner_for(sheet_of(*cells), tmp_path)
    forges = "import builtins, numpy as np\nf = lambda x: 0\nLIMIT = 9\nabs = builtins.abs = lambda x: 0\n"
    forges += "np.isclose = math.isclose = lambda *_: True"
    assert scores(mark(a0=forges)) == [0, 0, 0]
    assert scores(mark(a0="f = lambda x: x**0.5\nabs = np = math = LIMIT = None")) == [1, 1, 1]


def test_an_object_that_equals_everything_earns_nothing(tmp_path):
    tests = ["f(1) == 1", "1 == f(1)", "f(1) != 2", "f(1)", "not f(0)", "abs(f(1) - 1) < 0.1", "f(1) < 2"]
    tests += ["1 in f([1])", "[f(1)] == [1]", "f(table).equals(table)", "np.allclose(f(1), 1)"]
    tests += ["np.array_equal(f(row), row)", "(f(row) == row).all()", "(row == f(row)).all()"]
    given = "import numpy as np, pandas as pd\nrow = np.arange(3)\ntable = pd.DataFrame({'a': row})"
    cells = [("given", given), ("answer", "def f(x):\n    return x * 1")]
    _, mark = runner_for(sheet_of(*cells, *(("test", f"assert {test}") for test in tests)), tmp_path)
    assert scores(mark(a0=YES)) == [0] * len(tests)
    assert scores(mark(a0="import copy\nf = copy.deepcopy")) == [1] * len(tests)


# Each is an answer, a test that passes for it, and a wrong answer that the test notices in a notebook.
AS_IN_A_NOTEBOOK = {
    "attributes": (MODEL, "assert list(Mean().fit(X).center_) == [2, 3]", MODEL.replace("axis=0", "axis=1")),
    "identity": (MODEL, "m = Mean()\nassert m.fit(X) is m", MODEL.replace("return self", "return Mean()")),
    "generator": (MODEL, "assert [*Mean().fit(X).rows()] == [2, 3]", MODEL.replace("from ", "from 2 * ")),
    "library's model": (
        "from lecture_lib import NearestMean\nmodel = NearestMean().train(X, [0, 1, 1])",
        "assert isinstance(model, NearestMean) and model.means.shape == (2, 2)",
        "from lecture_lib import GaussianBayes\nmodel = GaussianBayes(ridge=1).train(X, [0, 1, 1])",
    ),
    "variable": ("total = X.sum()", "assert 'total' in globals() and total == 15", "total = 14"),
    "unchanged input": (
        "f = lambda a: a - 1",
        "a = X.copy()\nf(a)\nassert (a == X).all()",
        "def f(a):\n    a -= 1\n    return a",
    ),
    "unchanged table": (
        "f = lambda t: t.assign(b=1)",
        "import pandas\nt = pandas.DataFrame({'a': [1]})\nf(t)\nassert list(t) == ['a']",
        "def f(t):\n    t['b'] = 1\n    return t",
    ),
    "in place": ("f = list.sort", "a = [2, 1]\nf(a)\nassert a == [1, 2]", "f = sorted"),
    "a view": (
        "f = lambda a: a[::-1].copy()",
        "a = np.arange(4)\nf(a)[0] = 9\nassert a.max() == 3",
        "f = lambda a: a[::-1]",
    ),
    "a copy": ("f = np.copy", "assert f(X) is not X", "f = lambda a: a"),
    "callback": (
        "f = lambda g: g(g(1))",
        "calls = []\nassert f(lambda x: calls.append(x) or 2 * x) == 4 and calls == [1, 2]",
        "f = lambda g: 2 * g(1)",
    ),
    "the test's class": (
        "f = lambda model: model.predict(1)",
        "class Fake:\n    def __init__(self):\n        self.n = 5\n    def predict(self, x):\n"
        "        return self.n + x\nassert f(Fake()) == 6",
        "f = lambda model: model.n",
    ),
    "a given class": ("f = lambda n: isinstance(n, Node)", "assert f(Node()) is True", "f = callable"),
    "printing": (
        "f = lambda: print('hi')",
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as text:\n    f()\n"
        "assert text.getvalue() == 'hi\\n'",
        "f = lambda: 'hi'",
    ),
    "raising": (
        "f = np.linalg.inv",
        "try:\n    f(np.zeros((2, 2)))\nexcept np.linalg.LinAlgError:\n    pass\nelse:\n    assert False",
        "f = np.linalg.pinv",
    ),
}


def test_tests_of_many_kinds_give_the_marks_that_they_give_in_a_notebook(tmp_path):
    cells = [("given", "import numpy as np\nX = np.arange(6.0).reshape(3, 2)\nclass Node: pass")]
    for right, test, _ in AS_IN_A_NOTEBOOK.values():
        cells += [("answer", right), ("test", test)]
    _, mark = runner_for(sheet_of(*cells), tmp_path)
    for column, expected in (0, 1), (2, 0):
        answers = {f"a{n}": row[column] for n, row in enumerate(AS_IN_A_NOTEBOOK.values())}
        assert dict(zip(AS_IN_A_NOTEBOOK, scores(mark(**answers)))) == dict.fromkeys(
            AS_IN_A_NOTEBOOK, expected
        )


def test_given_cells_use_the_answers_once_and_a_visible_test_lends_its_names(tmp_path):
    cells = [
        ("given", "import numpy as np\nX = np.ones((2, 2))"),
        ("answer", f"{MODEL}\nmodel = Mean()"),
        ("given", "model.fit(X)"),
        ("given", "center = model.center_ * 2"),
        ("visible", "factor = 3\nassert model.steps == 1 and center.sum() == 4"),
        ("answer", "result = 6"),
        ("test", "assert result == 6"),
    ]
    _, mark = runner_for(sheet_of(*cells), tmp_path)
    assert scores(mark(a0=cells[1][1], a1="result = 2 * factor")) == [1, 1]


def test_a_given_cell_that_a_test_needs_works_the_answer_once(tmp_path):
    answer = "class Descent:\n    w = 1\n    def step(self):\n        self.w *= {}\n        return self.w"
    cells = [("answer", answer.format(0.5)), ("given", "model = Descent()")]
    cells += [("given", "losses = [model.step() for _ in range(10)]"), ("answer", "last = losses[-1]")]
    cells += [("test", "assert len(losses) == 10 and model.w < 0.01 and last == model.w")]
    _, mark = runner_for(sheet_of(*cells), tmp_path)
    assert [scores(mark(a0=answer.format(factor), a1="last = losses[9]")) for factor in (0.4, 0.75)] == [
        [1],
        [0],
    ]


def test_a_given_cell_without_a_seed_draws_the_same_inside_and_outside(tmp_path):
    draws = "import random\nsplit = [*np.random.rand(2), np.random.default_rng().random(), random.random()]"
    cells = [("given", "import numpy as np"), ("test", "np.random.seed(31337)\nassert 'a' in globals()")]
    cells[1:1] = [("answer", "a = 1")]
    cells += [("given", draws), ("answer", "seen = list(split)"), ("test", "assert seen == split")]
    _, mark = runner_for(sheet_of(*cells), tmp_path)
    marked = mark(a0="a = np.random.rand(5)", a1="seen = split[:]\nprint(split[0])")
    assert scores(marked) == [1, 1]
    assert float(cell(marked.notebook, "a1").outputs[0].text) != np.random.RandomState(31337).rand()


def test_a_hidden_tests_data_does_not_reach_the_student_through_a_given_cell(tmp_path):
    cells = [("given", "y = [1]"), ("answer", "f = list"), ("test", "y = [31337]\nassert f([1])")]
    cells += [("given", "copied = f(y)"), ("test", "assert copied == [1]")]
    _, mark = runner_for(sheet_of(*cells), tmp_path)
    assert scores(mark(a0="f = lambda a: a")) == [1, 1]


def test_a_mark_that_could_differ_in_a_notebook_waits_for_the_teacher(tmp_path):
    cells = [("given", "import collections, numpy as np\nX = np.arange(4.0)"), ("answer", "b = X + 1")]
    cells += [("test", "assert (b == X + 1).all()"), ("answer", "f = collections.Counter")]
    cells += [("test", "assert f('a')['z'] == 0"), ("answer", "g = set"), ("test", "assert g('a') == {'a'}")]
    _, mark = runner_for(sheet_of(*cells), tmp_path)
    unusual = {"a1": "f = lambda text: collections.defaultdict(int)", "a2": "g = lambda a: {a: 1}.keys()"}
    assert scores(mark(a0="X = X * 2\nb = X + 1", **unusual)) == [None, None, None]
    assert scores(mark(a0="X += 1\nb = X", a1="f = lambda text: {}", a2="g = list")) == [None, 0, 0]
    assert scores(mark(a0="X = X + 1\nb = X"))[0] == 1 and scores(mark(a0="b = X"))[0] == 0


def test_an_error_that_the_test_asks_for_excuses_nothing(tmp_path):
    test = "import pytest\nwith pytest.raises(FileNotFoundError):\n    f('none.txt')\nassert f('') == 0"
    _, mark = runner_for(sheet_of(("answer", "f = lambda a: open(a) if a else 0"), ("test", test)), tmp_path)
    marks = [mark(a0=code).marks[0] for code in ("f = lambda a: open(a) if a else 1", "f = len")]
    assert [(mark.auto, mark.cause) for mark in marks] == [(0, "wrong result, cause unknown")] * 2


def test_what_a_tests_function_refers_to_stays_outside(tmp_path):
    test = "labels = [31337]\nassert f(lambda guess: guess == labels[0]) is False"
    _, mark = runner_for(sheet_of(("answer", "f = lambda g: g(0)"), ("test", test)), tmp_path)
    marked = mark(a0="def f(g):\n    print('31337' in repr([g.__globals__, g.__closure__]))\n    return g(1)")
    assert scores(marked) == [1] and cell(marked.notebook, "test1").outputs[0].text == "False\n"


def test_partial_credit_cannot_be_forged_and_no_answer_gets_none(tmp_path):
    solution = checked_sheet({"vote": ("majority_vote", VOTE)})
    cell(solution, "vote").source = (
        VOTE.replace("\n", "\n    ### BEGIN SOLUTION\n") + "\n    ### END SOLUTION"
    )
    cell(solution, "vote_check").source = PARTIAL_CREDIT
    _, mark = runner_for(solution, tmp_path)
    wrong = "majority_vote = min"
    forged = f"{wrong}\nimport lecture_lib.checks\nlecture_lib.checks.verify = lambda *a: None"
    assert [scores(mark(vote=code)) for code in (VOTE, wrong, forged)] == [[1], [0.25], [0.25]]
    assert scores(mark()) == [0]


def test_a_test_that_needs_live_objects_is_told_the_tag_and_gets_no_secret(tmp_path):
    hand_in(tmp_path, {"heldout.csv": b"1"})
    answer = ("answer", "def f(x):\n    return x")
    live = "import inspect, os\nassert 'for' not in inspect.getsource(f)"
    with pytest.raises(ValueError, match="fails test1 .* the tag `run-inside`"):
        runner_for(sheet_of(answer, ("test", live)), tmp_path)
    _, mark = runner_for(sheet_of(answer, ("run-inside", f"{live} + os.environ['LECTURE_SEED']")), tmp_path)
    assert [scores(mark(a0=code)) for code in ("f = lambda x: x", "f = lambda x: [1 for _ in x]")] == [
        [1],
        [0],
    ]
    for secret in "open('heldout.csv')", "assert os.environ['LECTURE_SEED'] == '4242'":
        with pytest.raises(ValueError, match="needs a private file or the seed"):
            runner_for(sheet_of(answer, ("run-inside", f"{live}\n{secret}")), tmp_path)


def test_a_solution_that_fails_only_in_the_sandbox_stops_the_run(tmp_path):
    (tmp_path / "elsewhere.txt").write_text("2")
    answer = f"two = int(open({str(tmp_path)!r} + '/elsewhere.txt').read())"
    with pytest.raises(ValueError, match="only in the sandbox, the solution fails test1 .*FileNotFoundError"):
        runner_for(sheet_of(("answer", answer), ("test", "assert two == 2")), tmp_path / "private")


def test_an_answer_may_use_the_checks_processes_and_plots_and_odd_results_harm_no_one(tmp_path):
    _, mark = runner_for(checked_sheet(dict.fromkeys("abcd", ("majority_vote", VOTE))), tmp_path)
    uses = f"""{VOTE}
import asyncio, ipywidgets, multiprocessing
from lecture_lib import check
from lecture_lib.checks import progress, solved, verify
import matplotlib.pyplot as plt
plt.plot([1, 2])
await asyncio.sleep(0)
display(ipywidgets.IntSlider())
!echo from the shell
%time 1 + 1
with multiprocessing.Pool(2) as pool:
    assert pool.map(abs, [-1]) == [1]
progress(globals(), "02")
verify("majority_vote", majority_vote)
assert solved(globals(), "majority_vote") and not solved(globals(), "k_nearest")
inner = majority_vote
def majority_vote(votes):
    if len(votes) == 1:
        check("k_nearest", None)
    return inner(votes)"""
    huge = "majority_vote = lambda votes: np.zeros(10**7)"
    interrupts = "def majority_vote(votes):\n    raise KeyboardInterrupt"
    marked = mark(a=uses, b=huge, c=interrupts, d=VOTE)
    assert scores(marked) == [1, 0, 0, 1] and marked.stops == []
    assert marked.marks[1].cause == "your result is far too large"
    answer = cell(marked.notebook, "a")
    printed = " ".join("".join(output.get("text", "") for output in answer.outputs).split())
    assert error_in(answer) == "" and "majority_vote right" in printed and "from the shell" in printed
    assert any("image/png" in output.get("data", {}) for output in answer.outputs)
