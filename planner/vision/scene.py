"""Tells a level's scenery from what moves in it, given a sample of its frames."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from planner.actions import Grid
from planner.jit import kernel
from planner.vision.counters import Mask
from planner.vision.objects import Objects, find_objects

type Frames = NDArray[np.int8]
"""Shape (frames, 64, 64)."""

COLOURS = 16
GROUND = 600
"""A colour with more cells than this is ground, which things move over."""
HIDDEN = 0.3
"""Scenery is hidden at most this much on average. Things may pass in front of it."""
GONE = 0.5
"""An object has moved or vanished if the ground has shown in so much of its place."""
KINDRED = 0.4
"""If such a share of the objects of a kind are no scenery, then none of them is."""


@dataclass(frozen=True)
class Scene:
    start: Grid
    frames: Frames
    objects: Objects
    """Those of `start`."""
    steady: NDArray[np.bool_]
    """Per object: whether it stays where it is."""
    scenery: Mask
    """The cells of steady objects, and of counters."""
    changing: Mask
    movers: tuple[int, ...]
    """Colours that turn up in new places, those with the fewest cells first."""
    imagined: int = 0
    """So many frames, at the end, were not met in play. They count for nothing above."""


@kernel
def census(grid: Grid) -> NDArray[np.int64]:
    """The number of cells of each colour."""
    counts = np.zeros(COLOURS, np.int64)
    for cell in grid.ravel():
        counts[cell & 15] += 1
    return counts


def read_scene(start: Grid, mask: Mask, frames: Frames) -> Scene:
    objects = find_objects(start, mask, corners=True)
    changed, cells = frames != start, census(start)
    ground = cells > GROUND
    hidden = _share(objects, changed.mean(axis=0))
    gone = _share(objects, (changed & ground[frames & 15]).any(axis=0))
    restless = (hidden > HIDDEN) | (gone > GONE)
    _, kinds = np.unique(objects.kind, return_inverse=True)
    restless |= (np.bincount(kinds, restless) / np.bincount(kinds))[kinds] > KINDRED
    arrivals = np.bincount(frames[changed] & 15, minlength=COLOURS)
    movers = sorted(np.flatnonzero(arrivals * ~ground).tolist(), key=lambda colour: cells[colour])
    scenery = np.append(~restless, True)[objects.labels]
    return Scene(start, frames, objects, ~restless, scenery, changed.any(axis=0), tuple(movers))


def _share(objects: Objects, values: NDArray[Any]) -> NDArray[np.float64]:
    """Per object, the mean of `values` over its cells."""
    inside = objects.labels >= 0
    return np.bincount(objects.labels[inside], values[inside]) / objects.area
