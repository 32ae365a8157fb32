"""Some games draw a mark where the last click fell. Left in, it makes each click a new state."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.actions import CLICK, SIZE, Action, Grid, Observation, Status
from planner.search.meter import Meter
from planner.vision.scene import COLOURS
from planner.worlds.protocol import Hint, Stage

PROBES = (Action(CLICK, 11, 11), Action(CLICK, 52, 13), Action(CLICK, 50, 52))
ARROWS = frozenset(range(1, 5))
LARGEST_MARK = 40
TILE = 4
REACH = 10
"""A mark may be drawn in the middle of the tile that was clicked."""


class Unmarked:
    """A stage with the marks painted over, and without the arrows if they only let marks fade."""

    def __init__(self, stage: Stage, colours: set[int], meter: Meter) -> None:
        self._stage, self._inks = stage, np.isin(np.arange(COLOURS), list(colours))
        self._hidden = frozenset() if _arrows_work(stage, self._inks, meter) else ARROWS
        self.start = self._clean(stage.start)

    @property
    def steps(self) -> int:
        return self._stage.steps

    def step(self, action: Action) -> Observation:
        return self._clean(self._stage.step(action))

    def restart(self) -> None:
        self._stage.restart()

    def save(self) -> object | None:
        return self._stage.save()

    def load(self, snapshot: object) -> None:
        self._stage.load(snapshot)

    def hint(self) -> Hint | None:
        return self._stage.hint()

    def _clean(self, seen: Observation) -> Observation:
        grid = wiped(seen.grid, self._inks)
        return seen._replace(grid=grid, available=tuple(sorted(set(seen.available) - self._hidden)))


def find_inks(stage: Stage, meter: Meter) -> set[int]:
    """The colours that follow the clicks around, in a level whose arrows do nothing."""
    start = stage.start.grid
    if CLICK not in stage.start.available or _arrows_work(stage, np.zeros(COLOURS, bool), meter):
        return set()
    frames = _frames(stage, PROBES, meter)
    return {colour for colour in range(COLOURS) if _is_ink(colour, start, frames)}


def _arrows_work(stage: Stage, inks: NDArray[np.bool_], meter: Meter) -> bool:
    """Asked on each level, since a later one may bring something to steer."""
    start = wiped(stage.start.grid, inks)
    arrows = [Action(kind) for kind in stage.start.available if kind in ARROWS]
    frames = _frames(stage, arrows, meter)
    return len(frames) < len(arrows) or any((wiped(grid, inks) != start).any() for grid in frames)


def _is_ink(colour: int, start: Grid, frames: list[Grid]) -> bool:
    """Whether a little of it appears at each click, and is gone at the next."""
    last = np.zeros((SIZE, SIZE), np.bool_)
    for (_, x, y), grid in zip(PROBES, frames, strict=False):
        mark = (grid == colour) & (start != colour)
        near = mark[y - REACH : y + REACH, x - REACH : x + REACH].any()
        moved = ((grid != colour) & (start == colour)).sum() * 2 > mark.sum()
        if not near or moved or mark.sum() > LARGEST_MARK or (mark & last).sum() * 2 > last.sum():
            return False
        last = mark
    return len(frames) == len(PROBES)


def _frames(stage: Stage, actions: Sequence[Action], meter: Meter) -> list[Grid]:
    """What `actions` show from the start, for as long as the level goes on."""
    meter.restart(stage)
    frames = []
    for action in actions:
        meter.step()
        seen = stage.step(action)
        if seen.status is not Status.PLAYING or seen.levels != stage.start.levels:
            break
        frames.append(seen.grid)
    return frames


@njit(cache=True)
def wiped(grid: Grid, inks: NDArray[np.bool_]) -> Grid:
    """Each speck of ink takes the commonest colour around the middle of its mark."""
    specks, clean = _specks(grid, inks), grid.copy()
    for y, x in np.argwhere(specks):
        top, left = max(y - 2, 0), max(x - 2, 0)
        ys, xs = np.nonzero(specks[top : y + 3, left : x + 3])
        mid_y, mid_x = top + round(ys.mean()), left + round(xs.mean())
        votes = np.zeros(COLOURS, np.int64)
        for row in range(max(mid_y - 2, 0), min(mid_y + 3, SIZE)):
            for column in range(max(mid_x - 2, 0), min(mid_x + 3, SIZE)):
                votes[grid[row, column] & 15] += not specks[row, column]
        clean[y, x] = votes.argmax()
    return clean


@njit(cache=True)
def _specks(grid: Grid, inks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells of ink that lie in no solid tile."""
    inked = inks[grid.ravel() & 15].reshape(SIZE, SIZE)
    specks: NDArray[np.bool_] = inked.copy()
    for y, x in np.argwhere(inked[: 1 - TILE, : 1 - TILE]):
        if inked[y : y + TILE, x : x + TILE].all():
            specks[y : y + TILE, x : x + TILE] = False
    return specks
