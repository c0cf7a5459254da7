"""The parts of `lecture assign` and `lecture grade`.

A submission passes through four stages, each in a folder: intake, run, record and export. No stage imports
a later one, and grade.py leads through them. The modules beside it serve several stages.
"""

import importlib.util

if not importlib.util.find_spec("nbgrader"):
    raise ValueError(
        "this command needs the grading extra. In the course's folder, run "
        '`python -m uv run --extra grading lecture ...`, or `python -m pip install ".[grading]"`'
    )
