"""`practice` in a real JupyterLab: the first day, after a restart of the kernel, and on reopening."""

import re

import pytest
from playwright.sync_api import expect

from lecture_lib.plots.sliders import WIDGET_VIEW
from tests.helpers.browser import chromium
from tests.lecture_tools.learner.learner import Learner, choose, run_all, save

pytestmark = pytest.mark.browser

LIVE = ".lecture-practice:not(.jupyter-widgets-disconnected)"


@pytest.fixture
def learner(tmp_path):
    with chromium() as browser:
        yield Learner(tmp_path, browser.new_context(viewport={"width": 1280, "height": 1400}))


def answer_one_problem(page):
    problem = page.locator(LIVE)
    expect(problem.get_by_role("img", name="A grid with black dots")).to_be_visible()
    expect(problem.locator("math").first).to_be_visible()
    classes = int(re.search(r"for (\d+) classes", problem.inner_text())[1])
    box, verdict = problem.get_by_placeholder("Your answer"), problem.locator(".verdict").first
    for typed, says in [("many", "Type one number"), (2 * classes, "only the weights")]:
        box.fill(str(typed))
        problem.get_by_role("button", name="Check").click()
        expect(verdict).to_contain_text(says)
    box.fill(f"{6 * classes}/2")
    box.press("Enter")
    expect(verdict).to_have_text(f"{6 * classes}/2 is right.")

    problem.get_by_role("button", name="Show the solution").click()
    inside = re.search(r"and (\w) lies in it", problem.locator(".solution").inner_text())[1]
    problem.get_by_role("radio", name=inside).check()
    problem.get_by_role("button", name="Check").click()
    expect(problem.locator(".verdict.right")).to_have_count(2)
    expect(problem.get_by_text("0 of 1")).to_be_visible()


@pytest.mark.slow
def test_a_learner_marks_a_sketch(learner):
    with learner.working():
        page = learner.open("practice.ipynb")
        page.locator(".cm-content", has_text="import practice").fill(
            'from lecture_lib import practice\npractice("22:sketch_margin")'
        )
        run_all(page)
        problem = page.locator(LIVE)
        expect(problem.get_by_role("img", name="Axes with")).to_be_visible()
        problem.get_by_role("button", name="Check").click()
        expect(problem.locator(".solution")).to_contain_text("perpendicular bisector")
        problem.get_by_role("checkbox", name="Line 2").check()
        problem.get_by_role("button", name="Check").click()
        expect(problem.locator(".verdict")).to_have_text("Your answer earns 1 of 4 points.")


@pytest.mark.slow
def test_practice_on_two_days(learner):
    with learner.working():
        page = learner.open("practice.ipynb")
        expect(page.get_by_text("The problems appear here")).to_be_visible()
        page.locator(".cm-content", has_text="import practice").fill(
            'from lecture_lib import practice\npractice("06:certain_point")'
        )
        run_all(page)
        answer_one_problem(page)
        page.get_by_role("button", name="Another problem").click()
        expect(page.locator(".verdict, .solution")).to_have_count(0)
        expect(page.get_by_text("stopped with the kernel")).to_be_hidden()

        choose(page, "Kernel", "kernelmenu:restart")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(page.get_by_text("stopped with the kernel")).to_be_visible()
        expect(page.get_by_role("button", name="Another problem")).to_be_hidden()
        page.locator(".jp-StatusBar-TextItem", has_text="| Idle").wait_for()
        run_all(page)
        answer_one_problem(page)
        save(page)
    assert WIDGET_VIEW.encode() not in (learner.course / "practice.ipynb").read_bytes()

    with learner.working() as address:
        page = learner.visit(address)
        expect(page.get_by_text("The problems appear here")).to_be_visible()
        expect(page.get_by_text("model not found")).to_have_count(0)
        run_all(page)
        answer_one_problem(page)
        page.get_by_role("link", name="Second half: geometry").click()
        expect(page.locator(".jp-Notebook h2", has_text="Second half: geometry")).to_be_in_viewport()
    assert learner.outside == []
