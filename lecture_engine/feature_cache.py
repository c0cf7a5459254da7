"""Computing the features of many images: each image only once, and on every core."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from . import cache

Describe = Callable[[np.ndarray], np.ndarray]  # From a stack of images to a row of features for each.

IMAGES_PER_FILE = 256  # An interrupted run loses no more than these.
FEWEST_TO_KEEP = 16  # Fewer images take less than a second, and are not worth a file.
PROGRESS_FROM = 500  # A rule by the clock would make a lesson's outputs depend on the machine.
MOST_THREADS = 8  # Each holds a batch in memory.


def describe_once(describe: Describe, images: np.ndarray, *, recipe: bytes, batch_size: int) -> np.ndarray:
    """The rows that `describe` gives for the uint8 `images`. Rows from earlier calls come from the cache.

    A row is found by its image's pixels and by `recipe`, which must change whenever `describe` does.
    """
    from tqdm import tqdm

    folder = cache.folder() / "features" / hashlib.sha256(recipe).hexdigest()[:24]
    keys = [key_of(image) for image in images]
    rows = stored_rows(folder, set(keys))
    position = {key: n for n, key in enumerate(keys) if key not in rows}
    new = list(position)
    hidden = {"disable": True} if len(new) < PROGRESS_FROM else {}  # False would overrule TQDM_DISABLE.
    with tqdm(desc="Features", total=len(new), unit="image", **hidden) as progress:
        for start in range(0, len(new), IMAGES_PER_FILE):
            part = new[start : start + IMAGES_PER_FILE]
            features = in_batches(describe, images[[position[key] for key in part]], batch_size)
            rows.update(zip(part, features, strict=True))
            if len(new) >= FEWEST_TO_KEEP:
                name = hashlib.sha256(b"".join(part)).hexdigest()[:24]
                cache.write(folder / f"{name}.npz", {"keys": np.array(part), "features": features})
            progress.update(len(part))
    return np.stack([rows[key] for key in keys])


def key_of(image: np.ndarray) -> bytes:
    return hashlib.sha256(str(image.shape).encode() + image.tobytes()).hexdigest().encode()


def stored_rows(folder: Path, wanted: set[bytes]) -> dict[bytes, np.ndarray]:
    """The rows of every cached file that holds one of the `wanted` keys."""
    rows: dict[bytes, np.ndarray] = {}
    for file in sorted(folder.glob("*.npz")):
        if wanted.isdisjoint(cache.read(file, "keys").get("keys", [])):
            continue
        if stored := cache.read(file, "keys", "features"):
            rows.update(zip(stored["keys"], stored["features"], strict=True))
    return rows


def in_batches(describe: Describe, images: np.ndarray, batch_size: int) -> np.ndarray:
    """Give each thread a batch of its own.

    By itself, NumPy shares only the matrix products among the cores. This way they share all the steps.
    We use as many threads as the products would, so OMP_NUM_THREADS sets their number.
    """
    from threadpoolctl import ThreadpoolController

    batches = [images[start : start + batch_size] for start in range(0, len(images), batch_size)]
    if len(batches) == 1:
        return describe(images)
    blas = ThreadpoolController().select(user_api="blas")
    threads = min((library["num_threads"] for library in blas.info()), default=1)
    with blas.limit(limits=1), ThreadPoolExecutor(min(threads, MOST_THREADS)) as pool:
        try:
            return np.concatenate(list(pool.map(describe, batches)))
        finally:
            pool.shutdown(cancel_futures=True)  # Otherwise Ctrl-C would wait for every batch.
