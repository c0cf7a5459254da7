"""Downloads, decoded images and features that are kept between runs. All of it can be deleted at any time."""

import contextlib
import hashlib
import os
import tempfile
import zipfile
from pathlib import Path

import numpy as np


def folder() -> Path:
    import pooch  # Slow to import.

    return Path(os.environ.get("LECTURE_CACHE") or pooch.os_cache("lecture-lib")).expanduser().resolve()


def entry(source: Path, variant: str = "") -> Path:
    """The file that keeps what was decoded from `source`. Each `variant` has a file of its own."""
    digest = hashlib.sha256(os.fsencode(source.resolve())).hexdigest()
    return folder() / f"decoded-{digest[:16]}{variant}.npz"


def read(file: Path, *names: str) -> dict[str, np.ndarray]:
    """The named arrays of a cached file. There are none if the file is missing or damaged."""
    arrays = {}
    try:
        with zipfile.ZipFile(file) as archive:
            for name in names:
                with archive.open(f"{name}.npy") as member:
                    arrays[name] = np.lib.format.read_array(member)
                    # The checksum is tested only at the end, and a damaged shape can stop NumPy before that.
                    if member.read(1):
                        return {}
    except Exception:  # A damaged header raises errors of many types, in zipfile and in NumPy.
        return {}
    return arrays


def write(file: Path, arrays: dict[str, np.ndarray]) -> None:
    # A full or read-only disk costs only speed.
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        # Another kernel may be reading, so the file appears whole or not at all.
        with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            partial = Path(scratch, "partial.npz")
            np.savez(partial, **arrays)  # type: ignore[arg-type]
            partial.replace(file)
