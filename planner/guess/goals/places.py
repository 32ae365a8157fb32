"""Bring things of one colour to marks that stay put: to every mark, or every thing to one."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from planner.actions import SIZE, Grid
from planner.guess.goals.colours import named
from planner.guess.goals.goal import Distance, Goal, rows_with, total
from planner.jit import kernel
from planner.vision.objects import Column
from planner.vision.scene import Scene

LARGEST_MARK = 160
MOST_MARKS = 64
FAR = 2 * SIZE
AROUND, CELLS_AROUND = 4, 13
"""Twice the way within which a cell is around a mark, and how many cells that is at most."""
UNLIKE = 0.2
"""The promise of marks for things of another colour, where that of their own is 1."""


def place_goals(scene: Scene) -> Iterator[Goal]:
    things = scene.objects
    marks = scene.steady & (things.area <= LARGEST_MARK)
    fixed = np.where(scene.scenery, scene.start, -1).astype(np.int8)
    boxes = np.stack((things.top, things.bottom, things.left, things.right), 1)
    covers, gathers = list[Goal](), list[Goal]()
    for colour in np.unique(things.colour[marks]).tolist():
        chosen = boxes[marks & (things.colour == colour)]
        if len(chosen) > MOST_MARKS:
            continue
        middles, field = chosen[:, ::2] + chosen[:, 1::2], _distances_to(chosen)
        for mover in scene.movers:
            promise = 1.0 if mover == colour else UNLIKE
            name = f"cover each {named(colour)} mark with {named(mover)}"
            parts = _each_mark(fixed, mover, middles)
            cover = Goal(name, partial(_cover, fixed, mover, middles), promise, (mover,), parts)
            name = f"gather {named(mover)} at the {named(colour)} marks"
            gather = Goal(name, partial(_gather, fixed, mover, field), promise / 2, (mover,))
            yield from (cover, gather)
            if mover == colour:
                covers.append(cover)
                gathers.append(gather)
    for mover in scene.movers:
        yield Goal(f"bring all {named(mover)} together", partial(_spread, fixed, mover), UNLIKE)
    if covers:
        yield _all_of("cover each mark with its own colour", covers)
        yield _all_of("gather each colour at its own marks", gathers)


def _each_mark(fixed: Grid, colour: int, middles: Column) -> dict[str, Distance]:
    name = f"{named(colour)} on the mark at"
    return {
        f"{name} {x // 2},{y // 2}": partial(_cover, fixed, colour, middles[i : i + 1])
        for i, (y, x) in enumerate(middles.tolist())
    }


def _all_of(name: str, goals: list[Goal]) -> Goal:
    """Twice as likely as any one of them."""
    parts = {goal.name: goal.distance for goal in goals}
    movers = tuple(mover for goal in goals for mover in goal.movers)
    return Goal(name, total(parts.values()), 2 * goals[0].promise, movers, parts)


@kernel
def _cover(fixed: Grid, colour: int, middles: Column, grid: Grid) -> int:
    """The way from each mark to the nearest cell of `colour`. `middles` are twice (y, x).

    Of two ways that are equal, the one with more such cells around the mark is the shorter.
    """
    nearest, around = np.full(len(middles), 2 * FAR), 0
    for y in rows_with(colour, grid):
        for x in range(SIZE):
            if grid[y, x] == colour and fixed[y, x] != colour:
                for i in range(len(middles)):
                    way = abs(2 * y - middles[i, 0]) + abs(2 * x - middles[i, 1])
                    nearest[i] = min(nearest[i], way)
                    around += way <= AROUND
    return int(8 * nearest.sum() + CELLS_AROUND * len(middles) - around)


@kernel
def _gather(fixed: Grid, colour: int, field: NDArray[np.int64], grid: Grid) -> float:
    """The mean way from the cells of `colour` to the nearest mark."""
    ways = count = 0
    for y in rows_with(colour, grid):
        for x in range(SIZE):
            if grid[y, x] == colour and fixed[y, x] != colour:
                ways += field[y, x]
                count += 1
    return round(4 * ways / count) / 4 if count else float(FAR)


@kernel
def _spread(fixed: Grid, colour: int, grid: Grid) -> int:
    """The height plus the width of the box around the cells of `colour`."""
    top, bottom, left, right = SIZE, 0, SIZE, 0
    for y in rows_with(colour, grid):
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
