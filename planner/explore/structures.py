"""The library that is built from native/, and the structures that Python shares with it."""

import ctypes
import functools
from ctypes import (
    c_bool,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)
from enum import IntEnum, IntFlag
from typing import Any

from planner.actions import SIZE
from planner.compiler import own_library

type NodeId = int

DEAD, RAISED, CLEARED, ROOT = range(1, 5)
"""The three ends of an attempt, and then the first state."""
WAYS_BACK = "snapshot", "walk", "undo", "reset"
WON_WITHOUT_A_CLEAR = 2
GOING, OUT_OF_STEPS, OUT_OF_TIME, FAILED = range(4)
FULL_GAUGE, LOW_GAUGE, LONGEST_ROUTE, WIDEST = 255, 32, 4000, 6


class Family(IntFlag):
    OWN = 1
    PLACE = 2
    AMOUNT = 4
    TILE = 8
    POSE = 16
    PASSING = 32
    BOARD = 64
    AMBIENT = 128


class SignalKind(IntEnum):
    FLAT, WIN_GAP, PICTURE, ANIMATION, CHANGES, ORDER, DISPLACEMENT, ERRANDS = range(8)


def _fields(**types: Any) -> list[tuple[str, Any]]:
    return list(types.items())


def _vector(item: Any) -> type[ctypes.Structure]:
    fields = _fields(items=ctypes.POINTER(item), count=c_int64, room=c_int64)
    return type("Vector", (ctypes.Structure,), {"_fields_": fields})


class Budget(ctypes.Structure):
    _fields_ = _fields(
        **dict.fromkeys(("steps", "states", "deaths"), c_int64),
        backtracks=c_int64 * len(WAYS_BACK),
        most_steps=c_int64,
        work=c_double,
        deadline=c_double,
        step_price=c_double,
        stopped=c_int32,
    )


IS_DEAD_END = ctypes.PYFUNCTYPE(c_bool)
MEASURE = ctypes.PYFUNCTYPE(c_double, c_int, c_void_p)


class NativeLens(ctypes.Structure):
    _fields_ = _fields(
        mask=c_uint8 * SIZE**2,
        remembered=c_uint32,
        most_idling=c_int32,
        is_timed=c_int32,
        undo_is_a_move=c_int32,
        has_board=c_int32,
        keyed_by=c_int32,
        sensor=c_void_p,
    )


class Hooks(ctypes.Structure):
    _fields_ = _fields(is_dead_end=IS_DEAD_END, measure=MEASURE)


class Node(ctypes.Structure):
    _fields_ = _fields(
        look=c_uint64,
        memory=c_uint64,
        cost=c_int64,
        **dict.fromkeys(("parent", "sibling_of", "visit", "first_edge"), c_int32),
        **dict.fromkeys(
            ("pose", "board", "atoms", "first_fact", "first_stray", "available"), c_uint32
        ),
        **dict.fromkeys(
            ("fact_count", "action", "depth", "since", "trial_frames", "disorder"), c_uint16
        ),
        **dict.fromkeys(("x", "y"), ctypes.c_int16),
        **dict.fromkeys(
            ("gauge", "idled", "stray_count", "breadth", "is_pinned", "is_drawn"), c_uint8
        ),
    )


class Edge(ctypes.Structure):
    _fields_ = _fields(target=c_int32, next=c_int32, action=c_uint16, frames=c_uint16)


class Verdict(ctypes.Structure):
    _fields_ = _fields(action=c_int32, fewest_frames=c_int32, most_frames=c_int32)


class Variable(ctypes.Structure):
    _fields_ = _fields(name=c_int64, values=c_int32, finder=c_int32, is_ignored=c_bool)


class GraphHead(ctypes.Structure):
    """The first fields of a `Graph`."""

    _fields_ = _fields(
        nodes=_vector(Node),
        edges=_vector(Edge),
        route=_vector(c_uint16),
        verdicts=_vector(Verdict),
        variables=_vector(Variable),
        seed=c_uint64,
        snapshot_bytes=c_int64,
        **dict.fromkeys(("origin", "at", "gauge", "breadth", "submit", "may_undo"), c_int32),
        **dict.fromkeys(
            (
                "grain",
                "spares_frames",
                "vain_listings",
                "is_won",
                "records",
                "sightings",
                "has_parts",
                "drawn",
                "looks",
            ),
            c_int32,
        ),
        finished=ctypes.c_int8 * SIZE**2,
    )


class Options(ctypes.Structure):
    _fields_ = _fields(
        **dict.fromkeys(("signal", "families", "listens", "width", "longest"), c_int32),
        sample=c_int32,
        forgets=c_int32,
        is_quick=c_int32,
        decides=c_int32,
        borrows=c_int32,
        is_direct=c_int32,
        only_clicks=c_int32,
        haste=ctypes.c_float,
        region_share=ctypes.c_float,
        origin=c_int32,
        action_count=c_int32,
        actions=ctypes.POINTER(c_int32),
    )


QUEUES = "beam", "novelty", "sweeps", "splicing", "breadth", "doubts", "climbing", "blind", "roam"
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "graph_open": (c_void_p, *[c_void_p] * 5),
    "graph_begin": (None, c_void_p, c_void_p),
    "are_walks_free": (c_bool, c_void_p),
    "graph_has_errands": (c_bool, c_void_p),
    "graph_bytes": (c_int64, c_void_p),
    "graph_ignore": (None, c_void_p, c_int64),
    "graph_frame": (None, c_void_p, c_int, c_void_p),
    "graph_step": (c_int, c_void_p, c_int),
    "graph_follow": (c_int, c_void_p, c_int, c_int),
    "graph_add_signal": (c_int, c_void_p, c_int, c_int),
    "graph_add_lateness": (c_int, c_void_p, c_void_p, c_int),
    "graph_displacement": (c_int, c_void_p, c_int, c_int),
    "graph_measure": (c_double, c_void_p, c_int, c_int),
    "graph_nearest": (c_int, c_void_p, c_int),
    "graph_route_to": (c_int, c_void_p, c_int, c_void_p),
    "graph_shortest": (c_int, c_void_p, c_int, c_void_p),
    "graph_walk": (c_int, c_void_p, c_int, c_void_p, c_int, c_void_p),
    "graph_play": (c_int, c_void_p, c_void_p, c_int),
    "queue_run": (c_bool, c_void_p, c_double),
    **dict.fromkeys(("graph_share", "graph_expand", "queue_offer"), (None, c_void_p, c_int)),
    **dict.fromkeys(("graph_close", "queue_close"), (None, c_void_p)),
    **{f"open_{name}": (c_void_p, c_void_p, c_void_p) for name in QUEUES},
}
"""The type of the result, and then those of the arguments."""


@functools.cache
def library() -> ctypes.CDLL:
    loaded = own_library.load()
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded
