"""Tells a level's scenery from what moves in it, given a sample of its frames."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from planner.actions import Grid
from planner.vision.counters import Mask
from planner.vision.objects import Objects, find_objects

type Frames = NDArray[np.int8]
"""Shape (frames, 64, 64)."""

COLOURS = 16
STEADY = 0.85
"""Scenery shows at least this much of itself on average. Things may pass in front of it."""


@dataclass(frozen=True)
class Scene:
    start: Grid
    frames: Frames
    objects: Objects
    """Those of `start`."""
    steady: NDArray[np.bool_]
    """Per object: whether it, and every other of its kind, stays where it is."""
    scenery: Mask
    """The cells of steady objects, and of counters."""
    changing: Mask
    movers: tuple[int, ...]
    """Colours that turn up in new places, those with the fewest cells first."""


def read_scene(start: Grid, mask: Mask, frames: Frames) -> Scene:
    objects = find_objects(start, mask)
    changed = frames != start
    inside = objects.labels >= 0
    hidden = np.bincount(objects.labels[inside], changed.mean(axis=0)[inside])
    restless = objects.kind[hidden > (1 - STEADY) * objects.area]
    steady = ~np.isin(objects.kind, restless)
    arrivals = np.bincount(frames[changed] & 15, minlength=COLOURS)
    cells = np.bincount(frames[-1].ravel() & 15, minlength=COLOURS)
    movers = sorted(np.flatnonzero(arrivals).tolist(), key=lambda colour: cells[colour])
    scenery = np.append(steady, True)[objects.labels]
    return Scene(start, frames, objects, steady, scenery, changed.any(axis=0), tuple(movers))
