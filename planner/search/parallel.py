"""Puts spare cores on one level: forks of the search, which leave each other's states alone."""

import mmap
import os
import signal
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe, wait
from typing import NoReturn

from planner.actions import Route
from planner.findings import Cost
from planner.search.meter import Meter

CLAIM_BITS = 1 << 28


class Claims:
    """Keys, as bits in memory that forks share. A race or a collision only wastes a little work."""

    def __init__(self) -> None:
        self._bits = mmap.mmap(-1, CLAIM_BITS // 8)

    def take(self, key: int) -> bool:
        """Whether nobody had it before."""
        byte, bit = divmod(key % CLAIM_BITS, 8)
        before = self._bits[byte]
        self._bits[byte] = before | 1 << bit
        return not before >> bit & 1


class Forks:
    """One fork for each seed. It calls `begin`, then `turn` until that finds a route or raises."""

    def __init__(
        self,
        seeds: Sequence[int],
        meter: Meter,
        begin: Callable[[int], None],
        turn: Callable[[], Route | None],
    ) -> None:
        self._meter = meter
        self._pids: list[int] = []
        self._pipes: list[Connection] = []
        for seed in seeds:
            ours, theirs = Pipe(duplex=False)
            if not (pid := os.fork()):
                ours.close()
                begin(seed)
                self._work(turn, theirs)
            theirs.close()
            self._pids.append(pid)
            self._pipes.append(ours)

    def __bool__(self) -> bool:
        """Whether all workers are still at work."""
        return len(self._pipes) == len(self._pids)

    def listen(self) -> Route | None:
        """Add what the workers have spent to the meter, and return a route if one was found."""
        for pipe in [pipe for pipe in self._pipes if wait([pipe], 0)]:
            try:
                while pipe.poll():
                    cost, route = pipe.recv()
                    self._meter.add(cost)
                    if route:
                        return tuple(route)
            except (EOFError, OSError):
                self._pipes.remove(pipe)
        return None

    def stop(self) -> None:
        for pid in self._pids:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)

    def _work(self, turn: Callable[[], Route | None], pipe: Connection) -> NoReturn:
        """Whatever goes wrong here ends only the worker, and so does the leader's death."""
        try:
            self._meter.report = lambda: None
            route = None
            while route is None:
                before: Cost = self._meter.reading()
                route = turn()
                pipe.send((self._meter.reading(before), route))
        finally:
            os._exit(0)
