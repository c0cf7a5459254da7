"""What the commands make of a notebook that a real JupyterLab has saved."""

import socket

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from lecture_tools.learner.status import read_status
from tests.helpers.browser import chromium
from tests.lecture_tools.learner.learner import PATIENCE, Learner, choose, run_all, save, write_cells

pytestmark = pytest.mark.browser

LESSON = "00_lesson.ipynb"
RIGHT = 'def k_nearest(distances, k):\n    return distances.argsort(axis=1, kind="stable")[:, :k]'
WRONG = "def k_nearest(distances, k):\n    return distances[:, :k]"


@pytest.fixture
def window():
    with chromium() as browser:
        yield browser.new_context(viewport={"width": 1280, "height": 720})


def publish(folder, **sources):
    write_cells(folder / LESSON, [new_code_cell(source, id=id) for id, source in sources.items()])


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def editor(page, position):
    return page.locator(".jp-CodeCell .cm-content").nth(position)


@pytest.mark.slow
def test_a_start_brings_back_the_corrections_that_an_old_tab_has_overwritten(tmp_path, window):
    learner = Learner(tmp_path, window, tmp_path / "originals")
    with socket.create_server(("127.0.0.1", 0)) as free:  # The old tab must find the next server there.
        learner.environment["JUPYTER_PORT"] = str(free.getsockname()[1])
    publish(tmp_path / "originals", text="# a misteak", dropped="# needless", first="# one", second="# two")
    server, address = learner.start()
    try:
        old_tab = learner.visit(address)
    finally:
        server.terminate()
        server.wait(PATIENCE / 1000)

    publish(tmp_path / "originals", text="# a mistake", added="# new", first="# one", second="# two")
    with learner.working():
        new_tab = learner.open(LESSON)
        editor(new_tab, 3).fill("# typed in the new tab")
        save(new_tab)
        new_tab.close()

        old_tab.add_locator_handler(
            old_tab.get_by_role("button", name="Close", exact=True), lambda b: b.click()
        )
        editor(old_tab, 2).click()
        editor(old_tab, 2).fill("# typed in the old tab")
        old_tab.keyboard.press("Control+s")
        with old_tab.expect_response(lambda answer: answer.request.method == "PUT" and LESSON in answer.url):
            old_tab.get_by_role("button", name="Overwrite").click()
    assert sources(learner.course / LESSON)[0] == "# a misteak"

    assert learner.launch("--no-open").wait(PATIENCE / 1000) == 0
    assert sources(learner.course / LESSON) == ["# a mistake", "# new", "# typed in the old tab", "# two"]
    assert any("# typed in the new tab" in sources(backup) for backup in learner.course.glob("*.backup-*"))


def run(page, *positions):
    for position in positions:
        prompt = page.locator(".jp-CodeCell .jp-InputPrompt").nth(position)
        before = prompt.inner_text()
        editor(page, position).click()
        page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(before)
        expect(prompt).not_to_contain_text("*")


@pytest.mark.slow
def test_status_follows_the_latest_verdict_also_after_a_restart(tmp_path, window):
    learner = Learner(tmp_path, window)
    answer, check, last_cell = range(3)
    cells = [
        new_code_cell(WRONG),
        new_code_cell('from lecture_lib import check\n\ncheck("k_nearest", k_nearest)'),
        new_code_cell('from lecture_lib.checks import progress\n\nprogress(globals(), "02")'),
        new_markdown_cell("The end."),
    ]
    with learner.working():
        write_cells(sheet := learner.course / "exercises/own_exercises.ipynb", cells)
        page = learner.open("exercises/own_exercises.ipynb")
        run_all(page)
        editor(page, answer).fill(RIGHT)
        run(page, answer, last_cell)
        save(page)
        assert read_status(sheet).verdicts == {"k_nearest": "right"}

        # The new kernel counts from 1, so the later verdict has the lower number.
        choose(page, "Kernel", "kernelmenu:restart")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        page.locator(".jp-StatusBar-TextItem", has_text="| Idle").wait_for()
        editor(page, answer).fill(WRONG)
        run(page, answer, answer, check)
        save(page)
        assert read_status(sheet).verdicts == {"k_nearest": "wrong"}
