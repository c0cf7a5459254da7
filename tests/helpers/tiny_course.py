"""Tiny notebooks and photo folders for the tests of the `lecture` command."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from lecture_engine import resources


@pytest.fixture
def course(tmp_path, monkeypatch):
    """An empty folder in place of the bundled notebooks, for a user whose own python3 kernel is broken."""
    folder, real = tmp_path / "installed", resources.bundled
    folder.mkdir()
    monkeypatch.setattr(resources, "bundled", lambda name: folder if name == "notebooks" else real(name))
    kernel = tmp_path / "jupyter" / "kernels" / "python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_bytes(b'{"argv": ["no-such-python"], "display_name": "Other"}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setenv("LECTURE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("LECTURE_DATASET", raising=False)
    monkeypatch.chdir(tmp_path)
    return folder


def write(path, *cells, text="# Title"):
    """A text cell, then `cells`, so the first of those is cell 2."""
    code = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text), *code]), path)
    return path


def read(path):
    return nbformat.read(path, as_version=4)


def write_photos(folder, **sizes):
    for name, size in sizes.items():
        (folder / name).mkdir(parents=True)
        for n in range(size):
            Image.new("RGB", (8, 8), (n, 0, 0)).save(folder / name / f"{n}.png")
    return folder
