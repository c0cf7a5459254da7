"""`lecture start` in a real browser, as a learner and a teacher use it."""

import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from lecture_tools.notebook import files
from tests.helpers.browser import chromium
from tests.lecture_tools.learner.learner import Learner, drag, grab, run_all, write_cells

pytestmark = pytest.mark.browser

LESSON = "02_nearest_neighbors.ipynb"
SHEET = "exercises/02_nearest_neighbors_exercises.ipynb"
PLAYGROUND = """import pathlib, time
from lecture_lib import plots, slider

drawn = []

def playground(a=0, b=0, c=0, d=0):
    drawn.append(a)
    while a and pathlib.Path("hold").exists():
        time.sleep(0.05)
    tall = plots.Panel(f"a = {a} after {len(drawn)} drawings", "", lambda axes: None, size=(6, 8))
    return plots.Picture(tall)

slider(playground, a=range(100), b=range(9), c=range(9), d=range(9))"""


@pytest.fixture(scope="module")
def learner(tmp_path_factory):
    with chromium() as browser:
        window = browser.new_context(viewport={"width": 1280, "height": 720})  # one cache for all pages
        learner = Learner(tmp_path_factory.mktemp("learner"), window)
        with learner.working() as learner.first_address:
            yield learner
        assert learner.outside == []


@pytest.fixture(scope="module")
def lesson(learner):
    """Lesson 02 after Run All, which fails here if any cell does."""
    run_all(page := learner.open(LESSON))
    return page


def open_new(learner, name, cells):
    write_cells(learner.course / name, cells)
    return learner.open(name)


def test_start_opens_lesson_00_and_asks_nothing_of_the_internet(learner):
    page = learner.visit(learner.first_address)
    expect(page.locator(".jp-Notebook h1")).to_contain_text("00 · Start here")
    config = json.loads(page.locator("#jupyter-config-data").text_content())
    assert config["news"]["disabled"] and config["extensionManager"]["can_install"] is False
    assert learner.outside == []
    page.close()


def test_a_wrong_answer_on_a_sheet_shows_its_hint(learner):
    sheet = nbformat.read(learner.course / SHEET, 4)
    answer = next(cell for cell in sheet.cells if "def l1_distances(" in cell.source)
    answer.source = "def l1_distances(X, x):\n    return np.abs(X - x).reshape(len(X), -1).sum(axis=1)"
    nbformat.write(sheet, learner.course / SHEET)
    run_all(page := learner.open(SHEET))
    expect(page.locator(".jp-OutputArea-output", has_text="l1_distances").first).to_contain_text("wrap")
    page.close()


def test_a_folded_answer_shows_nothing_until_it_is_clicked_or_run(learner):
    cells = [
        new_code_cell(
            f"# Work it out.\nimport time; time.sleep(1); print({n} * 111)",
            outputs=[new_output("stream", text=f"{n * 111}\n")],
            metadata={"jupyter": {"outputs_hidden": True, "source_hidden": n > 7}},
        )
        for n in (7, 8, 9)
    ]
    page = open_new(learner, "predict.ipynb", cells)

    def answers():
        return re.findall("777|888|999", page.locator(".jp-Notebook").inner_text())

    expect(page.locator(".jp-OutputPlaceholder:visible")).to_have_count(3)
    expect(page.locator(".jp-InputPlaceholder:visible")).to_have_text(["# Work it out."] * 2)
    label = "text => getComputedStyle(text, '::before').content"
    assert "Show the code" in page.locator(".jp-InputPlaceholder .jp-PlaceholderText").first.evaluate(label)
    assert answers() == []
    page.locator(".jp-OutputPlaceholder .jp-Placeholder-content").nth(1).click()
    page.locator(".jp-OutputArea-output:visible").wait_for()
    assert answers() == ["888"]
    run_all(page)
    expect(page.locator(".jp-OutputArea-output:visible")).to_have_text(["777", "888", "999"])
    page.close()


