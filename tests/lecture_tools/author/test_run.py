"""`lecture run`, and the guard on its --out folder."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from lecture_tools.cli import main
from lecture_tools.notebook.files import claim_output
from tests.helpers.tiny_course import course, read, write, write_photos  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def executed(monkeypatch):
    """The data set of each lesson that would have been executed, with no kernel started."""
    sources = []
    monkeypatch.setattr(
        "lecture_tools.notebook.execute.execute", lambda notebook, path, data: sources.append(data)
    )
    return sources


def test_run_goes_on_after_failures_and_reports_them_all(course, tmp_path, capsys):
    write(course / "00_a.ipynb", "print('so far')", "1 / 0", "print('never')")
    where = "import json, os, sys\nprint(json.dumps([os.environ['LECTURE_DATASET'], sys.prefix]))"
    original = write(course / "02_c.ipynb", where, "raise ValueError('no good')").read_bytes()
    photos = write_photos(tmp_path / "mes photos d'été", a=15, b=15)

    assert main(["run", "--out", "new/résultats", "--dataset", photos.name]) == 1
    summary, error, another = capsys.readouterr().err.splitlines()
    assert summary == "lecture run: 2 of 2 lessons failed"
    assert error == "00_a.ipynb, cell 3 (`1 / 0`): ZeroDivisionError: division by zero"
    assert another.startswith("02_c.ipynb, cell 3") and another.endswith("ValueError: no good")

    out = tmp_path / "new/résultats"
    outputs = [[output.output_type for output in cell.outputs] for cell in read(out / "00_a.ipynb").cells[1:]]
    assert outputs == [["stream"], ["error"], []]
    assert json.loads(read(out / "02_c.ipynb").cells[1].outputs[0].text) == [str(photos), sys.prefix]
    assert (course / "02_c.ipynb").read_bytes() == original


def test_no_progress_bar_is_stored(course, tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURE_CACHE", str(tmp_path / "cache"))
    source = """import numpy as np
from lecture_engine.feature_cache import PROGRESS_FROM, describe_once
images = np.random.default_rng(0).integers(256, size=(PROGRESS_FROM, 4, 4, 1), dtype=np.uint8)
print(describe_once(lambda batch: batch.mean(axis=(1, 2)), images, recipe=b"mean", batch_size=100).shape)"""
    write(course / "00_a.ipynb", source)
    assert main(["run", "--out", "out"]) == 0
    assert [output.text for output in read("out/00_a.ipynb").cells[1].outputs] == ["(500, 1)\n"]


@pytest.mark.slow
def test_a_dead_kernel_fails_only_its_lesson(course, capsys):
    write(course / "00_a.ipynb", "import os\nos._exit(1)")
    write(course / "01_b.ipynb", "print('fine')")
    assert main(["run", "--out", "out"]) == 1
    assert "00_a.ipynb, cell 2 (`import os`): the kernel died" in capsys.readouterr().err
    assert read("out/01_b.ipynb").cells[1].outputs[0].text == "fine\n"


def test_the_data_set_comes_from_the_option_then_the_environment(course, tmp_path, monkeypatch, executed):
    write(course / "00_a.ipynb")
    photos = write_photos(tmp_path / "home/photos", a=15, b=15)
    assert main(["run", "--out", "out"]) == 0
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(photos.parent))
    monkeypatch.setenv("LECTURE_DATASET", "~/photos")
    assert main(["run", "--out", "~/out"]) == 0
    assert main(["run", "--out", "out", "--dataset", "fashion"]) == 0
    assert executed == ["fashion", str(photos), "fashion"]
    assert (photos.parent / "out/00_a.ipynb").is_file()


@pytest.mark.parametrize(
    ("dataset", "cause"),
    [("cifar", "no data set at"), ("~no-such-user/x", "no data set at"), ("few", "'b' has 14")],
)
def test_a_bad_data_set_stops_the_run_before_it_starts(course, capsys, executed, dataset, cause):
    write(course / "00_a.ipynb")
    write_photos(Path("few"), a=15, b=14)
    assert main(["run", "--out", "out", "--dataset", dataset]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert not executed and not Path("out").exists()


def test_small_classes_beyond_the_ten_largest_and_bad_photos_do_not_stop_it(course, capsys, executed):
    write(course / "00_a.ipynb")
    photos = write_photos(Path("photos"), **dict.fromkeys("abcdefghij", 15), rare=5)
    (photos / "a/broken.jpg").touch()
    assert main(["run", "--out", "out", "--dataset", "photos"]) == 0
    assert "a/broken.jpg: the file is empty" in capsys.readouterr().err


def test_out_takes_its_own_earlier_output_and_nothing_else(course, capsys, executed):
    write(course / "00_a.ipynb")
    (course / "images").mkdir()
    (course / "images/map.png").write_bytes(b"picture")
    assert main(["run", "--out", "out"]) == 0
    assert Path("out/images/map.png").read_bytes() == b"picture"
    Path("out/.DS_Store").touch()
    assert main(["run", "--out", "out"]) == 0

    Path("out/thesis.txt").write_bytes(b"mine")
    namesake = write(Path("work/00_a.ipynb"), "my_work = 1").read_bytes()
    claim_output(Path("site"), "site", ["00_a.ipynb"])
    for out, cause in [
        ("out", "holds thesis.txt"),
        ("work", "holds 00_a.ipynb"),
        ("site", "did not write"),
        ("out/thesis.txt", "is a file"),
    ]:
        assert main(["run", "--out", out]) == 1
        assert cause in capsys.readouterr().err
    assert len(executed) == 2
    assert Path("out/thesis.txt").read_bytes() == b"mine"
    assert Path("work/00_a.ipynb").read_bytes() == namesake


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C only to a whole console")
def test_ctrl_c_gives_one_line_and_stops_the_kernel(course):
    cell = "import pathlib, time\npathlib.Path('running').touch()\ntime.sleep(60)"
    lesson = write(course / "00_a.ipynb", cell)
    before = lesson.read_bytes()
    with subprocess.Popen(
        [sys.executable, "-m", "lecture_tools", "refresh", lesson],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        while process.poll() is None and not (course / "running").exists():
            time.sleep(0.05)
        (kernel,) = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=50)[1].strip() == b"lecture refresh: interrupted"
    assert process.returncode == 130
    assert not kernel.is_running()
    assert lesson.read_bytes() == before


@pytest.mark.parametrize("show", ["Broken()", "display(Broken())"])
def test_a_figure_that_cannot_be_drawn_fails_its_lesson(course, capsys, show):
    write(course / "00_a.ipynb", f"class Broken:\n    def _repr_png_(self):\n        return 1 / 0\n{show}")
    assert main(["run", "--out", "out"]) == 1
    assert "cell 2 (`class Broken:`): ZeroDivisionError" in capsys.readouterr().err


def test_notebooks_keep_their_characters_under_an_ascii_locale(course):
    lesson = write(course / "00_a.ipynb", "print('σ² × μ')", text="# Été")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for arguments in ["refresh", lesson], ["start", "mine", "--no-open"]:
        subprocess.run([sys.executable, "-m", "lecture_tools", *arguments], env=ascii_only, check=True)
    title, code = read(lesson).cells
    assert (title.source, code.outputs[0].text) == ("# Été", "σ² × μ\n")
    assert read("mine/00_start_here.ipynb").cells[0].source.startswith("# 00 · Start")
