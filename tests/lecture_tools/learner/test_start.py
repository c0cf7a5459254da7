"""`lecture start`."""

import asyncio
import json
import os
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lecture_lib.plots.sliders import WIDGET_VIEW
from lecture_tools.cli import main
from lecture_tools.learner import lab
from lecture_tools.learner.course_contents import NOTE, CourseContents
from tests.helpers.tiny_course import course, read, write, write_photos  # noqa: F401

# ruff: noqa: F811

COPY = Path("my-course")


@pytest.fixture(autouse=True)
def installed(course, tmp_path, monkeypatch):
    """Two lessons that link to each other, their sheets and a picture, all read-only."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    for name, other in ("00_start", "02_near"), ("02_near", "00_start"):
        links = f"[next]({other}.ipynb) [sheet](exercises/{name}_exercises.ipynb) ![map](images/map.png)"
        write(course / f"{name}.ipynb", "answer = 42", text=links)
        write(course / f"exercises/{name}_exercises.ipynb", text=f"[lesson](../{name}.ipynb)")
        write(course / f"solutions/{name}_solutions.ipynb", text=f"[lesson](../{name}.ipynb)")
    write(course / ".ipynb_checkpoints/00_start-checkpoint.ipynb")
    (course / "images").mkdir()
    for picture in "images/map.png", "solutions/answer.png":
        (course / picture).write_bytes(b"picture")
    for name in contents(course):
        (course / name).chmod(0o444)


def contents(folder):
    found = (p for p in folder.rglob("*") if p.is_file() and ".lecture" not in p.parts)
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in found}


def change(path, edit):
    edit((notebook := read(path)).cells)
    path.chmod(0o644)
    nbformat.write(notebook, path)
    return path.read_bytes()


def correct(path):
    return change(path, lambda cells: cells.append(new_code_cell(f"correction = {len(cells)}")))


def run_and_save(cells):
    for cell in cells:
        cell.metadata.update(trusted=True, jupyter={"source_hidden": True})
        if cell.cell_type == "code":
            cell.update(execution_count=7, outputs=[new_output("stream", text="ran")])
    cells.append(new_code_cell())  # Shift+Enter on the last cell


def test_the_copy_is_writable_ignored_by_git_and_without_solutions():
    assert main(["start", "--no-open"]) == 0
    assert sorted(contents(COPY)) == [
        ".gitignore",
        "00_start.ipynb",
        "02_near.ipynb",
        "exercises/00_start_exercises.ipynb",
        "exercises/02_near_exercises.ipynb",
        "images/map.png",
    ]
    assert contents(COPY)[".gitignore"] == b"*\n"
    assert all(path.stat().st_mode & 0o200 for path in COPY.rglob("*"))


def test_every_link_works_in_a_copy_with_solutions():
    copy = Path("cours d'été/my copy")
    assert main(["start", str(copy), "--solutions", "--no-open"]) == 0
    links = [
        path.parent / target
        for path in copy.rglob("*.ipynb")
        for target in re.findall(r"\]\((.+?)\)", read(path).cells[0].source)
    ]
    assert len(links) == 10 and all(link.is_file() for link in links)


def test_work_survives_a_restart_and_an_upgrade(course):
    main(["start", "--no-open"])
    (COPY / "02_near.ipynb").write_bytes(b"my work")
    before = contents(COPY)
    new = write(course / "03_new.ipynb").read_bytes()
    assert main(["start", "--no-open"]) == 0
    assert contents(COPY) == before | {"03_new.ipynb": new}


def test_fresh_renews_one_lesson_and_its_sheet_and_keeps_every_backup():
    main(["start", "--no-open"])
    (COPY / "00_start.ipynb").write_bytes(b"other work")
    expected = contents(COPY)
    for n, number in enumerate(["02", "2", "02_near"], 1):
        for stem in "02_near", "exercises/02_near_exercises":
            expected[f"{stem}.backup-{n}.ipynb"] = work = f"try {n} of {stem}".encode()
            (COPY / f"{stem}.ipynb").write_bytes(work)
        assert main(["start", "--fresh", number, "--no-open"]) == 0
    assert contents(COPY) == expected


@pytest.mark.parametrize(
    ("asked", "stem"),
    [
        ("02_near.ipynb", "02_near"),
        ("02_near_exercises.ipynb", "exercises/02_near_exercises"),
        ("02_near_exercises", "exercises/02_near_exercises"),
        (r"my-course\exercises\02_near_exercises.ipynb", "exercises/02_near_exercises"),
    ],
)
def test_fresh_with_a_file_renews_that_file_alone(course, asked, stem):
    main(["start", "--no-open"])
    for path in COPY.rglob("*.ipynb"):
        path.write_bytes(b"work")
    renewed = {f"{stem}.ipynb": (course / f"{stem}.ipynb").read_bytes(), f"{stem}.backup-1.ipynb": b"work"}
    expected = contents(COPY) | renewed
    assert main(["start", "--fresh", asked, "--no-open"]) == 0
    assert contents(COPY) == expected


def test_each_release_renews_what_was_only_run_and_nothing_else_does(course):
    main(["start", "--solutions", "--no-open"])
    for _release in range(3):
        for name in "02_near.ipynb", "solutions/02_near_solutions.ipynb":
            ran = change(COPY / name, run_and_save)
            main(["start", "--no-open"])
            assert (COPY / name).read_bytes() == ran
            correct(course / name)
            main(["start", "--no-open"])
            assert read(COPY / name).cells == read(course / name).cells
    assert not any(COPY.rglob("*.backup-*"))


@pytest.mark.parametrize(
    "work",
    [
        lambda cells: cells[0].update(source=cells[0].source + "!"),
        lambda cells: cells.append(new_markdown_cell("My note")),
        lambda cells: cells.pop(),
        lambda cells: cells[0].metadata.update(slideshow={"slide_type": "skip"}),
    ],
)
def test_a_correction_reaches_a_notebook_with_work_after_a_backup(course, capsys, work):
    main(["start", "--no-open"])
    mine = change(COPY / "02_near.ipynb", work)
    expected = read(COPY / "02_near.ipynb").cells
    unchanged = change(COPY / "00_start.ipynb", work)  # It has no newer version.
    correct(course / "02_near.ipynb")
    for _day in range(2):
        main(["start", "--no-open"])
        cells = read(COPY / "02_near.ipynb").cells
        assert [cell for cell in cells if cell not in expected] == read(course / "02_near.ipynb").cells[-1:]
        assert [cell for cell in cells if cell in expected] == expected
        assert [path.read_bytes() for path in COPY.glob("*.backup-*")] == [mine]
    assert (COPY / "00_start.ipynb").read_bytes() == unchanged
    assert capsys.readouterr().out.count("02_near.backup-1.ipynb") == 1


@pytest.mark.parametrize(("position", "holds_code"), [(0, False), (1, True)])
def test_a_corrected_cell_with_work_is_named_until_it_is_renewed(course, capsys, position, holds_code):
    main(["start", "--no-open"])
    mine = change(COPY / "02_near.ipynb", lambda cells: cells[position].update(source="my words"))
    change(course / "02_near.ipynb", lambda cells: cells[position].update(source="corrected"))
    for _day in range(2):
        main(["start", "--no-open"])
        said = capsys.readouterr().out
        assert f"cell {position + 1}: my words" in said and ("--fresh 02_near.ipynb" in said) == holds_code
        assert (COPY / "02_near.ipynb").read_bytes() == mine and not any(COPY.glob("*.backup-*"))
    main(["start", "--fresh", "02_near.ipynb", "--no-open"])
    assert "my words" not in capsys.readouterr().out


def add_note(cells):
    cells.append(new_markdown_cell("My note", id="note"))


CORRECTIONS = {
    "reworded": lambda cells: cells[1].update(source=cells[1].source + "0"),
    "added": lambda cells: cells.insert(1, new_code_cell(f"added = {len(cells)}")),
    "removed": lambda cells: cells.pop(1) if len(cells) > 1 else None,
    "slide type": lambda cells: cells[1].metadata.update(slideshow={"slide_type": "notes"}),
}


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize("typed", ["never", "before the upgrade", "in the old tab"])
@pytest.mark.parametrize("upgrade", [[], ["--fresh", "02"]])
def test_corrections_come_back_after_an_old_tab_has_saved_over_them(course, correction, typed, upgrade):
    main(["start", "--no-open"])
    path, tabs = COPY / "02_near.ipynb", []
    if typed == "before the upgrade":
        change(path, add_note)
    for _release in range(2):
        tabs.append(path.read_bytes())
        change(course / path.name, CORRECTIONS[correction])
        main(["start", "--no-open", *upgrade])

    for tab in tabs:
        path.write_bytes(tab)
        if typed == "in the old tab":
            change(path, add_note)
        notes = [cell for cell in read(path).cells if cell.id == "note"]
        backups = len(list(COPY.glob("*.backup-*")))
        main(["start", "--no-open"])
        assert read(path).cells == read(course / path.name).cells + notes
        if not notes:
            assert len(list(COPY.glob("*.backup-*"))) == backups
        settled = contents(COPY)
        main(["start", "--no-open"])
        assert contents(COPY) == settled


def test_a_learner_who_undoes_a_correction_by_hand_is_not_taken_for_an_old_tab(course):
    main(["start", "--no-open"])
    path = COPY / "02_near.ipynb"
    old_cells = read(path).cells
    for correction in "reworded", "added":
        change(course / path.name, CORRECTIONS[correction])
    main(["start", "--no-open"])
    notebook = read(path)
    notebook.cells = old_cells
    nbformat.write(notebook, path)
    mine = path.read_bytes()
    main(["start", "--no-open"])
    assert path.read_bytes() == mine


@pytest.mark.parametrize("revision", [None, 7, -1, "text"])
def test_a_notebook_whose_revision_is_lost_or_unknown_still_gets_corrections(course, revision):
    main(["start", "--no-open"])
    path = COPY / "02_near.ipynb"
    change(course / path.name, CORRECTIONS["reworded"])
    main(["start", "--no-open"])
    notebook = read(path)
    add_note(notebook.cells)
    notebook.metadata = {} if revision is None else {"lecture_revision": revision}
    nbformat.write(notebook, path)
    change(course / path.name, CORRECTIONS["reworded"])
    main(["start", "--no-open"])
    assert [cell.source for cell in read(path).cells[1:]] == ["answer = 4200", "My note"]


def test_only_a_save_from_another_revision_makes_a_backup(course):
    main(["start", "--no-open"])
    path, manager = COPY / "02_near.ipynb", CourseContents(root_dir=str(COPY.resolve()))
    old_tab = read(path)
    correct(course / path.name)
    main(["start", "--no-open"])
    new_tab = read(path)
    add_note(new_tab.cells)
    for tab in new_tab, new_tab, old_tab, old_tab:
        asyncio.run(manager.save({"type": "notebook", "content": tab}, f"/{path.name}"))
    assert [read(backup).cells[-1].source for backup in COPY.glob("*.backup-*")] == ["My note"]


def test_a_notebook_that_has_lost_its_ids_stays_and_is_named(course, capsys):
    main(["start", "--no-open"])
    mine = write(COPY / "02_near.ipynb", "my code").read_bytes()
    correct(course / "02_near.ipynb")
    main(["start", "--no-open"])
    assert (COPY / "02_near.ipynb").read_bytes() == mine
    assert "--fresh 02_near.ipynb" in capsys.readouterr().out


def test_a_lessons_table_is_copied_and_renewed_unless_the_learner_has_changed_it(course, capsys):
    for name in "birds.csv", "fish.csv", "checks/02_near_checks.py", "__pycache__/own.pyc":
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_bytes(b"first")
    main(["start", "--no-open"])
    assert {path.name for path in COPY.iterdir() if path.is_dir()} == {".lecture", "exercises", "images"}
    (COPY / "fish.csv").write_bytes(b"mine")
    for name in "birds.csv", "fish.csv":
        (course / name).write_bytes(b"second")
    main(["start", "--no-open"])
    assert (contents(COPY)["birds.csv"], contents(COPY)["fish.csv"]) == (b"second", b"mine")
    assert "--fresh fish.csv" in capsys.readouterr().out
    main(["start", "--fresh", "fish.csv", "--no-open"])
    assert (contents(COPY)["fish.csv"], contents(COPY)["fish.backup-1.csv"]) == (b"second", b"mine")


@pytest.mark.parametrize(
    "content",
    [b"", b"\0" * 9, b'{"cells": [', b"[]", b"null", b'{"cells": [1]}', b'{"cells": [{}]}', b"\xff\xfe\xfd"],
)
@pytest.mark.parametrize("is_corrected", [False, True])
def test_a_damaged_notebook_is_named_and_its_checkpoint_is_saved(course, capsys, content, is_corrected):
    main(["start", "--no-open"])
    saved = write(COPY / ".ipynb_checkpoints/02_near-checkpoint.ipynb", "my work").read_bytes()
    (COPY / "02_near.ipynb").write_bytes(content)
    if is_corrected:
        correct(course / "02_near.ipynb")
    for _day in range(2):
        assert main(["start", "--no-open"]) == 0
        said = capsys.readouterr().out
        assert "cannot show your work in 02_near.ipynb" in said and ("is empty" in said) == (not content)
        assert [path.read_bytes() for path in COPY.glob("*.recovered-*")] == [saved]
    assert main(["start", *re.search(r"--fresh \S+", said)[0].split(), "--no-open"]) == 0
    assert read(COPY / "02_near.ipynb").cells == read(course / "02_near.ipynb").cells
    assert contents(COPY)["02_near.backup-1.ipynb"] == content


@pytest.mark.parametrize("record", [b"", b'{"02_near'])
@pytest.mark.parametrize("damaged", ["given.json", "cells/*.json", "**/*.json"])
def test_a_damaged_record_loses_no_work(course, record, damaged):
    main(["start", "--no-open"])
    change(COPY / "02_near.ipynb", lambda cells: cells[0].update(source="mine"))
    for file in (COPY / ".lecture").glob(damaged):
        file.write_bytes(record)
    correct(course / "02_near.ipynb")
    assert main(["start", "--no-open"]) == 0
    assert read(COPY / "02_near.ipynb").cells[0].source == "mine"


@pytest.mark.parametrize("arguments", [[], ["term"]])
@pytest.mark.parametrize("inside", ["term", "term/exercises"])
def test_inside_a_copy_no_other_is_made(tmp_path, monkeypatch, inside, arguments):
    main(["start", "term", "--no-open"])
    before = contents(tmp_path)
    monkeypatch.chdir(inside)
    assert main(["start", *arguments, "--no-open"]) == 0
    assert contents(tmp_path) == before


@pytest.fixture
def running(tmp_path, monkeypatch):
    """A stand-in for a Jupyter server on the copy. Returns its file, and what was opened or launched."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.headers["Authorization"] == "token right" else 403)
            self.end_headers()

    opened = []
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda _: opened.append("a new server"))
    monkeypatch.setattr("webbrowser.open", lambda _: opened.append("a tab"))
    main(["start"])
    opened.clear()
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        info = {"url": f"http://127.0.0.1:{http.server_port}/", "token": "right", "password": False}
        (file := tmp_path / "runtime/jpserver-1.json").parent.mkdir(exist_ok=True)
        file.write_bytes(json.dumps(info | {"pid": os.getpid(), "root_dir": str(tmp_path / COPY)}).encode())
        yield file, opened
        http.shutdown()


