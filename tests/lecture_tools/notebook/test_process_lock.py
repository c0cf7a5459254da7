"""The lock that keeps two commands out of one folder."""

import subprocess
import sys

import pytest

from lecture_tools.notebook.process_lock import process_lock

HOLDER = """import pathlib, sys
from lecture_tools.notebook.process_lock import process_lock
with process_lock(pathlib.Path(sys.argv[1]), 0) as is_ours:
    print(is_ours, flush=True)
    sys.stdin.read()"""


def is_free(file, seconds=0):
    with process_lock(file, seconds) as is_ours:
        return is_ours


def test_the_lock_keeps_others_out_and_ends_with_a_killed_process(tmp_path):
    file, pipe = tmp_path / "lock", subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", HOLDER, file], stdin=pipe, stdout=pipe) as holder:
        assert holder.stdout.readline().strip() == b"True"
        assert not is_free(file)
        holder.kill()
    assert is_free(file, seconds=30)


def test_an_error_frees_the_lock_and_its_file_stays(tmp_path):
    file = tmp_path / "lock"
    with pytest.raises(TimeoutError, match="the command's own"), process_lock(file, 0):
        raise TimeoutError("the command's own")
    assert file.exists() and is_free(file)
