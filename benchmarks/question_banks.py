"""`lecture quiz` for every lesson, as a teacher would run it. Writes its table into docs/performance.md."""

import subprocess
import sys
import tempfile
from pathlib import Path

from lecture_engine.problems.catalog import course_kinds

from .commands import cpu_seconds
from .pages import DOCS, Rows, print_table, write_between_markers

FILES = ("moodle.mbz", "moodle.xml", "canvas.zip")


def measure() -> Rows:
    kinds = course_kinds()
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "lecture_tools", "quiz", *(kind.name for kind in kinds)]
        start = cpu_seconds()
        subprocess.run([*command, "--seed", "0", "--out", out], check=True, stdout=subprocess.DEVNULL)
        seconds = cpu_seconds() - start
        sizes = [f"{Path(out, 'private', name).stat().st_size / 1e6:.1f} MB" for name in FILES]
    pictures = sum(kind.draw(0).picture is not None for kind in kinds)
    yield "Kinds", "With a picture", "CPU time", *(f"`{name}`" for name in FILES)
    yield str(len(kinds)), str(pictures), f"{seconds:.0f} s", *sizes


if __name__ == "__main__":
    write_between_markers(DOCS / "performance.md", "question banks", print_table(measure()))
