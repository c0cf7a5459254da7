"""An administrator follows docs/jupyterhub.md, and two students use the hub from tablets."""

import contextlib
import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from lecture_engine import weights
from tests.helpers.browser import browser  # noqa: F401
from tests.lecture_tools.learner.learner import PATIENCE

pytestmark = [pytest.mark.hub, pytest.mark.slow, pytest.mark.browser]

# ruff: noqa: F811

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs/jupyterhub.md").read_text(encoding="utf-8")
INSTALL, CONFIG, ACCOUNT, START, UPGRADE = re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL)
LESSON, SHEET = "03_distances.ipynb", "exercises/02_nearest_neighbors_exercises.ipynb"
ANSWER = "def l1_distances(X, x): return [abs(row.astype(float) - x).sum() for row in X]"
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


class Hub:
    """The manual's commands, with a temporary folder, a free port and names that nobody has."""

    def __init__(self, folder):
        self.folder, self.fork, self.group = folder, folder / "fork", f"class{secrets.token_hex(3)}"
        self.passwords = {}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.url = f"http://127.0.0.1:{free.getsockname()[1]}"
        # Debian's Python comes first, since the students must be able to read it.
        path = f"/usr/sbin:/usr/bin:/bin:{os.environ['PATH']}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        # A Node.js that is not Debian's own does not look for Debian's modules.
        self.environment = inherited | {"PATH": path, "NODE_PATH": "/usr/share/nodejs"}

    def adapted(self, text):
        text = text.replace("/opt/course", f"{self.folder}/course").replace("/srv/hub", f"{self.folder}/hub")
        text = text.replace("git+URL", f"git+file://localhost{self.fork}").replace(
            "http://127.0.0.1:8000", self.url
        )
        return re.sub(r"(?m)^apt-get .*", "", text).replace("students", self.group)

    def shell(self, commands, **options):
        command = ["bash", "-e", "-c", self.adapted(commands)]
        subprocess.run(command, env=self.environment, cwd=self.folder, check=True, **options)

    def install(self):
        self.shell(f"git clone --quiet {ROOT} {self.fork}")
        (self.folder / "course/weights").mkdir(parents=True)
        shutil.copyfile(
            weights.fetch(), self.folder / "course/weights" / weights.FILE
        )  # Tests never download.
        self.shell(INSTALL)
        (self.folder / "hub/jupyterhub_config.py").write_text(self.adapted(CONFIG), encoding="utf-8")

    def add_student(self):
        name, password = f"student{secrets.token_hex(9)}", secrets.token_hex(12)  # A long name is harder.
        self.passwords[name] = password
        self.shell(ACCOUNT.replace("ada", name), input=f"{password}\n{password}\n".encode())
        return name

    def remove_accounts(self):
        for name in self.passwords:
            subprocess.run(["userdel", "--force", "--remove", name], env=self.environment, check=False)
        subprocess.run(["groupdel", self.group], env=self.environment, check=False)

    @contextlib.contextmanager
    def running(self):
        *_, program = self.adapted(START).splitlines()
        log = self.folder / "log"
        with log.open("wb") as file:
            process = subprocess.Popen([program], cwd=self.folder / "hub", env=self.environment, stderr=file)
        try:
            while b"JupyterHub is now running" not in log.read_bytes():
                assert process.poll() is None
                time.sleep(0.5)
            yield
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(PATIENCE / 1000)
            print(log.read_text(errors="replace"))

    def log_in(self, browser, name):
        page = browser.new_context(**TABLET).new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(self.url.replace("127.0.0.1", "localhost"))
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(self.passwords[name])
        page.locator("#login_submit").tap()
        wait_for_kernel(page)
        return page

    def as_student(self, name, *command):
        return subprocess.run(command, user=name, group=name, extra_groups=[self.group], capture_output=True)


@pytest.fixture
def hub():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folder is closed to other accounts.
        Path(folder).chmod(0o755)
        hub = Hub(Path(folder))
        try:
            hub.install()
            yield hub
        finally:
            hub.remove_accounts()


def wait_for_kernel(page):
    page.locator(".jp-StatusBar-TextItem", has_text="| Idle").wait_for()


def open_notebook(page, name):
    page.goto(f"{page.url.partition('/lab')[0]}/lab/tree/{name}?reset")
    wait_for_kernel(page)
    return page.locator(".jp-NotebookPanel:visible")


def tap_menu(page, menu, command):
    page.locator(".lm-MenuBar-itemLabel", has_text=menu).tap()
    page.locator(f".lm-Menu [data-command='{command}']").tap()


