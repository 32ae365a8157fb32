"""Splits a frame into objects: regions of one colour, joined by their sides."""

from typing import NamedTuple

import cc3d
import numpy as np
from numpy.typing import NDArray

from planner.actions import SIZE, Grid
from planner.jit import kernel

type Column = NDArray[np.int64]


class Objects(NamedTuple):
    """One entry per object in every column. Boxes include their right and bottom edge."""

    labels: NDArray[np.int16]
    """Shape (64, 64): the object that each cell belongs to, or -1 where ignored."""
    colour: Column
    area: Column
    left: Column
    top: Column
    right: Column
    bottom: Column
    x: Column
    y: Column
    """With `x`, the object's own cell that is nearest to the middle of its box."""
    kind: Column
    """A hash of colour and shape, the same wherever the object stands."""


def find_objects(
    grid: Grid, ignore: NDArray[np.bool_] | None = None, corners: bool = False
) -> Objects:
    """With `corners`, cells that touch only at a corner are joined too."""
    colours = grid.view(np.uint8) + np.uint8(1)  # The library reads 0 as "no object".
    if ignore is not None:
        colours[ignore] = 0
    found, count = cc3d.connected_components(
        colours, connectivity=8 if corners else 4, return_N=True, out_dtype=np.uint16
    )
    labels = found.view(np.int16) - np.int16(1)
    return Objects(labels, *_describe(grid, labels, count))


@kernel
def _describe(grid: Grid, labels: NDArray[np.int16], count: int) -> NDArray[np.int64]:
    table = np.zeros((9, count), np.int64)
    colour, area, left, top, right = table[0], table[1], table[2], table[3], table[4]
    bottom, mid_x, mid_y, kind = table[5], table[6], table[7], table[8]
    left[:] = SIZE
    for y in range(SIZE):
        for x in range(SIZE):
            i = labels[y, x]
            if i >= 0:
                if area[i] == 0:
                    colour[i], top[i] = grid[y, x], y
                area[i] += 1
                left[i], right[i], bottom[i] = min(left[i], x), max(right[i], x), y

    nearest = np.full(count, 4 * SIZE)
    kind[:] = colour + 1
    for y in range(SIZE):
        for x in range(SIZE):
            i = labels[y, x]
            if i >= 0:
                kind[i] = (kind[i] * 1_000_003 + (y - top[i]) * SIZE + x - left[i]) & 0xFFFFFFFFFF
                off = abs(2 * x - left[i] - right[i]) + abs(2 * y - top[i] - bottom[i])
                if off < nearest[i]:
                    nearest[i], mid_x[i], mid_y[i] = off, x, y
    return table
