"""A game in CPython that plays whichever path it is asked about, at the least cost."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from arcengine import ARCBaseGame

from planner.actions import Action, Grid, Route, Status
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.snapshots import Snapshot
from planner.worlds.simulator.stage import UNDRAWN, SimulatorStage, Tier

LOAD_COST, STEP_COST, FRAME_COST, RECORD_COST = 10_000, 50, 600, 1
"""Roughly, in microseconds. They are fixed, so that the same steps are checked in each run."""
MILE = 64
"""A long path gets a snapshot after every so many actions."""


class Testimony(NamedTuple):
    """What a play came to. It holds only until that game plays on."""

    game: ARCBaseGame
    raised: bool
    grid: Grid | None


class Witness:
    """With `Tier.REPLAY` it takes no shortcut at all. Paths count from the end of `routes`."""

    def __init__(self, game: Game, seed: int, routes: Sequence[Route], tier: Tier) -> None:
        self._about = game, seed, tuple(routes), tier
        self._stage: SimulatorStage | None = None
        self._path: list[Action] = []
        self._marks: list[tuple[int, Snapshot]] = []
        """Along `_path`, each with the count of actions before it."""
        self._is_between_levels = False
        self.cost = 0

    def after(self, path: Sequence[Action], finishes: bool, draws: bool) -> Testimony:
        """If the last action clears a level, the next one is entered only with `finishes`."""
        fork = min(sum(takewhile(bool, map(eq, self._path, path))), len(path) - 1)
        stage = self._back_to(fork)
        seen = stage.start
        for index in range(len(self._path), len(path)):
            if self._is_between_levels:
                self._finish(stage)
            is_marked = index in (fork, len(path) - 1) or index % MILE == 0
            if is_marked and self._marks and self._marks[-1][0] < index:
                self._mark(stage)
            score, seen = stage.game._score, stage.step(path[index], draw=False)
            self._is_between_levels = stage.game._score > score and seen.status is not Status.RAISED
            self._path.append(path[index])
            self.cost += (STEP_COST if seen.grid is UNDRAWN else FRAME_COST) * max(seen.frames, 1)
        raised = seen.status is Status.RAISED
        if finishes and self._is_between_levels:
            raised = not self._finish(stage)
        if draws and not raised:
            self.cost += FRAME_COST
            raised = (seen := stage.drawn(seen)).status is Status.RAISED
        return Testimony(stage.game, raised, seen.grid if draws and not raised else None)

    def _finish(self, stage: SimulatorStage) -> bool:
        """Snapshots leave out the other levels, so there is no way back from the next."""
        self._is_between_levels = False
        self._marks.clear()
        return stage.finish()

    def _mark(self, stage: SimulatorStage) -> None:
        if snapshot := stage.save():
            self._marks.append((len(self._path), snapshot))
            self.cost += RECORD_COST * len(snapshot.records)

    def _back_to(self, count: int) -> SimulatorStage:
        """To at most so many actions along the last path."""
        if self._stage and count == len(self._path):
            return self._stage
        self._marks = [mark for mark in self._marks if mark[0] <= max(count, 0)]
        self._is_between_levels = False
        if self._stage and self._marks:
            done, snapshot = self._marks[-1]
            self._stage.load(snapshot)
            self.cost += RECORD_COST * len(snapshot.records)
            del self._path[done:]
        else:
            self._stage, self._path = SimulatorStage(*self._about), []
            self.cost += LOAD_COST + FRAME_COST * sum(map(len, self._about[2]))
            self._mark(self._stage)
        return self._stage
