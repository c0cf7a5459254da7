"""Share work among threads, in a way that Ctrl-C can stop."""

import math
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

THREADS = min(os.cpu_count() or 1, 8)  # Each thread holds a few tables of its own.

Slices = Callable[[int, int], Iterator[slice]]  # Cuts a count into pieces of a size.


def in_threads(work: Callable[[slice, Slices], None], count: int, size: int, threads: int) -> None:
    """Share `count` rows among threads, at most `size` at a time.

    Only the main thread hears Ctrl-C. So `work` gets a function to cut its loops into slices, which
    stops it at the next slice.
    """
    stopped = threading.Event()

    def slices(count: int, size: int) -> Iterator[slice]:
        size = max(size, 1)
        for start in range(0, count, size):
            if stopped.is_set():
                raise CancelledError
            yield slice(start, min(start + size, count))

    # Make the shares equal, and as many for each thread, so that the threads finish together.
    shares_per_thread = math.ceil(count / (threads * max(size, 1)))
    size = math.ceil(count / (threads * shares_per_thread))
    shares, turn = slices(count, size), threading.Lock()

    def next_share() -> slice | None:
        with turn:
            return next(shares, None)

    def worker() -> None:
        while rows := next_share():
            work(rows, slices)

    if threads == 1 or size >= count:
        worker()
        return
    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(worker) for _ in range(threads)}
            while running:
                done, running = wait(running, timeout=0.1)  # On Windows, an endless wait ignores Ctrl-C.
                for future in done:
                    future.result()
        finally:
            stopped.set()
