"""Without the weights of DINOv2, nothing downloads them unasked, and everything says how to get them."""

import subprocess
import sys
from pathlib import Path

import pytest

from lecture_engine import weights
from lecture_tools.cli import main
from lecture_tools.notebook.files import lessons
from lecture_tools.notebook.needed_weights import lacks_weights
from tests.helpers.tiny_course import course, read, write  # noqa: F401

# ruff: noqa: F811

NEEDS_THEM = "slider(PretrainedFeatures().transform(images))"  # It would fail if it were executed.

LESSON_23 = next(path for path in lessons() if path.name.startswith("23_"))


@pytest.fixture(autouse=True)
def no_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURE_WEIGHTS", str(tmp_path / "weights"))


def test_only_lesson_23_needs_them_and_only_until_they_are_there():
    assert [path.name[:2] for path in lessons() if lacks_weights(read(path))] == ["23"]
    weights.folder().mkdir()
    (weights.folder() / weights.FILE).touch()
    assert not lacks_weights(read(LESSON_23))


def test_run_leaves_the_lesson_out(course, capsys):
    write(course / "23_photos.ipynb", NEEDS_THEM)
    assert main(["run", "--out", "out"]) == 0
    assert not list(Path("out").glob("*.ipynb"))
    assert "23_photos.ipynb is left out" in (said := capsys.readouterr().out) and "`lecture fetch`" in said


@pytest.mark.parametrize("options", [[], ["--check"]])
def test_refresh_keeps_the_stored_outputs(course, capsys, options):
    lesson = write(course / "23_photos.ipynb", NEEDS_THEM)
    before = lesson.read_bytes()
    assert main(["refresh", str(lesson), *options]) == 0
    assert lesson.read_bytes() == before and "`lecture fetch`" in capsys.readouterr().out


@pytest.mark.site
def test_the_site_keeps_the_stored_picture(course, tmp_path, capsys):
    from lecture_tools.site import slider_frames

    path = write(course / "23_photos.ipynb", NEEDS_THEM)
    slider_frames.render({path: (lesson := read(path))}, tmp_path / "site")
    assert lesson == read(path) and "`lecture fetch`" in capsys.readouterr().out


def test_fetch_says_what_to_do_without_a_network(capsys):
    assert main(["fetch"]) == 1  # conftest.py has put huggingface_hub offline.
    assert f"save the file as {weights.folder() / weights.FILE}" in capsys.readouterr().err


@pytest.mark.slow
def test_pytest_leaves_them_out_and_skips_nothing():
    files = [LESSON_23, "tests/lecture_lib/test_pretrained.py"]
    command = [sys.executable, "-m", "pytest", "-n", "0", "--no-skips", *files]
    said = subprocess.check_output(command, cwd=Path(__file__).parents[3], text=True)
    assert "deselected" in said and "`lecture fetch`" in said
