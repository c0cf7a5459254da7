"""`lecture site` on a tiny course. tests/lecture_tools/site/test_browser_site.py looks at the real one."""

import base64
import io
import math
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from lecture_tools.cli import main
from lecture_tools.site import draw_frames, slider_frames, slides
from tests.helpers.tiny_course import course, write  # noqa: F401

pytestmark = pytest.mark.site

# ruff: noqa: F811

ALT = 'A "plot" of <b>5 & 6</b>'


def text(source, kind=None):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}} if kind else {})


def code(source, kind, *outputs, **metadata):
    return new_code_cell(
        source, outputs=list(outputs), metadata={"slideshow": {"slide_type": kind}, **metadata}
    )


def lesson():
    png = io.BytesIO()
    Image.new("RGB", (70, 40)).save(png, "png")
    figure = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": ALT}
    cells = [
        text("# 00 · Tiny\n\n**Why?**\n\n[sheet](exercises/00_tiny_exercises.ipynb)", "slide"),
        code("guard()", "skip", jupyter={"source_hidden": True}),
        text("## Section\n\n$a_1 < b_1$", "slide"),
        text("Say this aloud.", "notes"),
        code("print(tag)", "-", new_output("stream", text="<i>printed</i>")),
        text("Later.", "fragment"),
        code("draw()", "subslide", new_output("display_data", figure)),
        text("**1.** What?\n\n<details><summary>Answer</summary>\n\n$x^2$\n\n</details>", "slide"),
        text("[Worked out](solutions/00_tiny_solutions.ipynb)", "skip"),
    ]
    return new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})


@pytest.fixture
def tiny(course):
    nbformat.write(lesson(), course / "00_tiny.ipynb")
    write(course / "exercises/00_tiny_exercises.ipynb", text="# Sheet\n\n[lesson](../00_tiny.ipynb)")
    write(course / "solutions/00_tiny_solutions.ipynb", text="# Key\n\nThe secret is zanzibar.")
    docs = course.with_name("docs")
    docs.mkdir()
    (course / "glossary.md").write_bytes(b"# Glossary\n\n[00](00_tiny.ipynb), [more](../docs/teaching.md)")
    (docs / "classifiers.md").write_bytes(b"# Classifiers")


def article(path):
    return BeautifulSoup(Path(path).read_bytes(), "html.parser").article


def holding(folder, word):
    return [path for path in Path(folder).rglob("*") if path.is_file() and word in path.read_bytes()]


def test_a_site_with_solutions_and_then_without(tiny):
    out = Path("cours d'été/my site")
    assert main(["site", "--out", str(out), "--solutions"]) == 0
    page = article(out / "00_tiny.html")
    assert page.img["alt"] == ALT and "<i>printed</i>" in page.text
    assert "draw()" in page.text and "guard" not in page.text
    assert page.details.select_one(".math").text == r"\(x^2\)"
    assert page.find("a", string="Worked out")["href"] == "solutions/00_tiny_solutions.html"
    assert [a["href"] for a in article(out / "glossary.html").select("p a")] == ["00_tiny.html"]
    assert out / "solutions/00_tiny_solutions.html" in holding(out, b"zanzibar")

    (out / "slides/mine.txt").write_bytes(b"mine")
    assert main(["site", "--out", str(out)]) == 0
    assert holding(out, b"zanzibar") == [] and not (out / "solutions").exists()
    assert [path for path in holding(out, b"solutions") if path.suffix == ".html"] == []
    assert "Worked out" in article(out / "00_tiny.html").text
    assert (out / "slides/mine.txt").read_bytes() == b"mine"


def test_a_deck_follows_the_slide_types():
    _, section, figure, quiz = BeautifulSoup(slides.deck(lesson(), "00_tiny"), "html.parser")("section")
    assert [cell["data-cell"] for cell in section.select(".cell")] == ["3", "5", "5", "6"]
    assert r"\(a_1 < b_1\)" in section.text and section.select_one(".output").text == "<i>printed</i>"
    assert section.select_one(".fragment").text.strip() == "Later."
    assert section.aside.text.strip() == "Say this aloud."
    assert figure.select_one("h2.running").text == section.h2.text == "Section"
    assert figure.img["alt"] == ALT and "draw" not in figure.text
    assert r"\(x^2\)" in quiz.select_one(".fragment .answer").text and "Worked" not in quiz.text


