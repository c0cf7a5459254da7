"""The real course's site and slides, opened from file:// in a browser."""

import base64
import io
import json
import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

import lecture_lib
from lecture_tools.cli import main
from lecture_tools.notebook import files
from lecture_tools.site import cells, slider_frames
from tests.helpers.browser import BROKEN_MATHS, browser, open_page, page, strict_page  # noqa: F401
from tests.helpers.lesson_sample import is_in_sample

pytestmark = [pytest.mark.site, pytest.mark.browser]

# ruff: noqa: F811

LESSONS = [path.stem for path in files.lessons()]
MOVING = "09_naive_bayes"  # To save time, only this lesson's sliders are drawn.


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    render = slider_frames.render

    def render_few(lessons, site):
        render({path: lesson for path, lesson in lessons.items() if path.stem == MOVING}, site)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(slider_frames, "render", render_few)
        assert main(["site", "--out", str(out), "--solutions"]) == 0
    return out


def cells_of(lesson):
    return nbformat.read(files.course_folder() / f"{lesson}.ipynb", 4).cells


def figures(lesson):
    outputs = (output.get("data", {}) for cell in cells_of(lesson) for output in cell.get("outputs", []))
    return [data["text/plain"] for data in outputs if "image/png" in data]


def test_no_link_is_dead(site):
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.rglob("*.html")}
    pages = {path: soup for path, soup in pages.items() if "_static" not in path.parts}
    anchors = {path: {"", *(tag["id"] for tag in soup(id=True))} for path, soup in pages.items()}
    dead = set()
    for path, soup in pages.items():
        for tag in soup.select("[href], [src]"):
            link = tag.get("href") or tag.get("src")
            url = urlsplit(urljoin(path.as_uri(), link))
            if url.scheme != "file":
                continue
            target = Path(url2pathname(url.path))
            found = target.is_file() and target.is_relative_to(site)
            if not found or (target in anchors and unquote(url.fragment) not in anchors[target]):
                dead.add(f"{path.relative_to(site)}: {link}")
    assert len(pages) > 2 * len(LESSONS) and sorted(dead) == []


def test_no_file_names_a_folder_of_this_machine(site):
    folders = [
        Path(lecture_lib.__file__).parents[1],
        Path(sys.prefix, "lib"),
        Path(tempfile.gettempdir(), "tmp"),
        site,
    ]
    for path in filter(Path.is_file, site.rglob("*")):
        content = path.read_bytes()
        assert [folder for folder in folders if bytes(folder) in content] == [], path.name


