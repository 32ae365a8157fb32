"""Splits a frame into objects: regions of one colour, joined by their sides.

The work is done in explore/native/objects.c, which the search calls too.
"""

from ctypes import c_bool, c_char_p, c_int, c_void_p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.actions import SIZE, Grid
from planner.compiler.own_library import bound
from planner.errors import PlannerError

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


COLUMNS = len(Objects._fields) - 1
ALL_SHOWN = b"\xff" * SIZE**2


def find_objects(
    grid: Grid, ignore: NDArray[np.bool_] | None = None, corners: bool = False
) -> Objects:
    """With `corners`, cells that touch only at a corner are joined too."""
    table, labels = np.empty((SIZE**2, COLUMNS), np.int64), np.empty((SIZE, SIZE), np.int16)
    find = bound("find_objects", c_int, c_char_p, c_char_p, c_bool, c_void_p, c_void_p)
    count = find(cells_in(grid), shown_by(ignore), corners, table.ctypes.data, labels.ctypes.data)
    return Objects(labels, *table[:count].T.copy())


def cells_in(grid: Grid) -> bytes:
    """As C reads a frame."""
    if grid.shape != (SIZE, SIZE):
        raise PlannerError(f"the game's frames have the shape {grid.shape}, not 64 by 64")
    return grid.astype(np.int8, copy=False).tobytes()


def shown_by(mask: NDArray[np.bool_] | None) -> bytes:
    """As C reads a mask: all ones where it hides nothing."""
    return ALL_SHOWN if mask is None else cells_in(mask.view(np.int8) - np.int8(1))
