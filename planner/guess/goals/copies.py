"""Guesses that a part of the frame which changes should become a copy of a part which does not."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from planner.actions import SIZE
from planner.guess.goals.goal import ANY, Goal, picture_goal
from planner.vision.objects import find_objects
from planner.vision.scene import Scene

SMALLEST, LARGEST = 4, 32
MOST_PICTURES = 3
PROMISE = 2.0
FOREIGN = 0.15
"""The share of it that is left if the canvas has never shown any of the picture's colours."""


def copy_goals(scene: Scene) -> Iterator[Goal]:
    for top, left, height, width in _canvases(scene):
        canvas = np.s_[..., top : top + height, left : left + width]
        palette = np.unique(scene.frames[canvas])
        for y, x in _pictures(scene, height, width)[:MOST_PICTURES]:
            wanted, picture = np.full_like(scene.start, ANY), scene.start[y:, x:][:height, :width]
            wanted[canvas] = picture
            paintable = max(FOREIGN, np.isin(picture, palette).mean())
            yield picture_goal(f"copy the picture at {x},{y}", wanted, PROMISE * paintable)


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


def _pictures(scene: Scene, height: int, width: int) -> list[tuple[int, int]]:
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
