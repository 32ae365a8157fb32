"""Get rid of a colour, or spread it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from planner.actions import Grid
from planner.guess.goals.colours import named
from planner.guess.goals.goal import Goal
from planner.jit import kernel
from planner.vision.scene import COLOURS, Scene

LEAST_PROMISE = 0.2
SPREADING = 0.4
"""Games ask less often to spread a colour than to collect it."""


def count_goals(scene: Scene) -> Iterator[Goal]:
    for colour in range(COLOURS):
        counts = np.count_nonzero(scene.frames == colour, axis=(1, 2))
        if counts.min() == counts.max():
            continue
        promise = LEAST_PROMISE + (counts.max() - counts.min()) / counts.max()
        first = np.count_nonzero(scene.start == colour)
        if counts.min() < first:
            yield count_goal(colour, True, promise)
        if counts.max() > first:
            yield count_goal(colour, False, promise * SPREADING)


def count_goal(colour: int, fewer: bool, promise: float = LEAST_PROMISE) -> Goal:
    name = f"{'get rid of' if fewer else 'spread'} {named(colour)}"
    return Goal(name, partial(_count, colour, fewer), promise)


@kernel
def _count(colour: int, alike: bool, grid: Grid) -> int:
    """The cells of that colour, or else those of all the others."""
    count = 0
    for cell in grid.ravel():
        count += cell == colour
    return count if alike else grid.size - count
