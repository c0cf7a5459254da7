"""Telling the learner's own code from that of the libraries."""

import sys
import traceback
from typing import Any

COURSE = {"lecture_lib", "lecture_engine", "lecture_tools"}
LIBRARIES = {*COURSE, "numpy", "scipy", "_frozen_importlib", *sys.stdlib_module_names}


def is_learners(namespace: dict[str, Any]) -> bool:
    """Whether code with these globals was written by the learner."""
    installed = "site-packages" in str(namespace.get("__file__"))
    return not installed and str(namespace.get("__name__")).partition(".")[0] not in LIBRARIES


def learner_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The steps of a traceback that lie in the learner's own code."""
    if "remote_frames" in vars(error):  # It was raised in the grader's sandbox.
        return vars(error)["remote_frames"]
    steps = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(step for step in steps if is_learners(step[0].f_globals))
