"""What every guess at a level's goal is to the drivers and the models."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from planner.actions import Grid
from planner.vision.scene import Scene

type Distance = Callable[[Grid], float]
"""Lower is nearer. It is 0 at the goal, wherever a picture can tell that the goal is met."""


class Copy(NamedTuple):
    picture: Grid
    canvas: tuple[slice, slice]
    """The part of the frame that should come to look like `picture`."""


class Goal(NamedTuple):
    name: str
    """The same guess has the same name on another level, which is how trust is handed on."""
    distance: Distance
    promise: float
    """How likely it seems."""
    movers: tuple[int, ...] = ()
    """The colours whose places decide the distance, for goals that are about places."""
    parts: Mapping[str, Distance] = {}
    """The conditions whose distances add up to `distance`, if there are several."""
    copy: Copy | None = None

    def by_part(self, grid: Grid) -> dict[str, float]:
        parts = self.parts or {self.name: self.distance}
        return {name: distance(grid) for name, distance in parts.items()}


type GoalKind = Callable[[Scene], Iterable[Goal]]
"""Finds the goals of one kind that a level's picture suggests."""


def total(distances: Iterable[Distance]) -> Distance:
    return functools.partial(_total, tuple(distances))


def _total(distances: Sequence[Distance], grid: Grid) -> float:
    return sum([distance(grid) for distance in distances])
