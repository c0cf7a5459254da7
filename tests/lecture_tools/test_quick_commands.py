"""A command that has little to do imports no large package, since each takes up to a second."""

import os
import subprocess
import sys

import pytest

from lecture_tools.cli import main

LARGE = {"numpy", "nbformat", "jsonschema", "jupyter_client", "matplotlib", "lecture_lib"}
PROGRAM = """import atexit, sys
atexit.register(lambda: print(*sys.modules))
import lecture_tools.__main__"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    assert main(["start", str(folder / "my-course"), "--no-open"]) == 0
    return folder


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("--help", "usage"),
        ("start --no-open", "0 files copied, 0 renewed"),
        ("status", "Go on with"),
        ("quiz 07 --out quiz --versions 0", "from 1 to 26"),
        ("quiz 07 --out my-course", "did not write"),
        ("run --out my-course", "did not write"),
        ("site --out my-course", "lecture site: "),
    ],
)
def test_no_large_package_is_imported(home, command, says):
    environment = {name: value for name, value in os.environ.items() if name != "LECTURE_DATASET"}
    program = [sys.executable, "-c", PROGRAM, *command.split()]
    done = subprocess.run(program, cwd=home, env=environment, capture_output=True, text=True)
    imported = set(done.stdout.splitlines()[-1].split())
    assert says in done.stdout + done.stderr
    assert "lecture_tools.cli" in imported and not imported & LARGE
