"""Reading many photos at once, and remembering the results."""

import hashlib
import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tqdm import tqdm

from .. import cache
from . import photo_file

RECIPE = 4  # Raise it when photo_file.py gives other pixels, so that cached images are made again.
MOST_THREADS = 4  # Each holds a whole photo in memory.


def thumbnails(folder: Path, paths: list[Path], size: int) -> tuple[dict[Path, np.ndarray], dict[Path, str]]:
    """The image of each readable file, and the reason for each other one. Only images are cached."""
    entry = cache.entry(folder, f"-{size}")
    stored = cache.read(entry, "stamps", "images")
    known = dict(zip(stored.get("stamps", []), stored.get("images", []), strict=True))
    stamps = {path: stamp(path) for path in paths}
    decoded = decode([path for path in paths if stamps[path] not in known], size)

    images, reasons = {}, {}
    for path in paths:
        result = decoded[path] if path in decoded else known[stamps[path]]
        if isinstance(result, str):
            reasons[path] = result
        else:
            images[path] = result

    current = [stamps[path] for path in images]
    if current and set(current) != set(known):
        cache.write(entry, {"stamps": np.array(current), "images": np.stack(list(images.values()))})
    return images, reasons


def stamp(path: Path) -> bytes:
    """A short text that changes whenever the file does."""
    status = path.stat() if path.is_file() else path.lstat()
    facts = (RECIPE, path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(ascii(facts).encode()).hexdigest().encode()


def decode(paths: list[Path], size: int) -> dict[Path, np.ndarray | str]:
    """For each file, its image, or the reason why it cannot be read."""

    def image_or_reason(path: Path) -> np.ndarray | str:
        try:
            return photo_file.read(path, size)
        except photo_file.Unreadable as reason:
            return str(reason)

    threads = min(MOST_THREADS, os.cpu_count() or 1)
    # Pillow warns of odd metadata in photos that it reads well.
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(threads) as pool:
        try:
            results = pool.map(image_or_reason, paths)
            progress = tqdm(results, "Reading photos", len(paths), leave=False, delay=2)
            return dict(zip(paths, progress, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)  # Otherwise Ctrl-C would wait for every photo.
