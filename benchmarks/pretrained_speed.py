"""Images per second of PretrainedFeatures and of PyTorch. Writes its table into docs/performance.md.

It needs torch and transformers. Each library runs in a process of its own, so its memory is its own too.
"""

import argparse
import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version

import numpy as np
import psutil

from lecture_engine import weights
from lecture_lib import PretrainedFeatures, load_dataset
from lecture_lib.pretrained import prepare

from .pages import DOCS, Rows, print_table, write_between_markers
from .timing import timed

SIZE, RUNS = PretrainedFeatures().size, 3
TORCH_BATCHES = (8, 32)


def ours(images: np.ndarray) -> None:
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["LECTURE_CACHE"] = empty_cache
        PretrainedFeatures(SIZE).transform(images)


def measure(count: int, torch_batch: int | None) -> tuple[float, float]:
    """Images per second, and the process's peak memory in MB. With no `torch_batch`, we time ours."""
    images = load_dataset("fashion").X_train[:count]
    if torch_batch is None:
        describe = ours
    else:
        from . import transformers_peer

        model = transformers_peer.load()

        def describe(images: np.ndarray) -> None:
            for start in range(0, len(images), torch_batch):
                transformers_peer.forward(prepare(images[start : start + torch_batch], SIZE), model)

    def peak_while(images: np.ndarray, runs: int) -> tuple[float, float]:
        before = psutil.Process().memory_info().rss / 1e6
        run = timed(lambda: describe(images), runs=runs, patience=60)
        return run.seconds, before + run.megabytes

    _, loading_peak = peak_while(images[:2], 1)
    seconds, peak = peak_while(images, RUNS)
    return count / seconds, max(loading_peak, peak)


def table(count: int) -> Rows:
    yield "Library", "Images per second", "Peak MB"
    for batch in None, *TORCH_BATCHES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
            speed, megabytes = fresh_process.submit(measure, count, batch).result()
        peer = f"PyTorch {version('torch')} with transformers {version('transformers')}, batches of {batch}"
        yield peer if batch else "**lecture_lib**", f"{speed:.1f}", f"{megabytes:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pretrained_speed", description=__doc__)
    parser.add_argument("--images", type=int, default=192, help="how many to time (default 192)")
    count, page = parser.parse_args().images, DOCS / "performance.md"
    os.environ["LECTURE_WEIGHTS"] = str(weights.fetch().parent)  # They stay, while the cache changes.
    setting = f"The best of {RUNS} runs over {count} images, on {psutil.cpu_count()} cores."
    write_between_markers(page, "pretrained", f"{print_table(table(count))}\n\n{setting}")
    print(f"Wrote {page}")


if __name__ == "__main__":
    main()
