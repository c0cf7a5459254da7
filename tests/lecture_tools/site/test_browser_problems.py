"""The site's practice page, opened from disk with no network."""

import re
import shutil

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lecture_engine import resources
from lecture_engine.problems import catalog
from lecture_engine.problems.catalog import course_kinds
from lecture_engine.problems.typed_answer import HINTS
from lecture_tools.cli import main
from lecture_tools.notebook import files
from lecture_tools.site import slider_frames
from tests.helpers.browser import BROKEN_MATHS, browser, open_page, page, strict_page  # noqa: F401
from tests.helpers.lesson_sample import sample_or_slow
from tests.helpers.tiny_course import write
from tests.helpers.typed_answers import TYPED

pytestmark = [pytest.mark.site, pytest.mark.browser]

# ruff: noqa: F811

TYPESET = "() => !/\\\\\\(/.test(document.getElementById('practice-area').innerText)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The real problems, two draws of each kind, beside lessons that have only their headings."""
    root = tmp_path_factory.mktemp("practice")
    for path in files.lessons():
        prose = "\n".join(c.source for c in files.read_notebook(path).cells if c.cell_type == "markdown")
        headings = "\n\n".join(re.findall(r"(?m)^#{1,3} .*", prose))
        write(root / "notebooks" / path.name, text=f"{headings}\n\n[Try some](practice.ipynb)")
    shutil.copytree(files.course_folder().with_name("docs"), root / "docs")
    (root / "notebooks/glossary.md").write_bytes(b"# Glossary")
    real = resources.bundled
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resources, "bundled", lambda name: root / name if name == "notebooks" else real(name))
        patch.setattr(slider_frames, "render", lambda lessons, site: None)
        patch.setattr(catalog, "PUBLISHED_DRAWS", 2)
        assert main(["site", "--out", str(root / "site")]) == 0
    return root / "site"


def press(page, name):
    page.get_by_role("button", name=name).click()


def go_to(page, title):
    for _ in range(12):
        if title in page.locator("#practice-area h2").inner_text():
            return
        press(page, "Another problem")
    raise AssertionError(f"{title!r} never came")


def test_typed_answers_are_read_as_in_python(site, page):
    open_page(page, site / "practice.html")
    read = page.evaluate("(typed) => typed.map(readNumber)", list(TYPED))
    expected = [{"hint": HINTS[x]} if isinstance(x, str) else {"value": x} for x in TYPED.values()]
    assert dict(zip(TYPED, read)) == dict(zip(TYPED, expected))


def test_from_a_lesson_to_its_problems(site, page):
    open_page(page, site / "07_bayes_rule.html")
    page.get_by_role("link", name="Try some").click()
    go_to(page, "A posterior")
    text = page.locator("#practice-text").inner_text()
    prior, if_faulty, if_good = (int(share) / 100 for share in re.findall(r"(\d+)%", text))
    evidence = prior * if_faulty + (1 - prior) * if_good
    boxes, verdicts = page.get_by_placeholder("Your answer"), page.locator(".verdict")

    boxes.first.fill("<b>half</b>")
    press(page, "Check")
    expect(verdicts).to_have_text([HINTS["unreadable"], HINTS["empty"]])
    expect(page.locator("#practice-score")).to_be_empty()
    boxes.first.fill(f"{100 * evidence:.1f}%".replace(".", ","))
    boxes.last.fill(str(if_faulty))
    boxes.last.press("Enter")
    expect(verdicts).to_contain_text(["is right", "This is the likelihood"])
    boxes.last.fill(f"{prior * if_faulty}/{evidence}")
    press(page, "Check")
    expect(page.locator(".verdict.right")).to_have_count(2)
    expect(page.locator("#practice-score")).to_contain_text("0 of 1")

    titles = []
    for _ in range(3):
        press(page, "Another problem")
        titles.append(page.locator("#practice-area h2").inner_text())
    assert any("A posterior" in title for title in titles)
    page.reload()
    expect(page.locator("#practice-area h2")).to_contain_text("Lesson 07")


def test_a_choice_and_a_picture(site, page):
    open_page(page, site / "practice.html")
    page.get_by_label("06 ·").check()
    go_to(page, "must predict")
    assert page.get_by_role("img", name="A grid with black dots").evaluate("(img) => img.decode()") is None
    press(page, "Show the solution")
    inside = re.search(r"and (\w) lies in it", page.locator("#practice-solution").inner_text())[1]
    for option in "PQRS":
        page.get_by_role("radio", name=option).check()
        press(page, "Check")
        verdict = "is right" if option == inside else "is not right"
        expect(page.locator(".verdict").last).to_contain_text(f"“{option}” {verdict}")


