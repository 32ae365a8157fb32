"""Finds what a key press moved, by comparing the frames before and after it."""

import cc3d
import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.actions import SIZE, Grid
from planner.vision.objects import Column

LONGEST_STEP = 16
LARGEST_COLOUR = 700
"""A colour with more cells than this is scenery."""
VALUES = 32
"""Room for the 16 colours, and for values that stand in for masked cells."""


def steps_along(before: Grid, after: Grid, axis: int) -> Column:
    """Per cell of `before`, how far it moved along `axis` (0 is y). Shape (64, 64)."""
    colours = _moving_colours(before, after)
    movable = np.where(colours[before], before + 1, 0).astype(np.uint8)
    parts, count = cc3d.connected_components(movable, connectivity=8, return_N=True)
    return np.asarray(_steps(parts.astype(np.int32), count, before, after, axis)[parts])


@njit(cache=True)
def _moving_colours(before: Grid, after: Grid) -> NDArray[np.bool_]:
    """Where two colours trade places, the rarer moved and the commoner is the floor."""
    votes, counts = np.zeros(VALUES, np.int64), np.zeros(VALUES, np.int64)
    for cell in before.ravel():
        counts[cell] += 1
    for y in range(SIZE):
        for x in range(SIZE):
            old, new = before[y, x], after[y, x]
            if old != new:
                rarer, commoner = (old, new) if counts[old] < counts[new] else (new, old)
                votes[rarer] += 2
                votes[commoner] -= 1
    return (votes > 0) & (counts <= LARGEST_COLOUR)


@njit(cache=True)
def _steps(parts: NDArray[np.int32], count: int, before: Grid, after: Grid, axis: int) -> Column:
    """Per part, the shortest step after which most of it is found again, or 0."""
    found = np.zeros((count + 1, 2 * LONGEST_STEP + 1), np.int64)  # Negative steps wrap round.
    arrived = np.zeros_like(found)
    for y, x in np.argwhere(parts):
        for step in range(-LONGEST_STEP, LONGEST_STEP + 1):
            row, column = y + step * (1 - axis), x + step * axis
            if 0 <= row < SIZE and 0 <= column < SIZE and after[row, column] == before[y, x]:
                found[parts[y, x], step] += 1
                arrived[parts[y, x], step] += before[row, column] != before[y, x]
    steps = np.zeros(count + 1, np.int64)
    areas = np.bincount(parts.ravel())
    for part in range(1, count + 1):
        most = max(found[part, 0], int(0.6 * areas[part]))
        for length in range(1, LONGEST_STEP + 1):
            for step in (length, -length):
                if arrived[part, step] and found[part, step] > most:
                    steps[part], most = step, found[part, step]
    return steps


@njit(cache=True)
def picture(ground: Grid, cells: Column, down: int, right: int) -> Grid:
    """`ground` with the moving cells on it, after so many presses.

    `cells` has rows of (y, x, step down, step right, colour).
    """
    grid = ground.copy()
    for i in range(len(cells)):
        y, x = cells[i, 0] + down * cells[i, 2], cells[i, 1] + right * cells[i, 3]
        if 0 <= y < SIZE and 0 <= x < SIZE:
            grid[y, x] = cells[i, 4]
    return grid


@njit(cache=True)
def count_joins(ground: Grid, floor: int, cells: Column, down: int, right: int) -> int:
    """Rises with the cells that land on their own colour, and falls with those on other things."""
    joins = 0
    for i in range(len(cells)):
        y, x = cells[i, 0] + down * cells[i, 2], cells[i, 1] + right * cells[i, 3]
        if 0 <= y < SIZE and 0 <= x < SIZE and ground[y, x] != floor:
            joins += 4 if ground[y, x] == cells[i, 4] else -1
    return joins
