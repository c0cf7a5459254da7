"""`lecture quiz` for every lesson, as a teacher would run it. Writes its table into docs/performance.md."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lecture_engine.problems.catalog import course_kinds

from .pages import DOCS, Rows, print_table, write_between_markers


def measure() -> Rows:
    kinds = course_kinds()
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "lecture_tools", "quiz", *(kind.name for kind in kinds)]
        start = time.perf_counter()
        subprocess.run([*command, "--seed", "0", "--out", out], check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        sizes = [f"{Path(out, name).stat().st_size / 1e6:.1f} MB" for name in ("moodle.xml", "canvas.zip")]
    pictures = sum(kind.draw(0).picture is not None for kind in kinds)
    yield "Kinds", "With a picture", "Time", "`moodle.xml`", "`canvas.zip`"
    yield str(len(kinds)), str(pictures), f"{seconds:.0f} s", *sizes


if __name__ == "__main__":
    write_between_markers(DOCS / "performance.md", "question banks", print_table(measure()))
