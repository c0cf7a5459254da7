"""An answer that is right on the student's computer gets no final 0 on the grader's."""

import pytest

from lecture_tools.grading.run import watchdog
from tests.lecture_tools.grading.run.quizzes import checked_sheet, runner_for, sheet_of

pytestmark = pytest.mark.grading

VOTE = "def majority_vote(votes):\n    return max(sorted(votes), key=list(votes).count)"


@pytest.fixture(scope="module", params=["verify", "assert"])
def mark(request, tmp_path_factory):
    solution = checked_sheet({"a0": ("majority_vote", VOTE)})
    if request.param == "assert":
        solution = sheet_of(("answer", VOTE), ("test", "assert majority_vote([1, 2, 2]) == 2"))
    _, mark = runner_for(solution, tmp_path_factory.mktemp("private"), confined=False)
    return lambda code: mark(a0=code).marks[0]


@pytest.mark.parametrize(
    "line",
    [
        "import no_such_torch\ndevice = no_such_torch.device('cpu')",
        "%matplotlib widget\n%load_ext no_such_extension\n%no_such_magic",
        "import os\nos.chdir('C:/Users/ann/course')\nname = input('Your name?')",
    ],
)
def test_a_line_that_fails_above_the_def_costs_nothing(mark, line):
    assert mark(f"{line}\n{VOTE}").auto == 1


@pytest.mark.parametrize(
    ("above", "inside", "doubt"),
    [
        ("import no_such_torch as t", "t.tensor(votes)", "a package"),
        ("from my_helpers import *", "helper(votes)", "a package"),
        ("", "import no_such_torch", "a package"),
        ("weights = open('mine.txt').read()", "weights", "a file"),
        ("", "input('Go on?')", "input()"),
    ],
)
def test_an_answer_that_needs_what_the_grader_lacks_waits_for_the_teacher(mark, above, inside, doubt):
    marked = mark(f"{above}\n" + VOTE.replace("\n", f"\n    {inside}\n"))
    assert marked.auto is None and doubt in marked.doubt and marked.cause != "not attempted"


@pytest.mark.parametrize("body", ["return min(votes)", "return misspelled"])
def test_a_wrong_answer_is_not_excused_by_a_failed_import(mark, body):
    assert mark(f"import no_such_torch\ndef majority_vote(votes):\n    {body}").auto == 0


def test_only_computing_counts_against_the_time_limit(tmp_path, monkeypatch):
    """A process that waits for a busy processor uses no more of its time than one that sleeps."""
    monkeypatch.setattr(watchdog, "WAITING_FACTOR", 1000)
    solution = sheet_of(("answer", "f = lambda: 1"), ("test", "assert f() == 1"))
    _, mark = runner_for(solution, tmp_path, confined=False, timeout=1)
    assert mark(a0="import time\nf = lambda: time.sleep(3) or 1").marks[0].auto == 1
    assert "1 seconds of computing" in mark(a0="def f():\n    while True: pass").stops[0]
    monkeypatch.setattr(watchdog, "WAITING_FACTOR", 3)
    assert "waiting for 3 seconds" in mark(a0="import time\nf = lambda: time.sleep(999)").stops[0]
