"""JupyterLab as `lecture start` opens it: this interpreter, no calls to the internet, ready to present."""

import html
import json
import os
import tempfile
import webbrowser
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from jupyter_core.paths import jupyter_runtime_dir, secure_write

from ..notebook import files
from . import hub
from .course_copy import STATE
from .find_server import Server

STYLE = Path(__file__).with_name("lab_style")  # holds custom.css, a name that JupyterLab fixes

# The keys that jupyterlab-deck 0.2 binds do nothing since JupyterLab 4.1, where a cell has the focus.
STEPS = {
    ("down", "forward"): ["Space", "ArrowRight", "ArrowDown", "PageDown"],
    ("up", "back"): ["Shift Space", "ArrowLeft", "ArrowUp", "PageUp"],
}
# Wherever a click may leave the keyboard's focus, except in something that takes text.
NOT_TYPING = ".jp-Deck .jp-Notebook.jp-mod-commandMode:not(.jp-mod-readWrite)"
FOCUS_PLACES = [
    f"{NOT_TYPING} :focus",
    NOT_TYPING,
    "body[data-jp-deck-mode='presenting']:not(:focus-within)",
    ".jp-Deck-Remote button",
    ".jp-Deck-DesignTools button",
]
SHORTCUTS = [
    {
        "keys": [key],
        "selector": place,
        "command": "apputils:run-all-enabled",
        "args": {
            "commands": ["deck:go", "notebook:deselect-all"],  # the second moves the focus along
            "args": {"direction": direction, "alternate": alternate},
        },
    }
    for (direction, alternate), keys in STEPS.items()
    for key in keys
    for place in FOCUS_PLACES
] + [{"keys": ["Shift Escape"], "selector": "[data-jp-deck-mode='presenting']", "command": "deck:stop"}]

# Defaults only: what a user has chosen in JupyterLab's settings still wins.
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension:plugin": {"defaultViewers": {"markdown": "Markdown Preview"}},
    "@jupyterlab/notebook-extension:tracker": {
        "windowingMode": "none",  # a deck needs every cell drawn
        "recordTiming": True,  # `lecture status` needs to know which verdict is the latest
    },
    "@jupyterlab/shortcuts-extension:shortcuts": {"shortcuts": SHORTCUTS},
}


def open_jupyterlab(folder: Path, dataset: str, for_hub: bool) -> None:
    from ipykernel.kernelspec import write_kernel_spec
    from jupyterlab.labapp import LabApp

    if version("ipywidgets").startswith("7."):  # accepted for Colab, which brings its own front end
        print("If sliders do not appear in JupyterLab, run: python -m pip install --upgrade ipywidgets")
    files.write_file(folder / STATE / "dataset", os.fsencode(dataset))
    with tempfile.TemporaryDirectory() as ours:
        # First on Jupyter's paths, so that "python3" is this interpreter whatever the user has installed.
        write_kernel_spec(Path(ours, "kernels", "python3"))
        overrides = Path(ours, "labconfig", "default_setting_overrides.json")
        files.write_file(overrides, json.dumps(SETTINGS).encode())
        for variable in "JUPYTER_PATH", "JUPYTER_CONFIG_PATH":
            os.environ[variable] = os.pathsep.join(filter(None, [ours, os.environ.get(variable)]))
        os.environ["LECTURE_DATASET"] = dataset
        os.environ.pop("MPLBACKEND", None)  # it would send the figures out of the notebook
        first_page = f"/lab/tree/{quote(left_off(folder))}"
        if for_hub:
            hub.serve([*server_options(folder), f"--ServerApp.default_url={first_page}"])
        else:
            print("Opening JupyterLab. Leave this window open while you work; press Ctrl-C twice to stop.")
            LabApp.launch_instance([*server_options(folder), f"--LabApp.default_url={first_page}"])


def server_options(folder: Path) -> list[str]:
    return [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.workspaces_dir={folder / STATE / 'workspaces'}",  # each copy has its own tabs
        "--ServerApp.contents_manager_class=lecture_tools.learner.course_contents.CourseContents",
        "--LabApp.custom_css=True",
        f"--ServerApp.tornado_settings=static_custom_path={STYLE}",
        # Each of these three would otherwise call a server on the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--ServerApp.allow_root=True",  # in a container there is often no other user
    ]


def left_off(folder: Path) -> str:
    """The notebook that was last in front; failing that, the last one saved, or else the first lesson."""
    names = []
    for workspace in newest_first(folder, f"{STATE}/workspaces/*"):
        with suppress(ValueError, KeyError):
            layout = json.loads(workspace.read_bytes())["data"]["layout-restorer:data"]
            names.append(layout["main"]["current"].removeprefix("notebook:"))
    for saved in newest_first(folder, "**/.ipynb_checkpoints/*-checkpoint.ipynb"):
        notebook = saved.parents[1] / saved.name.replace("-checkpoint.ipynb", ".ipynb")
        names.append(notebook.relative_to(folder).as_posix())
    return next((name for name in names if (folder / name).is_file()), files.lessons()[0].name)


def newest_first(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern), key=lambda path: path.stat().st_mtime_ns, reverse=True)


def served_dataset(folder: Path) -> str | None:
    note = folder / STATE / "dataset"
    return os.fsdecode(note.read_bytes()) if note.exists() else None


def rejoin(server: Server, folder: Path) -> None:
    url = f"{server['url']}lab/tree/{quote(left_off(folder))}?token={quote(server['token'])}"
    print(f"JupyterLab is already running. Opening {url}")
    print("If an older tab shows the same notebook, save it there and close that tab first.")
    # Through a private file, as Jupyter does: other users can read a browser's command line.
    page = Path(jupyter_runtime_dir(), "lecture-open.html")
    with secure_write(str(page)) as file:
        file.write(f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">')
    webbrowser.open(page.as_uri())