def test_a_running_server_is_reused_and_its_notebooks_are_left_alone(course, running, capsys):
    before = contents(COPY)
    correct(course / "02_near.ipynb")
    assert main(["start"]) == main(["start", "--dataset", "fashion"]) == 0
    assert running[1] == ["a tab", "a tab"]
    assert contents(COPY) == before and "To renew 1 more" in capsys.readouterr().out


def test_a_server_with_a_password_is_reused(running):
    file, opened = running
    file.write_bytes(file.read_bytes().replace(b'"right"', b'""'))
    assert main(["start"]) == 0
    assert opened == ["a tab"]


def test_fresh_changes_nothing_while_a_server_runs(running, capsys):
    before = contents(COPY)
    assert main(["start", "--fresh", "02"]) == 1
    assert "Save All" in capsys.readouterr().err and contents(COPY) == before


def test_a_running_server_cannot_change_its_data(tmp_path, running, capsys):
    write_photos(tmp_path / "photos", a=15, b=15)
    assert main(["start", "--dataset", "photos"]) == 1
    assert "already running" in capsys.readouterr().err and running[1] == []


@pytest.mark.parametrize(("old", "new"), [(b"right", b"from before a crash"), (b"my-course", b"another")])
def test_another_server_is_not_taken_for_ours(running, old, new):
    file, opened = running
    file.write_bytes(file.read_bytes().replace(old, new))
    assert main(["start"]) == 0
    assert opened == ["a new server"]


