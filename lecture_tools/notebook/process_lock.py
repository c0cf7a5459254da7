"""A lock that keeps two commands out of one folder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from .files import explaining_full_disk


@contextlib.contextmanager
def process_lock(file: Path, seconds: float) -> Iterator[bool]:
    """Try for `seconds` to take the lock, and give whether that worked.

    The lock is the operating system's, so it ends with the process, however that ends.
    """
    with contextlib.ExitStack() as stack:
        try:
            with explaining_full_disk(file.parent):
                # The file stays afterward, since a marks folder is recognized by it.
                stack.enter_context(FileLock(file, timeout=seconds, preserve_lock_file=True))
            is_ours = True
        except Timeout:
            is_ours = False
        yield is_ours
