"""Executing a notebook, and leaving in it only what is the same on every machine."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, from_dict

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
# A backend chosen for scripts would send a notebook's figures to a window, or nowhere.
PERSONAL = ("MPLBACKEND", "PYTHONSTARTUP", "PYTHONWARNINGS", "PYTHONOPTIMIZE")
# Nobody watches these kernels, and a stored progress bar would show the speed of the machine.
NO_PROGRESS_BARS = {"TQDM_DISABLE": "1"}


@contextlib.contextmanager
def running_kernel(
    client: NotebookClient, folder: Path, dataset: str = "fashion", variables: Mapping[str, str] | None = None
) -> Iterator[None]:
    """Give `client` a kernel of this interpreter in `folder`, free of the user's own settings.

    Raises RuntimeError if none starts. `variables` are added to its environment.
    """
    # With no folder to search, "python3" is this interpreter, whatever kernels the user has installed.
    specs = KernelSpecManager(kernel_dirs=[])
    client.km = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs, log=client.log)
    client.shutdown_kernel = "immediate"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}  # cells' output arrives as messages
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as settings:
        (style := Path(settings, "matplotlibrc")).touch()
        environment = {name: value for name, value in os.environ.items() if name not in PERSONAL}
        environment |= {"IPYTHONDIR": settings, "MATPLOTLIBRC": str(style), "LECTURE_DATASET": dataset}
        with client.setup_kernel(
            cwd=folder, env=environment | dict(variables or {}), cleanup_kc=True, **quiet
        ):
            yield


def name_cell(path: Path, number: int, cell: NotebookNode) -> str:
    """Cells count from 1, text cells included. The first line makes one easy to find."""
    first_line = cell.source.strip().partition("\n")[0]
    return f"{path.name}, cell {number} (`{first_line[:60]}`)"


def execute(notebook: NotebookNode, path: Path, dataset: str) -> None:
    """Run `notebook`, which was read from `path`, in that file's folder, and print how long it took.

    A failing cell raises ValueError, and `notebook` then holds the outputs up to that cell.
    """
    code = {n: cell for n, cell in enumerate(notebook.cells, 1) if cell.cell_type == "code"}
    for cell in code.values():
        cell.update(outputs=[], execution_count=None)
    client = NotebookClient(notebook, record_timing=False)
    print(f"{path.name:48}", end=" ", flush=True)
    seconds = {}
    started = time.perf_counter()
    try:
        # Cell by cell, since NotebookClient.execute reports Ctrl-C as a dead kernel.
        with running_kernel(client, path.parent, dataset, NO_PROGRESS_BARS):
            for number, cell in code.items():
                before = time.perf_counter()
                client.execute_cell(cell, number - 1, execution_count=client.code_cells_executed + 1)
                seconds[number] = time.perf_counter() - before
                # A kernel may report success for a cell whose figure failed to draw.
                if (cause := _shown_error(cell)) and "raises-exception" not in cell.metadata.get("tags", []):
                    raise CellExecutionError.from_cell_and_msg(cell, cause)
    except CellExecutionError as error:
        print("failed")
        # When a figure fails to draw, only the cell's output says why.
        fault = _shown_error(cell) or error
        raise ValueError(f"{name_cell(path, number, cell)}: {fault.ename}: {fault.evalue}") from error
    except DeadKernelError as error:
        print("failed")
        raise ValueError(
            f"{name_cell(path, number, cell)}: the kernel died, perhaps out of memory"
        ) from error
    except RuntimeError as error:
        print("failed")
        raise ValueError(f"{path.name}: no kernel started ({error}); try `python -m ipykernel`") from error
    finally:
        tidy(notebook)
    slowest = max(seconds, key=seconds.__getitem__, default=None)
    detail = f"   slowest: cell {slowest}, {seconds[slowest]:.1f} s" if slowest else ""
    print(f"{time.perf_counter() - started:5.1f} s{detail}")


def _shown_error(cell: NotebookNode) -> NotebookNode | None:
    return next((output for output in cell.outputs if output.output_type == "error"), None)


def tidy(notebook: NotebookNode) -> None:
    """Drop what depends on the machine, the moment or a live kernel."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.kernelspec = from_dict(KERNELSPEC)
    notebook.metadata.language_info = from_dict({"name": "python", "pygments_lexer": "ipython3"})
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type != "code":
            continue
        outputs: list[NotebookNode] = []
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET_VIEW, None)
            # nbclient's coalesce_streams would also move text past a figure.
            if output.output_type == "stream" and outputs and outputs[-1].get("name") == output.name:
                outputs[-1].text += output.text
            else:
                outputs.append(output)
        cell.outputs = outputs
