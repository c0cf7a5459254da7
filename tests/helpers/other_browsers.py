"""Driving Debian's Firefox and WebKit, which Playwright cannot do. Both understand WebDriver's commands."""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

PATIENCE = 120  # seconds
FIREFOX_SETTINGS = {
    "marionette.port": 0,  # It takes a free one, and writes it into the profile.
    # The pages are files, and Firefox's own services get no network.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
LOADED = """async () => {
    await window.MathJax?.startup?.promise;
    await Promise.all([...document.fonts].map((font) => font.load().catch(() => {})));
}"""


def wait_for(condition):
    """The first result of `condition()` that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the browser never got there"
        time.sleep(0.1)
    return result


class Browser:
    """A subclass has `send`, which takes a command by Firefox's name for it."""

    def open(self, file, query=""):
        """Returns once the formulas and the fonts are in place."""
        self.send("Navigate", url=file.as_uri() + query)
        self.evaluate(LOADED)

    def evaluate(self, function, *arguments):
        return self.send("ExecuteScript", script=f"return ({function})(...arguments)", args=arguments)

    def press(self, *keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def resize(self, width, height):
        """The size is that of the page, without the window's bars."""
        bars = self.evaluate("() => [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.send("SetWindowRect", width=width + bars[0], height=height + bars[1])

    def screenshot(self):
        """For a look at a page on which a test fails."""
        return base64.b64decode(self.send("TakeScreenshot", full=False))


class Firefox(Browser):
    """Debian has no geckodriver, so this speaks to Firefox itself. Each message is LENGTH:JSON."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.receive()  # a greeting
        self.send("NewSession")

    def receive(self):
        length = b""
        while (character := self.stream.read(1)).isdigit():
            length += character
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result.get("value")

    def pdf(self, width, height):
        """The paper's size is in centimeters."""
        paper = {"width": width, "height": height}
        return base64.b64decode(self.send("Print", page=paper, background=True))


class WebKit(Browser):
    ROUTES = {
        "Navigate": ("POST", "url"),
        "ExecuteScript": ("POST", "execute/sync"),
        "PerformActions": ("POST", "actions"),
        "SetWindowRect": ("POST", "window/rect"),
        "TakeScreenshot": ("GET", "screenshot"),
    }

    def __init__(self, port):
        self.port = port
        self.session = self.request("POST", "/session", {"capabilities": {}})["sessionId"]

    def request(self, method, path, parameters):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, json.dumps(parameters) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def send(self, command, **parameters):
        method, route = self.ROUTES[command]
        return self.request(method, f"/session/{self.session}/{route}", parameters)


@contextmanager
def running(command, home):
    assert shutil.which(command[0]), (
        "these tests need Debian's firefox-esr, webkit2gtk-driver, xvfb and xauth"
    )
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
    environment["MOZ_REMOTE_SETTINGS_DEVTOOLS"] = "1"  # or Firefox would ignore services.settings.server
    process = subprocess.Popen(command, env=environment, start_new_session=True)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)  # with the processes that it has started
        process.wait()


@contextmanager
def firefox(home):
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in FIREFOX_SETTINGS.items()]
    (home / "user.js").write_text("\n".join(lines), encoding="utf-8")
    with running(["firefox-esr", "--headless", "--marionette", "--profile", home], home):
        note = home / "MarionetteActivePort"
        port = int(wait_for(lambda: note.exists() and note.read_bytes()))
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
            yield Firefox(connection)


@contextmanager
def webkit(home):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    screen = "--server-args=-screen 0 1600x1200x24"
    with running(["xvfb-run", "--auto-servernum", screen, "WebKitWebDriver", f"--port={port}"], home):
        wait_for(is_listening)
        yield WebKit(port)
