"""The second release's example and packed sheets work unedited, and its tables after the changelog's step."""

import ast
import re
import shutil
from importlib import import_module

import pytest

from lecture_engine.checks import find_exercise
from lecture_engine.checks.explain_verdict import feedback
from lecture_lib import checks
from lecture_lib.checks import carry, check, verify
from tests.helpers import released
from tests.notebooks import answers

pytestmark = [pytest.mark.history, pytest.mark.slow]
SHARED = ["moments", "shared_causes", "weight_rules"]
PACK = """
import pathlib, sys
from lecture_lib.checks.carried import pack
from lecture_lib.checks.tables import read_table
file = pathlib.Path(sys.argv[1])
pathlib.Path(sys.argv[2]).write_text(pack(read_table(file)), encoding="utf-8")
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return released.unpack(tmp_path_factory.mktemp("release"), released.SECOND)


@pytest.fixture
def example(release, tmp_path):
    """The check file that the release's manual shows to teachers."""
    manual = (release / "docs/grading.md").read_text(encoding="utf-8")
    (code,) = (block for block in re.findall(r"```python\n(.*?)```", manual, re.S) if "EXERCISES" in block)
    (file := tmp_path / "quiz_checks.py").write_text(code, encoding="utf-8")
    return file


@pytest.fixture
def carry_packed(release, tmp_path):
    def pack_with_the_release(table):
        released.python(release, "-c", PACK, table, tmp_path / "packed")
        carry((tmp_path / "packed").read_text(encoding="utf-8"))

    yield pack_with_the_release
    find_exercise.CARRIED.clear()


def upgraded(table, folder):
    """The table with its imports changed as CHANGELOG.md says."""
    lines = []
    for statement in ast.parse(table.read_text(encoding="utf-8")).body:
        if isinstance(statement, ast.ImportFrom) and statement.module.startswith("lecture_lib.checks."):
            for name in (alias.name for alias in statement.names):
                shared = [module for module in SHARED if hasattr(getattr(checks, module), name)]
                if name in checks.__all__:
                    lines.append(f"from lecture_lib.checks import {name}")
                else:
                    lines.append(f"from lecture_lib.checks import {shared[0]}; {name} = {shared[0]}.{name}")
        else:
            lines.append(ast.unparse(statement))
    (folder / table.name).write_text("\n".join(lines), encoding="utf-8")
    return folder / table.name


def assert_checks_error_rate(capsys):
    check("error_rate", lambda predicted, y: sum(predicted != y) / len(y))
    check("error_rate", lambda predicted, y: sum(predicted == y) / len(y))
    text = capsys.readouterr().out
    assert text.startswith("error_rate: right") and "this is the share of right predictions" in text


def test_the_released_tables_tell_right_from_wrong(release, tmp_path, monkeypatch):
    """On that release's own test answers, which expect the words of its tables."""
    shutil.copytree(release / "tests/answers", tmp_path / "released_answers")
    helper = tmp_path / "released_answers/__init__.py"  # a test helper, which uses an internal module
    source = helper.read_text(encoding="utf-8")
    helper.write_text(source.replace("lecture_lib.checks.", "lecture_engine.checks."), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    then = import_module("released_answers")
    then.load()
    tables = sorted((release / "notebooks/checks").glob("*_checks.py"))
    assert len(tables) == 20
    for table in tables:
        for exercise in find_exercise.read_table(upgraded(table, tmp_path)):
            assert feedback(exercise, then.ANSWERS[exercise.name]).status == "right", exercise.name
            _, old, new, words = next(entry for entry in then.PLANTED if entry[0] == exercise.name)
            verdict = feedback(exercise, then.mutant(exercise.name, old, new))
            assert verdict.status == "not right yet", exercise.name
            assert words in " ".join(verdict.details.split()), exercise.name


def test_the_released_example_checks_and_grades(example, monkeypatch, capsys):
    monkeypatch.setenv("LECTURE_CHECKS", str(example))
    assert_checks_error_rate(capsys)
    verify("error_rate", lambda predicted, y: sum(predicted != y) / len(y))
    with pytest.raises(AssertionError):
        verify("error_rate", lambda predicted, y: 0.25)


def test_checks_that_the_release_packed_into_a_sheet_still_work(example, carry_packed, capsys):
    carry_packed(example)
    assert_checks_error_rate(capsys)


def test_packed_hard_inputs_and_classes_still_work(release, carry_packed):
    answers.load()
    carry_packed(release / "notebooks/checks/02_nearest_neighbors_checks.py")
    assert "NeighborClassifier" in find_exercise.CARRIED
    for name, exercise in find_exercise.CARRIED.items():
        assert feedback(exercise, answers.ANSWERS[name]).status == "right"
    rounding = answers.mutant("l1_distances", "np.float32(row) - x", "row.astype(int) - x.astype(int)")
    assert "loses the fractions" in " ".join(
        feedback(find_exercise.find("l1_distances"), rounding).cause.split()
    )
