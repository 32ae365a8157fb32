"""A few random plays of a new level, to learn its counters and what its clicks do."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from planner.actions import CLICK, UNDO, Action, Grid, Status
from planner.explore.clicks import CLICKS, Features, Ranker
from planner.explore.meter import Meter
from planner.vision.counters import CounterMask, Mask
from planner.worlds.protocol import Stage, goes_on

PLAYS = 3
PLAY_LENGTH = 50
MOST_PLAYS = 12


class Move(NamedTuple):
    before: Grid
    after: Grid
    click: Features | None


@dataclass(frozen=True)
class Survey:
    grid: Grid
    """The level's first frame."""
    mask: Mask
    """The cells of step counters."""
    moves: list[Move]

    @cached_property
    def ranker(self) -> Ranker:
        """It has learned which clicks changed more than a counter."""
        ranker = Ranker()
        for before, after, click in self.moves:
            if click is not None:
                ranker.learn(click, bool(((before != after) & ~self.mask).any()))
        return ranker


def survey(stage: Stage, seed: int = 0, meter: Meter | None = None) -> Survey:
    """Leaves the stage anywhere."""
    meter, chance = meter or Meter(), random.Random(seed)
    counters, ranker, moves = CounterMask(stage.start.grid), Ranker(seed), list[Move]()
    for _ in range(MOST_PLAYS):
        meter.restart(stage)
        counters.restart()
        for move in _play(stage, ranker, chance, meter):
            counters.watch(move.after)
            moves.append(move)
        if len(moves) >= PLAYS * PLAY_LENGTH:
            break
    return Survey(stage.start.grid, counters.cells(), moves)


def _play(stage: Stage, ranker: Ranker, chance: random.Random, meter: Meter) -> Iterator[Move]:
    """One random play. Some bars tick only for useful clicks, so it prefers those."""
    seen = stage.start
    for _ in range(PLAY_LENGTH):
        action = Action(chance.choice([n for n in seen.available if 0 < n != UNDO.id] or [1]))
        click = None
        if action.id == CLICK and len(spots := ranker.draw(seen.grid)):
            spot = spots[int(len(spots) * chance.random() ** 3)]
            action, click = CLICKS[spot["cell"]], spot["features"].copy()
        meter.step()
        before, seen = seen, stage.step(action)
        if not goes_on(stage, seen):
            meter.budget.deaths += seen.status is Status.DEAD
            break
        if click is not None:
            ranker.learn(click, int(np.count_nonzero(seen.grid != before.grid)) > 2)
        yield Move(before.grid, seen.grid, click)