def test_the_file_of_a_server_that_is_just_starting_is_passed_over(running):
    file, opened = running
    file.with_name("jpserver-0.json").write_bytes(b"")
    assert main(["start"]) == 0
    assert opened == ["a tab"]


def test_with_no_tabs_on_record_the_last_saved_notebook_opens():
    main(["start", "--no-open"])
    for age, name in enumerate(["exercises/gone", "exercises/02_near_exercises", "02_near"]):
        saved = write(COPY / Path(name).parent / f".ipynb_checkpoints/{Path(name).name}-checkpoint.ipynb")
        os.utime(saved, (10**9 - age, 10**9 - age))
    assert lab.left_off(COPY) == "exercises/02_near_exercises.ipynb"


def test_a_slider_is_read_and_saved_as_its_picture_with_one_note(tmp_path):
    picture, view = {"image/png": "AAAA", "text/plain": "Bars."}, {WIDGET_VIEW: {"model_id": "gone"}}
    stored = {"slider(f)": picture, "live": picture | view, "figure": picture, "own_widget": view}
    cells = [new_code_cell(code, outputs=[new_output("display_data", data)]) for code, data in stored.items()]
    write(tmp_path / "old.ipynb", *cells)
    manager = CourseContents(root_dir=str(tmp_path))

    opened = asyncio.run(manager.get("old.ipynb"))
    asyncio.run(manager.save({"type": "notebook", "content": read(tmp_path / "old.ipynb")}, "new.ipynb"))
    reopened = asyncio.run(manager.get("new.ipynb"))
    for notebook in opened["content"], read(tmp_path / "new.ipynb"), reopened["content"]:
        shown = [[output.data for output in cell.outputs] for cell in notebook.cells[1:]]
        assert shown == [[{"text/markdown": NOTE}, picture]] * 2 + [[picture], [view]]


