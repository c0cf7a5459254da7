"""Finding the JupyterLab that already runs on a learner's copy, so that no second one starts."""

import contextlib
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from jupyter_core.paths import jupyter_runtime_dir
from jupyter_server.utils import check_pid

from ..notebook.process_lock import process_lock
from .course_copy import STATE

Server = dict[str, Any]  # What a Jupyter server says of itself: its url, token, pid and root_dir.
LONGEST_WAIT = 120  # Seconds, for another `lecture start` to open JupyterLab.


@contextlib.contextmanager
def server_or_lock(folder: Path) -> Iterator[Server | None]:
    """Give the server that runs on `folder`. If there is none, give None and lock the folder.

    A server takes some seconds before it can be found. A second command waits that long for the lock.
    """
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    for second in range(LONGEST_WAIT):
        with process_lock(folder / STATE / "start.lock", seconds=0) as is_ours:
            server = running_server(folder)
            if is_ours or server:
                yield server
                return
        if second == 0:
            print("Another `lecture start` is opening or closing this folder. Waiting for it.")
        time.sleep(1)
    raise OSError(
        f"another `lecture start` has been busy with {folder} for {LONGEST_WAIT} seconds; "
        "look at the window in which you started it, and stop it there with Ctrl-C"
    )


def running_server(folder: Path) -> Server | None:
    # Jupyter's own list_running_servers reads the same files, but takes a second to import.
    for file in Path(jupyter_runtime_dir()).glob("jpserver-*.json"):
        try:
            server = json.loads(file.read_bytes())
        except (FileNotFoundError, ValueError):  # That server is just starting or stopping.
            continue
        is_on_folder = Path(server.get("root_dir", "/")).resolve() == folder
        if is_on_folder and check_pid(server["pid"]) and answers(server):
            return server
    return None


def answers(server: Server) -> bool:
    """Whether the server still runs. A crash leaves its file behind, and its port may pass to another."""
    status = Request(f"{server['url']}api/status", headers={"Authorization": f"token {server['token']}"})
    try:
        build_opener(ProxyHandler({})).open(status, timeout=20).close()
    except HTTPError as error:
        # A server with a password has no token, and refuses us. Its file may still say "password": false.
        return error.code == 403 and (server["password"] or not server["token"])
    except TimeoutError as error:
        raise OSError(
            f"JupyterLab is running on this folder as process {server['pid']}, but does not answer; "
            "look at the window in which you started it"
        ) from error
    except OSError:
        return False
    return True
