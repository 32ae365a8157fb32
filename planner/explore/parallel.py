"""Puts spare cores on one level: forks of the search, each with its own seed and searches."""

import os
import signal
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe, wait
from typing import NamedTuple

from planner.actions import Route
from planner.explore.meter import Meter
from planner.findings import Cost


class Found(NamedTuple):
    route: Route
    winner: str


class Forks:
    """One fork for each seed. It calls `begin`, then `turn` until that finds a route or raises."""

    def __init__(
        self,
        seeds: Sequence[int],
        meter: Meter,
        begin: Callable[[int, int], None],
        turn: Callable[[], tuple[Route, str] | None],
    ) -> None:
        self._meter = meter
        self._pids: list[int] = []
        self._pipes: list[Connection] = []
        for index, seed in enumerate(seeds):
            ours, theirs = Pipe(duplex=False)
            try:
                pid = os.fork()
            except OSError:  # There is no room for another process, so fewer do the work.
                break
            if not pid:
                try:  # Whatever goes wrong ends only this worker, and so does the leader's death.
                    ours.close()
                    begin(index, seed)
                    self._work(turn, theirs)
                finally:
                    os._exit(0)
            theirs.close()
            self._pids.append(pid)
            self._pipes.append(ours)

    def listen(self) -> Found | None:
        """Add what the workers have spent to the meter, and return a route if one was found."""
        for pipe in [pipe for pipe in self._pipes if wait([pipe], 0)]:
            try:
                while pipe.poll():
                    cost, route = pipe.recv()
                    self._meter.add(cost)
                    if route:
                        return Found(*route)
            except (EOFError, OSError):
                self._pipes.remove(pipe)
        return None

    def stop(self) -> None:
        for pid in self._pids:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)

    def _work(self, turn: Callable[[], tuple[Route, str] | None], pipe: Connection) -> None:
        self._meter.report = lambda: None
        route = None
        while route is None:
            before: Cost = self._meter.reading()
            route = turn()
            pipe.send((self._meter.reading(before), route))
