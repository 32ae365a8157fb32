"""One budget of wall time, shared by games that each have a thread."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    """Lets a few games play at once. Time that one leaves unused goes to those that follow."""

    def __init__(self, seconds: float, at_once: int) -> None:
        self._end = time.monotonic() + seconds
        self._at_once = at_once
        self._seats = threading.Semaphore(at_once)
        self._waiting: set[int] = set()

    def join(self, game: object) -> None:
        """Have time kept for `game`."""
        self._waiting.add(id(game))

    @contextmanager
    def take(self, game: object) -> Iterator[float]:
        """Wait for a seat. Yields the `time.monotonic()` by which to give it up."""
        with self._seats:
            self._waiting.discard(id(game))
            rounds = math.ceil((len(self._waiting) + 1) / self._at_once)
            now = time.monotonic()
            yield now + (self._end - now) / rounds
