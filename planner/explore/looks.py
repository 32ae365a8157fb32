"""What makes two frames one state, for those who keep states outside the search's graph.

A state is a *look*, the hash of a frame without its counters, and a *memory*, the hash of where
each action with a hidden effect was taken. The search calls the same C, in looks.c.
"""

from ctypes import c_char_p, c_uint64

from planner.actions import Grid
from planner.compiler.own_library import bound
from planner.vision.counters import Mask
from planner.vision.objects import cells_in, shown_by


def look_of(grid: Grid, mask: Mask | None = None) -> int:
    return int(bound("look_through", c_uint64, c_char_p, c_char_p)(cells_in(grid), shown_by(mask)))


def memory_after(memory: int, before: int, after: int, start: int) -> int:
    """From the looks before such an action, after it, and at the level's start."""
    return int(bound("memory_after", *[c_uint64] * 5)(memory, before, after, start))
