"""A stored solution played again, for its frames. Run folders keep only their hashes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planner.actions import Action, Grid, Status
from planner.errors import PlannerError
from planner.results.solution import Solution
from planner.results.verify import Verification, Verifier, source_mismatch, verify
from planner.worlds.catalog.source import Game


class Shot(NamedTuple):
    """One action, and what it showed."""

    action: Action
    frames: tuple[Grid, ...]
    """At most `ANIMATION_LIMIT`. A clear ends on the solved level, not on the next one."""
    status: Status
    offered: tuple[int, ...] = ()
    """The ids of the actions that the game offered before it."""


class Take(NamedTuple):
    """The play of one level."""

    level: int
    """Counted from 1."""
    start: Grid
    shots: list[Shot]
    cleared: bool
    end: Grid
    """What the game shows afterwards: the next level's start, if there is one."""

    @property
    def is_beaten(self) -> bool:
        """Cleared, or ended by `win()`, which the toolkit does not count."""
        return self.cleared or (bool(self.shots) and self.shots[-1].status is Status.WON)


ANIMATION_LIMIT = 8


def confirmed(game: Game, solution: Solution) -> Solution:
    """The solution with fresh frame hashes, provided that all of it replays."""
    return whole(game, solution, verify(game, solution))


def whole(game: Game, claim: Solution, verdict: Verification) -> Solution:
    if verdict.fault:
        raise PlannerError(source_mismatch(game, claim) or verdict.fault)
    return verdict.solution


def film(game: Game, solution: Solution) -> list[Take]:
    """A take for each level, and one for the level it was left on, provided that all replays."""
    verdict, takes = verify_on_film(game, solution, lambda take: take)
    whole(game, solution, verdict)
    return takes


def verify_on_film[T](
    game: Game, solution: Solution, develop: Callable[[Take], T]
) -> tuple[Verification, list[T]]:
    """One replay for both. Only what `develop` makes of each take that held is kept."""
    camera = _Camera(game, solution, develop)
    verdict = camera.verifier.go_on(solution)
    held = len(verdict.solution.levels)
    start, status = camera.starts[held]
    if status is Status.WON:
        return verdict, camera.developed[:held]
    shots, end = ([], start) if verdict.fault else (camera.shots, camera.seen.grid)
    return verdict, [*camera.developed[:held], develop(Take(held + 1, start, shots, False, end))]


def thin[T](items: list[T], limit: int) -> list[T]:
    """At most `limit` items, evenly spread, the first and the last among them."""
    if len(items) <= limit:
        return items
    return [items[round(index * (len(items) - 1) / (limit - 1))] for index in range(limit)]


class _Camera[T]:
    """Watches a replay, and cuts it where the solution says that a level ends."""

    def __init__(self, game: Game, solution: Solution, develop: Callable[[Take], T]) -> None:
        self.verifier = Verifier(game, solution, self._shoot)
        self.seen = self.verifier.session.last
        self.starts = [(self.seen.grid, self.seen.status)]
        self.shots: list[Shot] = []
        self.developed: list[T] = []
        self._develop, self._lengths = develop, [*map(len, solution.routes), None]

    def _shoot(self, action: Action) -> None:
        session, before = self.verifier.session, self.seen
        after = self.seen = session.last
        frames = list(session.reply.frame) if after.frames > 1 else [after.grid]
        if after.levels > before.levels and after.status is not Status.WON:
            frames = frames[:-1] or frames
        kept = (np.array(frame, dtype=np.int8) for frame in thin(frames, ANIMATION_LIMIT))
        self.shots.append(Shot(action, tuple(kept), after.status, before.available))
        if len(self.shots) == self._lengths[len(self.developed)]:
            take = Take(len(self.starts), self.starts[-1][0], self.shots, True, after.grid)
            self.developed.append(self._develop(take))
            self.starts.append((after.grid, after.status))
            self.shots = []
