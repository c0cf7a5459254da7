"""`practice` in a small window: what a button or the Enter key brings up is in view."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.helpers.browser import chromium
from tests.lecture_tools.learner.learner import Learner, run_all, write_cells

pytestmark = pytest.mark.browser

SOON = 20_000  # milliseconds
KINDS = """from lecture_engine.problems.drawing import Kind
from lecture_engine.problems.practice_widget import Practice
from lecture_engine.problems.session import Session
from lecture_lib.problems import Criterion, Number, Problem, Written

LONG = "A long text. " * 200

def sums(rng):
    parts = [Number(f"What is {n} + {n}?", 2 * n, solution=LONG) for n in (11, 12)]
    return Problem(f"Draw {rng.integers(10**9)}. {LONG}", parts)

def essay(rng):
    rubric = [Criterion("A reason.", "A guess.")]
    return Problem(LONG, [Written("Why?", "Because.", solution=LONG * 2, rubric=rubric)])

def show(make):
    return Practice(Session([Kind(make, "02", "A title", 1, "A section")]))"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    home = tmp_path_factory.mktemp("learner")
    cells = [new_code_cell(KINDS), new_code_cell("show(essay)"), new_code_cell("show(sums)")]
    write_cells(home / "originals/00_practice.ipynb", [new_markdown_cell("# Practice"), *cells])
    with chromium() as browser:
        window = browser.new_context(viewport={"width": 1100, "height": 600})
        learner = Learner(home, window, home / "originals")
        with learner.working() as address:
            run_all(page := learner.visit(address))
            yield page


@pytest.fixture
def sums(page):
    """A new problem with two numbers to find."""
    widget = page.locator(".lecture-practice").nth(1)
    another_problem(widget)
    return widget


def press_at_the_bottom(widget, name):
    """The learner has scrolled just far enough to see the button."""
    button = widget.get_by_role("button", name=name)
    button.evaluate("button => button.scrollIntoView({block: 'end'})")
    button.click()


def another_problem(widget):
    before = widget.get_by_text("Draw").inner_text()
    widget.get_by_role("button", name="Another problem").click()
    expect(widget.get_by_text("Draw")).not_to_have_text(before)
    expect(widget.locator(".verdict, .solution")).to_have_count(0)
    expect(widget.get_by_placeholder("Your answer")).to_have_count(2)


def expect_in_view(element):
    expect(element).to_be_in_viewport(ratio=0.9, timeout=SOON)


def test_each_new_problem_begins_in_view(sums):
    for _ in range(3):
        sums.get_by_role("button", name="Show the solution").click()
        sums.locator(".solution").wait_for()
        sums.get_by_role("button", name="Check").evaluate("button => button.scrollIntoView()")
        another_problem(sums)
        expect_in_view(sums.locator("h3"))


def test_the_solution_comes_into_view_each_time(sums):
    for _ in range(2):
        press_at_the_bottom(sums, "Show the solution")
        expect_in_view(sums.locator(".solution strong").first)


def test_check_shows_the_first_verdict_that_is_not_right(sums):
    sums.get_by_placeholder("Your answer").nth(0).fill("5")
    sums.get_by_placeholder("Your answer").nth(1).fill("24")
    check = sums.get_by_role("button", name="Check")
    check.evaluate("button => button.scrollIntoView()")
    check.click()
    expect_in_view(sums.locator(".verdict.wrong"))


def test_a_model_answer_begins_in_view(page):
    essay = page.locator(".lecture-practice").first
    press_at_the_bottom(essay, "Check")
    solution = essay.locator(".solution")
    solution.wait_for()
    page.wait_for_function(
        """solution => {
            const box = solution.getBoundingClientRect();
            return solution.contains(document.elementFromPoint(box.x + 20, box.y + 20))
                && solution.contains(document.elementFromPoint(box.x + 20, box.y + 200));
        }""",
        arg=solution.element_handle(),
        timeout=SOON,
    )


def test_enter_checks_a_box_whose_text_has_not_changed(sums):
    first, second = sums.get_by_placeholder("Your answer").all()
    first.fill("22")
    second.fill("24")
    first.click()
    first.press("Enter")
    expect(sums.locator(".verdict")).to_have_text(["22 is right.", "24 is right."], timeout=SOON)


def test_enter_judges_the_corrected_text_and_not_the_one_before(sums):
    solved = sums.get_by_text("Right at the first try")
    first, second = sums.get_by_placeholder("Your answer").all()
    before = int(solved.inner_text().split()[-3]) if solved.count() else 0
    first.fill("21")
    second.fill("24")
    first.fill("22")
    first.press("Enter")
    expect(solved).to_contain_text(f": {before + 1} of", timeout=SOON)
