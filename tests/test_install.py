"""The course, installed into an empty environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from lecture_engine import weights
from tests.helpers.full_lessons import FULL_LESSONS

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]
LESSONS = len(list(ROOT.glob("notebooks/[0-9]*.ipynb")))
WRONG_ANSWER = """import numpy as np, lecture_lib
lecture_lib.check("l1_distances", lambda X, x: np.abs(X - x).reshape(len(X), -1).sum(axis=1))"""


def call(*command, cwd):
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")
    }
    done = subprocess.run(command, cwd=cwd, env=inherited, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files(folder):
    return {path for path in folder.rglob("*") if "__pycache__" not in path.parts}


def install(folder, requirement):
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    python = shutil.which("python", path=scripts)
    if requirement.startswith("git+"):
        call(python, "-m", "pip", "install", "--no-compile", requirement, cwd=folder)
    else:
        call(os.environ["UV"], "pip", "install", "--python", python, requirement, cwd=folder)
    return python, shutil.which("lecture", path=scripts)


def wheel(folder):
    call(os.environ["UV"], "build", "--wheel", "--out-dir", str(folder / "dist"), cwd=ROOT)
    return str(next((folder / "dist").glob("*.whl")))


def git(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize(
    ("source", "every_lesson"),
    [
        (wheel, False),
        pytest.param(wheel, True, marks=pytest.mark.slow),
        pytest.param(git, True, marks=pytest.mark.slow),
    ],
)
def test_start_and_run(source, every_lesson, tmp_path):
    folder = tmp_path / "mes études"
    folder.mkdir()
    python, lecture = install(folder, source(folder))
    package = next((folder / "env").rglob("lecture_lib"))
    if not every_lesson:  # Lesson 02 alone uses the data, the compiled search, figures and a slider.
        for lesson in set(package.glob("notebooks/*.ipynb")) - set(package.glob("notebooks/02*")):
            lesson.unlink()
    tools = package.with_name("lecture_tools")
    before = files(package) | files(tools)
    for path in [*before, package, tools]:
        path.chmod(0o555)
    try:
        call(lecture, "start", "cours d'été", "--no-open", cwd=folder)
        call(lecture, "run", "--out", "résultats", cwd=folder)
        feedback = call(python, "-c", WRONG_ANSWER, cwd=folder)
    finally:
        for path in [package, tools, *before]:
            path.chmod(0o755)

    assert files(package) | files(tools) == before
    assert {tools / "learner/first_release.json", tools / "learner/lab_style/custom.css"} <= before
    assert len(list(package.glob("notebooks/checks/*_checks.py"))) == len(FULL_LESSONS)
    assert len(list((folder / "cours d'été/exercises").glob("*.ipynb"))) == len(FULL_LESSONS)
    assert all(path.stat().st_mode & 0o200 for path in (folder / "cours d'été").rglob("*.ipynb"))
    runnable = LESSONS if weights.are_cached() else LESSONS - 1
    assert len(list((folder / "résultats").glob("*.ipynb"))) == (runnable if every_lesson else 1)
    assert "1,617 of 2,000 right" in next(folder.glob("résultats/02*")).read_text(encoding="utf-8")
    assert "wrap" in feedback
