"""Keeps a game's search under its memory cap."""

import math
import sys
from collections import deque

import psutil

from planner.search.graph import Visit

MB = 2**20
PROGRAM_MB = 300
"""About what a worker takes before it searches."""
SNAPSHOT_SHARE = 0.35
FULL = 0.85
LANDMARK = 4
"""Snapshots at every such depth go last, so that a lost one is a short replay away."""


class Memory:
    def __init__(self, cap_mb: int) -> None:
        self._cap = cap_mb * MB
        self._room = max(cap_mb - PROGRAM_MB, cap_mb / 10) * MB * SNAPSHOT_SHARE
        self._kept: tuple[deque[Visit], deque[Visit]] = deque(), deque()
        self._most_states = math.inf

    def keep(self, visit: Visit, snapshot: object) -> None:
        """Give the visit its snapshot, at the cost of the oldest ones."""
        plain, landmarks = self._kept
        self._room -= sys.getsizeof(snapshot)
        while self._room < 0 and (plain or landmarks):
            oldest = (plain if len(plain) * LANDMARK > len(landmarks) else landmarks).popleft()
            self._room += sys.getsizeof(oldest.snapshot)
            oldest.snapshot = None
        visit.snapshot = snapshot
        (plain if visit.length % LANDMARK else landmarks).append(visit)

    def is_full(self, states: int) -> bool:
        """Whether so many states are too many.

        The process is measured only until it first fills up, since it hardly shrinks after.
        """
        if self._most_states == math.inf and psutil.Process().memory_info().rss > FULL * self._cap:
            self._most_states = states * FULL
        return states > self._most_states
