"""A teacher follows docs/own_edition.md, and a student receives the edition and a correction."""

import re
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.helpers import released
from tests.test_install import call

pytestmark = [pytest.mark.install, pytest.mark.slow]

ROOT = Path(__file__).parents[1]
RECIPE = (ROOT / "docs/own_edition.md").read_text(encoding="utf-8")
REMOVE, REFRESH, INSTALL, UPGRADE = re.findall(r"```\n(.*?)\n *```", RECIPE, re.DOTALL)[:4]
BIRDS = "26_birds.ipynb"


def edit(path, cell_id, source):
    notebook = nbformat.read(path, 4)
    (cell,) = (cell for cell in notebook.cells if cell.id == cell_id)
    cell.source = source
    nbformat.write(notebook, path)


def commit(fork):
    call("git", "add", "--all", cwd=fork)
    call("git", "-c", "user.name=T", "-c", "user.email=t@example.org", "commit", "-m", "Edit", cwd=fork)


def make_edition(fork, capfd):
    call("git", "clone", str(ROOT), str(fork), cwd=ROOT)
    readme = (fork / "README.md").read_text(encoding="utf-8")
    (fork / "README.md").write_text("# Birds & bytes\n" + readme.partition("\n")[2], encoding="utf-8")
    call(*shlex.split(REMOVE), cwd=fork)
    (fork / "notebooks/birds.csv").write_text("name\nwren\n")
    cells = [
        new_markdown_cell("# 26 · Birds", id="title"),
        new_markdown_cell("A wren is a fish.", id="fact"),
        new_code_cell("print(open('birds.csv').read())", id="code"),
    ]
    nbformat.write(new_notebook(cells=cells), fork / "notebooks" / BIRDS)

    released.lecture(fork, *shlex.split(REFRESH)[1:])
    dead = [line for line in capfd.readouterr().out.splitlines() if "does not exist" in line]
    assert all(re.search(r"links to \S*1[12]_", line) for line in dead)
    assert any(line.startswith("18_") and "the map" in line for line in dead)
    assert any(line.startswith("14_one_map_solutions") for line in dead)
    with pytest.raises(subprocess.CalledProcessError):
        released.lecture(fork, "refresh", "--check", f"notebooks/{BIRDS}")
    assert "26 birds" in (fork / "notebooks/00_start_here.ipynb").read_text(encoding="utf-8")
    commit(fork)


def test_the_recipe(tmp_path, capfd):
    fork, course = tmp_path / "fork", tmp_path / "my-course"
    make_edition(fork, capfd)
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")

    def student_runs(commands):
        for command in commands.strip().splitlines():
            program, *arguments = shlex.split(command.replace("URL", fork.as_uri()))
            arguments += {"pip": ["--no-compile"], "start": ["--no-open"]}.get(arguments[:2][-1], [])
            output = call(shutil.which(program, path=scripts), *arguments, cwd=tmp_path)
        return output

    student_runs(f"{INSTALL}\nlecture start")
    assert (course / "birds.csv").is_file() and not any(course.rglob("1[12]_*.ipynb"))
    title = "from lecture_tools.notebook.files import course_title; print(course_title())"
    assert student_runs(f"python -c '{title}'").strip() == "Birds & bytes"

    edit(course / BIRDS, "code", "print('my own line')")
    edit(fork / "notebooks" / BIRDS, "fact", "A wren is a bird.")
    commit(fork)
    assert "1 renewed" in student_runs(UPGRADE)
    sources = [cell.source for cell in nbformat.read(course / BIRDS, 4).cells]
    assert sources == ["# 26 · Birds", "A wren is a bird.", "print('my own line')"]