# The size of the most shrunken formula, and how far the widest one leaves the screen.
FORMULA_FIT = """() => {
    document.querySelectorAll("article details").forEach((fold) => (fold.open = true));
    const formulas = [...document.querySelectorAll("article mjx-container > svg:not(table *)")];
    const scales = formulas.map((svg) => svg.getBoundingClientRect().width / svg.width.baseVal.value);
    const ends = formulas.map((formula) => formula.parentElement.getBoundingClientRect().right);
    return [Math.min(1, ...scales), Math.max(0, ...ends.map((end) => end - innerWidth))];
}"""
# The least contrast, as WCAG counts it, between the text of the given parts and what lies behind them.
CONTRAST = """(parts) => {
    const light = (color) => color.match(/[\\d.]+/g).slice(0, 3).reduce(
        (sum, value, i) => sum + [0.2126, 0.7152, 0.0722][i] * (value / 255) ** 2.2, 0.05);
    const behind = (part) => {
        const color = getComputedStyle(part).backgroundColor;
        return color.startsWith("rgba") ? behind(part.parentElement) : color;
    };
    const ratios = parts.map((part) => light(getComputedStyle(part).color) / light(behind(part)));
    return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.mark.parametrize("sample", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_on_a_phone_every_page_shows_its_maths_and_describes_its_figures(site, page, sample):
    page.set_viewport_size({"width": 375, "height": 667})
    formulas, misfits = 0, {}
    for path in [*site.glob("*.html"), *site.glob("solutions/*.html")]:  # a solution holds all of its sheet
        if is_in_sample(path.name) != sample:
            continue
        open_page(page, path)
        assert page.evaluate(BROKEN_MATHS) == [], path.name
        formulas += page.locator("details mjx-container > svg").count()
        scale, beyond = page.evaluate(FORMULA_FIT)
        if scale < 0.74 or beyond > 0 or page.evaluate("document.documentElement.scrollWidth") > 375:
            misfits[path.name] = scale, beyond
        if path.stem in LESSONS:
            alts = page.locator(".plot img").evaluate_all("images => images.map((image) => image.alt)")
            assert alts == figures(path.stem)
            assert "find_spec" not in page.locator("article").text_content()
    assert formulas > 0 and misfits == {}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_text_stands_out_in_either_theme(site, page, theme):
    page.emulate_media(color_scheme=theme)
    for name in MOVING, "06_linear_templates", "library", "glossary":
        open_page(page, site / f"{name}.html")
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        parts = page.locator(
            ".logo__title, article :is(h1, h2, h3, p, summary, th, td, label, code, pre, dt)"
        )
        assert parts.evaluate_all(CONTRAST) > 4.5, name


def told(cell):
    """What a cell tells the reader, in runs of plain words that are long enough to be its own."""
    texts = [cell.source.partition("</summary>")[2]] if cell.cell_type == "markdown" else []
    for output in cell.get("outputs", []):
        if "text/html" not in output.get("data", {}):
            texts.append(output.get("text") or output.data["text/plain"])
    prose = re.sub(r"\$.*?\$|\]\(.*?\)", "|", "|".join(texts))
    return {run.strip() for run in re.findall(r"[\w,:%]+(?: [\w,:%]+){6,}", prose)}


def test_no_answer_to_a_predict_question_shows_unasked_on_a_page_or_in_search(site):
    index, checked = (site / "_static/passages.js").read_text(encoding="utf-8"), 0
    # Words that an ordinary cell or a manual also has give nothing away.
    ordinary = str([cell for lesson in LESSONS for cell in cells_of(lesson) if not cells.is_answer(cell)])
    for other in [
        *files.course_notebooks("solutions"),
        *files.course_folder().with_name("docs").glob("*.md"),
        files.course_folder() / "glossary.md",
    ]:
        ordinary += other.read_text(encoding="utf-8")
    for lesson in LESSONS:
        page = BeautifulSoup((site / f"{lesson}.html").read_bytes(), "html.parser")
        answers = list(filter(cells.is_answer, cells_of(lesson)))
        results = page.select(".tag_reveal .cell_output")
        assert len(results) == sum(bool(cell.get("outputs")) for cell in answers)
        assert all(result.find_parent("details", open=False) for result in results), lesson
        for fold in page.article.select("details:not([open])"):
            fold.extract()
        in_sight = page.text + " ".join(image["alt"] for image in page.select(".plot img"))
        for run in {run for cell in answers for run in told(cell) if run not in ordinary}:
            assert run not in in_sight and run not in index, lesson
            checked += 1
    assert checked > 20


def test_a_click_or_printing_shows_an_answer(site, page):
    open_page(page, site / f"{MOVING}.html")
    results = page.locator(".tag_reveal .cell_output")
    expect(results.locator("visible=true")).to_have_count(0)
    page.locator(".tag_reveal summary").first.click()
    expect(results.locator("visible=true")).to_have_count(1)

    folded = """[...document.querySelectorAll("article details:not(.tag_hide-input *) > :not(summary)")]
        .filter((part) => !part.checkVisibility({ opacityProperty: true })).length"""
    before = page.locator("article details[open]").count()
    page.evaluate(f"addEventListener('beforeprint', () => (window.foldedOnPaper = {folded}))")
    page.pdf()
    assert page.evaluate("foldedOnPaper") == 0 and page.evaluate(folded) > 0
    assert page.locator("article details[open]").count() == before


@pytest.mark.parametrize("width", [375, 800, 960, 1280])
def test_search_leads_to_the_glossary_first_on_any_screen(site, browser, width):
    with strict_page(browser, width, 667, is_mobile=width < 1000, has_touch=True) as page:
        open_page(page, site / "exercises/index.html")
        page.locator(".search-button:visible").tap()
        page.locator("input[type=search]:visible").fill("Whitening")
        page.keyboard.press("Enter")
        links = page.locator("#search-results a")
        expect(links.first).to_have_text("whitening", timeout=30_000)
        expect(links.first).to_be_in_viewport(ratio=1)
        after_the_terms = page.locator("#search-results a:not([href^='glossary'])").first
        expect(after_the_terms).to_have_attribute("href", re.compile("^13_whitening.html#"))
        links.first.tap()
        expect(page.locator("#term-whitening")).to_be_in_viewport(timeout=30_000)


def search(page, site, query):
    page.goto(f"{(site / 'search.html').as_uri()}?q={quote(query)}")
    page.evaluate("MathJax.startup.promise")
    return page.locator("#search-results a").all_text_contents()


def test_search_finds_terms_and_names_and_shows_no_markup(site, page):
    for query, first in {"priors": "prior", "Bayes's rule": "Bayes’s rule", "kNN": "kNN"}.items():
        assert search(page, site, query)[0] == first
    assert "cross_validate" in search(page, site, "cross_validate")
    assert search(page, site, "covariance")[0] == "covariance"
    assert page.evaluate(BROKEN_MATHS) == [] and page.locator("#search-results svg").count() > 0
    assert not re.search(r"\*\*|`|\]\(|</|##", page.locator("#search-results").text_content())
    assert search(page, site, "<img src=zanzibar>") == []
    expect(page.locator("#search-count")).to_have_text("No results")


@pytest.mark.parametrize(
    ("typed", "ours", "lesson"),
    [
        ("naïve", "naive", "09"),
        ("NAI\N{COMBINING DIAERESIS}VE-Bayes", "naive Bayes", "09"),
        ("k-NN", "kNN", "02"),
        ("k NN", "kNN", "02"),
        ("nearest neighbours", "nearest neighbors", "02"),
        ("crossvalidation", "cross-validation", "04"),
        ("kmeans", "k-means", "17"),
    ],
)
@pytest.mark.slow
def test_another_spelling_finds_what_ours_does(site, page, typed, ours, lesson):
    expected = search(page, site, ours)
    found = search(page, site, typed)
    assert found[0] == expected[0] and set(found) == set(expected)
    assert page.locator(f"#search-results li:has(a[href^='{lesson}_']) mark").count() > 0


@pytest.fixture
def phone(browser):
    with strict_page(browser, 390, 760, is_mobile=True, has_touch=True) as page:
        yield page


def test_on_a_phone_the_search_page_has_margins(site, phone):
    search(phone, site, "prior")
    for part in "article h1", "article form", "#search-results":
        box = phone.locator(part).bounding_box()
        assert box["x"] >= 12 and box["x"] + box["width"] <= 390 - 12, part


def test_on_a_phone_a_tap_in_the_contents_closes_them_and_shows_the_section(site, phone):
    open_page(phone, site / f"{MOVING}.html")
    for place in 3, 1:
        phone.locator(".secondary-toggle:visible").tap()
        link = phone.locator("dialog[open] .toc-h2 > a").nth(place)
        section = link.get_attribute("href")
        link.tap()
        expect(phone.locator("dialog[open]")).to_have_count(0)
        expect(phone.locator(f"{section} > h2")).to_be_in_viewport(ratio=1)


def scale(image):
    return image.evaluate("image => image.width / image.naturalWidth")


def test_on_a_phone_a_wide_figure_is_large_enough_to_read_and_a_tap_shows_all_of_it(site, phone):
    open_page(phone, site / f"{MOVING}.html")
    assert min(map(scale, phone.locator(".plot img:visible").all())) > 0.48
    wide = phone.locator(".plot.enlarged:visible").first.element_handle()
    image = wide.query_selector("img")
    assert scale(image) == pytest.approx(0.7, abs=0.01)
    wide.evaluate("plot => plot.scrollTo(2000, 0)")
    assert image.evaluate("image => image.getBoundingClientRect().right") <= 390

    phone.locator(".enlarged + .plot-size:visible").first.tap()
    box = image.bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 390

    phone.set_viewport_size({"width": 1280, "height": 720})
    expect(phone.locator(".plot-size:visible")).to_have_count(0)


def test_the_label_of_folded_code_is_its_first_comment(site):
    checked = 0
    for lesson in LESSONS:
        page = BeautifulSoup((site / f"{lesson}.html").read_bytes(), "html.parser")
        for fold in page.select(".tag_hide-input details"):
            first_line = fold.pre.text.partition("\n")[0]
            if first_line.startswith("# "):
                assert fold.select_one(".collapsed").text == f"Show the code: {first_line[2:]}"
                checked += "'" in first_line
    assert checked > 0


def test_folded_code_looks_like_a_link_and_opens_at_a_click(site, page):
    open_page(page, site / f"{MOVING}.html")
    fold = page.locator(".tag_hide-input details").first
    label = fold.locator("summary")
    link_color = page.locator("article p a.reference").first.evaluate("link => getComputedStyle(link).color")
    expect(label).to_have_css("color", link_color)
    expect(label).to_have_css("text-decoration-line", "underline")
    expect(label).to_have_accessible_name(re.compile("^Show the code: "))
    label.click()
    expect(fold.locator("pre")).to_be_visible()
    assert label.inner_text().startswith("Hide the code: ")


def pixels(image):
    """What an <img> shows, once the browser has decoded it."""
    source = image.evaluate("image => image.decode().then(() => image.src)")
    stored = source.startswith("data:")
    file = (
        io.BytesIO(base64.b64decode(source.split(",")[1])) if stored else url2pathname(urlsplit(source).path)
    )
    return np.asarray(Image.open(file).convert("RGB"), float)


def test_a_slider_moves_on_a_page_opened_from_disk(site, page):
    open_page(page, site / f"{MOVING}.html")
    slider, image = page.get_by_role("slider").first, page.locator(".sliders + .plot img").first
    start, alt, stored = slider.input_value(), image.get_attribute("alt"), pixels(image)
    slider.press("Home")
    expect(page.locator(".sliders b").first).to_have_text("3")
    assert image.get_attribute("alt") != alt and np.abs(pixels(image) - stored).mean() > 3
    slider.fill(start)  # The frame drawn for the site is the picture that the notebook stores.
    assert image.get_attribute("alt") == alt and np.abs(pixels(image) - stored).mean() < 2


def open_slider_slide(page, site):
    open_page(page, site / f"slides/{MOVING}.html")
    page.evaluate("Reveal.slide(Reveal.getSlides().findIndex((s) => s.querySelector('.sliders')), 0, 99)")
    return page.locator(".sliders input").first, page.evaluate("Reveal.getIndices().h")


def test_a_slider_and_its_deck_share_the_keys(site, page):
    slider, slide = open_slider_slide(page, site)
    slider.press("Home")
    slider.press("ArrowRight")
    assert slider.input_value() == "1" and page.evaluate("Reveal.getIndices().h") == slide
    assert pixels(page.locator(".present .plot img")).size
    page.keyboard.press("PageDown")
    assert slider.input_value() == "1" and page.evaluate("Reveal.getIndices().h") == slide + 1
    page.keyboard.press("PageUp")
    slider.click()
    expect(slider).not_to_be_focused()
    page.keyboard.press("ArrowRight")
    assert slider.input_value() == "3" and page.evaluate("Reveal.getIndices().h") == slide + 1


def test_the_speaker_sees_the_notes_and_moves_the_slider_for_the_room(site, page):
    slider, slide = open_slider_slide(page, site)
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = page.locator("section.present .notes p").first.text_content()
    expect(popup.value.locator(".speaker-controls-notes")).to_contain_text(notes, timeout=60_000)
    popup.value.frame_locator("#current-slide iframe").locator(".present .sliders input").fill("0")
    expect(slider).to_have_value("0", timeout=30_000)
    assert page.evaluate("Reveal.getIndices().h") == slide


def test_the_speaker_view_follows_the_rooms_slider_also_after_a_reload(site, page):
    slider, _ = open_slider_slide(page, site)
    start = slider.input_value()
    slider.press("Home")  # before the speaker view opens
    slider.press("Escape")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    preview = popup.value.frame_locator("#current-slide iframe")
    follower = preview.locator(".sliders input").first
    expect(follower).to_have_value("0", timeout=60_000)
    slider.fill("2")
    expect(preview.locator(".sliders + .plot img").first).to_have_attribute("src", re.compile(r"/2\.webp$"))
    page.reload()
    expect(follower).to_have_value(start, timeout=30_000)
    slider.fill("1")
    expect(follower).to_have_value("1")


@pytest.mark.slow
@pytest.mark.weights
def test_the_whole_site_has_every_slider_and_stays_under_100_megabytes(tmp_path):
    assert main(["site", "--out", str(tmp_path), "--solutions"]) == 0
    assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < 100e6
    for lesson in LESSONS:
        stored = [cell.outputs[-1].data["text/plain"] for cell in filter(cells.has_slider, cells_of(lesson))]
        page = BeautifulSoup((tmp_path / f"{lesson}.html").read_bytes(), "html.parser")
        for box, alt in zip(page.select(".sliders"), stored, strict=True):
            drawn = json.loads(box["data-frames"])
            assert alt in drawn["alts"], f"{lesson}: no frame is the stored picture"
            assert len(list((tmp_path / drawn["folder"]).iterdir())) == len(drawn["alts"]) > 1
