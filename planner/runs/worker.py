"""One game's work: verify what is known, search on, and prove each result before sending it."""

import random
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import numpy as np

from planner.errors import PlannerError, one_line
from planner.findings import Clear, Cost, Outcome, Stop
from planner.results.solution import Level, Solution
from planner.results.verify import Verdict, source_mismatch, verify
from planner.runs.attempt import attempt
from planner.runs.messages import End, Message, Progress, Proof, Refusal, Task

PROVING_SHARE = 0.03
"""The most of a game's time that goes on proving shorter routes. New levels never wait."""


class Worker:
    """The search's `Listener`."""

    def __init__(self, task: Task, send: Callable[[Message], None]) -> None:
        self.task, self.send = task, send
        self.interrupted = False
        """Set from a signal handler, and obeyed at the search's next report."""
        self._proven = task.earlier
        self._waiting: tuple[Clear, ...] = ()
        self._next_proof = 0.0
        self._fault: str | None = None
        self._exit: str | None = None

    def run(self) -> None:
        try:
            outcome = self._search()
        except PlannerError as error:
            return self.send(Refusal(str(error)))
        except KeyboardInterrupt:
            outcome = Outcome(Stop.INTERRUPTED)
        except SystemExit as error:
            outcome = Outcome(Stop.FAILED, _exit_line(error.code))
        except BaseException as error:
            outcome = Outcome(Stop.FAILED, f"{one_line(error)} ({_raised_at(error)})")
        self._prove()
        if self._fault and outcome.stop is not Stop.FAILED:
            detail = f"a route did not hold on a fresh game: {self._fault}"
            outcome = replace(outcome, stop=Stop.NOT_REPEATABLE, detail=detail)
        if self._exit and outcome.stop is not Stop.FAILED:
            note = f"{self._exit}; the search took each such move as a dead end"
            outcome = replace(outcome, notes=(*outcome.notes, note))
        self.send(End(outcome))

    def exit(self, code: object = None) -> NoReturn:
        """Stands in for `sys.exit`, since a search with snapshots survives the call in silence."""
        self._exit = _exit_line(code)
        raise SystemExit(code)

    def cleared(self, levels: Sequence[Clear]) -> None:
        self._waiting = tuple(levels)
        if len(levels) > len(self._proven.levels):
            self._prove()

    def progress(self, level: int, cost: Cost) -> None:
        self.send(Progress(cost))
        if self.interrupted:
            raise KeyboardInterrupt
        if time.monotonic() >= self._next_proof:
            self._prove()

    def _search(self) -> Outcome:
        game, settings, earlier = self.task.game, self.task.settings, self.task.earlier
        started = time.monotonic()
        verdict = verify(game, earlier)
        if verdict.fault and earlier.levels and (mismatch := source_mismatch(game, earlier)):
            raise PlannerError(f"{mismatch}, and it no longer replays: choose another --out")
        self._accept(verdict, self.task.known)
        if verdict.won:
            return Outcome(Stop.WON)
        if settings.seconds is not None:
            left = settings.seconds - (time.monotonic() - started)
            settings = replace(settings, seconds=max(0.001, left))
        return attempt(game, settings, self.task.known[: len(self._proven.levels)], self)

    def _prove(self) -> None:
        clears, self._waiting = self._waiting, ()
        if not clears:
            return
        started = time.monotonic()
        claim = self._proven.but(levels=[Level(actions=c.route, cost=c.cost) for c in clears])
        if claim.routes == self._proven.routes:
            verdict = Verdict(_with_costs(self._proven, clears))
        else:
            with _global_randomness_kept():
                verdict = verify(self.task.game, claim)
        self._fault = verdict.fault
        self._accept(verdict, clears)
        self._next_proof = started + (time.monotonic() - started) / PROVING_SHARE

    def _accept(self, verdict: Verdict, clears: tuple[Clear, ...]) -> None:
        self._proven = verdict.solution
        self.send(Proof(self._proven, clears[: len(self._proven.levels)]))


def _with_costs(solution: Solution, clears: Sequence[Clear]) -> Solution:
    pairs = zip(solution.levels, clears, strict=True)
    return solution.but(levels=[level.but(cost=clear.cost) for level, clear in pairs])


@contextmanager
def _global_randomness_kept() -> Iterator[None]:
    """A proof comes when the clock says so, and must not change what the searched game draws."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def _exit_line(code: object) -> str:
    return f"the game called sys.exit({code!r:.100})"


def _raised_at(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{Path(frame.filename).name}, line {frame.lineno}"
