"""Time the library beside its fastest peers, and check that the answers agree."""

import argparse
import platform
from importlib.metadata import version

import cv2
import numpy as np
import psutil
from llvmlite.binding import get_host_cpu_name
from threadpoolctl import threadpool_limits

from lecture_engine.search.threads import THREADS
from lecture_lib import load_dataset

from . import sections
from .pages import DOCS, print_table, write_between_markers

PAGE = DOCS / "performance.md"
SECTIONS = ["images", "noise", "floats", "scaling", "validation", "models", "latency"]
PACKAGES = ["numpy", "scipy", "numba", "scikit-learn", "faiss-cpu", "opencv-python-headless"]


def setting(name: str, data: sections.Data) -> str:
    packages = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    return (
        f"Data: {name}, {len(data.X):,} training images and the first {len(data.Q):,} test images. "
        f"Software: Python {platform.python_version()}, {packages}."
    )


def hardware() -> str:
    """It stands under each table, since `--only` can renew some of them on another machine."""
    return (
        f"Hardware: {platform.machine()} ({get_host_cpu_name()}), {THREADS} threads, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.compare", description=__doc__)
    parser.add_argument("--dataset", default="cifar10", help='"cifar10" (the default), "fashion" or a path')
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS, help="sections to run")
    parser.add_argument("--write", action="store_true", help="put the tables into docs/performance.md")
    options = parser.parse_args()
    try:
        dataset = load_dataset(options.dataset)
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")
    X, Q = (images.reshape(len(images), -1) for images in (dataset.X_train, dataset.X_test[:1000]))
    data = sections.Data(X, dataset.y_train, Q)

    cv2.setNumThreads(THREADS)
    threadpool_limits(THREADS)
    for points in X[:500], X[:500] / 255, X[:500] / np.float32(255):  # "latency" times imports and compiling.
        for metric in sections.METRICS:
            sections.search(points, points, 1, metric)
    texts = {"setting": setting(dataset.name, data)}
    print(texts["setting"], hardware())
    for name in options.only:
        print(f"\n## {name}\n")
        texts[name] = f"{print_table(getattr(sections, name)(data))}\n\n{hardware()}"
    if options.write:
        for name, text in texts.items():
            write_between_markers(PAGE, name, text)


if __name__ == "__main__":
    main()
