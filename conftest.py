"""Set-up for all tests. tests/notebooks/notebook_guards.py adds the checks that nbval lacks."""

import os
import re
from importlib.util import find_spec

import pytest
from hypothesis import settings

from lecture_engine import weights
from lecture_tools.notebook.files import lessons, read_notebook
from lecture_tools.notebook.needed_weights import lacks_weights

pytest_plugins = ["tests.notebooks.notebook_guards"]

os.environ["LECTURE_DATASET"] = "fashion"  # Stored outputs come from the bundled data.
os.environ["LECTURE_WEIGHTS"] = str(weights.folder())  # They stay in place when a test changes the cache.
os.environ["HF_HUB_OFFLINE"] = "1"  # Tests never download.
if not find_spec("numba"):  # The search then says so, which no stored output expects.
    os.environ["PYTHONWARNINGS"] = "ignore:the compiled search could not load"

settings.register_profile("course", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("course")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    os.environ["LECTURE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def pytest_configure(config):
    if config.getoption(
        "numprocesses", None
    ):  # Each worker has one core, and BLAS threads would fight over it.
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")


def pytest_ignore_collect(collection_path, config):
    """Do not import a test file whose `pytestmark` is left out by -m. Its imports may be missing."""
    if not collection_path.match("test_*.py"):
        return None
    if collection_path.name == "test_refreshed_course.py" and not config.getoption("--check-refreshed"):
        return True
    line = re.search(r"^pytestmark = .*", collection_path.read_text(encoding="utf-8"), re.MULTILINE)
    markers = re.findall(r"mark\.(\w+)", line[0]) if line else []
    conditions = config.getoption("markexpr").split(" and ")
    if any(f"not {marker}" in conditions for marker in markers):
        return True
    return None


def pytest_collection_modifyitems(config, items):
    """Without the weights of DINOv2, leave out the tests and the lesson that need them."""
    if weights.are_cached():
        return
    waiting = {path for path in lessons() if lacks_weights(read_notebook(path))}
    left_out = [item for item in items if item.path in waiting or item.get_closest_marker("weights")]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def pytest_terminal_summary(terminalreporter):
    if not weights.are_cached():
        terminalreporter.write_line(
            f"Lesson 23 and the tests that need the weights of DINOv2 are left out. {weights.HOW_TO_FETCH}."
        )


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, and --no-skips is set.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
