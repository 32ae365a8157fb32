"""Runs game code in a forked process, where it cannot take the command down with it.

An exit, a hang, a sleep, a crash of the interpreter or runaway memory ends in one line, and
whatever the game prints is dropped. The work may be any callable; only its result is pickled.
"""

import ctypes
import math
import mmap
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Pipe, wait
from typing import Any, cast

import psutil

from planner.errors import PlannerError
from planner.worlds import processes
from planner.worlds.supervised_process import Hung as Hung
from planner.worlds.supervised_process import Word, serve
from planner.worlds.supervised_process import keep as keep

TICK = 0.05
GRACE = 3.0
"""Seconds that the work gets to wind up, once it is told to."""
HEADROOM_MB = 2048
OVERDUE = "killed for running past its limit"


@dataclass(frozen=True)
class Limits:
    """Time spent waiting for a core does not count, so a busy machine stops no sound game."""

    patience: float = 10.0
    """Seconds for one call into the game. Then `Hung` is raised in it; that failing, it dies."""
    seconds: float = math.inf
    """For all the work."""
    memory_mb: int | None = None
    """For the process and its children. None allows `HEADROOM_MB` more than the caller holds."""


USUAL = Limits()


@dataclass(frozen=True)
class Ended[Item, Result]:
    item: Item
    result: Result | None
    """If there is a problem, the last value that the work gave to `keep`."""
    problem: str | None


def supervised[Result](work: Callable[[], Result], limits: Limits = USUAL) -> Result:
    """What `work` returns. Any other end is a `PlannerError`."""
    [ended] = supervise_each(lambda _: work(), [None], limits=limits)
    if ended.problem is not None:
        raise PlannerError(ended.problem)
    return cast(Result, ended.result)


def supervise_each[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int = 1, limits: Limits = USUAL
) -> Iterator[Ended[Item, Result]]:
    """Run `work` on each item in a process of its own, `jobs` at a time, and yield as they end.

    Ctrl-C is passed on to those at work. What they hand in is yielded, and then it is raised.
    """
    waiting, interrupted = deque(items), False
    running: dict[Child, Item] = {}
    ended = deque[Ended[Item, Result]]()
    try:
        while waiting or running or ended:
            try:
                with _uninterrupted():
                    while waiting and len(running) < jobs:
                        item = waiting.popleft()
                        running[Child(partial(work, item), limits)] = item
                    wait([child.inbox for child in running], TICK)
                    for child in [child for child in running if child.has_ended()]:
                        child.close()
                        ended.append(Ended(running.pop(child), *child.last[:2]))
                while ended:
                    yield ended.popleft()
            except KeyboardInterrupt:
                interrupted = True
                waiting.clear()
                for child in running:
                    child.interrupt()
    finally:
        for child in running:
            child.close()
    if interrupted:
        raise KeyboardInterrupt


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C waits for the block's end, or it could lose a new process or half a message."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard = list[int]()
    handler = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if heard:
        signal.raise_signal(signal.SIGINT)


def _fork() -> int:
    """CPython warns of any thread that the system lists. Only a live Python thread is our fault."""
    with warnings.catch_warnings():
        if threading.active_count() == 1:
            warnings.simplefilter("ignore", DeprecationWarning)
        return os.fork()


class Child:
    """One process at work, and its watchdog. `hear` is given each value that the work keeps."""

    def __init__(
        self,
        work: Callable[[], object],
        limits: Limits,
        hear: Callable[[Any], None] = lambda _: None,
    ) -> None:
        self.last, self._hear = Word(None), hear
        self.exit_code: int | None = None
        self.peak_mb = 0
        self.excused_until = 0.0
        """Until this time of the monotonic clock, no limit holds and the process does not age."""
        self._death = ""
        self._patience, self._deadline = limits.patience, limits.seconds
        self._cap_mb = limits.memory_mb or HEADROOM_MB + processes.memory_mb([psutil.Process()], 0)
        # Anonymous memory, which the fork shares and which a full disk does not touch.
        self._pulse = ctypes.c_longlong.from_buffer(mmap.mmap(-1, 8))
        self.inbox, outbox = Pipe(duplex=False)
        lifeline, self._lifeline = Pipe(duplex=False)
        with outbox, lifeline:
            self._pid = _fork()
            if self._pid == 0:
                self._lifeline.close()
                serve(work, outbox, lifeline, self._pulse)
        self._process = psutil.Process(self._pid)
        self._looked, self._cpu = time.monotonic(), 0.0
        self._age, self._beats, self._beat_at, self._warned = 0.0, 0, 0.0, False
        self._overdue = f"{OVERDUE} of {round(limits.seconds, 1):g} s"

    def has_ended(self) -> bool:
        self._reap(os.WNOHANG)
        while not self.last.final and (word := self._listen()):
            self.last = word._replace(result=self.last.result) if word.problem else word
            if not word.final:
                self._hear(word.result)
        if not self.last.final and (problem := self._death or self._broken_limit()):
            self.last = Word(self.last.result, problem, final=True)
        return self.last.final

    def interrupt(self) -> None:
        self._deadline, self._overdue = min(self._deadline, self._age + GRACE), "interrupted"
        self._signal(signal.SIGINT)

    def close(self) -> None:
        self._signal(signal.SIGKILL)
        processes.kill_members(self._pid)
        self._reap(0)
        self.inbox.close()
        self._lifeline.close()

    def _listen(self) -> Word | None:
        with suppress(EOFError, OSError):
            return cast(Word, self.inbox.recv()) if self.inbox.poll() else None
        return None

    def _signal(self, number: int) -> None:
        if not self._death:
            os.kill(self._pid, number)

    def _reap(self, options: int) -> None:
        if not self._death and (end := os.waitpid(self._pid, options))[0]:
            self.exit_code = os.waitstatus_to_exitcode(end[1])
            self._death = f"the game's process {processes.cause_of_death(self.exit_code)}"

    def _broken_limit(self) -> str | None:
        if time.monotonic() < self._looked + TICK:
            return None
        passed = self._time_passed()
        if self._looked < self.excused_until and self._overdue != "interrupted":
            return None
        self._age += passed
        used = processes.memory_mb([self._process, *processes.members(self._pid)], self._cap_mb)
        self.peak_mb = max(self.peak_mb, used)
        if used > self._cap_mb:
            return processes.out_of_memory(used, self._cap_mb)
        if self._pulse.value != self._beats:
            self._beats, self._beat_at, self._warned = self._pulse.value, self._age, False
        stalled = self._age - self._beat_at
        if stalled > GRACE + (0 if self._age > self._deadline else self._patience):
            return f"the game hangs: killed after {stalled:.0f} s in one call"
        if stalled > self._patience and not self._warned:
            self._warned = True
            self._signal(signal.SIGUSR1)
        return self._overdue if self._age > self._deadline else None

    def _time_passed(self) -> float:
        """The time that the process has computed or slept since the last look."""
        now, cpu = time.monotonic(), sum(self._process.cpu_times()[:2])
        asleep = self._process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        passed: float = min(now - self._looked, 10 * TICK) if asleep else cpu - self._cpu
        self._looked, self._cpu = now, cpu
        return passed
