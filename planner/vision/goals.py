"""Guesses at a level's goal from its picture. Each guess is a distance: lower is nearer."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.actions import SIZE, Grid
from planner.vision.counters import Mask
from planner.vision.objects import Column
from planner.vision.scene import COLOURS, Scene

type Distance = Callable[[Grid], float]

LARGEST_TARGET = 160
MOST_TARGETS = 64
FAR = 2 * SIZE
MATCHES = "cover like colours", "gather like colours"


class Copy(NamedTuple):
    picture: Grid
    canvas: tuple[slice, slice]
    """The part of the frame that should come to look like `picture`."""


class Goal(NamedTuple):
    family: str
    colours: tuple[int, ...]
    """With `family`, what the same guess is called on another level."""
    distance: Distance
    promise: float
    """How likely it seems from the picture alone."""
    movers: tuple[int, ...] = ()
    """The colours whose places decide the distance, for goals that are about places."""
    copy: Copy | None = None

    @property
    def name(self) -> str:
        return " ".join([self.family, *map(str, self.colours)])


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
    movers = scene.movers
    matched: dict[int, tuple[Distance, Distance]] = {}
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
            yield Goal("cover", (mover, colour), cover, promise, (mover,))
            gather = functools.partial(_gather, fixed, mover, field)
            yield Goal("gather", (mover, colour), gather, promise / 2, (mover,))
            if mover == colour:
                matched[mover] = cover, gather
    for mover in movers:
        yield Goal("together", (mover,), functools.partial(_spread, fixed, mover), 0.2)
    for family, alike, promise in zip(
        MATCHES, zip(*matched.values(), strict=True), (2.0, 1.0), strict=False
    ):
        yield Goal(family, (), functools.partial(_total, alike), promise, tuple(matched))


def hole_goals(scene: Scene) -> Iterator[Goal]:
    """Fill each outline of one colour to the brim, and leave the outline in sight."""
    things = scene.objects
    boxes = np.stack((things.top, things.bottom, things.left, things.right), 1)
    holes: dict[int, Mask] = {}
    for index in np.flatnonzero(scene.steady & (things.area <= LARGEST_TARGET)):
        top, bottom, left, right = boxes[index]
        inside = np.s_[top + 1 : bottom, left + 1 : right]
        empty = things.labels[inside] != index
        if empty.size and empty.all() and things.area[index] >= 2 * sum(empty.shape):
            holes.setdefault(things.colour[index], np.zeros_like(scene.changing))[inside] = True
    for colour, hole in holes.items():
        outline = scene.scenery & (scene.start == colour)
        cells = np.flatnonzero(hole), np.flatnonzero(outline)
        yield Goal("fill", (int(colour),), functools.partial(_unfilled, scene.start, *cells), 1.5)


@njit(cache=True)
def _unfilled(start: Grid, holes: Column, outlines: Column, grid: Grid) -> int:
    first, now, wrong = start.ravel(), grid.ravel(), 0
    for cell in holes:
        wrong += now[cell] == first[cell]
    for cell in outlines:
        wrong += now[cell] != first[cell]
    return wrong


def _total(distances: Sequence[Distance], grid: Grid) -> float:
    return sum([distance(grid) for distance in distances])


@njit(cache=True)
def _count(colour: int, sign: int, grid: Grid) -> int:
    count = 0
    for cell in grid.ravel():
        count += cell == colour
    return sign * count


@njit(cache=True)
def _cover(fixed: Grid, colour: int, middles: Column, grid: Grid) -> int:
    """The way from each mark to the nearest cell of `colour`. `middles` are twice (y, x).

    Of two ways that are equal, the one with more such cells around the mark is the shorter.
    """
    nearest, around = np.full(len(middles), 2 * FAR), 0
    for y in range(SIZE):
        for x in range(SIZE):
            if grid[y, x] == colour and fixed[y, x] != colour:
                for i in range(len(middles)):
                    way = abs(2 * y - middles[i, 0]) + abs(2 * x - middles[i, 1])
                    nearest[i] = min(nearest[i], way)
                    around += way <= 4
    return int(8 * nearest.sum() + 13 * len(middles) - around)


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


@njit(cache=True)
def _spread(fixed: Grid, colour: int, grid: Grid) -> int:
    """The height plus the width of the box around the cells of `colour`."""
    top, bottom, left, right = SIZE, 0, SIZE, 0
    for y in range(SIZE):
        for x in range(SIZE):
            if grid[y, x] == colour and fixed[y, x] != colour:
                top, bottom, left, right = min(top, y), y, min(left, x), max(right, x)
    return bottom - top + right - left if top < SIZE else FAR


def _distances_to(boxes: Column) -> NDArray[np.int64]:
    """Per cell, the way to the nearest of the boxes (top, bottom, left, right)."""
    top, bottom, left, right = boxes.T[:, :, None, None]
    y, x = np.mgrid[:SIZE, :SIZE]
    ways = abs(y - y.clip(top, bottom)) + abs(x - x.clip(left, right))
    return np.asarray(ways.min(axis=0))
