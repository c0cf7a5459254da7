"""Times the first cell of a published notebook, where Colab's own packages are present.

Run it with `uv run`. Beside it, the whole course is installed there with pip, as from a clone.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from lecture_tools.notebook import files
from lecture_tools.site.addresses import Addresses
from lecture_tools.site.online_notebooks import write_online_edition
from lecture_tools.site.online_wheel import WHEEL
from tests.helpers.colab import Colab, serving

from .pages import Rows, print_table


def install_row(case: str, colab: Colab, *arguments: str) -> tuple[str, ...]:
    before, start = colab.packages(), time.perf_counter()
    subprocess.run([colab.python, *arguments], cwd=colab.work, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    replaced = len(before - colab.packages())
    added = len(colab.packages()) - len(before)
    return case, f"{seconds:.1f}", str(added), str(replaced)


def rows(scratch: Path) -> Rows:
    yield "Case", "Seconds", "Packages added", "Packages replaced"
    with serving(scratch / "site") as url:
        write_online_edition(scratch / "site", Addresses(f"{url}/", None), False, has_practice=True)
        megabytes = (scratch / "site" / WHEEL).stat().st_size / 1e6
        first_cell = files.read_notebook(scratch / "site/notebooks" / files.PRACTICE).cells[0].source
        colab = Colab(scratch / "colab")
        yield install_row(f"The first cell, with a wheel of {megabytes:.1f} MB", colab, "-c", first_cell)
        yield install_row("The first cell again", colab, "-c", first_cell)
    project = str(Path(__file__).parents[1])
    yield install_row(
        "`pip install` of the whole course", Colab(scratch / "whole"), "-m", "pip", "install", project
    )


if __name__ == "__main__":
    os.environ["PIP_NO_CACHE_DIR"] = "1"  # Colab starts each session empty.
    with tempfile.TemporaryDirectory() as folder:
        print_table(rows(Path(folder)))