def test_a_learner_marks_a_sketch(site, page):
    page.goto(f"{(site / 'practice.html').as_uri()}?lessons=22")
    go_to(page, "Sketch the widest margin")
    assert page.get_by_role("img", name="Axes with").evaluate("(img) => img.decode()") is None
    lines = page.locator(".marking input")
    expect(lines).to_have_count(0)
    press(page, "Check")
    expect(page.locator(".model")).to_contain_text("perpendicular bisector")
    expect(page.locator("#practice-score")).to_be_empty()
    for line in lines.all():
        line.check()
    press(page, "Check")
    expect(page.locator("#practice-score")).to_contain_text("1 of 1")
    lines.first.uncheck()
    press(page, "Check")
    expect(page.locator(".verdict")).to_have_text("Your answer earns 3 of 4 points.")


@pytest.fixture
def phone(browser):
    """The screen is low, as it is above a keyboard."""
    with strict_page(browser, 360, 400, is_mobile=True, has_touch=True) as page:
        yield page


def tap_at_the_bottom(page, name):
    """A reader scrolls no further than to the button."""
    button = page.get_by_role("button", name=name)
    button.evaluate("button => button.scrollIntoView({block: 'end', behavior: 'instant'})")
    button.tap()


def wait_until_its_top_is_in_sight(part):
    """The page's own header covers the top of the screen."""
    in_sight = """(part) => {
        const top = part.getBoundingClientRect().top;
        return top >= document.querySelector(".bd-header-article").offsetHeight && top < innerHeight - 30;
    }"""
    part.page.wait_for_function(in_sight, arg=part.element_handle(), timeout=10_000)


@pytest.mark.parametrize(
    ("lesson", "title", "solution"),
    [("07", "A posterior", "#practice-solution"), ("22", "Sketch the widest margin", ".model")],
)
def test_on_a_phone_the_solution_and_the_next_problem_open_in_sight(site, phone, lesson, title, solution):
    phone.goto(f"{(site / 'practice.html').as_uri()}?lessons={lesson}")
    go_to(phone, title)
    tap_at_the_bottom(phone, "Show the solution")
    wait_until_its_top_is_in_sight(phone.locator(solution))
    tap_at_the_bottom(phone, "Another problem")
    wait_until_its_top_is_in_sight(phone.locator("#practice-area h2"))


def test_on_a_phone_check_and_enter_show_their_verdict(site, phone):
    phone.goto(f"{(site / 'practice.html').as_uri()}?lessons=07")
    go_to(phone, "A posterior")
    boxes, verdicts = phone.get_by_placeholder("Your answer"), phone.locator(".verdict")
    boxes.first.fill("7")
    tap_at_the_bottom(phone, "Check")
    wait_until_its_top_is_in_sight(verdicts.first)
    boxes.last.fill("8")
    for _ in range(2):  # The second time, the text has not changed.
        boxes.last.evaluate("box => box.scrollIntoView({block: 'end', behavior: 'instant'})")
        phone.keyboard.press("Enter")
        wait_until_its_top_is_in_sight(verdicts.last)
        expect(verdicts.last).to_contain_text("8 is not right")


def test_a_reload_keeps_the_score_and_the_problem_which_counts_once(site, page):
    page.goto(f"{(site / 'practice.html').as_uri()}?lessons=07")
    go_to(page, "A posterior")
    press(page, "Show the solution")
    page.wait_for_function(TYPESET)
    problem, score = page.locator("#practice-text"), page.locator("#practice-score")
    before = problem.text_content()
    page.reload()
    expect(score).to_contain_text("0 of 1")
    expect(problem).to_have_text(before)
    press(page, "Show the solution")
    expect(score).to_contain_text("0 of 1")

    page.goto(f"{(site / 'practice.html').as_uri()}?lessons=22")
    expect(problem).to_contain_text("Lesson 22")
    press(page, "Show the solution")
    expect(score).to_contain_text("0 of 2")


def test_practice_works_where_storage_is_forbidden(site, browser):
    page = browser.new_page()  # It is not strict, since the theme's own script fails without storage.
    page.add_init_script("Object.defineProperty(window, 'sessionStorage', {value: null})")
    page.goto(f"{(site / 'practice.html').as_uri()}?lessons=07")
    press(page, "Show the solution")
    expect(page.locator("#practice-score")).to_contain_text("0 of 1")
    page.close()


@pytest.mark.parametrize("lesson", sample_or_slow(sorted({kind.lesson for kind in course_kinds()})))
def test_every_kind_is_typeset_fits_a_phone_and_links_to_its_section(site, browser, lesson):
    with strict_page(browser, 360, 740) as page:
        page.goto(f"{(site / 'practice.html').as_uri()}?lessons={lesson}")
        titles = set()
        count = sum(kind.lesson == lesson for kind in course_kinds())
        for _ in range(2 * count):  # A look at the solution brings a kind back once.
            if len(titles) == count:
                break
            titles.add(page.locator("#practice-area h2").inner_text())
            press(page, "Show the solution")
            page.wait_for_function(TYPESET)
            assert page.evaluate(BROKEN_MATHS) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            file, anchor = page.locator("#practice-solution a").get_attribute("href").split("#")
            assert BeautifulSoup((site / file).read_bytes(), "html.parser").find(id=anchor)
            press(page, "Another problem")
        assert len(titles) == count
