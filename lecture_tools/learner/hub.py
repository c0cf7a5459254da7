"""`lecture start` on a JupyterHub, where the hub starts each student's server and many share one computer."""

import contextlib
import io
import os
from collections.abc import Iterator
from pathlib import Path

from ..notebook import files

REPORT = "last_update.txt"
# A student cannot run a command while their server is off, so they need other ways than on a laptop.
FRESH_ADVICE = (
    "To get a new copy, close the notebook, rename it in the list of files, "
    "and run `lecture start` in a terminal (File > New > Terminal)."
)
RESTART_ADVICE = "choose File > Hub Control Panel, stop your server, and start it again"


def is_on_a_hub() -> bool:
    """JupyterHub sets this variable for a student's server, and so for its terminals and kernels too."""
    return "JUPYTERHUB_SERVICE_URL" in os.environ


def prepare() -> None:
    """Call this before anything is written."""
    if not is_on_a_hub():
        raise ValueError("--hub is only for a JupyterHub's configuration; leave it out to open the course")
    os.umask(0o077)  # A home folder may be open to the other students.
    # The kernels' sockets go here, and the path of a socket may have only about 100 characters.
    os.environ.setdefault("JUPYTER_RUNTIME_DIR", str(Path.home() / ".jupyter-run"))


@contextlib.contextmanager
def reporting_into(folder: Path) -> Iterator[None]:
    """Write what is printed into a file that the student sees. Only the administrator sees the hub's log."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        yield
    files.write_file(folder / REPORT, printed.getvalue().encode())


def serve(options: list[str]) -> None:
    from jupyterhub.singleuser.extension import JupyterHubSingleUser

    # Through a TCP port, every account on the computer could listen to a kernel's code and output.
    JupyterHubSingleUser.launch_instance([*options, "--KernelManager.transport=ipc"])
