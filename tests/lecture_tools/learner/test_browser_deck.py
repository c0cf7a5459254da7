"""The live deck in a real JupyterLab: a stray click neither moves the slide nor costs a key."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from tests.helpers.browser import chromium
from tests.lecture_tools.learner.learner import Learner, write_cells

pytestmark = pytest.mark.browser

TITLE, CODE, STEP, QUESTION, LONG = 1, 2, 3, 4, 5  # positions of cells
ACTIVE = re.compile("jp-mod-active")
SOON = 20_000  # milliseconds
EDGES = {
    "top left corner": (5, 5),
    "top edge": (640, 5),
    "above the text": (640, 120),
    "left margin": (5, 370),
    "right margin": (1275, 370),
    "below the text": (640, 600),
    "near the bottom edge": (640, 690),
    "bottom edge": (640, 714),
    "between the arrow buttons": (1275, 715),
}


def on_slide(cell, slide_type):
    cell.metadata.slideshow = {"slide_type": slide_type}
    return cell


@pytest.fixture(scope="module")
def presenting(tmp_path_factory):
    home = tmp_path_factory.mktemp("teacher")
    cells = [
        on_slide(new_markdown_cell("# A deck"), "slide"),
        on_slide(new_markdown_cell("## Title\n\nEvery first letter stays in view."), "slide"),
        on_slide(new_code_cell("print(1)", outputs=[new_output("stream", text="1\n")]), "fragment"),
        on_slide(new_markdown_cell("A later step."), "fragment"),
        on_slide(new_markdown_cell("<details><summary>Why?</summary>Because.</details>"), "slide"),
        on_slide(new_markdown_cell("A long slide.\n\n" * 30 + "Its end."), "slide"),
    ]
    write_cells(home / "originals/00_deck.ipynb", cells)
    with chromium() as browser:
        window = browser.new_context(viewport={"width": 1280, "height": 720})
        teacher = Learner(home, window, home / "originals")
        with teacher.working() as address:
            page = teacher.visit(address)
            page.locator(".jp-Notebook h1").click()
            page.locator("[data-command='deck:toggle']").click()
            page.locator(".jp-Deck").wait_for()
            page.wait_for_timeout(1500)  # jupyterlab-deck folds the side bars away a second later
            yield page


def cell(page, position):
    return page.locator(".jp-Notebook .jp-Cell").nth(position)


def go_to(page, position):
    cell(page, position).focus()
    expect(cell(page, position)).to_have_class(ACTIVE)


def click_right_half(page, element):
    box = element.bounding_box()
    page.mouse.click(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2)


def expect_steps_on_and_back(page, position, key="ArrowRight"):
    expect(cell(page, position)).to_have_class(ACTIVE, timeout=SOON)
    page.keyboard.press(key)
    expect(cell(page, position + 1)).to_have_class(ACTIVE, timeout=SOON)
    page.keyboard.press("ArrowLeft")
    expect(cell(page, position)).to_have_class(ACTIVE, timeout=SOON)
    assert shifted_sideways(page) == []


def shifted_sideways(page):
    return page.evaluate(
        "[...document.querySelectorAll('*')].filter(e => e.scrollLeft).map(e => e.className)"
    )


@pytest.mark.parametrize("key", ["ArrowRight", "PageDown", "Space"])
@pytest.mark.parametrize("place", EDGES)
def test_a_click_around_the_slide_costs_no_key(presenting, place, key):
    go_to(presenting, CODE)
    presenting.mouse.click(*EDGES[place])
    expect_steps_on_and_back(presenting, CODE, key)


@pytest.mark.parametrize(
    ("position", "part"),
    [(TITLE, "h2"), (CODE, ".cm-editor"), (CODE, ".jp-OutputArea"), (STEP, "p")],
    ids=["beside an earlier step", "beside the code", "beside its output", "on a step that is not shown yet"],
)
def test_a_click_on_a_blank_place_within_the_slide_costs_no_key(presenting, position, part):
    go_to(presenting, CODE)
    click_right_half(presenting, cell(presenting, position).locator(part))
    expect_steps_on_and_back(presenting, CODE)


@pytest.mark.parametrize("key", ["ArrowRight", "PageDown", "Space"])
def test_the_keys_go_on_after_the_arrow_button(presenting, key):
    go_to(presenting, TITLE)
    presenting.locator(".jp-deck-mod-direction-forward").click()
    expect_steps_on_and_back(presenting, CODE, key)


def test_a_folded_answer_opens_and_code_can_be_edited(presenting):
    go_to(presenting, QUESTION)
    presenting.locator("summary", has_text="Why?").click()
    expect(presenting.locator("details[open]", has_text="Because.")).to_be_visible()
    expect_steps_on_and_back(presenting, QUESTION)

    go_to(presenting, CODE)
    cell(presenting, CODE).get_by_text("print").click()
    for key in "End", "ArrowLeft", "Space", "Escape":
        presenting.keyboard.press(key)
    expect(cell(presenting, CODE).locator(".cm-content")).to_have_text("print(1 )")
    expect_steps_on_and_back(presenting, CODE)


def test_the_wheel_scrolls_a_long_slide_down_but_never_sideways(presenting):
    go_to(presenting, LONG)
    presenting.mouse.move(640, 300)
    presenting.mouse.wheel(0, 3000)
    expect(presenting.locator("p", has_text="Its end.")).to_be_in_viewport(timeout=SOON)
    presenting.mouse.move(640, 400)
    presenting.mouse.wheel(300, -3000)
    expect(presenting.locator("p", has_text="Its end.")).not_to_be_in_viewport(timeout=SOON)
    assert shifted_sideways(presenting) == []
