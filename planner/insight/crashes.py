"""Collects the paths on which a game raises, from any search that plays it."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from planner.actions import Action, Observation, Route, Status
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Hint, Stage, World
from planner.worlds.toolkit import LocalSession

MOST_REPLAYS = 8
"""Per level."""


class Crash(NamedTuple):
    actions: Route
    """From the start of the level. The last one raises."""
    error: str


class Suspects:
    """The shortest path to each last action that raised, by the index of the level."""

    def __init__(self) -> None:
        self._paths: dict[int, dict[Action, Route]] = {}

    def add(self, level: int, path: Route) -> None:
        paths = self._paths.setdefault(level, {})
        paths[path[-1]] = min(paths.get(path[-1], path), path, key=len)

    def confirm(self, game: Game, seed: int, routes: Sequence[Route]) -> list[Crash]:
        """One crash for each error that the unmodified game raises in the level after `routes`."""
        crashes: dict[str, Crash] = {}
        for path in sorted(self._paths.get(len(routes), {}).values(), key=len)[:MOST_REPLAYS]:
            session = LocalSession(game, seed)
            for action in chain(*routes):
                session.step(action)
            for count, action in enumerate(path, 1):
                if session.step(action).status is Status.RAISED:
                    crashes.setdefault(session.error, Crash(path[:count], session.error))
                    break
        return list(crashes.values())


class WatchedWorld:
    """A `World` that tells `suspects` what it sees."""

    def __init__(self, world: World, suspects: Suspects) -> None:
        self._world, self._suspects = world, suspects
        self.notes = world.notes

    def enter(self, routes: Sequence[Route]) -> Stage:
        return _WatchedStage(self._world.enter(routes), len(routes), self._suspects)

    def confirm(self, routes: Sequence[Route]) -> bool:
        holds = self._world.confirm(routes)
        if routes and not holds:  # Setting up the next level may be what raises.
            self._suspects.add(len(routes) - 1, routes[-1])
        return holds


class _WatchedStage:
    def __init__(self, stage: Stage, level: int, suspects: Suspects) -> None:
        self._stage, self._level, self._suspects = stage, level, suspects
        self.start, self.steps = stage.start, stage.steps
        self._trail: Any = None
        """The actions since the start, as nested (earlier, last) pairs."""

    def step(self, action: Action) -> Observation:
        self._trail = self._trail, action
        seen = self._stage.step(action)
        self.steps = self._stage.steps
        if seen.status is Status.RAISED:
            path, trail = [], self._trail
            while trail:
                trail, last = trail
                path.append(last)
            self._suspects.add(self._level, tuple(reversed(path)))
        return seen

    def restart(self) -> None:
        self._stage.restart()
        self._trail, self.steps = None, self._stage.steps

    def save(self) -> object | None:
        snapshot = self._stage.save()
        return None if snapshot is None else (snapshot, self._trail)

    def load(self, snapshot: Any) -> None:
        self._stage.load(snapshot[0])
        self._trail = snapshot[1]

    def hint(self) -> Hint | None:
        hint = self._stage.hint()
        self.steps = self._stage.steps
        return hint
