"""`import lecture_lib` is quick, because it leaves the large packages until they are needed."""

import subprocess
import sys


def test_the_library_loads_neither_the_runner_nor_a_large_package():
    code = "import sys, lecture_lib; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "lecture_lib.gaussian" in loaded
    assert not loaded & {
        "lecture_lib.checks",
        "lecture_lib.plots",
        "lecture_tools",
        "matplotlib",
        "pandas",
        "sklearn",
        "numba",
        "scipy.linalg",
    }
