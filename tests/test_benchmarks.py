"""Some tests import the benchmarks. That must not change how NumPy rounds in the other tests' processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("imports", "expected"), [("benchmarks, numpy", "None"), ("numpy, benchmarks", "512")]
)
def test_the_settings_of_openblas_are_removed_only_before_numpy_has_read_them(imports, expected):
    code = f"import os, {imports}; print(os.environ.get('OPENBLAS_L2_SIZE'))"
    printed = subprocess.check_output(
        [sys.executable, "-c", code],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"OPENBLAS_L2_SIZE": "512"},
        text=True,
    )
    assert printed.strip() == expected
