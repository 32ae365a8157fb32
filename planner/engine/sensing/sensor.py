"""The variables of a compiled game's memory, which runtime/sensor.h reads."""

import ctypes
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import c_int32, c_int64, c_uint64, c_void_p
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.actions import Action, Observation, Status
from planner.compiler.errors import Refusal
from planner.worlds.simulator.compiled import CompiledStage

type Flags = NDArray[np.bool_]
type Ints = NDArray[np.int64]

MOST_VARIABLES = 2048
NO_NUMBER = -(2**63)
ELSEWHERE = "sprites and other objects"
CACHES = "_need_sort", "_sorted_sprites"
BOOKKEEPING = "_action", "_action_count", "_action_complete", "_full_reset", *CACHES
"""The engine's attributes of a game and its level, which say how it came to a state."""


class Role(IntEnum):
    """As in sensor.h."""

    BOARD, POSE, AMBIENT, SILENT, IGNORED, PRUNED = range(6)


class MemoryVariable(ctypes.Structure):
    _fields_ = (
        *[(name, c_int64) for name in ("sum", "first_sum", "number", "first_number")],
        *[(name, c_int32) for name in ("leaves", "first_leaves", "role", "is_hidden")],
        *[(name, c_int32) for name in ("is_history", "period", "root", "holder")],
        ("place", c_uint64),
    )


class Memory(ctypes.Structure):
    _fields_ = (
        *[(name, c_int32) for name in ("count", "roots", "clock", "life", "across", "down")],
        ("takes_census", c_int32),
        *[(name, c_int64) for name in ("loss", "last_tick")],
        ("variables", MemoryVariable * MOST_VARIABLES),
    )


class Values(NamedTuple):
    """Of all variables in one state, each less what it is at the level's start."""

    hashes: Ints
    numbers: Ints
    """0 for a variable that is no int."""
    sizes: Ints


class Sensor:
    """Open it at the level's start. Only steps that are taken afterwards are seen."""

    def __init__(self, stage: CompiledStage) -> None:
        self.stage, self._library = stage, stage.machine.native
        stage.restart()
        self._start, self._game = stage.save(), stage.machine.put(stage.game)
        self._library.sensor_open.restype = c_void_p
        if not (
            address := self._library.sensor_open(c_int64(self._game), c_void_p(self._start.address))
        ):
            raise Refusal("a game that fills the heap")
        self.memory = Memory.from_address(address)
        self.address = ctypes.addressof(c_void_p.in_dll(self._library, "memory_sensor"))
        self._all: NDArray[Any] = np.ctypeslib.as_array(self.memory.variables)
        self._reading = np.zeros((len(Values._fields), MOST_VARIABLES), np.int64)
        self._reading_address = c_void_p(self._reading.ctypes.data)

    @property
    def variables(self) -> NDArray[Any]:
        """Those found so far, as records that may be written to."""
        return self._all[: self.memory.count]

    def read(self) -> Ints:
        """Where the game stands, for `values`: a row for each field of `Values`."""
        self._library.sensor_read_all(self._reading_address)
        return self._reading[:, : self.memory.count].copy()

    def values(self, readings: list[Ints]) -> Values:
        """A row for each reading. A variable that was found later was as at the start."""
        tables = np.zeros((len(Values._fields), len(readings), self.memory.count), np.int64)
        for row, reading in enumerate(readings):
            tables[:, row, : reading.shape[1]] = reading
        return Values(*tables)

    def step(
        self, start: object, action: Action, writes: Mapping[int, int], times: int = 1
    ) -> Observation:
        """From a snapshot, with some ints set to so much more than at the start.

        An experiment may run what no play would, so a step that is refused only counts as raising.
        """
        self.stage.load(start)
        for variable, number in writes.items():
            first = int(self.variables["first_number"][variable])
            if first != NO_NUMBER:
                self._library.sensor_write(int(variable), c_int64(first + number))
        try:
            for _ in range(times):
                seen = self.stage.step(action)
                if seen.status is not Status.PLAYING or seen.levels != self.stage.start.levels:
                    break
        except Refusal:
            return self.stage.start._replace(status=Status.RAISED)
        return seen

    @contextmanager
    def unset(self, variables: Flags) -> Iterator[None]:
        """The roots of those variables raise if they are read. Rewind the stage before leaving."""
        roots = self.variables["root"][: len(variables)][variables]
        words = [c_int64.from_address(at) for at in set(self.variables["place"][roots].tolist())]
        values = [word.value for word in words]
        for word in words:
            word.value = 0
        try:
            yield
        finally:
            for word, value in zip(words, values, strict=True):
                word.value = value

    def names(self) -> list[str]:
        """By variable: the game's attribute behind which it lies, or else `ELSEWHERE`."""
        machine, game = self.stage.machine, self.stage.game
        named = {self._game + 8 * slot: name for name, slot in machine.slots_of(type(game)).items()}
        level, slots = machine.put(game.current_level), machine.slots_of(type(game.current_level))
        named |= {level + 8 * slots[name]: name for name in CACHES if name in slots}
        places = self.variables["place"][self.variables["root"]]
        return [named.get(place, ELSEWHERE) for place in places.tolist()]

    def apply(self, roles: Ints, periods: Ints, hidden: Flags, histories: Flags) -> None:
        self.variables["is_history"][: len(roles)] = histories
        self.variables["is_hidden"][: len(roles)] = hidden
        self.variables["role"][: len(roles)] = roles
        self.variables["period"][: len(roles)] = periods
        self._library.sensor_apply()

    @property
    def takes_census(self) -> bool:
        """Whether the objects in containers count as runtime/census.c says."""
        return bool(self.memory.takes_census)

    def take_census(self, takes: bool) -> None:
        """Readings from before a change cannot be compared with later ones."""
        if takes != self.takes_census:
            self.memory.takes_census = takes
            self._library.sensor_apply()

    def sleep(self) -> None:
        """Makes reading quicker. From now on, only states that are reached anew can be read."""
        self._library.sensor_sleep()
