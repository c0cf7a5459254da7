"""Reading a student's cell as IPython reads it."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from lecture_tools.grading.cell_text import read_cells
from lecture_tools.grading.code_analysis import defined, statements, used
from lecture_tools.grading.intake.rebuild_sheet import repair
from tests.helpers.tiny_sheet import cell
from tests.lecture_tools.grading.classroom import SQUARE, content, inserted, untouched
from tests.lecture_tools.grading.run.quizzes import quiz_assignment

pytestmark = pytest.mark.grading


@pytest.mark.parametrize(
    "source",
    [
        f"np.argsort?\n{SQUARE}",
        f"{SQUARE}\nnp.argsort??",
        f"?np.argsort\n{SQUARE}",
        f"np.*sort*?\n{SQUARE}",
        f"%matplotlib inline\n!ls\n{SQUARE}",
        f"! ls \\\n  -l\n{SQUARE}",
        f"%%time\n{SQUARE}",
        f"\n%%capture shown\nnp.sort?\n{SQUARE}",
        "  def square(x):\n      return x**2",
        ">>> def square(x):\n...     return x**2",
    ],
)
def test_what_only_ipython_can_read_does_not_hide_an_answer(source, tmp_path):
    assert statements(source) == ["def square(x):\n    return x ** 2"]
    cells = read_cells(content(inserted(untouched(), "last", source)))
    assert cell(repair(cells, quiz_assignment(tmp_path)), "square").source == source


@pytest.mark.parametrize(
    ("source", "defines", "uses"),
    [
        ("%time total = add(1)", {"total"}, {"add"}),
        ("files = !ls", {"files"}, {"get_ipython"}),
        ("for n in sizes:\n    %timeit n", {"n"}, {"sizes"}),
        ("rest = (a\n%b)", {"rest"}, {"a", "b"}),
        ("%%bash\nx=1", set(), set()),
        ("%%writefile other.py\nx = 1", set(), set()),
        ("def broken(:", set(), set()),
        ("if x:\n        a = 1\n    b = '''", set(), set()),
    ],
)
def test_names_are_found_where_the_kernel_would_find_them(source, defines, uses):
    assert defined(source) == defines
    assert used(source) - {"get_ipython"} == uses - {"get_ipython"}


def test_cells_can_be_read_by_several_threads_at_once():
    def let_another_thread_run(*_):
        time.sleep(0.001)

    def read_at_depth(depth):
        return read_at_depth(depth - 1) if depth else statements("x = [f(1)]\n" * 300)

    gc.callbacks.append(let_another_thread_run)  # The collector also runs in the middle of parsing.
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(read_at_depth, range(12)))
    finally:
        gc.callbacks.remove(let_another_thread_run)
    assert results == [["x = [f(1)]"] * 300] * 12
