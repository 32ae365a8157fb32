"""What every guess at a level's goal is to the drivers and the models."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from planner.actions import SIZE, Grid
from planner.guess.goals.colours import named
from planner.jit import kernel
from planner.vision.counters import Mask
from planner.vision.objects import Column
from planner.vision.scene import Scene

type Distance = Callable[[Grid], float]
"""Lower is nearer. It is 0 at the goal, wherever a picture can tell that the goal is met."""


ANY = -1
"""In a wanted picture, a cell that may have any colour."""


class Goal(NamedTuple):
    name: str
    """In words, for the user. The same guess has the same name on any level, to hand on trust."""
    distance: Distance
    promise: float
    """How likely it seems."""
    movers: tuple[int, ...] = ()
    """The colours whose places decide the distance, for goals that are about places."""
    parts: Mapping[str, Distance] = {}
    """The conditions whose distances add up to `distance`, if there are several."""
    wanted: Grid | None = None
    """The winning picture, for goals that know it."""

    def by_part(self, grid: Grid) -> dict[str, float]:
        parts = self.parts or {self.name: self.distance}
        return {name: distance(grid) for name, distance in parts.items()}


type GoalKind = Callable[[Scene], Iterable[Goal]]
"""Finds the goals of one kind that a level's picture suggests."""


def picture_goal(name: str, wanted: Grid, promise: float, movers: tuple[int, ...] = ()) -> Goal:
    """Its distance is the cells that are wrong, and each colour is a part."""

    def wrong(cells: Mask) -> Distance:
        return functools.partial(_wrong, np.flatnonzero(cells), wanted[cells])

    colours = np.unique(wanted[wanted != ANY]).tolist()
    parts = {f"{named(c)} in every cell that wants it": wrong(wanted == c) for c in colours}
    return Goal(name, wrong(wanted != ANY), promise, movers, parts, wanted)


def total(distances: Iterable[Distance]) -> Distance:
    return functools.partial(_total, tuple(distances))


def _total(distances: Sequence[Distance], grid: Grid) -> float:
    return sum([distance(grid) for distance in distances])


@kernel
def rows_with(colour: int, grid: Grid) -> Column:
    """Most rows lack a colour, and this loop finds that out for many cells at once."""
    counts, wanted = np.zeros(SIZE, np.int8), np.int8(colour)
    for y in range(SIZE):
        count = np.int8(0)
        for x in range(SIZE):
            count = np.int8(count + (grid[y, x] == wanted))
        counts[y] = count
    return np.flatnonzero(counts)


@kernel
def _wrong(cells: Column, colours: Grid, grid: Grid) -> int:
    now, count = grid.ravel(), 0
    for index, cell in enumerate(cells):
        count += now[cell] != colours[index]
    return count
