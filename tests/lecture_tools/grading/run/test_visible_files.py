"""Python's folders may lie among the teacher's files, and the teacher's files among Python's."""

import os
import subprocess
import sys

import pytest

from lecture_tools.grading.run.sandbox import Sandbox
from tests.lecture_tools.grading.classroom import hand_in

pytestmark = pytest.mark.sandbox


def test_only_the_programs_and_packages_of_an_environment_are_visible(tmp_path, monkeypatch):
    """The environment is the teacher's whole project folder, as after `python -m venv .`."""
    wheel = "lib/python3.99/site-packages/lecture_lib"
    visible = ["bin/tool", f"{wheel}/__init__.py", "lib/other/notebooks/a.txt"]
    hidden = [".git/HEAD", "exam.txt", f"{wheel}/notebooks/checks/a.py", "lib/marks/a.csv", "lib/class.zip"]
    hand_in(tmp_path, dict.fromkeys(visible + hidden, b"text"))
    (tmp_path / "lib64").symlink_to("lib")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    command = Sandbox([tmp_path / "lib/marks", tmp_path / "lib/class.zip"]).command()
    found = subprocess.run([*command, "grep", "-rls", "text", tmp_path], capture_output=True, text=True)
    aliases = [name.replace("lib/", "lib64/", 1) for name in visible[1:]]
    assert sorted(found.stdout.split()) == sorted(str(tmp_path / name) for name in visible + aliases)


def test_the_program_has_no_privileges_and_only_its_scratch_folders_can_be_written():
    script = "grep CapEff /proc/self/status\n"
    script += "for d in / /usr /dev /tmp $HOME /dev/shm; do touch $d/a && echo $d; done"
    sandbox = Sandbox()
    done = subprocess.run(
        [*sandbox.command(), "sh", "-c", script], env=sandbox.environment, capture_output=True, text=True
    )
    assert done.stdout.split() == ["CapEff:", "0" * 16, "/tmp", "/submission", "/dev/shm"]


def test_the_fast_search_is_not_compiled_again_for_each_submission():
    pytest.importorskip("lecture_engine.search.kernel")  # this fills Numba's cache
    code = "from lecture_engine.search.kernel import scan; print(len(scan.stats.cache_misses))"
    sandbox = Sandbox()
    command = [*sandbox.command(), sys.executable, "-c", code]
    assert subprocess.check_output(command, env=sandbox.environment, text=True) == "0\n"


def test_two_dots_in_the_path_of_python_do_not_lose_the_sandbox(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    python = tmp_path / "elsewhere" / os.path.relpath(sys.executable, tmp_path / "elsewhere")
    code = "from lecture_tools.grading.run.sandbox import Sandbox; print(repr(Sandbox().obstacle))"
    assert ".." in python.parts and subprocess.check_output([python, "-c", code], text=True) == "''\n"
