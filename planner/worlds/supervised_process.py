"""The far side of `supervision`: what the forked process does round the work."""

import os
import signal
import sys
import traceback
from collections.abc import Callable
from ctypes import c_longlong
from multiprocessing.connection import Connection
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from planner.errors import PlannerError
from planner.worlds.blame import blame
from planner.worlds.catalog.source import MODULE_PREFIX

BEAT = 0.2
"""Seconds between looks at whether the game has returned."""

_outbox: Connection | None = None


class Hung(BaseException):
    """Raised inside a call that has lasted too long. A game's `except Exception` lets it pass."""


class Word(NamedTuple):
    """A message to the supervisor."""

    result: Any
    problem: str | None = None
    final: bool = False


def keep(result: object) -> None:
    """From supervised work: what to hand back, should the process be killed later."""
    if _outbox:
        _outbox.send(Word(result))


def serve(
    work: Callable[[], object], outbox: Connection, lifeline: Connection, pulse: c_longlong
) -> NoReturn:
    global _outbox
    try:
        _outbox = outbox
        os.setsid()
        _die_with(lifeline)
        _silence()
        _watch_calls(pulse)
        try:
            outbox.send(Word(work(), final=True))
        except BaseException as error:
            outbox.send(Word(None, explain(error), final=True))
    finally:
        os._exit(1)  # The code is read only if no final word was sent.


def explain(error: BaseException) -> str:
    if isinstance(error, PlannerError | Hung):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "interrupted"
    last = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(last.filename).name}, line {last.lineno}"
    if isinstance(error, SystemExit):
        return f"the game called sys.exit({error.code!r:.100}) ({where})"
    return blame(error)


def _die_with(lifeline: Connection) -> None:
    """When the supervisor's end closes, however it went, the kernel ends our group with SIGIO."""
    import fcntl  # Windows lacks it, and must still be able to import the agent.

    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if lifeline.poll():
        os._exit(1)


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nowhere, standard)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")


def _watch_calls(pulse: c_longlong) -> None:
    """The pulse stops while one call into the game lasts, or while no handler gets a turn."""
    call: FrameType | None = None

    def beat(_: int, frame: FrameType | None) -> None:
        nonlocal call
        before, call = call, next(reversed(_game_frames(frame)), None)
        pulse.value += call is None or call is not before

    def break_in(_: int, frame: FrameType | None) -> None:
        if (frames := _game_frames(frame)) and frames[-1] is call:
            where = f"{Path(frames[0].f_code.co_filename).name}, line {frames[0].f_lineno}"
            raise Hung(f"the game hangs ({where})")

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGUSR1, break_in)
    signal.signal(signal.SIGALRM, beat)
    signal.setitimer(signal.ITIMER_REAL, BEAT, BEAT)


def _game_frames(frame: FrameType | None) -> list[FrameType]:
    """Innermost first."""
    stack = [frame for frame, _ in traceback.walk_stack(frame)] if frame else []
    return [f for f in stack if str(f.f_globals.get("__name__")).startswith(MODULE_PREFIX)]
