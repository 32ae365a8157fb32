"""Fill each outline of one colour to the brim, and leave the outline in sight."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from planner.actions import Grid
from planner.guess.goals.colours import named
from planner.guess.goals.goal import Goal
from planner.guess.goals.places import LARGEST_MARK
from planner.jit import kernel
from planner.vision.counters import Mask
from planner.vision.objects import Column
from planner.vision.scene import Scene

PROMISE = 1.5


def hole_goals(scene: Scene) -> Iterator[Goal]:
    things = scene.objects
    boxes = np.stack((things.top, things.bottom, things.left, things.right), 1)
    holes: dict[int, Mask] = {}
    for index in np.flatnonzero(scene.steady & (things.area <= LARGEST_MARK)):
        top, bottom, left, right = boxes[index]
        inside = np.s_[top + 1 : bottom, left + 1 : right]
        empty = things.labels[inside] != index
        if empty.size and empty.all() and things.area[index] >= 2 * sum(empty.shape):
            holes.setdefault(things.colour[index], np.zeros_like(scene.changing))[inside] = True
    for colour, hole in holes.items():
        outline = scene.scenery & (scene.start == colour)
        cells = np.flatnonzero(hole), np.flatnonzero(outline)
        name = f"fill each {named(colour)} outline"
        yield Goal(name, partial(_unfilled, scene.start, *cells), PROMISE)


@kernel
def _unfilled(start: Grid, holes: Column, outlines: Column, grid: Grid) -> int:
    first, now, wrong = start.ravel(), grid.ravel(), 0
    for cell in holes:
        wrong += now[cell] == first[cell]
    for cell in outlines:
        wrong += now[cell] != first[cell]
    return wrong
