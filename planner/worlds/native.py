"""The structures of game.h, through which C plays a game."""

import ctypes
import functools
from collections.abc import Callable
from ctypes import PYFUNCTYPE, c_bool, c_int, c_int32, c_int64, c_void_p
from typing import NamedTuple

import numpy as np

from planner.actions import SIZE, Action, Grid, Status

STATUSES = Status.PLAYING, Status.DEAD, Status.WON, Status.RAISED
REFUSED = len(STATUSES)
_FRAME, _CELL = ctypes.c_char * (SIZE * SIZE), np.dtype(np.int8)


class NativeOutcome(ctypes.Structure):
    _fields_ = (
        *[(name, c_int32) for name in ("status", "levels", "frames")],
        ("available", ctypes.c_uint32),
        ("frame", c_void_p),
        ("effort", c_int64),
    )


class NativeRating(ctypes.Structure):
    _fields_ = (
        ("cost", c_int64),
        *[(name, c_int32) for name in ("trial_frames", "trial_clears", "status", "fact_count")],
        ("facts", c_void_p),
        ("disorder", c_int64),
        ("effort", c_int64),
        ("strays", c_void_p),
        ("stray_count", c_int64),
    )


class NativeReading(ctypes.Structure):
    _fields_ = (
        *[(name, ctypes.c_uint64) for name in ("key", "pose", "board", "hidden", "unseen")],
        *[(name, c_int32) for name in ("gauge", "has_lost_a_life", "x", "y")],
        ("effort", c_int64),
    )


ENTRY_TYPES = {
    "step": PYFUNCTYPE(None, c_int, c_bool, ctypes.POINTER(NativeOutcome)),
    "rate": PYFUNCTYPE(None, ctypes.POINTER(NativeRating)),
    "save": PYFUNCTYPE(c_void_p),
    "load": PYFUNCTYPE(None, c_void_p),
    "release": PYFUNCTYPE(None, c_void_p),
    "size": PYFUNCTYPE(c_int64, c_void_p),
    "rush": PYFUNCTYPE(None, ctypes.POINTER(ctypes.c_uint16), c_int, ctypes.POINTER(NativeOutcome)),
}


class NativeGame(ctypes.Structure):
    _fields_ = tuple((name, c_void_p) for name in ENTRY_TYPES)


class Native(NamedTuple):
    """A compiled game."""

    entries: NativeGame
    failure: Callable[[], BaseException]
    """Why its last step was refused."""


def copy_frame(address: int) -> Grid:
    return np.ndarray((SIZE, SIZE), _CELL, bytearray(_FRAME.from_address(address)))


def pack_action(action: Action) -> int:
    return action.id | action.x << 3 | action.y << 9


def unpack_action(code: int) -> Action:
    return Action(code & 7, code >> 3 & 63, code >> 9)


def pack_offer(available: tuple[int, ...]) -> int:
    known = [number for number in dict.fromkeys(available) if number in range(8)]
    return sum(int(number) + 1 << 4 * index for index, number in enumerate(known))


@functools.cache
def unpack_offer(packed: int) -> tuple[int, ...]:
    return tuple((packed >> shift & 15) - 1 for shift in range(0, packed.bit_length(), 4))
