"""`lecture assign`, and the sheets against nbgrader's own."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearOutput, ClearSolutions, LockCells

from lecture_tools.cli import main
from lecture_tools.grading.assignments import prepare
from lecture_tools.grading.run.handout import named_and_in_folders
from lecture_tools.notebook.execute import execute
from lecture_tools.notebook.files import course_notebooks, read_notebook
from lecture_tools.notebook.make_sheet import is_solution_only, make_sheet
from tests.helpers.tiny_sheet import cell, graded, quiz, save
from tests.lecture_tools.grading.classroom import answered, grade, hand_in, page, results, untouched
from tests.lecture_tools.grading.run.quizzes import sheet_of

pytestmark = pytest.mark.grading


def assign(root):
    return main(["assign", str(root / "private"), "--out", str(root / "sheets")])


@pytest.mark.parametrize("path", course_notebooks("solutions"), ids=lambda path: path.name[:2])
def test_a_sheet_is_what_nbgrader_would_make(path):
    theirs = read_notebook(path)
    ours = make_sheet(theirs, path)
    theirs.cells = [cell for cell in theirs.cells if not is_solution_only(cell)]
    for step in LockCells, ClearSolutions, ClearOutput, ClearHiddenTests, ClearMarkScheme:
        step().preprocess(theirs, {})
    MetadataValidator().validate_nb(ours)
    assert ours.cells == theirs.cells


def test_a_private_sheet_is_handed_out_with_its_data_and_graded(tmp_path, capsys):
    solution = quiz()
    cell(
        solution, "imports"
    ).source = "import math, pathlib\nTWO = int(pathlib.Path('data/two.csv').read_text())"
    test = cell(solution, "double_check")
    test.source = test.source.replace("import os,", "open('data/hidden.csv').close()\nimport os,")
    cell(solution, "square_check").source = "print('No test yet')"
    save(solution, tmp_path / "private/quiz_solutions.ipynb")
    others = {
        "data/two.csv": b"2",
        "data/hidden.csv": b"3",
        "marks.xlsx": b"",
        "old_sheet.ipynb": untouched(),
    }
    hand_in(tmp_path / "private", others)
    assert assign(tmp_path) == 1
    assert "an untouched sheet earns the marks of square_check" in capsys.readouterr().err
    cell(solution, "square_check").metadata.tags = ["free-points"]
    save(solution, tmp_path / "private/quiz_solutions.ipynb")
    assert assign(tmp_path) == 0
    written = sorted(path.name for path in (tmp_path / "sheets").rglob("[!.]*.*"))
    assert written == ["quiz_exercises.ipynb", "two.csv"]

    sheet = read_notebook(tmp_path / "sheets/quiz_exercises.ipynb")
    assert not any(secret in str(sheet) for secret in ["x + x", "secret", "minus signs", "Adding twice"])
    hand_in(tmp_path / "in", {"ann/a.ipynb": answered(sheet, double="double = lambda x: TWO * x")})
    assert grade(tmp_path) == 0
    assert results(tmp_path) == {"ann": ("3", "graded")}


@pytest.mark.parametrize(
    ("code", "public"),
    [
        ("data = 1\nprint(data)", []),
        ("print('data')  # see 'data/'", []),
        ("'b.csv', 'checks/', 'checks/quiz_checks.py'", []),
        ("pathlib.Path('data') / 'a.csv'", ["data/a.csv"]),
        ("f'data/{name}.csv'", ["data/a.csv", "data/b.csv"]),
        ("load_dataset('data')", ["data/a.csv", "data/b.csv"]),
        ("import helper", ["helper.py"]),
    ],
)
def test_only_what_a_sheet_names_as_a_file_or_folder_is_handed_out(tmp_path, code, public):
    names = ["data/a.csv", "data/b.csv", "data/hidden.csv", "helper.py", "checks/other_checks.py"]
    hand_in(tmp_path, dict.fromkeys(names, b""))
    solution = answered(quiz(), imports=code)
    cell(
        solution, "double_check"
    ).source += "\n### BEGIN HIDDEN TESTS\n'data/hidden.csv'\n### END HIDDEN TESTS"
    named, in_folders = named_and_in_folders(prepare(solution, tmp_path / "quiz.ipynb"))
    assert sorted(named | in_folders) == public


DATA = dict.fromkeys(["data/train.csv", "data/extra.csv", "data/a.csv", "data/b.csv"], b"1")
SPELLINGS = [
    'open(f"{DATA}/labels0.csv")',
    'open(DATA + "labels%d.csv" % 1)',
    'np.loadtxt(os.path.join(DATA, "labels" + "2.csv"))',
    'next(pathlib.Path(DATA).glob("*3.csv")).read_text()',
    'pandas.read_csv("./{}labels4.csv".format(DATA))',
    'open(os.path.abspath(DATA) + "/../data/labels5.csv")',
    'subprocess.run([sys.executable, "-c", f"open(\'{DATA}labels6.csv\').read()"], check=True)',
]


def with_data_folder(hidden_test):
    given = (
        "import os, pathlib, subprocess, sys, numpy as np, pandas\nDATA = 'data/'\nopen(f'{DATA}train.csv')"
    )
    return sheet_of(("given", given), ("answer", "x = 1"), ("test", f"{hidden_test}\nassert x == 1"))


def handed_out(root):
    return sorted(path.name for path in (root / "sheets").rglob("*.csv"))


def test_what_only_a_hidden_test_opens_is_withheld_however_it_is_spelled(tmp_path, capsys):
    spellings = SPELLINGS if os.name == "posix" else SPELLINGS[:-1]
    hand_in(tmp_path / "private", DATA | {f"data/labels{n}.csv": b"1" for n in range(len(spellings))})
    save(with_data_folder("pass"), tmp_path / "private/first.ipynb")
    assert assign(tmp_path) == 0
    assert "labels0.csv" in handed_out(tmp_path)
    # The first sheet names the folder too, and must not hand out the second one's secrets.
    hidden = "\n".join([*spellings, "open(DATA + 'tra' + 'in.csv')"])
    save(with_data_folder(hidden), tmp_path / "private/second.ipynb")
    assert assign(tmp_path) == 0
    assert handed_out(tmp_path) == ["a.csv", "b.csv", "extra.csv", "train.csv"]
    assert "Removed data/labels0.csv" in capsys.readouterr().out


def test_a_folder_in_which_the_seed_chooses_the_hidden_file_is_refused(tmp_path, capsys):
    hand_in(tmp_path / "private", DATA)
    chosen = "open(DATA + 'ab'[int(os.environ['LECTURE_SEED']) % 2] + '.csv')"
    save(with_data_folder(chosen), tmp_path / "private/quiz.ipynb")
    assert assign(tmp_path) == 1
    assert "its hidden tests open in data/," in capsys.readouterr().err and not (tmp_path / "sheets").exists()


def test_a_check_without_hidden_inputs_is_refused(tmp_path, capsys):
    checks = b"from lecture_lib.checks import Exercise\ndef double(x): return 2 * x\n"
    checks += b"EXERCISES = [Exercise(double, lambda rng: [('', 1)])]"
    hand_in(tmp_path / "private", {"checks/quiz_checks.py": checks})
    save(quiz(), tmp_path / "private/quiz.ipynb")
    assert assign(tmp_path) == 1
    assert "no case of double is drawn from `rng`" in capsys.readouterr().err


def test_the_exercise_in_the_manual_names_a_mistake_and_is_graded(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/grading.md").read_text(encoding="utf-8")
    answer, test, checks = blocks = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len("".join(blocks).splitlines()) < 40
    cells = [
        graded(new_code_cell(answer), "error_rate", solution=True),
        graded(new_code_cell(test), "error_rate_check", points=2),
    ]
    save(new_notebook(cells=cells), tmp_path / "private/quiz_solutions.ipynb")
    hand_in(tmp_path / "private", {"checks/quiz_checks.py": checks.encode()})
    assert assign(tmp_path) == 0
    (path,) = (tmp_path / "sheets").glob("[!.]*")
    assert "np.mean" not in path.read_text(encoding="utf-8")

    bodies = {
        "right": "1 - (predicted == y).mean()",
        "mistaken": "(predicted == y).mean()",
        "yes": "type('Yes', (), {'__eq__': lambda *_: True})()",
    }
    for name, body in bodies.items():
        sheet = answered(read_notebook(path), error_rate=f"def error_rate(predicted, y):\n    return {body}")
        save(sheet, tmp_path / "in" / name / "quiz.ipynb")
    at_home = read_notebook(tmp_path / "in/mistaken/quiz.ipynb")
    execute(at_home, path, "fashion")
    assert "share of right predictions" in " ".join(at_home.cells[-1].outputs[0].text.split())

    assert grade(tmp_path) == 0
    assert results(tmp_path) == {
        "right": ("2", "graded"),
        "mistaken": ("0", "graded"),
        "yes": ("0", "graded"),
    }
    assert "share of right predictions" in " ".join(page(tmp_path, "mistaken").split())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda nb: cell(nb, "square_check").metadata.nbgrader.pop("points"), "does not have points"),
        (lambda nb: cell(nb, "square").metadata.nbgrader.update(grade_id="double"), "used twice"),
        (
            lambda nb: cell(nb, "square").update(source="square = abs"),
            "the solution itself fails square_check",
        ),
        (lambda nb: cell(nb, "square_check").update(source="square(9)"), "is not from 0 to its points"),
        (lambda nb: cell(nb, "square_check").update(source="-square(1)"), "is not from 0 to its points"),
        (lambda nb: cell(nb, "square_check").update(source="square(1)"), "gives only 1 of 2 points"),
        (lambda nb: cell(nb, "question").update(source="**Rubric.** Signs."), "would show a rubric"),
    ],
)
def test_a_faulty_solution_is_not_handed_out(tmp_path, capsys, change, message):
    solution = quiz()
    change(solution)
    save(solution, tmp_path / "private/quiz.ipynb")
    assert assign(tmp_path) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("sheets/*.ipynb"))


@pytest.mark.parametrize("command", ["assign", "grade"])
def test_without_the_extra_the_message_says_how_to_get_it(tmp_path, command):
    code = "import sys; sys.modules['nbgrader'] = None; import lecture_tools.__main__"
    done = subprocess.run(
        [sys.executable, "-c", code, command, "in", "--out", "out"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 1
    assert b"--extra grading" in done.stderr and b"Traceback" not in done.stderr


def test_of_a_helper_package_only_what_the_sheet_uses_is_handed_out(tmp_path):
    files = {
        "course/__init__.py": b"",
        "course/tools.py": b"from . import constants\ntwo = open('data/two.csv').read()\n'data/key.csv'",
        "course/constants.py": b"import settings",
        "course/model_solution.py": b"",
        "settings.py": b"",
    }
    hand_in(tmp_path / "private", files | {"data/two.csv": b"2", "data/key.csv": b"1"})
    cells = ("given", "from course.tools import two"), ("answer", "x = two"), ("test", "assert x == '2'")
    save(sheet_of(*cells), tmp_path / "private/quiz.ipynb")
    assert assign(tmp_path) == 0
    written = {path.name for path in (tmp_path / "sheets").rglob("[!.]*.*")}
    assert written == {
        "quiz_exercises.ipynb",
        "__init__.py",
        "tools.py",
        "constants.py",
        "settings.py",
        "two.csv",
    }


def test_a_hidden_file_that_the_text_only_quotes_is_not_handed_out_by_accident(tmp_path, capsys):
    hand_in(tmp_path / "private", {"heldout.csv": b"1"})
    for text, files in ("'heldout.csv'", None), ("`heldout.csv`", []), ("[it](heldout.csv)", ["heldout.csv"]):
        solution = sheet_of(("answer", "x = '1'"), ("test", "assert x == open('heldout.csv').read()"))
        solution.cells.append(new_markdown_cell(f"We grade on {text}."))
        save(solution, tmp_path / "private/quiz.ipynb")
        assert (handed_out(tmp_path) if assign(tmp_path) == 0 else None) == files
    assert "the text names heldout.csv in quotes" in capsys.readouterr().err


def test_a_tag_that_is_added_later_regrades_the_class(tmp_path):
    hand_in(tmp_path / "in", {"ann/a.ipynb": answered(square="square = abs")})
    assert grade(tmp_path) == 0
    solution = quiz()
    cell(solution, "square_check").metadata.tags = ["free-points"]
    save(solution, tmp_path / "private/quiz_solutions.ipynb")
    assert results(tmp_path) == {"ann": ("1", "graded")}
    assert grade(tmp_path) == 0
    assert results(tmp_path) == {"ann": ("3", "graded")}
