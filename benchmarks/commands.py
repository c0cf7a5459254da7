"""Times the `lecture` commands and the library's public functions. `--write` puts the tables into the docs.

`grade` and `assign` are timed in grading.py, and `load_table` in table_speed.py.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from lecture_engine import weights
from lecture_tools.notebook.files import lessons

from . import library_calls
from .pages import DOCS, Rows, print_table, write_between_markers


class Seconds(NamedTuple):
    elapsed: float
    cpu: float  # of all threads and finished child processes


def measure(call: Callable[[], object], runs: int) -> Seconds:
    """The best of `runs`. No further run starts after three seconds."""
    results: list[Seconds] = []
    while len(results) < runs and sum(result.elapsed for result in results) < 3:
        start, cpu_before = time.perf_counter(), cpu_seconds()
        call()
        results.append(Seconds(time.perf_counter() - start, cpu_seconds() - cpu_before))
    return min(results)


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def command_row(folder: str, line: str, note: str = "", runs: int = 3, status: int = 0) -> tuple[str, ...]:
    """Time `lecture LINE` in `folder`. It must end with the exit `status`."""

    def run() -> None:
        command = [sys.executable, "-m", "lecture_tools", *line.split()]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        if done.returncode != status:
            raise RuntimeError(f"`lecture {line}` ended with {done.returncode}:\n{done.stderr}")

    seconds = measure(run, runs)
    return f"`lecture {line}`", note, f"{seconds.elapsed:.2f}", f"{seconds.cpu:.2f}"


def quick_commands() -> Rows:
    yield "Command", "Case", "Seconds", "CPU seconds"
    with tempfile.TemporaryDirectory() as folder:
        row = partial(command_row, folder)
        yield row("--help")
        yield row("start --no-open", "the first copy", runs=1)
        yield row("start --no-open", "nothing to do")
        yield row("start --no-open --fresh 02")
        yield row("status")
        if weights.are_cached():
            yield row("fetch", "the weights are there")
        yield row("quiz 07 --out out/quiz --versions 0", "refused", status=1)
        yield row("quiz 99 --out out/quiz", "refused", status=1)
        yield row("quiz --list")
        yield row("quiz 07 --out out/quiz")
        yield row("run --out my-course", "refused", status=1)
        yield row("site --out my-course", "refused", status=1)
        yield row("refresh missing.ipynb", "refused", status=1)
        yield row(f"refresh my-course/{lessons()[3].name}", "one lesson", runs=1)


def long_commands() -> Rows:
    yield "Command", "Case", "Seconds", "CPU seconds"
    with tempfile.TemporaryDirectory() as folder:
        for line in "run --out results", "refresh --check", "site --out site":
            yield command_row(folder, line, "the whole course", runs=1)


def functions() -> Rows:
    yield "Call", "Small input", "CPU seconds", "Large input", "CPU seconds"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LECTURE_CACHE"] = folder  # Nothing is known from an earlier run, or kept for a later one.
        small, large = library_calls.cases(folder, large=False), library_calls.cases(folder, large=True)
        timed = set()
        for pair in zip(small, large, strict=True):
            cells = []
            for case in pair:
                cells += [case.input, f"{measure(case.call, runs=3).cpu:.3f}"] if case.input else ["", ""]
            timed.add(pair[0].name)
            yield f"`{pair[0].name}`", *cells
    if missing := library_calls.not_timed(timed):
        raise RuntimeError(f"add these to benchmarks/library_calls.py: {', '.join(missing)}")


SECTIONS = {"quick": quick_commands, "long": long_commands, "functions": functions}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--write", action="store_true", help="replace the tables in docs/performance.md")
    options = parser.parse_args()
    os.environ["LECTURE_WEIGHTS"] = str(weights.folder())  # They stay in place when the cache changes.
    os.environ.pop("LECTURE_DATASET", None)
    for name in options.only:
        table = print_table(SECTIONS[name]())
        if options.write:
            write_between_markers(DOCS / "performance.md", f"commands {name}", table)


if __name__ == "__main__":
    main()
