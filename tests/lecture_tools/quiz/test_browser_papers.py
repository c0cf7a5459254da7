"""The exams of docs/exams.md in a browser, at the width of a printed page."""

import re
import shlex
from pathlib import Path

import pytest

from lecture_tools.cli import main
from lecture_tools.quiz import draws
from tests.helpers.browser import browser, open_page, strict_page  # noqa: F401

pytestmark = pytest.mark.browser

# ruff: noqa: F811

EXAMS = (Path(__file__).parents[3] / "docs" / "exams.md").read_text(encoding="utf-8")
# In pixels: the width of A4, which is the narrower page, and the height within the margins of Letter.
WIDTH, HEIGHT = round(210 / 25.4 * 96), round(247 / 25.4 * 96)
TOO_HIGH = """(limit) => [...document.querySelectorAll(".page .problem, .answers")]
    .filter((block) => block.offsetHeight > limit)
    .map((block) => block.querySelector("h1, h2").textContent)"""


@pytest.mark.parametrize("exam", ["midterm", "final"])
def test_each_problem_and_each_table_of_answers_fits_on_one_page(exam, browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(draws, "BANK_SIZE", 1)
    (command,) = re.findall(rf"(?m)^lecture (quiz .* --out out/{exam}\b.*)", EXAMS)
    assert main([*shlex.split(command), "--seed", "1"]) == 0
    with strict_page(browser, WIDTH, HEIGHT) as page:
        page.emulate_media(media="print")
        for name in "hand-out/paper-A.html", "hand-out/paper-B.html", "private/key.html":
            open_page(page, tmp_path / "out" / exam / name)
            assert page.locator(".problem").count() > 5
            assert page.evaluate(TOO_HIGH, HEIGHT) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH
        open_page(page, tmp_path / "out" / exam / "hand-out/paper-A.html")
        pages = page.locator(".page")
        assert pages.count() == page.locator(".page > .student").count() > 2
        assert f"page 2 of {pages.count()}" in pages.nth(1).locator(".student").inner_text()
        for paper_size in "A4", "Letter":  # No page may run over onto one that has no line for the name.
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper_size))) == pages.count()


def test_short_options_share_a_line_and_long_ones_have_a_line_each(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(draws, "BANK_SIZE", 1)
    kinds = ["04:choose_k", "10:border_shape", "12:where_the_zeros_are"]
    assert main(["quiz", *kinds, "--seed", "1", "--out", str(tmp_path / "quiz")]) == 0
    with strict_page(browser, WIDTH, HEIGHT) as page:
        page.emulate_media(media="print")
        open_page(page, tmp_path / "quiz" / "hand-out/paper-A.html")
        options_and_lines = page.evaluate(
            """[...document.querySelectorAll(".options")].map(({children}) =>
                [children.length, new Set([...children].map((option) => option.offsetTop)).size])"""
        )
    assert options_and_lines == [[5, 1], [5, 5], [4, 4]]


def test_four_pictures_in_one_are_printed_large_enough_to_read(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(draws, "BANK_SIZE", 1)
    assert main(["quiz", "14:which_classifier", "--seed", "1", "--out", str(tmp_path / "quiz")]) == 0
    with strict_page(browser, WIDTH, HEIGHT) as page:
        page.emulate_media(media="print")
        open_page(page, tmp_path / "quiz" / "hand-out/paper-A.html")
        millimeters = page.locator("img").bounding_box()["height"] / 96 * 25.4
        assert millimeters == pytest.approx(100, abs=1)
        assert page.evaluate(TOO_HIGH, HEIGHT) == []
