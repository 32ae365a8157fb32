"""Macro-actions (`leaps`): pictures what the arrows move in every place, and walks to the best."""

import itertools
from collections.abc import Iterator

import numpy as np

from planner.actions import ARROWS, SIZE, Grid, Route
from planner.goals.goal import Distance
from planner.search.graph import ENDS, Node
from planner.search.regions import Regions
from planner.search.task import GameTask
from planner.vision.objects import Column
from planner.vision.placing import count_joins, picture
from planner.vision.scene import Scene, census
from planner.vision.sprites import find_moves

RUNNERS_UP = 4
MOST_PICTURES = 1200
PICTURE_WORK = 0.03
AXES = ARROWS[:2], ARROWS[2:]


class Placements(Regions):
    """A `Sweep` like `Regions`, at the price of a few walks for each region."""

    def __init__(self, task: GameTask, scene: Scene, distance: Distance) -> None:
        super().__init__(task)
        self._backdrop, self._distance = scene.backdrop(), distance

    def _region(self, entry: Node) -> Iterator[Node]:
        self._walked.add(entry)
        yield entry
        for down, right in self._best_places(entry):
            legs = _presses(0, down), _presses(1, right)
            for route in (legs[0] + legs[1], legs[1] + legs[0]):
                way = self._explorer.walk(entry, route)
                yield from way
                if len(way) == len(route):
                    break

    def _best_places(self, entry: Node) -> list[tuple[int, int]]:
        """Places near the goal, and places that join like colours.

        Each is the presses of down and of right, negative for up and left.
        """
        grid = self._explorer.states.grid(entry)
        downs, rights = (self._steps(entry, grid, axis) for axis in (0, 1))
        ys, xs = np.nonzero(downs | rights)
        if not len(ys):
            return []
        cells = np.stack((ys, xs, downs[ys, xs], rights[ys, xs], grid[ys, xs]), 1).astype(np.int64)
        grid[ys, xs] = self._backdrop[ys, xs]
        places = itertools.product(_reach(ys, cells[:, 2]), _reach(xs, cells[:, 3]))
        nearest = sorted(places, key=lambda place: abs(place[0]) + abs(place[1]))[:MOST_PICTURES]
        self._explorer.meter.think(len(nearest) * PICTURE_WORK)
        floor = int(census(grid).argmax())
        joining = sorted(nearest, key=lambda place: -count_joins(grid, floor, cells, *place))
        best = sorted(nearest, key=lambda place: self._distance(picture(grid, cells, *place)))
        return [ranked[i] for ranked in (best, joining) for i in (0, self._runner_up(len(best)))]

    def _runner_up(self, places: int) -> int:
        return self._explorer.chance.randint(1, RUNNERS_UP) % places

    def _steps(self, entry: Node, grid: Grid, axis: int) -> Column:
        """Per cell, how far one press moves it along `axis`, where 0 is down."""
        steps = np.zeros((SIZE, SIZE), np.int64)
        for sign, arrow in zip((-1, 1), AXES[axis], strict=True):
            child = self._explorer.try_out(entry, arrow) if arrow.id in entry.available else entry
            if child is not entry and child not in ENDS:
                self._explorer.meter.think(1)
                for cells, shift in find_moves(grid, self._explorer.states.grid(child)):
                    steps[cells[:, 0], cells[:, 1]] = sign * shift[axis]
            if steps.any():
                break
        return steps


def _presses(axis: int, count: int) -> Route:
    return (AXES[axis][count > 0],) * abs(count)


def _reach(places: Column, steps: Column) -> range:
    """The numbers of presses after which the middle of what moves is still in the frame."""
    if not steps.any():
        return range(1)
    step = int(steps[np.flatnonzero(steps)[0]])
    middle = places[steps == step].mean()
    low, high = sorted((int(-middle / step), int((SIZE - 1 - middle) / step)))
    return range(low, high + 1)
