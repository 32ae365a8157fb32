"""Reading a sprite's place and pixels in compiled code.

Every call reads the sprites as they are now, so there is no cache to go stale. A kernel that meets
a sprite which is not *plain* gives up, and its caller takes the engine's way.
"""

from typing import Any, NamedTuple

import numpy as np
from arcengine import BlockingMode, InteractionMode
from numba import njit

from planner.worlds.simulator import native
from planner.worlds.simulator.native import tuple_item

_WORDS = (
    *("pixels", "_x", "_y", "_layer", "rotation", "_scale", "_mirror_ud", "_mirror_lr"),
    *("_interaction", "_blocking", np.ndarray, np.dtype(np.int8), np.dtype(np.int64)),
    *(InteractionMode.TANGIBLE, InteractionMode.INTANGIBLE, InteractionMode.INVISIBLE),
    *(BlockingMode.NOT_BLOCKED, BlockingMode.PIXEL_PERFECT),
)
WORDS = id(_WORDS)
"""The objects that kernels look for. An argument, since addresses differ between processes."""
PIXELS, X, Y, LAYER, ROTATION, SCALE, MIRROR_UD, MIRROR_LR = range(8)
INTERACTION, BLOCKING, ARRAY, INT8, INT64 = range(8, 13)
TANGIBLE, INTANGIBLE, INVISIBLE, NOT_BLOCKED, PIXEL_PERFECT = range(13, 18)

FAR = 2**30
"""Sums and products of numbers below this cannot overflow."""


class Pose(NamedTuple):
    """Cell (row, column) of the turned sprite is at `origin + row * down + column * right`."""

    plain: bool
    x: int
    y: int
    scale: int
    rows: int
    columns: int
    origin: int
    down: int
    right: int
    wide: bool
    """Whether a cell is a word, and not a byte."""


@njit
def fields_of(sprite: int) -> Any:
    """The sprite's `__dict__`, or 0."""
    fields = native.dict_of(sprite, 0)
    if not fields:
        native.clear_error()
    native.release(fields)
    return fields


@njit
def field(fields: int, words: int, name: int) -> Any:
    return native.dict_get(fields, tuple_item(words, name)) if fields else 0


@njit
def number(fields: int, words: int, name: int) -> Any:
    """A field that is a small integer, or else `FAR`."""
    value = native.as_int(field(fields, words, name))
    if value == -1 and native.clear_error():
        return FAR
    return value if -FAR < value < FAR else FAR


@njit
def is_tangible_or(fields: int, words: int, other: int) -> Any:
    """With `INTANGIBLE`, whether a sprite is visible. With `INVISIBLE`, whether it collides."""
    mode = field(fields, words, INTERACTION)
    return mode == tuple_item(words, TANGIBLE) or mode == tuple_item(words, other)


@njit
def pose_of(fields: int, words: int) -> Pose:
    pixels = field(fields, words, PIXELS)
    if not pixels or native.type_of(pixels) != tuple_item(words, ARRAY):
        return Pose(False, 0, 0, 0, 0, 0, 0, 0, 0, False)
    wide = native.array_dtype(pixels) == tuple_item(words, INT64)
    narrow = native.array_dtype(pixels) == tuple_item(words, INT8)
    x, y, scale = number(fields, words, X), number(fields, words, Y), number(fields, words, SCALE)
    rotation = number(fields, words, ROTATION)
    ud, lr = number(fields, words, MIRROR_UD), number(fields, words, MIRROR_LR)
    usual = scale > 0 and rotation % 90 == 0 and max(x, y, scale, ud, lr) < FAR
    if not (usual and (wide or narrow) and native.array_rank(pixels) == 2):
        return Pose(False, 0, 0, 0, 0, 0, 0, 0, 0, False)
    origin = native.array_data(pixels)
    rows, down = native.array_size(pixels, 0), native.array_stride(pixels, 0)
    columns, right = native.array_size(pixels, 1), native.array_stride(pixels, 1)
    for _ in range(rotation % 360 // 90):
        origin, down, right = origin + (rows - 1) * down, right, -down
        rows, columns = columns, rows
    if ud:
        origin, down = origin + (rows - 1) * down, -down
    if lr:
        origin, right = origin + (columns - 1) * right, -right
    return Pose(True, x, y, scale, rows, columns, origin, down, right, wide)


@njit
def cell(pose: Pose, row: int, column: int) -> Any:
    address = pose.origin + row * pose.down + column * pose.right
    return native.word_at(address) if pose.wide else native.byte_at(address)


@njit
def colour_at(pose: Pose, x: int, y: int) -> Any:
    """The colour at a point of the level, which must lie in the sprite's box."""
    if pose.scale == 1:
        return cell(pose, y - pose.y, x - pose.x)
    return cell(pose, (y - pose.y) // pose.scale, (x - pose.x) // pose.scale)
