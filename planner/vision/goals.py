"""Guesses at a level's goal from its picture. Each guess is a distance: lower is nearer."""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.actions import SIZE, Grid
from planner.vision.objects import Column
from planner.vision.scene import COLOURS, Scene

type Distance = Callable[[Grid], float]

LARGEST_TARGET = 160
MOST_TARGETS = 64
LARGEST_MOVER = 500
"""A colour with more cells than this is ground that is uncovered, not a thing that moves."""
FAR = 2 * SIZE


class Goal(NamedTuple):
    family: str
    colours: tuple[int, ...]
    """With `family`, what the same guess is called on another level."""
    distance: Distance
    promise: float
    """How likely it seems from the picture alone."""


def count_goals(scene: Scene) -> Iterator[Goal]:
    """Get rid of a colour, or spread it."""
    for colour in range(COLOURS):
        counts = np.count_nonzero(scene.frames == colour, axis=(1, 2))
        if counts.min() < counts.max():
            share = (counts.max() - counts.min()) / counts.max()
            first = np.count_nonzero(scene.start == colour)
            for family, sign, moved in (("fewer", 1, counts < first), ("more", -1, counts > first)):
                if moved.any():
                    promise = (0.2 + share) * (1.0 if sign > 0 else 0.4)
                    yield Goal(family, (colour,), functools.partial(_count, colour, sign), promise)


def place_goals(scene: Scene) -> Iterator[Goal]:
    """Bring things of one colour to marks that stay put: to every mark, or every thing to one."""
    things = scene.objects
    marks = scene.steady & (things.area <= LARGEST_TARGET)
    fixed = np.where(scene.scenery, scene.start, -1).astype(np.int8)
    loose = scene.frames[-1][scene.frames[-1] != fixed]
    movers = [colour for colour in scene.movers if np.sum(loose == colour) <= LARGEST_MOVER]
    matched = []
    for colour in np.unique(things.colour[marks]).tolist():
        chosen = marks & (things.colour == colour)
        if chosen.sum() > MOST_TARGETS:
            continue
        middles = np.stack((things.top + things.bottom, things.left + things.right), 1)[chosen]
        field = _distances_to(
            np.stack((things.top, things.bottom, things.left, things.right), 1)[chosen]
        )
        for mover in movers:
            promise = 1.0 if mover == colour else 0.2
            cover = functools.partial(_cover, fixed, mover, middles)
            yield Goal("cover", (mover, colour), cover, promise)
            gather = functools.partial(_gather, fixed, mover, field)
            yield Goal("gather", (mover, colour), gather, promise / 2)
            if mover == colour:
                matched.append(cover)
    if matched:
        yield Goal("match colours", (), lambda grid: sum(cover(grid) for cover in matched), 2.0)


@njit(cache=True)
def _count(colour: int, sign: int, grid: Grid) -> int:
    count = 0
    for cell in grid.ravel():
        count += cell == colour
    return sign * count


@njit(cache=True)
def _cover(fixed: Grid, colour: int, middles: Column, grid: Grid) -> int:
    """The way from each mark to the nearest cell of `colour`. `middles` are twice (y, x)."""
    nearest = np.full(len(middles), 2 * FAR)
    for y in range(SIZE):
        for x in range(SIZE):
            if grid[y, x] == colour and fixed[y, x] != colour:
                for i in range(len(middles)):
                    way = abs(2 * y - middles[i, 0]) + abs(2 * x - middles[i, 1])
                    nearest[i] = min(nearest[i], way)
    return int(nearest.sum())


@njit(cache=True)
def _gather(fixed: Grid, colour: int, field: NDArray[np.int64], grid: Grid) -> float:
    """The mean way from the cells of `colour` to the nearest mark."""
    total = count = 0
    for y in range(SIZE):
        for x in range(SIZE):
            if grid[y, x] == colour and fixed[y, x] != colour:
                total += field[y, x]
                count += 1
    return round(4 * total / count) / 4 if count else float(FAR)


def _distances_to(boxes: Column) -> NDArray[np.int64]:
    """Per cell, the way to the nearest of the boxes (top, bottom, left, right)."""
    top, bottom, left, right = boxes.T[:, :, None, None]
    y, x = np.mgrid[:SIZE, :SIZE]
    ways = abs(y - y.clip(top, bottom)) + abs(x - x.clip(left, right))
    return np.asarray(ways.min(axis=0))
