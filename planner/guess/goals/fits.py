"""Bring a thing to the mark that has its shape, or to its twin if both of them move."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.ndimage import binary_fill_holes

from planner.actions import SIZE, Grid
from planner.guess.goals.colours import named
from planner.guess.goals.goal import Goal, rows_with
from planner.guess.goals.places import FAR, LARGEST_MARK
from planner.jit import kernel
from planner.vision.counters import Mask
from planner.vision.objects import Column, Objects
from planner.vision.scene import Scene

DISTINCT, PLAIN, TWINS = 3.0, 0.5, 1.5
"""The promise of a shape that is no rectangle, of one that is, and of a pair of twins."""
MOST_MARKS = 8


def fit_goals(scene: Scene) -> Iterator[Goal]:
    """The marks of one colour make one goal, whatever their shapes."""
    things = scene.objects
    wanted: dict[tuple[int, int], list[int]] = defaultdict(list)
    promises: dict[tuple[int, int], float] = defaultdict(float)
    for (plain, *_), alike in _by_shape(things).items():
        pieces, marks = (
            np.array([i for i in alike if scene.steady[i] == steady], int) for steady in (0, 1)
        )
        for mover in set(things.colour[pieces].tolist()) & set(scene.movers):
            for colour in set(things.colour[marks].tolist()) - {mover}:
                wanted[mover, colour] += marks[things.colour[marks] == colour].tolist()
                promises[mover, colour] += PLAIN if plain else DISTINCT
            if np.count_nonzero(things.colour == mover) == 2 == sum(things.colour[pieces] == mover):
                apart = partial(_apart, mover, _side(things, pieces[0]))
                yield Goal(f"unite the {named(mover)} twins", apart, TWINS)
    for (mover, colour), labels in wanted.items():
        own = ~scene.scenery | (scene.start != mover)
        distance = partial(_uncovered, own, mover, np.argwhere(np.isin(things.labels, labels)))
        name = f"fit {named(mover)} onto its shape in {named(colour)}"
        yield Goal(name, distance, min(promises[mover, colour], DISTINCT), (mover,))


def _by_shape(things: Objects) -> dict[tuple[object, ...], list[int]]:
    """Each key begins with whether the shape is a rectangle."""
    shapes: dict[tuple[object, ...], list[int]] = defaultdict(list)
    rare = np.bincount(things.colour)[things.colour] <= MOST_MARKS
    for i in np.flatnonzero(rare & (things.area > 1) & (things.area <= LARGEST_MARK)).tolist():
        shape = binary_fill_holes(things.labels[_box(things, i)] == i)
        shapes[bool(shape.all()), shape.shape, shape.tobytes()].append(i)
    return shapes


def _box(things: Objects, i: int) -> tuple[slice, slice]:
    return np.s_[things.top[i] : things.bottom[i] + 1, things.left[i] : things.right[i] + 1]


def _side(things: Objects, i: int) -> int:
    return int(things.bottom[i] - things.top[i] + things.right[i] - things.left[i])


@kernel
def _uncovered(own: Mask, colour: int, marks: Column, grid: Grid) -> int:
    """The way from each cell of the marks to the nearest of `colour`."""
    nearest = np.full(len(marks), FAR)
    for y in rows_with(colour, grid):
        for x in range(SIZE):
            if grid[y, x] == colour and own[y, x]:
                for i in range(len(marks)):
                    nearest[i] = min(nearest[i], abs(y - marks[i, 0]) + abs(x - marks[i, 1]))
    return int(nearest.sum())


@kernel
def _apart(colour: int, side: int, grid: Grid) -> int:
    """By how much the box around the cells of `colour` is larger than one of them."""
    top, bottom, left, right = SIZE, 0, SIZE, 0
    for y in rows_with(colour, grid):
        for x in range(SIZE):
            if grid[y, x] == colour:
                top, bottom, left, right = min(top, y), y, min(left, x), max(right, x)
    return abs(bottom - top + right - left - side)
