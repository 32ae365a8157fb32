"""A stored solution played again, for its frames. Run folders keep only their hashes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from planner.actions import Action, Grid, Route, Status, frame_hash
from planner.errors import PlannerError
from planner.results.solution import Level, Solution
from planner.results.verify import open_session, source_mismatch, verify
from planner.worlds.catalog.source import Game
from planner.worlds.toolkit import LocalSession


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


ANIMATION_LIMIT = 8


def confirmed(game: Game, solution: Solution) -> Solution:
    """The solution with fresh frame hashes, provided that all of it replays."""
    verdict = verify(game, solution)
    if verdict.fault:
        raise PlannerError(source_mismatch(game, solution) or verdict.fault)
    return verdict.solution


def film(game: Game, solution: Solution) -> Iterator[Take]:
    """A take for each level of a verified solution, and one for the level it was left on."""
    session = open_session(game, solution)
    for number, level in enumerate(solution.levels, 1):
        take = _take(session, number, level.actions)
        _check(take, level)
        yield take
    if session.last.status is not Status.WON:
        yield _take(session, len(solution.levels) + 1, solution.unfinished)


def thin[T](items: list[T], limit: int) -> list[T]:
    """At most `limit` items, evenly spread, the first and the last among them."""
    if len(items) <= limit:
        return items
    return [items[round(index * (len(items) - 1) / (limit - 1))] for index in range(limit)]


def _take(session: LocalSession, level: int, actions: Route) -> Take:
    start = session.last
    shots = [_shoot(session, action) for action in actions]
    return Take(level, start.grid, shots, session.last.levels > start.levels, session.last.grid)


def _shoot(session: LocalSession, action: Action) -> Shot:
    before, after = session.last, session.step(action)
    frames = list(session.reply.frame) if after.frames else [after.grid]
    if after.levels > before.levels and after.status is not Status.WON:
        frames = frames[:-1] or frames
    kept = (np.array(frame, dtype=np.int8) for frame in thin(frames, ANIMATION_LIMIT))
    return Shot(action, tuple(kept), after.status, before.available)


def _check(take: Take, level: Level) -> None:
    if not take.cleared or frame_hash(take.end) != level.frames[-1]:
        raise PlannerError(f"level {take.level} is not repeatable: two replays of it differ")
