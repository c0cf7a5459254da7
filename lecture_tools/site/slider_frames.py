"""A lesson's sliders, drawn in advance at a grid of positions, so that they move with no kernel."""

import json
import re
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_notebook
from tqdm import tqdm

from ..notebook.execute import name_cell, running_kernel
from ..notebook.needed_weights import lacks_weights, say_so
from .cells import has_slider

KERNELS = 2  # each may take 1.5 GB
# The kernels already run side by side.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")


def render(lessons: Mapping[Path, NotebookNode], site: Path) -> None:
    """Write the frames under `site`, and describe them in each slider cell's `metadata.frames`."""
    stop = threading.Event()
    with ThreadPoolExecutor(KERNELS) as pool:
        # The last lessons take longest, and should not be left to finish alone.
        jobs = [pool.submit(_render_lesson, lessons[path], path, site, stop) for path in reversed([*lessons])]
        try:
            for job in tqdm(as_completed(jobs), "Drawing the sliders", len(jobs), unit="lesson"):
                job.result()
        finally:
            stop.set()  # After a failure or Ctrl-C, the other kernels stop at their next cell.


def _render_lesson(lesson: NotebookNode, path: Path, site: Path, stop: threading.Event) -> None:
    last = max((n for n, cell in enumerate(lesson.cells, 1) if has_slider(cell)), default=0)
    if not last or stop.is_set():
        return
    if lacks_weights(lesson):
        say_so(path, "shows a still picture for its slider")
        return
    client = NotebookClient(new_notebook(cells=[new_code_cell()]))
    try:
        with running_kernel(client, path.parent, variables=ONE_THREAD):
            for number, cell in enumerate(lesson.cells[:last], 1):
                if cell.cell_type != "code" or stop.is_set():
                    continue
                folder = f"sliders/{path.stem}/{number}"
                code = new_code_cell(_drawing_frames(cell, site / folder))
                code.metadata.tags = cell.metadata.get("tags", [])  # It may be meant to raise.
                client.execute_cell(code, 0)
                if has_slider(cell):
                    described = json.loads(code.outputs[-1].data["text/json"])
                    cell.metadata.frames = from_dict(described | {"folder": folder})
    except CellExecutionError as error:
        raise ValueError(f"{name_cell(path, number, cell)}: {error.ename}: {error.evalue}") from error
    except DeadKernelError as error:
        raise ValueError(f"{path.name}: the kernel died; perhaps out of memory") from error
    except RuntimeError as error:
        raise ValueError(f"{path.name}: no kernel started ({error}); try `python -m ipykernel`") from error


def _drawing_frames(cell: NotebookNode, folder: Path) -> str:
    """The cell's code, changed so that it draws a slider's frames, and no other picture."""
    if not has_slider(cell):
        return f"{cell.source}\npass"
    return (
        re.sub(r"(?m)^slider\(", "_slider = slider(", cell.source)
        + f"\nfrom {__package__}.draw_frames import save as _save"
        + f"\ndisplay({{'text/json': _save(_slider, {str(folder)!r})}}, raw=True)"
    )
