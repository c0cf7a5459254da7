"""Ending a judge and its student's process when a cell takes too much time or memory."""

import contextlib
import threading
import time

import psutil

GIGABYTES = 2
# The limit on time counts the processor's time, which a busy computer does not use up. Code that sleeps uses
# none, so there is also a limit on the time that passes. It is this many times as long.
WAITING_FACTOR = 10
SECONDS_BETWEEN_LOOKS = 0.5


class Clock:
    """The time that one cell has taken."""

    def __init__(self, limit: int) -> None:
        self.limit, self.started = limit, time.monotonic()
        self.at_first_look: float | None = None


class Watchdog(threading.Thread):
    """It also ends the processes once the teacher has pressed Ctrl-C."""

    def __init__(self, judge: int, cancelled: threading.Event) -> None:
        super().__init__(daemon=True)
        self.judge, self.cancelled, self.done = judge, cancelled, threading.Event()
        self.clock: Clock | None = None
        self.seconds_used: dict[psutil.Process, float] = {}  # also by the processes that have ended
        self.verdict = "killed the kernel", "kills the kernel"  # the reason and the cause, if a cell stops

    def start_clock(self, limit: int) -> None:
        self.clock = Clock(limit)

    def stop_clock(self) -> None:
        self.clock = None

    def run(self) -> None:
        while not self.done.wait(SECONDS_BETWEEN_LOOKS):
            verdict = self.look()
            if verdict or self.cancelled.is_set():
                self.verdict = verdict or self.verdict
                self.end_all()

    def look(self) -> tuple[str, str] | None:
        """The reason and the cause for which the cell has to be stopped, if there is one."""
        clock, processes = self.clock, family(self.judge)
        for process in processes:
            with contextlib.suppress(psutil.Error):
                times = process.cpu_times()
                self.seconds_used[process] = times.user + times.system
        # The judge loads the sheet's data too, and that must not use up the student's share.
        if exceeds(processes[:1], GIGABYTES * 2**30) or exceeds(processes[1:], GIGABYTES * 2**30):
            return f"used over {GIGABYTES} GB of memory", "too much memory"
        if clock is None:
            return None
        used = sum(self.seconds_used.values())
        if clock.at_first_look is None:
            clock.at_first_look = used
        if used - clock.at_first_look > clock.limit:
            return f"was stopped after {clock.limit} seconds of computing", "too slow"
        if time.monotonic() - clock.started > WAITING_FACTOR * clock.limit:
            return f"was stopped after waiting for {WAITING_FACTOR * clock.limit} seconds", "too slow"
        return None

    def end_all(self) -> None:
        if not self.done.is_set():
            self.done.set()
            kill([*family(self.judge), *self.seconds_used])


def family(pid: int) -> list[psutil.Process]:
    """The process, and then all that descend from it."""
    try:
        first = psutil.Process(pid)
        return [first, *first.children(recursive=True)]
    except psutil.Error:
        return []


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def exceeds(processes: list[psutil.Process], limit: float) -> bool:
    if sum(map(resident, processes)) <= limit:  # this is quick, and never too low
        return False
    # Twice, since shares of the same memory add up to too much while processes are ending.
    return memory_used(processes) > limit and memory_used(processes) > limit


def resident(process: psutil.Process) -> int:
    """The bytes that the process uses, including all that it shares with others."""
    try:
        return int(process.memory_info().rss)
    except psutil.Error:  # it has ended; on macOS a zombie raises too
        return 0


def memory_used(processes: list[psutil.Process]) -> int:
    """The bytes that the processes use together. Memory that they share counts once."""
    total = largest_shared = 0
    for process in processes:
        try:
            memory = process.memory_full_info()
        except psutil.Error:
            total += resident(process)
            continue
        if hasattr(memory, "pss"):  # Linux divides each shared page among its users
            total += memory.pss
        else:  # other systems tell only which part belongs to this process alone
            total += memory.uss
            largest_shared = max(largest_shared, memory.rss - memory.uss)
    return total + largest_shared
