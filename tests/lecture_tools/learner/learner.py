"""Someone who runs `lecture start`, and works in the JupyterLab that it opens."""

import json
import os
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbformat.v4 import new_notebook
from playwright.sync_api import expect

PATIENCE = 120_000  # milliseconds; the first search may have to compile its kernel
expect.set_options(timeout=PATIENCE)
# The `lecture` command, with the folder in its first argument in place of the bundled notebooks.
WITH_OTHER_COURSE = """import pathlib, sys
from lecture_engine import resources
from lecture_tools.cli import main
folder, real = pathlib.Path(sys.argv.pop(1)), resources.bundled
resources.bundled = lambda name: folder if name == "notebooks" else real(name)
sys.exit(main(sys.argv[1:]))"""


class Learner:
    """The user's own Jupyter settings are neither read nor changed."""

    def __init__(self, home, browser, originals=None):
        self.program = ["-c", WITH_OTHER_COURSE, str(originals)] if originals else ["-m", "lecture_tools"]
        self.home, self.course, self.browser, self.outside = home, home / "my-course", browser, []
        note = "import sys, pathlib; pathlib.Path(sys.argv[1]).write_text(sys.argv[2])"
        self.environment = os.environ | {
            **{f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")},
            "BROWSER": shlex.join([sys.executable, "-c", note, str(home / "opened"), "%s"]),
            "PYTHONPATH": str(Path(__file__).parents[3]),
        }

    def launch(self, *arguments, cwd=None):
        command = [sys.executable, *self.program, "start", *arguments]
        with (self.home / "log").open("ab") as log:
            return subprocess.Popen(
                command, cwd=cwd or self.home, env=self.environment, stdout=log, stderr=log
            )

    def start(self, cwd=None):
        """Returns the process, and the address that it gave to the browser."""
        (opened := self.home / "opened").write_bytes(b"")
        process = self.launch(cwd=cwd)
        deadline = time.monotonic() + PATIENCE / 1000
        while not opened.read_bytes():
            if process.poll() or time.monotonic() > deadline:
                process.kill()
                raise AssertionError((self.home / "log").read_text(errors="replace"))
            time.sleep(0.2)
        return process, opened.read_text()

    @contextmanager
    def working(self):
        """Starts JupyterLab, gives the address that it opened, and quits."""
        process, address = self.start()
        try:
            yield address
        finally:
            for page in self.browser.pages:
                page.close()
            process.terminate()  # The server stops its kernels first.
            process.wait(PATIENCE / 1000)

    def servers(self):
        return [json.loads(file.read_bytes()) for file in (self.home / "RUNTIME").glob("jpserver-*.json")]

    def visit(self, address):
        """Requests to anything but the server are noted in `outside`."""
        page = self.browser.new_page()
        page.set_default_timeout(PATIENCE)
        ours = (self.servers()[0]["url"], self.home.as_uri(), "blob:", "data:")
        page.on("request", lambda request: request.url.startswith(ours) or self.outside.append(request.url))
        page.goto(address)
        page.locator(".jp-StatusBar-TextItem", has_text="| Idle").wait_for()
        return page

    def open(self, notebook):
        (server,) = self.servers()
        workspace = f"workspaces/w{Path(notebook).stem}"  # so that no other notebook opens with it
        return self.visit(f"{server['url']}lab/{workspace}/tree/{notebook}?token={server['token']}")


def write_cells(path, cells):
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)


def choose(page, menu, command):
    page.locator(".lm-MenuBar-itemLabel", has_text=menu).click()
    page.locator(f".lm-Menu [data-command='{command}']").click()


def run_all(page):
    choose(page, "Run", "runmenu:run-all")
    # A new kernel counts from 1, so it cannot be told from the stored counts: wait for the stars.
    busy = page.locator(".jp-InputPrompt", has_text="*")
    busy.first.wait_for(state="attached")
    expect(busy).to_have_count(0)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []


def save(page):
    with page.expect_response(lambda answer: answer.request.method == "PUT" and "/contents/" in answer.url):
        page.keyboard.press("Control+s")


def grab(page, slider):
    """Presses the mouse on a slider's first handle, and returns where that is."""
    handle = slider.locator(".noUi-handle").first
    handle.hover()
    page.mouse.down()
    return handle.bounding_box()


def drag(page, slider):
    picture = slider.locator("img")
    before, box = picture.get_attribute("src"), grab(page, slider)
    page.mouse.move(box["x"] + 60, box["y"], steps=4)
    page.mouse.up()
    expect(picture).not_to_have_attribute("src", before)
