"""Collisions and look-ups by position, in compiled code."""

from typing import Any

from numba import njit

from planner.worlds.simulator import native
from planner.worlds.simulator.fast import poses
from planner.worlds.simulator.fast.poses import field, fields_of, pose_of
from planner.worlds.simulator.native import tuple_item

NOT_PLAIN = -2
"""The answer of a kernel that met a sprite which it cannot read."""
NOWHERE = -1
CLEAR = -1
"""The only colour that does not collide."""


@njit
def _blocks_as(fields: int, words: int, mode: int) -> Any:
    return field(fields, words, poses.BLOCKING) == tuple_item(words, mode)


@njit
def _is_solid(fields: int, words: int) -> Any:
    collidable = poses.is_tangible_or(fields, words, poses.INVISIBLE)
    return collidable and not _blocks_as(fields, words, poses.NOT_BLOCKED)


@njit(cache=True)
def collide(one: int, other: int, words: int, ignore_mode: bool) -> int:
    """1 if two sprites collide, and 0 if not."""
    mine, theirs = fields_of(one), fields_of(other)
    if not (field(mine, words, poses.PIXELS) and field(theirs, words, poses.PIXELS)):
        return NOT_PLAIN
    if one == other or not (ignore_mode or (_is_solid(mine, words) and _is_solid(theirs, words))):
        return 0
    a, b = pose_of(mine, words), pose_of(theirs, words)
    if not (a.plain and b.plain):
        return NOT_PLAIN
    a_right, a_bottom = a.x + a.columns * a.scale, a.y + a.rows * a.scale
    b_right, b_bottom = b.x + b.columns * b.scale, b.y + b.rows * b.scale
    if a.x >= b_right or b.x >= a_right or a.y >= b_bottom or b.y >= a_bottom:
        return 0
    perfect = poses.PIXEL_PERFECT
    if not (_blocks_as(mine, words, perfect) or _blocks_as(theirs, words, perfect)):
        return 1
    for y in range(max(a.y, b.y), min(a_bottom, b_bottom)):
        for x in range(max(a.x, b.x), min(a_right, b_right)):
            if poses.colour_at(a, x, y) != CLEAR and poses.colour_at(b, x, y) != CLEAR:
                return 1
    return 0


@njit(cache=True)
def find_at(sprites: int, start: int, words: int, x: int, y: int, ignore_collidable: bool) -> int:
    """The index of the first sprite of a list, from `start` on, that is at a point."""
    for index in range(start, native.length(sprites)):
        fields = fields_of(native.list_item(sprites, index))
        if not (ignore_collidable or poses.is_tangible_or(fields, words, poses.INVISIBLE)):
            continue
        left, top = poses.number(fields, words, poses.X), poses.number(fields, words, poses.Y)
        if x < left < poses.FAR or y < top < poses.FAR:
            continue
        pose = pose_of(fields, words)
        if not pose.plain:
            return NOT_PLAIN
        if x >= left + pose.columns * pose.scale or y >= top + pose.rows * pose.scale:
            continue
        if poses.colour_at(pose, x, y) != CLEAR or not _blocks_as(
            fields, words, poses.PIXEL_PERFECT
        ):
            return index
    return NOWHERE
