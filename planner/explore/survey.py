"""A few random plays of a new level, to learn its counters and which of its cells move."""

import random
from dataclasses import dataclass

import numpy as np

from planner.actions import CLICK, SIZE, UNDO, Action, Grid, Status
from planner.explore.clicks import ClickRanker, Spot
from planner.explore.meter import Meter
from planner.vision.counters import CounterMask, Mask
from planner.vision.objects import Objects, find_objects
from planner.worlds.protocol import Stage

PLAYS = 3
PLAY_LENGTH = 50
MOST_PLAYS = 12
MOST_EFFORT = 1_000_000
"""Of a compiled step. Some games breed sprites until each step takes longer than the last."""


@dataclass(frozen=True)
class Survey:
    grid: Grid
    """The level's first frame."""
    mask: Mask
    """The cells of step counters."""
    objects: Objects
    clicks: tuple[Action, ...]
    """Click candidates on the first frame, best first."""


def survey(stage: Stage, seed: int = 0, meter: Meter | None = None) -> Survey:
    """Leaves the stage anywhere."""
    meter, chance, start = meter or Meter(), random.Random(seed), stage.start
    counters = CounterMask(start.grid)
    ranker = ClickRanker(np.zeros((SIZE, SIZE), np.bool_), seed)
    frames = 0
    for _ in range(MOST_PLAYS):
        meter.restart(stage)
        counters.restart()
        for grid in _play(stage, ranker, chance, meter):
            counters.watch(grid)
            frames += 1
        if frames >= PLAYS * PLAY_LENGTH:
            break
    return look_at(start.grid, counters.cells(), start.available, ranker)


def look_at(
    grid: Grid, mask: Mask, available: tuple[int, ...], ranker: ClickRanker | None = None
) -> Survey:
    spots = (ranker or ClickRanker(mask)).spots(grid) if CLICK in available else []
    clicks = tuple(s.action for s in spots if not mask[s.action.y, s.action.x])
    return Survey(grid, mask, find_objects(grid, mask), clicks)


def _play(stage: Stage, ranker: ClickRanker, chance: random.Random, meter: Meter) -> list[Grid]:
    """The frames of one random play. Some bars tick only for useful clicks, so it prefers those."""
    seen, frames = stage.start, []
    for _ in range(PLAY_LENGTH):
        kind = chance.choice([kind for kind in seen.available if 0 < kind != UNDO.id] or [1])
        spot = _pick(ranker.spots(seen.grid), chance) if kind == CLICK else None
        meter.step()
        effort = getattr(stage, "effort", 0)
        before, seen = seen, stage.step(spot.action if spot else Action(kind))
        if getattr(stage, "effort", 0) > effort + MOST_EFFORT:
            break
        if seen.status is not Status.PLAYING or seen.levels != before.levels:
            meter.budget.deaths += seen.status is Status.DEAD
            break
        if spot:
            ranker.learn(spot, int(np.count_nonzero(seen.grid != before.grid)) > 2)
        frames.append(seen.grid)
    return frames


def _pick(spots: list[Spot], chance: random.Random) -> Spot | None:
    return spots[int(len(spots) * chance.random() ** 3)] if spots else None
