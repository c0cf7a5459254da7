"""Timings of the library beside its fastest peers. Run `python -m benchmarks.compare --help`."""

import os
import sys

# These slow NumPy's matrix product, and are read when NumPy is imported. Removing them later would change
# only the processes that this one starts, which would then round differently from it.
if "numpy" not in sys.modules:
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
