"""The program that judges run in. On Linux it loads the libraries once, and forks a judge for each sheet."""

import contextlib
import gc
import os
import pickle
import queue
import signal
import socket
import sys
import threading

from lecture_engine.checks.find_exercise import sheets

from .channel import Channel
from .judge import Judge
from .watchdog import family, kill

LONGEST_ORDER = 100_000  # bytes


def serve_one_sheet() -> None:
    """Each message from the grader names a method of the judge, and is answered with its result."""
    channel = Channel.from_standard_streams()
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=listen, args=[channel, calls], daemon=True).start()
    channel.send(pickle.dumps(os.getpid()))
    judge = Judge()
    while True:
        method, arguments = pickle.loads(calls.get())
        channel.send(pickle.dumps(getattr(judge, method)(*arguments)))


def listen(channel: Channel, calls: "queue.SimpleQueue[bytes]") -> None:
    """This has a thread of its own, so that a cell ends at once if the grader is killed."""
    with contextlib.suppress(EOFError, OSError):
        while True:
            calls.put(channel.receive())
    kill(family(os.getpid())[1:])
    os._exit(0)


def fork_judges() -> None:
    """Each order brings a connection to the grader, and import statements that the judge will need."""
    sheets()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that a finished judge leaves no zombie
    orders = socket.socket(fileno=sys.stdin.fileno())
    while True:
        imports, files, _, _ = socket.recv_fds(orders, LONGEST_ORDER, 1)
        if not files:
            return
        for statement in imports.decode().splitlines():
            with contextlib.suppress(Exception):  # The cell that holds it will report the error.
                exec(statement, {})
        gc.freeze()  # or each judge would copy the shared memory while it looks for garbage
        if os.fork() == 0:
            try:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                orders.detach()
                os.dup2(files[0], 0)
                os.dup2(files[0], 1)
                os.close(files[0])
                serve_one_sheet()
            finally:
                os._exit(0)
        os.close(files[0])


if __name__ == "__main__":
    if sys.argv[1:] == ["fork"]:
        fork_judges()
    else:
        serve_one_sheet()
