"""Breaks into a game's step that does not end, where the game runs in our own process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


class Overrun(BaseException):
    """Not an `Exception`, so that it is never taken for the game's own."""


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Raise `Overrun` after so much processor time. Signals need POSIX and the main thread."""
    if not hasattr(signal, "SIGPROF") or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGPROF, _ring)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def _ring(*_: object) -> NoReturn:
    raise Overrun
