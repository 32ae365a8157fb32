"""Drawing sprites in compiled code."""

from typing import Any

import numpy as np
from numba import njit

from planner.actions import SIZE, Grid
from planner.worlds.simulator import native
from planner.worlds.simulator.fast import poses
from planner.worlds.simulator.fast.poses import Pose
from planner.worlds.simulator.native import byte_at, set_byte


@njit
def _draw(view: Any, width: int, height: int, pose: Pose, left: int, top: int) -> None:
    x, y, scale = pose.x - left, pose.y - top, pose.scale
    first, last = max(0, x), min(width, x + pose.columns * scale)
    if first >= last:
        return
    for row in range(max(0, y), min(height, y + pose.rows * scale)):
        line = view + row * width
        if scale == 1 and pose.right == 1 and not pose.wide:  # The compiler vectorises this.
            source = pose.origin + (row - y) * pose.down - x
            for i in range(first, last):
                over, under = byte_at(source + i), byte_at(line + i)
                set_byte(line + i, over if over >= 0 else under)
            continue
        cell_row = (row - y) // scale
        column, repeats = divmod(first - x, scale)
        for i in range(first, last):
            colour = poses.cell(pose, cell_row, column)
            if colour >= 0:
                set_byte(line + i, colour)
            repeats += 1
            if repeats == scale:
                column, repeats = column + 1, 0


@njit(cache=True)
def paint(view: Grid, sprites: int, words: int, left: int, top: int, colour: int) -> bool:
    """Fill `view` with `colour` and draw a list of sprites on it, if all are plain."""
    order, layers = np.empty((2, native.length(sprites)), np.int64)
    count = 0
    for index in range(len(order)):
        fields = poses.fields_of(native.list_item(sprites, index))
        if not poses.is_tangible_or(fields, words, poses.INTANGIBLE):
            continue
        layer, place = poses.number(fields, words, poses.LAYER), count
        if layer == poses.FAR:
            return False
        while place and layers[place - 1] > layer:  # An insertion sort, which is stable.
            order[place], layers[place] = order[place - 1], layers[place - 1]
            place -= 1
        order[place], layers[place] = fields, layer
        count += 1
    start, (height, width) = np.int64(view.ctypes.data), view.shape
    for offset in range(height * width):
        set_byte(start + offset, colour)
    for index in range(count):
        pose = poses.pose_of(order[index], words)
        if not pose.plain:
            return False
        _draw(start, width, height, pose, left, top)
    return True


@njit(cache=True)
def enlarge(frame: Grid, view: Grid, letter_box: int) -> None:
    """Scale `view` up as far as it fits, in the middle of `frame`."""
    rows, columns = view.shape
    scale = min(SIZE // rows, SIZE // columns)
    top, left = (SIZE - rows * scale) // 2, (SIZE - columns * scale) // 2
    start = np.int64(frame.ctypes.data)
    for offset in range(SIZE * SIZE):
        set_byte(start + offset, letter_box)
    for row in range(rows):
        line = start + (top + row * scale) * SIZE
        for i in range(scale):
            for column in range(columns):
                set_byte(line + left + column * scale + i, view[row, column])
        for i in range(1, scale):
            for column in range(SIZE):
                set_byte(line + i * SIZE + column, byte_at(line + column))
