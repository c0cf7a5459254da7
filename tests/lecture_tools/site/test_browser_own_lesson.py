"""A teacher's own lessons, which have nothing but a notebook and perhaps a data file."""

import base64
import io
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from lecture_engine import resources
from lecture_tools.cli import main
from lecture_tools.site import practice_page
from tests.helpers.browser import BROKEN_MATHS, browser, open_page, page  # noqa: F401

pytestmark = [pytest.mark.site, pytest.mark.browser]

# ruff: noqa: F811

TABLE = b"height,species\n12,oak\n"
MEASURE = Path(__file__).with_name("measure_slide.js").read_text(encoding="utf-8")


def png():
    file = io.BytesIO()
    Image.new("RGB", (700, 400), "teal").save(file, "png")
    return file.getvalue()


def trees():
    picture = {"image/png": base64.b64encode(png()).decode()}
    return [
        new_code_cell("import pandas as pd"),
        new_markdown_cell(
            "# Trees | forests\n\nWe use [this table](data/my%20trees.csv).\n\n# Data\n\nRead it."
        ),
        new_code_cell(
            "print(open('data/my trees.csv').read())", outputs=[new_output("stream", text="12,oak")]
        ),
        new_markdown_cell("## Leaves\n\n![a leaf](leaf.png) [More](https://example.org/leaf)"),
        new_markdown_cell("![bark](attachment:bark.png)", attachments={"bark.png": picture}),
        new_code_cell("plot()", outputs=[new_output("display_data", picture)]),
        new_markdown_cell("```python\n# A comment is no title.\n```"),
        new_code_cell("\n".join(f"tree_{n} = {n}" for n in range(30))),
        new_code_cell(""),
    ]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root, real = tmp_path_factory.mktemp("course"), resources.bundled
    course = root / "notebooks"
    (course / "data").mkdir(parents=True)
    (course / "data/my trees.csv").write_bytes(TABLE)
    (course / "unlinked.csv").write_bytes(b"zanzibar")
    (course / "leaf.png").write_bytes(png())
    nbformat.write(new_notebook(cells=trees()), course / "90_trees.ipynb")
    nbformat.write(new_notebook(cells=[new_code_cell("1 + 1")]), course / "Week 9 (extra).ipynb")
    (root / "docs").mkdir()
    for file in root / "docs/classifiers.md", course / "glossary.md":
        file.write_bytes(b"# Manual")
    practice_page.course_kinds()  # The real course's problems remain, as when only notebooks are deleted.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resources, "bundled", lambda name: course if name == "notebooks" else real(name))
        assert main(["site", "--out", str(root / "site")]) == 0
    return root / "site"


def target(link):
    """The file that a link leads to."""
    return Path(url2pathname(urlsplit(link.evaluate("link => link.href")).path))


def test_each_lesson_has_one_row_on_the_front_page_and_one_in_the_contents(site, page):
    open_page(page, site / "index.html")
    titles = ["Trees | forests", "Week 9 (extra)"]
    assert page.locator("article td:first-child").all_inner_texts() == titles
    assert page.locator("article td:last-child").all_inner_texts() == ["slides", "slides"]
    assert all(target(link).is_file() for link in page.locator("article td a").all())
    assert page.locator(".bd-sidenav").first.locator("a").all_inner_texts() == titles
    assert page.get_by_role("link", name="Exercises").count() == 0


@pytest.mark.parametrize("name", ["90_trees.html", "slides/90_trees.html"])
def test_the_page_and_the_deck_have_the_title_the_code_the_pictures_and_the_table(site, page, name):
    open_page(page, site / name)
    lesson = page.locator("article, .slides")
    assert [title.rstrip("#") for title in lesson.locator("h1").all_text_contents()] == ["Trees | forests"]
    assert "import pandas" in lesson.text_content() and "# A comment is no title." in lesson.text_content()
    assert lesson.locator("img").evaluate_all("all => all.map((image) => image.naturalWidth)") == [700] * 3
    assert target(lesson.locator("a", has_text="this table")).read_bytes() == TABLE
    assert lesson.locator("a", has_text="More").get_attribute("href") == "https://example.org/leaf"
    assert page.evaluate(BROKEN_MATHS) == []
    assert not list(site.rglob("unlinked.csv"))


def test_without_slide_types_each_heading_and_cell_gets_a_slide_on_which_it_fits(site, page):
    open_page(page, site / "slides/90_trees.html")
    page.wait_for_function("Reveal.isReady()")
    headings = page.locator("section :is(h1, h2)").all_text_contents()
    assert headings == ["Trees | forests"] * 3 + ["Data"] + ["Leaves"] * 4
    for _ in headings:
        assert [problem for problem in page.evaluate(MEASURE)["problems"] if " too " in problem] == []
        page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.isLastSlide()")
