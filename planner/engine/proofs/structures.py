"""The structures and numbers of exact.h."""

import ctypes
import struct
from ctypes import c_int32, c_int64

from planner.actions import SIZE
from planner.compiler.layout import MOST_CLASSES, UNKNOWN_CLASS

MOST_SLOTS = 256
SET_ORDER, EARLIER_LEVELS, LATER_LEVELS = range(UNKNOWN_CLASS * MOST_SLOTS, 1 << 20)[:3]
KEPT, SUMMARISED, FORGOTTEN = range(3)
NO_ACTION = -1
MOVE = struct.Struct("16sii")
"""The key of the state that it leads to, its action, and how it ends."""
MOST_MOVES = SIZE * SIZE + 8


class Rules(ctypes.Structure):
    _fields_ = (
        ("details", ctypes.c_uint8 * (MOST_CLASSES * MOST_SLOTS)),
        *[(name, c_int32) for name in ("goal", "floor", "actions")],
        *[(name, c_int32) for name in ("merges_clicks", "skips_keys", "demanded")],
        *[(name, c_int64) for name in ("steps", "effort")],
        ("due_count", c_int32),
        ("due", c_int32 * 2 * (2 * SIZE * SIZE + 8)),
    )