def steps_of(*cells):
    """The words that each key adds, slide by slide."""
    deck = BeautifulSoup(slides.deck(new_notebook(cells=list(cells)), "00_tiny"), "html.parser")
    return [[" ".join(step.text.split()) for step in slide.select(".step")] for slide in deck("section")]


def test_an_answer_takes_one_key_and_a_cell_with_nothing_to_show_takes_none():
    hidden, answer = {"jupyter": {"source_hidden": True}}, {"tags": ["reveal"]}
    folded = "<details><summary>Why</summary>\n\nBecause.\n\n</details>"
    assert steps_of(
        text("# Title\n\n**Predict.** What?", "slide"),
        code("print(6 * 7)", "-", new_output("stream", text="42"), **answer),
        text(folded, "notes"),
        code("prepare()", "fragment", **hidden),
        text(folded, "fragment"),
        code("prepare()", "slide", **hidden),
        code("# Draw.", "slide", new_output("stream", text="drawn"), **hidden, **answer),
    ) == [["Predict. What? print(6 * 7)", "42", "Why Because."], ["drawn"]]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 200), st.integers(0, 199)), min_size=1, max_size=4))
def test_a_grid_keeps_the_ends_and_the_start_and_is_bounded(sliders):
    lengths, starts = [length for length, _ in sliders], [start % length for length, start in sliders]
    grid = draw_frames.grid(lengths, starts)
    for kept, length, start in zip(grid, lengths, starts):
        assert kept == sorted(set(kept)) and (kept[0], kept[-1]) == (0, length - 1) and start in kept
    size = math.prod(map(len, grid))
    assert size <= draw_frames.MOST_FRAMES
    assert size == math.prod(lengths) or size > draw_frames.MOST_FRAMES / 2


SLIDER = """from lecture_lib import plots, slider
def draw(a=2, b="y"):
    return plots.numbers([[1 / a]], title=f"{word} {a} {b}")
slider(draw, a=%s, b=["x", "y"])"""


def test_frames_come_in_the_order_of_the_controls_and_later_cells_are_not_run(course):
    path = write(course / "00_tiny.ipynb", "word = 'at'", SLIDER % [1, 2, 4], "1 / 0")
    notebook = nbformat.read(path, 4)
    slider_frames.render({path: notebook}, Path("site").resolve())
    drawn = notebook.cells[2].metadata.frames
    assert [alt.partition(".")[0] for alt in drawn["alts"]] == [f"at {a} {b}" for a in "124" for b in "xy"]
    assert drawn["controls"][0] == {"name": "a", "labels": ["1", "2", "4"], "start": 1}
    assert {file.name for file in Path("site", drawn["folder"]).iterdir()} == {f"{n}.webp" for n in range(6)}


def test_a_position_that_fails_names_its_lesson_and_cell(course, capsys):
    write(course / "00_tiny.ipynb", "word = 'at'", SLIDER % [0, 2])
    assert main(["site", "--out", "out"]) == 1
    assert re.search("00_tiny.ipynb, cell 3 .*ZeroDivisionError", capsys.readouterr().err)


def test_a_folder_with_other_files_is_refused(tiny, capsys):
    mine = write(Path("out/mine.ipynb"))
    assert main(["site", "--out", "out"]) == 1
    assert "mine.ipynb" in capsys.readouterr().err
    assert list(Path("out").iterdir()) == [mine]


def test_without_the_extra_one_line_says_how_to_get_it(tmp_path):
    program = "import sys; sys.modules['myst_nb'] = None; import lecture_tools.__main__"
    command = [sys.executable, "-c", program, "site", "--out", tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    (message,) = result.stderr.splitlines()
    assert result.returncode == 1 and "--extra site" in message
    assert not (tmp_path / "out").exists()