def test_a_folder_with_other_work_is_not_hidden_from_git():
    write(Path("project/mine.ipynb"))
    assert main(["start", "project", "--no-open"]) == 0
    assert Path("project/00_start.ipynb").exists() and not Path("project/.gitignore").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--fresh", "7"], "one of 00, 02"),
        (["--fresh", ""], "no lesson"),
        (["--fresh", "02_typo.ipynb"], "no lesson or file"),
        (["--dataset", "nowhere"], "no data set at"),
        (["installed/00_start.ipynb"], "is a file"),
        (["installed", "--fresh", "02"], "holds the originals"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(tmp_path, capsys, arguments, cause):
    before = contents(tmp_path)
    assert main(["start", "--no-open", *arguments]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert contents(tmp_path) == before


def test_jupyterlab_gets_lesson_00_the_data_set_and_this_interpreter(tmp_path, monkeypatch):
    seen = {}

    def launch(arguments):
        kernel = json.loads(KernelSpecManager().get_kernel_spec("python3").to_json())
        seen.update(arguments=arguments, python=kernel["argv"][0], dataset=os.environ["LECTURE_DATASET"])

    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launch)
    photos = write_photos(tmp_path / "photos", a=15, b=15)
    assert main(["start", "--dataset", "photos"]) == 0
    assert f"--ServerApp.root_dir={tmp_path / COPY}" in seen["arguments"]
    assert "--LabApp.default_url=/lab/tree/00_start.ipynb" in seen["arguments"]
    assert (seen["python"], seen["dataset"]) == (sys.executable, str(photos))


def test_the_option_for_a_hub_is_refused_elsewhere(monkeypatch, capsys):
    monkeypatch.delenv("JUPYTERHUB_SERVICE_URL", raising=False)
    assert main(["start", "--hub"]) == 1
    assert "leave it out" in capsys.readouterr().err and not COPY.exists()


def test_in_a_terminal_of_a_hub_it_only_copies(monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_URL", "http://127.0.0.1:1/user/ada/")
    monkeypatch.setattr(lab, "open_jupyterlab", lambda *_: pytest.fail("a second server was started"))
    assert main(["start"]) == 0
    assert (COPY / "00_start.ipynb").is_file()
