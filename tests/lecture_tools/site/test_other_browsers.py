"""One lesson's page, deck and problems, and a printed exam, in Firefox and in WebKit."""

import re
import shutil
import zlib
from pathlib import Path

import pytest

from lecture_engine import resources
from lecture_tools.cli import main
from lecture_tools.notebook import files
from lecture_tools.quiz import draws
from lecture_tools.site import slides
from tests.helpers import other_browsers
from tests.helpers.browser import BROKEN_MATHS
from tests.helpers.other_browsers import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.site, pytest.mark.browser]

LESSON = "11_limited_order_dependency"
MEASURE = Path(__file__).with_name("measure_slide.js").read_text(encoding="utf-8")
RIGHT_ARROW = "\ue014"  # WebDriver's code for it
A4, LETTER = (21, 29.7), (21.59, 27.94)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    root, real = tmp_path_factory.mktemp("course"), resources.bundled
    shutil.copytree(files.course_folder(), root / "notebooks")
    shutil.copytree(files.course_folder().with_name("docs"), root / "docs")
    for notebook in list(root.rglob("[0-9]*.ipynb")):
        if not notebook.name.startswith(LESSON):
            notebook.unlink()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resources, "bundled", lambda name: root / name if name == "notebooks" else real(name))
        assert main(["site", "--out", str(out)]) == 0
    return out


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    out = tmp_path_factory.mktemp("exam")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(draws, "BANK_SIZE", 1)
        assert main(["quiz", "08", "16", "--seed", "1", "--out", str(out)]) == 0
    return out


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def other(request, tmp_path_factory):
    with getattr(other_browsers, request.param)(tmp_path_factory.mktemp("home")) as browser:
        browser.resize(1280, 720)
        yield browser


def text_of(browser, selector):
    return browser.evaluate("(selector) => document.querySelector(selector).textContent", selector)


def count(browser, selector):
    return browser.evaluate("(selector) => document.querySelectorAll(selector).length", selector)


def test_a_lesson_has_its_formulas_and_its_slider_moves(site, other):
    other.open(site / "index.html")
    assert count(other, f"article a[href='{LESSON}.html']") == 1
    other.open(site / f"{LESSON}.html")
    assert count(other, "mjx-container > svg") > 20 and other.evaluate(BROKEN_MATHS) == []
    start = text_of(other, ".sliders b")
    other.evaluate("() => document.querySelector('.sliders input').focus()")
    other.press(RIGHT_ARROW)
    wait_for(lambda: text_of(other, ".sliders b") != start)
    decoded = """() => {
        const image = document.querySelector(".sliders + .plot img");
        return image.decode().then(() => image.src);
    }"""
    assert other.evaluate(decoded).endswith(".webp")


def test_every_slide_of_a_deck_fits(site, other):
    other.open(site / f"slides/{LESSON}.html")
    wait_for(lambda: other.evaluate("() => Reveal.isReady()"))
    assert other.evaluate(BROKEN_MATHS) == []
    other.press(RIGHT_ARROW)
    wait_for(lambda: other.evaluate("() => Reveal.getIndices().h") == 1)
    for slide in range(count(other, ".slides > section")):
        other.evaluate("(slide) => Reveal.slide(slide, 0, 99)", slide)
        assert other.evaluate(MEASURE)["problems"] == [], f"slide {slide + 1}"


def test_an_output_that_just_fits_on_a_slide_stays_on_one_line(site, other):
    other.open(site / f"slides/{LESSON}.html")
    height = """(html) => {
        const content = document.querySelector(".content");
        content.closest("section").classList.remove("cover");
        content.innerHTML = html;
        return content.firstChild.offsetHeight;
    }"""
    for columns in range(70, 87):
        line = "x" * (columns - 2) + " x"
        assert other.evaluate(height, slides.listing("output", line, line)) < 50, columns


def test_practice_shows_a_solution_and_keeps_the_score(site, other):
    other.open(site / "practice.html", "?lessons=11")
    wait_for(lambda: count(other, "#practice-text h2"))
    other.evaluate("() => document.getElementById('practice-solve').click()")
    wait_for(lambda: "Read more" in text_of(other, "#practice-solution"))
    wait_for(lambda: other.evaluate(BROKEN_MATHS) == [])
    other.open(site / "index.html")
    other.open(site / "practice.html", "?lessons=11")
    wait_for(lambda: "0 of 1" in text_of(other, "#practice-score"))


def test_the_key_has_real_fractions(exam, other):
    other.open(exam / "private/key.html")
    are_stacked = """() => [...document.querySelectorAll("mfrac")].map(({children: [above, below]}) =>
        above.getBoundingClientRect().bottom <= below.getBoundingClientRect().top + 1)"""
    assert set(other.evaluate(are_stacked)) == {True}


def test_a_paper_is_dealt_to_numbered_pages_that_hold_their_problems(exam, other):
    other.open(exam / "hand-out/paper-A.html")
    heights = other.evaluate("() => [...document.querySelectorAll('.page')].map((page) => page.offsetHeight)")
    assert len(heights) > 2 and max(heights) / 96 * 25.4 < 245
    assert count(other, ".page > .problem") == count(other, ".problem")
    last_name_line = text_of(other, ".page:last-child .student")
    assert "Paper A" in last_name_line and f"page {len(heights)} of {len(heights)}" in last_name_line


@pytest.mark.parametrize("size", [A4, LETTER])
def test_firefox_prints_each_page_of_a_paper_on_one_sheet(exam, tmp_path, size):
    """WebKit's driver cannot print."""
    with other_browsers.firefox(tmp_path) as firefox:
        firefox.open(exam / "hand-out/paper-A.html")
        assert pages_in(firefox.pdf(*size)) == count(firefox, ".page")


def pages_in(pdf):
    """Firefox compresses the list of pages."""
    streams = re.findall(rb"(?s)/Type /ObjStm.*?stream\n(.*?)\nendstream", pdf)
    return len(re.findall(rb"/Type\s*/Page\b", pdf + b"".join(map(zlib.decompress, streams))))
