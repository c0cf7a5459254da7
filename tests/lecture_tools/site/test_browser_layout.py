"""Sliders, long formulas and folded code, on a phone and on a slide. The lesson is made for this purpose."""

import io
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from lecture_engine import resources
from lecture_tools.cli import main
from lecture_tools.notebook.execute import running_kernel
from tests.helpers.browser import browser, open_page, page, strict_page  # noqa: F401

pytestmark = [pytest.mark.site, pytest.mark.browser]

# ruff: noqa: F811

LONG = " + ".join(f"x_{{{n}}}" for n in range(16))
SQUARE = """# Draw a square, and name it by `words`; 2 < 3.
from lecture_lib import plots, slider
def square(words=1):
    one_region = lambda X: numpy.zeros(len(X), int)
    return plots.plane([[-1, -1], [1, 1]], [0, 1], one_region, title=" ".join(["word"] * words))
slider(square, words=[1, 9])"""
PANELS = """import matplotlib.pyplot as plt
def panels(height=1):
    _, (fixed, moving) = plt.subplots(1, 2, figsize=(10, 4.6), dpi=100)
    moving.bar(0, height)
slider(panels, height=[1, 2])"""


def lesson():
    slide = {"slideshow": {"slide_type": "slide"}}
    playground = "## Playground\n\n" + "Move the slider, and watch the picture. " * 4
    cells = [
        new_markdown_cell("# 00 · Layout", metadata=slide),
        new_code_cell("import numpy"),
        new_markdown_cell(playground, metadata=slide),
        new_code_cell(SQUARE, metadata={"jupyter": {"source_hidden": True}}),
        new_markdown_cell("## Two panels", metadata=slide),
        new_code_cell(PANELS),
        new_markdown_cell(f"## Sums\n\n$${LONG}$$\n\nIn a line: ${LONG}$.", metadata=slide),
    ]
    notebook = new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
    client = NotebookClient(notebook)
    with running_kernel(client, Path()):
        for number, cell in enumerate(notebook.cells):
            client.execute_cell(cell, number)
    return notebook


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root, real = tmp_path_factory.mktemp("layout"), resources.bundled
    course = root / "notebooks"
    for file in root / "docs/classifiers.md", course / "glossary.md":
        file.parent.mkdir()
        file.write_bytes(b"# Manual")
    nbformat.write(lesson(), course / "00_layout.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resources, "bundled", lambda name: course if name == "notebooks" else real(name))
        assert main(["site", "--out", str(root / "site")]) == 0
    return root / "site"


@pytest.fixture
def phone(browser):
    with strict_page(browser, 375, 667, is_mobile=True, has_touch=True) as page:
        yield page


def is_drawn(picture):
    """For each pixel, whether it is not white."""
    return np.asarray(picture.convert("RGB")).min(axis=2) < 235


@pytest.mark.parametrize("size", [{"width": 375, "height": 667}, {"width": 667, "height": 375}])
@pytest.mark.slow
def test_on_a_phone_a_slider_and_its_whole_picture_are_in_sight_together(site, phone, size):
    phone.set_viewport_size(size)
    open_page(phone, site / "00_layout.html")
    sliders, pictures = phone.locator(".sliders input").all(), phone.locator(".plot img").all()
    assert len(sliders) == len(pictures) == 2
    for slider, picture in zip(sliders, pictures):
        slider.evaluate("slider => slider.scrollIntoView({behavior: 'instant'})")
        expect(slider).to_be_in_viewport(ratio=0.99)
        expect(picture).to_be_in_viewport(ratio=0.99)


def test_a_square_playground_fills_most_of_the_slides_height(site, page):
    open_page(page, site / "slides/00_layout.html")
    page.wait_for_function("Reveal.isReady()")
    page.evaluate("Reveal.slide(1)")
    drawn = is_drawn(Image.open(io.BytesIO(page.locator(".present .plot").screenshot())))
    assert np.median(drawn.sum(axis=1)) > 380  # Most rows cross the square.
    text, picture = (page.locator(f".present {part}").bounding_box() for part in ("p", ".plot"))
    assert text["x"] + text["width"] < picture["x"]


def test_the_white_sides_go_but_the_widest_frame_stays_whole(site, page):
    open_page(page, site / "00_layout.html")
    image = page.locator(".plot img").first
    stored_width = image.evaluate("image => image.naturalWidth")
    page.get_by_role("slider").first.press("End")
    frame = Image.open(url2pathname(urlsplit(image.get_attribute("src")).path))
    columns = np.flatnonzero(is_drawn(frame).any(axis=0))
    assert frame.width == stored_width < 650
    assert columns[0] > 4 and columns[-1] < frame.width - 4


@pytest.mark.parametrize("place", ["div.math", "span.math"])
def test_on_a_phone_a_long_formula_stays_readable_and_scrolls_to_its_end(site, phone, place):
    open_page(phone, site / "00_layout.html")
    formula = phone.locator(f"{place} mjx-container > svg")
    assert formula.bounding_box()["width"] > 0.74 * formula.evaluate("svg => svg.width.baseVal.value") > 375
    assert formula.bounding_box()["x"] >= 0
    formula.locator("..").hover()
    phone.mouse.wheel(2000, 0)
    at_its_end = "svg => svg.getBoundingClientRect().right <= 375"
    phone.wait_for_function(at_its_end, arg=formula.element_handle())
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_label_of_folded_code_shows_a_name_as_code(site, page):
    open_page(page, site / "00_layout.html")
    label = page.locator(".tag_hide-input summary")
    for verb in "Show", "Hide":
        assert label.inner_text() == f"{verb} the code: Draw a square, and name it by words; 2 < 3."
        expect(label.locator("code:visible")).to_have_text("words")
        label.click()
