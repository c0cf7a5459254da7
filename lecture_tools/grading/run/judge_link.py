"""The grader's side of judge.py: getting a judge for a sheet, and having it run cells under a watchdog."""

import contextlib
import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import Any

from .channel import Channel
from .judge_messages import Findings, Outside, Setup
from .process_settings import judges_variables
from .watchdog import Watchdog

SERVER = [sys.executable, "-P", "-m", f"{__package__}.judge_server"]  # -P: import nothing from this folder
CAN_FORK = sys.platform == "linux"  # Windows cannot, and on macOS it is unsafe once NumPy is loaded
SECONDS_TO_START = 120


class Stopped(Exception):
    """A cell did not come to its end. The judge and the student's process are gone."""

    def __init__(self, reason: str, cause: str) -> None:
        self.reason = reason  # it completes "This cell ..."
        self.cause = cause


class JudgeLink:
    def __init__(self, channel: Channel, watchdog: Watchdog, timeout: int) -> None:
        self.channel, self.watchdog = channel, watchdog
        self.timeout = timeout  # for the next cell

    def call(self, method: str, *arguments: Any, timeout: int) -> Any:
        self.watchdog.start_clock(timeout)
        try:
            self.channel.send(pickle.dumps((method, arguments)))
            return pickle.loads(self.channel.receive())
        except (EOFError, OSError):
            raise Stopped(*self.watchdog.verdict) from None
        finally:
            self.watchdog.stop_clock()

    def run_inside(self, source: str, is_test: bool = False, keep_going: bool = False) -> Findings:
        return self.call("run_inside", source, is_test, keep_going, timeout=self.timeout)

    def run_imports(self, source: str) -> None:
        self.call("run_imports", source, timeout=self.timeout)

    def run_given(self, cell: Outside) -> Findings:
        return self.call("run_given", cell, timeout=2 * self.timeout)  # It runs in both processes.

    def run_test(self, cell: Outside) -> Findings:
        return self.call("run_test", cell, timeout=self.timeout)


@contextlib.contextmanager
def new_judge(
    setup: Setup, imports: list[str], timeout: int, cancelled: threading.Event
) -> Iterator[JudgeLink]:
    """A judge whose student's process is ready. `imports` are statements that can be run ahead of time."""
    with FORK_SERVER.connection(imports) if CAN_FORK else connection_to_new_process() as channel:
        try:
            watchdog = Watchdog(pickle.loads(channel.receive()), cancelled)
        except (EOFError, OSError) as error:
            raise ValueError(f"the grader cannot start `{' '.join(SERVER)}`; run it to see why") from error
        watchdog.start()
        try:
            judge = JudgeLink(channel, watchdog, timeout)
            try:
                complaint = judge.call("start", setup, timeout=SECONDS_TO_START)
            except Stopped as stopped:
                complaint = f"it {stopped.reason}"
            if complaint:
                raise ValueError(f"the process that runs a sheet did not start ({complaint})")
            yield judge
        finally:
            watchdog.end_all()


def start_server(*arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [*SERVER, *arguments],
        stderr=subprocess.DEVNULL,
        env=judges_variables(),
        start_new_session=True,  # Ctrl-C is for the grader
        **streams,
    )


@contextlib.contextmanager
def connection_to_new_process() -> Iterator[Channel]:
    with start_server(stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdin
        try:
            yield Channel(process.stdout, process.stdin)
        finally:
            with contextlib.suppress(OSError):  # The judge may be gone before our last message.
                process.stdin.close()


class ForkServer:
    """The process that forks a judge for each sheet. It ends with the grader."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None

    @contextlib.contextmanager
    def connection(self, imports: list[str]) -> Iterator[Channel]:
        ours, theirs = socket.socketpair()
        with self.lock, theirs:
            if self.process is None or self.process.poll() is not None:
                self.orders, servers_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
                with servers_end:
                    self.process = start_server("fork", stdin=servers_end, stdout=subprocess.DEVNULL)
            socket.send_fds(self.orders, ["\n".join(["pass", *imports]).encode()], [theirs.fileno()])
        with ours, ours.makefile("rb") as reader:
            writer = ours.makefile("wb")
            try:
                yield Channel(reader, writer)
            finally:
                with contextlib.suppress(OSError):  # The judge may be gone before our last message.
                    writer.close()


FORK_SERVER = ForkServer()
