"""Making submissions, grading them and reading the results."""

import contextlib
import copy
import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest import mock

from nbformat.v4 import new_code_cell, new_output
from nbgrader.api import Gradebook

from lecture_tools.cli import main
from lecture_tools.grading.run.run_sheet import Runner
from lecture_tools.grading.run.sandbox import Sandbox
from lecture_tools.notebook.make_sheet import make_sheet
from tests.helpers.tiny_sheet import cell, exercise, quiz, save

DOUBLE, SQUARE = "def double(x):\n    return 2 * x", "def square(x):\n    return x**2"


def untouched():
    return make_sheet(quiz(), Path("quiz.ipynb"))


def answered(sheet=None, **answers):
    """By default, the quiz with right code and no written answer: 3 of 7 points."""
    if sheet is None:
        sheet, answers = untouched(), {"double": DOUBLE, "square": SQUARE} | answers
    for name, source in answers.items():
        cell(sheet, name).source = source
    return sheet


def inserted(sheet, after, new):
    new = new_code_cell(new) if isinstance(new, str) else new
    sheet.cells.insert(sheet.cells.index(cell(sheet, after)) + 1, new)
    return sheet


def duplicated(sheet, name, source):
    twin = copy.deepcopy(cell(sheet, name))
    twin.update(id="twin", source=source)
    return inserted(sheet, name, twin)


def without(sheet, *names):
    sheet.cells = [c for c in sheet.cells if c.id not in names]
    return sheet


def stripped(sheet):
    for c in sheet.cells:
        c.metadata.clear()
        del c["id"]
    return sheet


def content(file):
    return file if isinstance(file, bytes) else json.dumps(file).encode()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for name, file in files.items():
            archive.writestr(name, content(file))
    return stream.getvalue()


def hand_in(folder, files):
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content(file))
    return folder


def grade(root, *options, submissions="in"):
    """Grade root/in into root/out, against the quiz unless root/private exists. It needs no sandbox."""
    if not (root / "private").exists():
        save(quiz(), root / "private/quiz_solutions.ipynb")
    folders = [root / submissions, "--out", root / "out", "--source", root / "private"]
    sandbox = [] if "--sandbox" in options else ["--no-sandbox"]  # These tests run on every system.
    return main(["grade", *map(str, folders), *sandbox, *options])


def table(root, name="grades.csv"):
    with (root / "out" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def results(root):
    return {row["student"]: (row["score"], row["status"]) for row in table(root)}


def page(root, student):
    link = next(row["feedback"] for row in table(root) if row["student"] == student)
    return (root / "out" / link).read_text(encoding="utf-8")


@contextlib.contextmanager
def gradebook(root):
    with Gradebook(f"sqlite:///{root / 'out/course/gradebook.db'}") as book:
        yield book
        book.db.commit()


def mark(root, student, name, score, comment=None, sheet="quiz"):
    """What Formgrader does."""
    with gradebook(root) as book:
        found = book.find_grade(name, f"{sheet}_exercises", sheet, student)
        found.manual_score, found.needs_manual_grade = score, False
        if comment:
            book.find_comment(name, f"{sheet}_exercises", sheet, student).manual_comment = comment


def type_marks(root, edits, lines=None, delimiter=",", encoding="utf-8-sig"):
    """What a spreadsheet does. `edits` maps (student, assignment, exercise) to the cells to change."""
    lines = [line | edits.get(tuple(line.values())[:3], {}) for line in lines or table(root, "marks.csv")]
    with (root / "out/marks.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(lines[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(reversed(lines))


def marks_lines(root):
    with (root / "out/marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save_marks(root, lines):
    with (root / "out/marks.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(lines)


def line(root, student, exercise):
    """One row of marks.csv."""
    return next(r for r in table(root, "marks.csv") if (r["student"], r["exercise"]) == (student, exercise))


def follow(said, containing):
    """Run the printed command that holds this text, as the system's own shell splits it into words."""
    (command,) = (text for text in said.splitlines() if text.startswith("  lecture ") and containing in text)
    show_words = f'"{sys.executable}" -c "import json, sys; print(json.dumps(sys.argv[2:]))"'
    return main(json.loads(subprocess.check_output(show_words + command, shell=True)))


def scores(root):
    return {(row["student"], row["assignment"]): row["score"] for row in table(root)}


def cubes():
    """A second solution notebook, in which `cube` earns 5 points."""
    notebook = quiz()
    notebook.cells = exercise("cube", "x**3", 5)
    return notebook


def cubed(source="def cube(x):\n    return x * x * x"):
    return answered(make_sheet(cubes(), Path("cubes.ipynb")), cube=source)


def run_here(runner, notebook):
    names = {"print": lambda *_: None}
    with mock.patch.dict(os.environ, LECTURE_SEED=str(runner.seed)):
        for code in (c for c in notebook.cells if c.cell_type == "code"):
            try:
                exec(code.source, names)
            except Exception as error:
                code.outputs = [new_output("error", ename=type(error).__name__, evalue="", traceback=[])]
    return []


@contextlib.contextmanager
def without_kernels(root):
    """Quick runs: cells are executed in this process, and the course has one sheet, `04_cubes`."""
    save(cubes(), root / "course/solutions/04_cubes_solutions.ipynb")
    with (
        mock.patch.object(Runner, "run", run_here),
        mock.patch("lecture_tools.grading.grade.KERNELS", 1),
        mock.patch("lecture_engine.resources.bundled", lambda name: root / "course"),
        mock.patch.object(Runner, "run_solution", run_here),
        mock.patch.object(Sandbox, "obstacle", ""),  # Nothing is started in it.
    ):
        yield


def run(root, files, *options):
    """Grade a download of these files into root/out, with no --source unless `options` has one."""
    hand_in(root, {"download.zip": zipped(files)})
    return main(["grade", *map(str, [root / "download.zip", "--out", root / "out", *options])])
