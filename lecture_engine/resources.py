"""Where the bundled data and notebooks are."""

from pathlib import Path
from typing import Literal


def bundled(name: Literal["data", "notebooks", "README.md", "LICENSE"]) -> Path:
    """A wheel carries these inside `lecture_lib`; a checkout keeps them next to the packages."""
    root = Path(__file__).resolve().parents[1]
    in_wheel = root / "lecture_lib" / name
    return in_wheel if in_wheel.exists() else root / name
