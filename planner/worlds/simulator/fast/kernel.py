"""Drawing sprites in compiled code.

Every call gets the sprites' current attributes and pixels, so there is no cache to go stale.
"""

import struct

import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.actions import SIZE, Grid

HEADER = struct.Struct("9i")
"""x, y, layer, rotation, scale, mirror_ud, mirror_lr, rows, columns."""
FIELDS = 9

type Headers = NDArray[np.int32]
type Pixels = NDArray[np.int8]


@njit(cache=True)
def _draw(view: Grid, header: Headers, pixels: Pixels, left: int, top: int) -> None:
    rotation, scale, rows, columns = header[3], header[4], header[7], header[8]
    # Cell (row, column) of the turned sprite is pixels[origin + row * down + column * right].
    origin, down, right = 0, int(columns), 1
    for _ in range(rotation // 90):
        origin, down, right = origin + (rows - 1) * down, right, -down
        rows, columns = columns, rows
    if header[5]:
        origin, down = origin + (rows - 1) * down, -down
    if header[6]:
        origin, right = origin + (columns - 1) * right, -right
    x, y = header[0] - left, header[1] - top
    first, last = max(0, x), min(view.shape[1], x + columns * scale)
    if first >= last:
        return
    for row in range(max(0, y), min(view.shape[0], y + rows * scale)):
        line = view[row, first:last]
        start = origin + (row - y) // scale * down
        if scale == 1 and right == 1:
            source = pixels[start + first - x :]
            for i in range(last - first):
                line[i] = source[i] if source[i] >= 0 else line[i]
        else:
            for i in range(last - first):
                colour = pixels[start + (first + i - x) // scale * right]
                if colour >= 0:
                    line[i] = colour


@njit(cache=True)
def paint(view: Grid, headers: Headers, pixels: Pixels, left: int, top: int, colour: int) -> None:
    """Fill `view` with `colour` and draw the sprites on it, lowest layer first."""
    table = headers.reshape(-1, FIELDS)
    sizes = table[:, 7] * table[:, 8]
    ends = np.cumsum(sizes)
    view[:] = colour
    for i in np.argsort(table[:, 2], kind="mergesort"):
        _draw(view, table[i], pixels[ends[i] - sizes[i] : ends[i]], left, top)


@njit(cache=True)
def enlarge(frame: Grid, view: Grid, letter_box: int) -> None:
    """Scale `view` up as far as it fits, in the middle of `frame`."""
    rows, columns = view.shape
    scale = min(SIZE // rows, SIZE // columns)
    top, left = (SIZE - rows * scale) // 2, (SIZE - columns * scale) // 2
    frame[:] = letter_box
    for row in range(rows):
        line = frame[top + row * scale]
        for column in range(columns):
            for i in range(scale):
                line[left + column * scale + i] = view[row, column]
        for i in range(1, scale):
            copy = frame[top + row * scale + i]
            for column in range(SIZE):
                copy[column] = line[column]
