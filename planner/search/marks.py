"""Some games draw a mark where the last click fell. Left in, it makes each click a new state."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from planner.actions import ARROW_IDS, CLICK, Action, Grid, Observation, Status
from planner.search.meter import Meter
from planner.vision.inks import is_mark, wiped
from planner.vision.scene import COLOURS
from planner.worlds.protocol import Hint, Stage

PROBES = (Action(CLICK, 11, 11), Action(CLICK, 52, 13), Action(CLICK, 50, 52))


class Unmarked:
    """A stage with the marks painted over, and without the arrows if they only let marks fade."""

    def __init__(self, stage: Stage, colours: set[int], meter: Meter) -> None:
        self._stage, self._inks = stage, np.isin(np.arange(COLOURS), list(colours))
        self._hidden = frozenset() if _arrows_work(stage, self._inks, meter) else set(ARROW_IDS)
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
    arrows = [Action(kind) for kind in stage.start.available if kind in set(ARROW_IDS)]
    frames = _frames(stage, arrows, meter)
    return len(frames) < len(arrows) or any((wiped(grid, inks) != start).any() for grid in frames)


def _is_ink(colour: int, start: Grid, frames: list[Grid]) -> bool:
    """Whether a little of it appears at each click, and is gone at the next."""
    steps = zip(PROBES, [start, *frames], frames, strict=False)
    marked = (is_mark(colour, click, start, before, after) for click, before, after in steps)
    return len(frames) == len(PROBES) and all(marked)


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
