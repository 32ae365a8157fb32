"""Guesses that a part of the frame which changes should become a copy of a part which does not."""

import functools
from collections.abc import Iterator

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import sliding_window_view

from planner.actions import SIZE, Grid
from planner.goals.goal import Copy, Goal
from planner.vision.objects import find_objects
from planner.vision.scene import Scene

SMALLEST, LARGEST = 4, 32
MOST_MODELS = 3


def copy_goals(scene: Scene) -> Iterator[Goal]:
    for top, left, height, width in _canvases(scene):
        for y, x in _models(scene, height, width)[:MOST_MODELS]:
            model = scene.start[y : y + height, x : x + width].copy()
            copy = Copy(model, np.s_[top : top + height, left : left + width])
            yield Goal(
                f"copy {x},{y}", functools.partial(_differences, model, top, left), 2.0, copy=copy
            )


def _canvases(scene: Scene) -> list[tuple[int, int, int, int]]:
    """The boxes (top, left, height, width) of solid rectangles that change."""
    boxes = set()
    for things in (scene.objects, find_objects(scene.changing.view(np.int8), ~scene.changing)):
        heights, widths = things.bottom - things.top + 1, things.right - things.left + 1
        solid = things.area * 2 >= heights * widths
        boxes |= set(
            map(tuple, np.stack((things.top, things.left, heights, widths), 1)[solid].tolist())
        )
    return [
        (top, left, height, width)
        for top, left, height, width in sorted(boxes)
        if SMALLEST <= min(height, width) <= max(height, width) <= LARGEST
        and scene.changing[top : top + height, left : left + width].mean() > 0.5
    ]


def _models(scene: Scene, height: int, width: int) -> list[tuple[int, int]]:
    """Where unchanging pictures of that size, in several colours, stand out all the way round."""
    padded = np.pad(scene.start, 1, constant_values=-1)
    across = sliding_window_view(padded[1:, 1:-1] != padded[:-1, 1:-1], width, axis=1).all(axis=2)
    down = sliding_window_view(padded[1:-1, 1:] != padded[1:-1, :-1], height, axis=0).all(axis=2)
    rows, columns = SIZE - height + 1, SIZE - width + 1
    framed = across[:rows] & across[height:] & down[:, :columns] & down[:, width:]
    boxes = {(y, x): np.s_[y : y + height, x : x + width] for y, x in np.argwhere(framed).tolist()}
    return [
        corner
        for corner, box in boxes.items()
        if not scene.changing[box].any() and np.ptp(scene.start[box])
    ]


@njit(cache=True)
def _differences(model: Grid, top: int, left: int, grid: Grid) -> int:
    height, width = model.shape
    return int(np.count_nonzero(grid[top : top + height, left : left + width] != model))