def test_a_long_label_of_folded_code_stays_inside_its_cell(learner):
    cell = new_code_cell(f"# {'Draw a picture. ' * 12}\npass", metadata={"jupyter": {"source_hidden": True}})
    page = open_new(learner, "label.ipynb", [cell])
    label = page.locator(".jp-InputPlaceholder .jp-PlaceholderText")
    right_end = """text => {
        const range = document.createRange();
        range.selectNodeContents(text);
        return range.getBoundingClientRect().right - text.closest(".jp-Cell").getBoundingClientRect().right;
    }"""
    assert label.evaluate(right_end) <= 0
    page.close()


def test_a_playground_fits_the_window_and_follows_a_drag_without_a_queue(learner):
    run_all(page := open_new(learner, "playground.ipynb", [new_code_cell(PLAYGROUND)]))
    slider = page.locator(".lecture-slider")
    picture = slider.locator("img")
    picture.wait_for()
    slider.evaluate("element => element.scrollIntoView({block: 'center'})")
    expect(slider).to_be_in_viewport(ratio=1)

    box = grab(page, slider)
    page.mouse.move(box["x"] + 20, box["y"])
    expect(picture).to_have_attribute("alt", re.compile(r"^a = [1-9]\d* after 2 drawings"))
    (learner.course / "hold").touch()  # The next drawing takes as long as all of these moves.
    page.mouse.move(box["x"] + 200, box["y"], steps=60)
    expect(slider.locator(".widget-readout").first).to_have_text("99")
    (learner.course / "hold").unlink()
    expect(picture).to_have_attribute("alt", re.compile(r"^a = 99 after [34] drawings"))
    page.mouse.up()
    page.close()


def test_after_run_all_a_slider_changes_the_picture(lesson):
    drag(lesson, lesson.locator(".lecture-slider").first)


def test_no_lesson_has_a_slide_type_that_the_live_deck_loses():
    lost = {
        path.name
        for path in files.lessons()
        for cell in nbformat.read(path, 4).cells
        if cell.metadata.get("slideshow", {}).get("slide_type") in ("subslide", "-")
    }
    assert not lost, "jupyterlab-deck 0.2 loses such cells: use 'slide' for 'subslide', and no type for '-'"


@pytest.mark.slow
def test_the_right_arrow_walks_a_live_deck_that_fits_the_screen(lesson, learner):
    cells = nbformat.read(learner.course / LESSON, 4).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    lesson.locator(".jp-Notebook h1").click()
    lesson.locator("[data-command='deck:toggle']").click()
    lesson.locator(".jp-Deck").wait_for()
    lesson.wait_for_timeout(1500)  # jupyterlab-deck folds the side bars away a second later
    for number in (n for n, kind in enumerate(kinds, 1) if kind not in ("skip", "notes")):
        cell, where = lesson.locator(".jp-Notebook .jp-Cell").nth(number - 1), f"{LESSON}, cell {number}"
        expect(cell, f"{where} is not shown").to_have_class(re.compile("jp-deck-mod-visible"))
        expect(cell, f"{where} is cut off").to_be_in_viewport(ratio=0.99, timeout=20_000)
        expect(cell).to_have_css("opacity", "1")
        if number < len(cells):  # or the next key would seem to do nothing
            expect(lesson.locator(".jp-Notebook .jp-Cell").nth(number)).to_have_css("opacity", "0")
        if re.search(r"(?m)^slider\(", cells[number - 1].source):
            drag(lesson, cell)
            position = cell.locator(".widget-readout").first.text_content()
            lesson.keyboard.press("PageDown")  # as a presenter's remote does
            expect(cell).not_to_have_class(re.compile("jp-mod-active"))
            expect(cell.locator(".widget-readout").first).to_have_text(position)
        else:
            lesson.keyboard.press("ArrowRight")
    lesson.keyboard.press("Shift+Escape")
    expect(lesson.locator(".jp-Deck")).to_have_count(0)
