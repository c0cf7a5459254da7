"""Every deck at 1280×720, opened from file:// and walked with the right arrow. No lesson is run."""

import ast
import itertools
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat import from_dict
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lecture_tools.notebook import files
from lecture_tools.site import build_site, cells, slides
from tests.helpers.browser import BROKEN_MATHS, browser, open_page, page  # noqa: F401
from tests.helpers.lesson_sample import sample_or_slow

pytestmark = [pytest.mark.site, pytest.mark.browser]

# ruff: noqa: F811

LESSONS = {path.stem: files.read_notebook(path) for path in files.lessons()}
MEASURE = Path(__file__).with_name("measure_slide.js").read_text(encoding="utf-8")
WALK = f"""() => {{
    const measure = {MEASURE};
    const steps = [measure()];
    while (steps.length < 500 && !(Reveal.isLastSlide() && !Reveal.availableFragments().next)) {{
        document.body.dispatchEvent(new KeyboardEvent("keydown", {{ keyCode: 39, bubbles: true }}));
        steps.push(measure());
    }}
    return steps;
}}"""


def frames_of(cell):
    """The cell's sliders, by the names of the arguments in its call. The picture keeps its whole width."""
    call = ast.parse(cell.source).body[-1].value
    controls = [{"name": argument.arg, "labels": ["0", "1"], "start": 0} for argument in call.keywords]
    return from_dict({"controls": controls, "margin": 0})


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    out = tmp_path_factory.mktemp("decks")
    for lesson in LESSONS.values():
        for cell in filter(cells.has_slider, lesson.cells):
            cell.metadata.frames = frames_of(cell)
    build_site.write_decks({Path(name): lesson for name, lesson in LESSONS.items()}, out)
    return out / "slides"


def open_deck(page, decks, lesson):
    open_page(page, decks / f"{lesson}.html")
    page.wait_for_function("Reveal.isReady()")


def belongs_on_a_slide(cell):
    if cell.metadata.get("slideshow", {}).get("slide_type") in ("skip", "notes"):
        return False
    if cell.cell_type == "code":
        return bool(cell.outputs) or not cells.is_hidden(cell)
    return bool(re.sub(r"(?m)^#+ .*", "", cell.source).strip())


def early_answers(lesson, steps):
    """The cells that answer a Predict question and show no later than it does."""
    first_seen = {}
    for time, step in enumerate(steps):
        for part in step["shown"]:
            if not part["code"] or cells.is_hidden(lesson.cells[part["cell"] - 1]):
                first_seen.setdefault(part["cell"], time)
    asked = 0
    for number, cell in enumerate(lesson.cells, 1):
        if "**Predict.**" in cell.source:
            asked = first_seen.get(number, asked)
        if cells.is_answer(cell) and first_seen.get(number, len(steps)) <= asked:
            yield number


@pytest.mark.parametrize("lesson", sample_or_slow(LESSONS))
def test_each_key_shows_something_new_that_fits_and_no_answer_comes_early(decks, page, lesson):
    open_deck(page, decks, lesson)
    assert page.evaluate(BROKEN_MATHS) == []
    steps = page.evaluate(WALK)
    for before, step in itertools.pairwise(steps):
        if (before["number"], before["shown"]) == (step["number"], step["shown"]):
            step["problems"].append("a key that shows nothing")
    faults = {
        f"slide {s['number']}, cells {s['cells']}: {fault}": 0 for s in steps for fault in s["problems"]
    }
    assert not faults, "\n".join([f"{lesson} (cells count from 1)", *faults])
    assert list(early_answers(LESSONS[lesson], steps)) == []
    shown = {part["cell"] for step in steps for part in step["shown"]}
    assert shown == {n for n, cell in enumerate(LESSONS[lesson].cells, 1) if belongs_on_a_slide(cell)}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("<p>line</p>" * 20, "too tall"),
        ("<p style='font-size: 16px'>small</p>", "text of 16 px"),
        ("<mjx-container display></mjx-container>", "a formula with no sentence"),
    ],
)
def test_a_bad_slide_is_noticed(decks, page, content, problem):
    open_deck(page, decks, next(iter(LESSONS)))
    page.keyboard.press("ArrowRight")
    fill = """(slide, content) => slide.innerHTML = `<div class="cell">${content}</div>`"""
    page.locator(".present .content").evaluate(fill, content)
    assert problem in " ".join(page.evaluate(MEASURE)["problems"])


def test_an_answer_waits_for_a_key(decks, page):
    open_deck(page, decks, "02_nearest_neighbors")
    page.keyboard.press("End")
    expect(page.locator(".present .question")).to_be_visible()
    expect(page.locator(".present .answer")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".present .answer")).to_be_visible()


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_handout_has_every_written_answer_once(decks, lesson):
    deck = BeautifulSoup((decks / f"{lesson}.html").read_bytes(), "html.parser")
    texts = [cell for cell in LESSONS[lesson].cells if cell.cell_type == "markdown"]
    written = sum(cell.source.count("<details>") for cell in texts if cells.slide_type(cell) != "skip")
    assert len(deck.select(".frame .answer")) == written


def test_the_handout_repeats_the_whole_question_in_one_box(decks, page):
    def text(source, kind, *tags):
        return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}, "tags": list(tags)})

    lesson = [
        text("# Title", "slide"),
        text("## Shapes\n\n**Predict.** Here are two:\n\n- a ring\n- islands\n\nWhich is harder?", "slide"),
        text("<details><summary>What happened</summary>\n\nThe ring.\n\n</details>", "notes", "reveal"),
    ]
    (decks / "shapes.html").write_text(slides.deck(new_notebook(cells=lesson), "shapes"), encoding="utf-8")
    open_deck(page, decks, "shapes")
    page.emulate_media(media="print")
    expect(page.locator(".handout-page .content")).to_have_text(
        "Predict. Here are two: a ring islands Which is harder? What happened The ring.", use_inner_text=True
    )
    parts = page.locator(".handout-page .cell > :is(p, ul)")
    colors = parts.evaluate_all("parts => parts.map(part => getComputedStyle(part).backgroundColor)")
    assert len(colors) == 3 and len(set(colors)) == 1


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_a_deck_prints_one_slide_to_a_page_with_its_answers(decks, page, query):
    page.goto((decks / "06_linear_templates.html").as_uri() + query + "#/5")
    page.evaluate("MathJax.startup.promise")
    page.wait_for_function("Reveal.isReady()")
    expect(page.locator(".handout-page:visible")).to_have_count(0)
    count = page.evaluate("Reveal.getTotalSlides()") + page.locator(".handout-page").count()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == count
    page.emulate_media(media="print")
    assert page.locator(".answer:visible").count() == page.locator(".frame .answer").count() > 0
    expect(page.locator(".handout-page").first).to_contain_text("Predict.")
    expect(page.locator(".handout-page .answer").first).to_be_visible()
    assert page.locator(".notes:visible").count() == 0