def run_all(page):
    tap_menu(page, "Run", "runmenu:run-all")
    busy = page.locator(".jp-InputPrompt", has_text="*")
    busy.first.wait_for(state="attached")
    expect(busy).to_have_count(0)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []


def drag_with_a_finger(page, slider):
    handle, picture = slider.locator(".noUi-handle").first, slider.locator("img")
    handle.scroll_into_view_if_needed()
    handle.tap()  # It waits until the page has stopped moving.
    before, box = picture.get_attribute("src"), handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    screen = page.context.new_cdp_session(page)
    for kind, shift in ("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchMove", 60):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + shift, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(picture).not_to_have_attribute("src", before)


def solve_and_download(page, folder):
    notebook = open_notebook(page, SHEET)
    notebook.locator(".jp-CodeCell", has_text="def l1_distances").locator(".cm-content").first.tap()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(ANSWER)
    run_all(page)
    expect(notebook).to_contain_text("1 of 4")
    with page.expect_response(lambda answer: answer.request.method == "PUT" and "/contents/" in answer.url):
        tap_menu(page, "File", "docmanager:save")
    with page.expect_download() as download:
        tap_menu(page, "File", "docmanager:download")
    download.value.save_as(folder / "sheet.ipynb")
    return nbformat.read(folder / "sheet.ipynb", 4)


def in_terminal(page, command):
    """Run a command in the student's server, as a terminal there would, and give what it printed."""
    notebook = open_notebook(page, "practice.ipynb")
    notebook.locator(".jp-CodeCell", has_text='practice("').locator(".cm-content").last.tap()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(f"!{command}; echo THE END")
    notebook.locator("[data-command='notebook:run-cell-and-select-next']").tap()
    output = notebook.locator(".jp-OutputArea", has_text="THE END")
    return output.inner_text()


def publish_a_correction(hub):
    for name in LESSON, SHEET:
        notebook = nbformat.read(hub.fork / "notebooks" / name, 4)
        notebook.cells[0].source += "\n\nThis is the correction."
        nbformat.write(notebook, hub.fork / "notebooks" / name)
    hub.shell(f"git -C {hub.fork} -c user.name=T -c user.email=t@example.org commit --quiet -am Correct")
    hub.shell(UPGRADE)


def test_two_students_on_tablets_through_an_upgrade(hub, browser, tmp_path):
    ada, ben = hub.add_student(), hub.add_student()
    adas_course = Path(f"~{ada}/my-course").expanduser()
    with hub.running():
        page = hub.log_in(browser, ada)
        assert "00_start_here.ipynb" in page.url
        notebook = open_notebook(page, LESSON)
        run_all(page)
        drag_with_a_finger(page, notebook.locator(".lecture-slider").first)
        page.screenshot(path=tmp_path / "lesson.png")
        assert ANSWER in [cell.source for cell in solve_and_download(page, tmp_path).cells]
        page.screenshot(path=tmp_path / "sheet.png")

        other = hub.log_in(browser, ben)
        bens_sheet = other.request.get(
            f"{other.url.partition('/lab')[0]}/files/{SHEET}", headers={"Sec-Fetch-Mode": "navigate"}
        )
        assert "raise NotImplementedError" in bens_sheet.text() and ANSWER not in bens_sheet.text()
        answer = other.goto(f"{page.url.partition('/lab')[0]}/files/{SHEET}")
        assert answer.status == 403 and ANSWER not in other.content()
        adas_course.parent.chmod(0o755)  # As older systems make a home folder.
        assert b"Permission denied" in hub.as_student(ben, "cat", adas_course / SHEET).stderr
        kernels = [
            p for p in psutil.process_iter() if p.username() == ada and "ipykernel_launcher" in p.cmdline()
        ]
        assert kernels
        for kernel in kernels:
            assert json.loads(Path(kernel.cmdline()[-1]).read_bytes())["transport"] == "ipc"

        code = "from lecture_engine import weights; print(weights.fetch())"
        printed = in_terminal(page, f"python -c '{code}'; lecture status; lecture start --solutions")
        assert f"{hub.folder}/course/weights/{weights.FILE}" in printed and "02" in printed
        assert (adas_course / "solutions").is_dir() and not (adas_course / "my-course").exists()
        page.context.close()
        other.context.close()

    publish_a_correction(hub)
    with hub.running():
        page = hub.log_in(browser, ada)
        notebook = open_notebook(page, SHEET)
        expect(notebook).to_contain_text("This is the correction.")
        expect(notebook).to_contain_text(ANSWER)
        expect(open_notebook(page, LESSON)).to_contain_text("This is the correction.")
        assert f"{SHEET} has our corrections and your work" in (adas_course / "last_update.txt").read_text()
        page.context.close()
