"""The front of native/lanes.c. A *lane* is one play, of several that are stepped in one call."""

import ctypes
import functools
from collections.abc import Callable
from ctypes import c_int32, c_int64, c_uint32, c_void_p
from pathlib import Path

from planner.actions import Status
from planner.compiler import stepping
from planner.compiler.branch import Branch
from planner.compiler.build import build_folder
from planner.compiler.layout import tagged
from planner.worlds.competition import MOVES_ON_LEVEL
from planner.worlds.native import STATUSES
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.validation import Validator

PLAYING, DEAD, WON = map(STATUSES.index, (Status.PLAYING, Status.DEAD, Status.WON))
NOT_STEPPED, HAS_CLEARED, HAS_CHANGED, WAS_REFUSED, WAS_LOST, IS_DUE, HAS_RAISED = (
    1 << bit for bit in range(7)
)


class Entries(ctypes.Structure):
    _fields_ = (
        *[(name, c_void_p) for name in ("step", "enter", "abandon", "call", "is_due", "line")],
        ("question", c_int64 * 3),
        ("zero", c_int64),
    )


class Lane(ctypes.Structure):
    _fields_ = (
        *[(name, c_void_p) for name in ("machine", "branch", "grid", "actions")],
        *[(name, c_int32) for name in ("count", "room", "status", "levels")],
        ("offer", c_uint32),
        *[(name, c_int32) for name in ("news", "line", "is_cut")],
    )


@functools.cache
def lane_stepper() -> Callable[[int, int, int], int]:
    step_lanes = ctypes.PyDLL(str(build_folder(Path(__file__).with_name("native")))).step_lanes
    step_lanes.argtypes = c_void_p, c_void_p, ctypes.c_int
    return step_lanes


class SharedMachine:
    """A compiled game at its start, with a branch for each of `count` lanes."""

    def __init__(self, stage: CompiledStage, validator: Validator, count: int) -> None:
        self.stage, self.validator, machine = stage, validator, stage.machine
        self.finish = (*map(machine.put, (stepping.finish, stage.game)),)
        self.levels_seen: set[int] = set()
        """Those whose start has been held against CPython."""
        native, coverage = machine.native, validator.coverage
        functions = native.branch_step, native.branch_enter, native.branch_abandon
        self.entries = Entries(
            *(ctypes.cast(each, c_void_p) for each in (*functions, native.machine_call)),
            ctypes.addressof(coverage) + type(coverage).is_due.offset,
            ctypes.addressof(coverage) + type(coverage).line.offset,
            (c_int64 * 3)(*map(machine.put, (getattr, stage.game, MOVES_ON_LEVEL))),
            tagged(0),
        )
        self.branches = [Branch(machine, index, count) for index in range(count)]
