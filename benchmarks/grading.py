"""Time `lecture grade` on a class that hands in one of the course's sheets, beside `nbgrader autograde`.

Usage: python benchmarks/grading.py [--students 200] [--lesson 02] [--sample 30]
It needs the grading extra and the sandbox. Each student solves a random four fifths of the exercises.
Half of the other answers are left blank, and half return a wrong result.
"""

import argparse
import copy
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

import nbformat

from lecture_tools.notebook.cell_roles import role
from lecture_tools.notebook.files import course_notebooks, read_notebook, write_file
from lecture_tools.notebook.make_sheet import make_sheet


def write_class(archive: Path, path: Path, students: int) -> dict[str, float]:
    """A download as Canvas names it. Returns the automatic marks that each student deserves."""
    solution = read_notebook(path)
    blank, solved = make_sheet(solution, path), {cell.id: cell.source for cell in solution.cells}
    rng, wrong, deserved = random.Random(0), random.Random(1), {}
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(students):
            sheet, score, right = copy.deepcopy(blank), 0.0, False
            for cell in sheet.cells:
                if role(cell, "solution"):
                    if right := rng.random() < 0.8:
                        cell.source = f"{solved[cell.id]}\n# {number}"
                    elif cell.cell_type == "code" and wrong.random() < 0.5:
                        cell.source = cell.source.replace("raise NotImplementedError()", "return 0")
                elif role(cell, "grade") and right:
                    score += cell.metadata.nbgrader.points
            download.writestr(f"student_{number}_1_sheet.ipynb", nbformat.writes(sheet))
            deserved[f"student_{number}"] = score
    return deserved


def time_nbgrader(archive: Path, out: Path, deserved: dict[str, float], students: int) -> float:
    """The seconds that `nbgrader autograde` takes for the first students, with the same tests."""
    course = out.with_name(f"nbgrader{students}")
    shutil.copytree(out / "course", course, ignore=shutil.ignore_patterns("submitted", "autograded", "*.db"))
    (sheet,) = (path.name for path in (course / "source").iterdir())
    with zipfile.ZipFile(archive) as download:
        for name, student in zip(download.namelist()[:students], deserved, strict=False):
            write_file(
                course / "submitted" / student / sheet / f"{sheet}_exercises.ipynb", download.read(name)
            )
    quiet: dict[str, Any] = {"cwd": course, "check": True, "capture_output": True}
    quiet["env"] = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([sys.executable, "-m", "nbgrader", "generate_assignment", sheet, "--force"], **quiet)
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "nbgrader", "autograde", sheet], **quiet)
    seconds = time.perf_counter() - started
    subprocess.run([sys.executable, "-m", "nbgrader", "export"], **quiet)
    if scores_in(course / "grades.csv", "student_id") != dict(list(deserved.items())[:students]):
        sys.exit("nbgrader's marks are not the expected ones.")
    return seconds


def scores_in(table: Path, name_column: str) -> dict[str, float]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return {row[name_column]: float(row["score"]) for row in csv.DictReader(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--lesson", default="02")
    parser.add_argument("--sample", type=int, default=30, help="how many nbgrader gets; 0 leaves it out")
    options = parser.parse_args()
    (path,) = (path for path in course_notebooks("solutions") if path.name.startswith(options.lesson))
    with tempfile.TemporaryDirectory() as folder:
        archive, out = Path(folder, "submissions.zip"), Path(folder, "out")
        deserved = write_class(archive, path, options.students)
        command = [sys.executable, "-m", "lecture_tools", "grade", str(archive), "--out", str(out)]
        times = []
        for label in "graded", "graded again, unchanged,":
            started = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - started)
            if scores_in(out / "grades.csv", "student") != deserved:
                sys.exit("The marks are not the expected ones.")
            print(f"{options.students} submissions {label} in {times[-1]:.1f} s on {os.cpu_count()} cores")
        if options.sample > 1:
            # Its time to start is measured apart, so that it is not multiplied with the class.
            one, sample = (time_nbgrader(archive, out, deserved, count) for count in (1, options.sample))
            whole = one + (sample - one) * (options.students - 1) / (options.sample - 1)
            print(f"nbgrader: {sample:.1f} s for {options.sample}, so {whole:.0f} s for {options.students}")
            print(f"We are {whole / times[0]:.1f} times as fast.")


if __name__ == "__main__":
    main()
