"""Where there is no sandbox, only --no-sandbox grades. Such a mark lasts until the sandbox is there."""

import sys
from unittest import mock

import pytest

from lecture_tools.cli import main
from lecture_tools.grading.run import judge_link, sandbox
from tests.helpers.tiny_sheet import quiz, save
from tests.lecture_tools.grading.classroom import DOUBLE, answered, hand_in, results, run
from tests.lecture_tools.grading.run.quizzes import runner_for

pytestmark = pytest.mark.grading

FAILING = b"#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1\n"


def refusal(tmp_path, monkeypatch, capsys, programs):
    (tmp_path / "bin").mkdir()
    for name in programs:
        (hand_in(tmp_path / "bin", {name: FAILING}) / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(sandbox, "APPARMOR_SWITCH", tmp_path / "switch")
    save(quiz(), tmp_path / "private/quiz_solutions.ipynb")
    assert run(tmp_path, {"ann/a.ipynb": answered()}, "--source", tmp_path / "private") == 1
    assert not (tmp_path / "out").exists()
    return capsys.readouterr().err


def test_the_run_refuses_and_only_no_sandbox_goes_on(tmp_path, monkeypatch, capsys):
    """The PATH lacks nbgrader's `alembic` too, as after a user install."""
    assert "--no-sandbox" in refusal(tmp_path, monkeypatch, capsys, [])
    assert run(tmp_path, {"ann/a.ipynb": answered()}, "--source", tmp_path / "private", "--no-sandbox") == 0
    assert results(tmp_path) == {"ann": ("3", "graded")}
    assert main(["assign", str(tmp_path / "private"), "--out", str(tmp_path / "sheets")]) == 0


@pytest.mark.parametrize(
    ("programs", "switch", "advice"),
    [
        (["dnf"], b"0", "sudo dnf install bubblewrap"),
        ([], b"0", "conda install -c conda-forge bubblewrap"),
        (["bwrap"], b"0", "(bwrap: No permissions).\nIt needs user namespaces"),
        (["bwrap", "apt"], b"1\n", "apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"),
    ],
)
def test_the_refusal_gives_the_way_for_this_system(tmp_path, monkeypatch, capsys, programs, switch, advice):
    hand_in(tmp_path, {"switch": switch})
    expected = {"linux": advice, "win32": "wsl --install"}.get(sys.platform, "virtual machine")
    assert expected in refusal(tmp_path, monkeypatch, capsys, programs)


def test_a_system_that_cannot_fork_starts_a_process_for_each_judge(tmp_path):
    with mock.patch.object(judge_link, "CAN_FORK", False):
        _, mark = runner_for(quiz(), tmp_path, confined=False)
        marks = mark(double=DOUBLE, square="def square(x):\n    import os; os._exit(1)").marks
    assert [(mark.auto, mark.cause) for mark in marks[:2]] == [(1, ""), (0, "kills the kernel")]
