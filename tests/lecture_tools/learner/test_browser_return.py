"""The second day in a real browser: reopening, restarting the kernel, and starting twice."""

import json
import time

import nbformat
import pytest
from jupyter_server.auth import passwd
from playwright.sync_api import expect

from lecture_lib.plots.sliders import WIDGET_VIEW
from lecture_tools.notebook import files
from tests.helpers.browser import chromium
from tests.lecture_tools.learner.learner import PATIENCE, Learner, choose, drag, run_all, save

pytestmark = pytest.mark.browser

LESSON = files.lessons()[0].name
SHEET = f"exercises/{files.course_notebooks('exercises')[2].name}"
ADVICE = "Run All Above Selected Cell"


@pytest.fixture
def learner(tmp_path):
    with chromium() as browser:
        yield Learner(tmp_path, browser.new_context(viewport={"width": 1280, "height": 720}))


def follow_the_advice(page):
    page.get_by_text(ADVICE).first.click()
    choose(page, "Run", "notebook:run-all-above")
    choose(page, "Run", "runmenu:run")
    drag(page, page.locator(".lecture-slider:not(.jupyter-widgets-disconnected)").first)


@pytest.mark.slow
def test_a_slider_after_a_restart_and_after_save_quit_and_reopen(learner):
    with learner.working() as address:
        page = learner.visit(address)
        run_all(page)
        slider = page.locator(".lecture-slider").first
        drag(page, slider)
        expect(slider.get_by_text(ADVICE)).to_be_hidden()

        choose(page, "Kernel", "kernelmenu:restart")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(slider.get_by_text(ADVICE)).to_be_visible()
        expect(slider.locator("img")).to_be_visible()
        expect(slider.locator(".noUi-handle").first).to_be_hidden()
        page.locator(".jp-StatusBar-TextItem", has_text="| Idle").wait_for()
        follow_the_advice(page)
        save(page)
    assert WIDGET_VIEW.encode() not in (learner.course / LESSON).read_bytes()

    with learner.working() as address:
        page = learner.visit(address)
        cell = page.locator(".jp-CodeCell", has_text=ADVICE).first
        cell.scroll_into_view_if_needed()
        expect(cell.locator("img")).to_be_visible()
        expect(page.get_by_text("model not found")).to_have_count(0)
        follow_the_advice(page)


@pytest.mark.slow
def test_a_second_start_joins_the_first_and_opens_where_the_learner_left_off(learner):
    def is_about_the_sheet(answer):
        return "/api/workspaces/" in answer.url and f'"current":"notebook:{SHEET}"' in (
            answer.request.post_data or ""
        )

    with learner.working() as address:
        page = learner.visit(address)
        with page.expect_response(is_about_the_sheet):
            for name in SHEET.split("/"):
                page.locator(".jp-DirListing-item", has_text=name).dblclick()
        page.locator(".jp-CodeCell .cm-content:visible").first.click()
        page.keyboard.press("Control+Home")
        page.keyboard.type("# my answer\n")
        save(page)
        servers = learner.servers()

        second, address = learner.start(cwd=learner.course)
        assert second.wait(PATIENCE / 1000) == 0
        assert learner.servers() == servers and not (learner.course / "my-course").exists()
        expect(learner.visit(address).get_by_text("# my answer")).to_be_visible()

    assert any("# my answer" in cell.source for cell in nbformat.read(learner.course / SHEET, 4).cells)
    with learner.working() as address:
        expect(learner.visit(address).get_by_text("# my answer")).to_be_visible()


@pytest.mark.slow
def test_fresh_on_an_open_notebook_loses_nothing_when_its_advice_is_followed(learner):
    server, address = learner.start()
    try:
        page = learner.visit(address)
        page.locator(".jp-CodeCell .cm-content:visible").first.click()
        page.keyboard.type("# not saved yet\n")
        assert learner.launch("--fresh", LESSON).wait(PATIENCE / 1000) == 1
        assert "File > Save All and then File > Shut Down" in (learner.home / "log").read_text()

        with page.expect_response(lambda answer: answer.request.method == "PUT" and LESSON in answer.url):
            choose(page, "File", "docmanager:save-all")
        choose(page, "File", "filemenu:shutdown")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        server.wait(PATIENCE / 1000)
        page.close()
    finally:
        server.terminate()

    assert learner.launch("--fresh", LESSON, "--no-open").wait(PATIENCE / 1000) == 0
    assert (learner.course / LESSON).read_bytes() == (files.course_folder() / LESSON).read_bytes()
    assert b"# not saved yet" in (learner.course / LESSON).with_suffix(".backup-1.ipynb").read_bytes()


@pytest.mark.parametrize("password", ["", pytest.param("secret", marks=pytest.mark.slow)])
def test_two_starts_at_once_make_one_server(learner, password):
    if password:
        settings = {"IdentityProvider": {"hashed_password": passwd(password)}}
        files.write_file(learner.home / "CONFIG/jupyter_server_config.json", json.dumps(settings).encode())
    starts = [learner.launch(), learner.launch()]
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while all(start.poll() is None for start in starts) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert {start.poll() for start in starts} == {None, 0}
        (server,) = learner.servers()
        page = learner.browser.new_page()
        page.goto(f"{server['url']}lab/tree/{LESSON}?token={server['token']}")
        if password:
            page.locator("#password_input").fill(password)
            page.keyboard.press("Enter")
        expect(page.locator(".jp-Notebook h1")).to_be_visible()
        page.close()
    finally:
        for start in starts:
            start.terminate()
            start.wait(PATIENCE / 1000)
