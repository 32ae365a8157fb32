"""One level of a local game, copied into a compiled machine and played there."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np

from planner.actions import SIZE, Action, Grid, Observation, Status
from planner.compiler import stepping
from planner.compiler.build import Program, Source, build, module_source
from planner.compiler.machine import Machine, Snapshot
from planner.worlds.catalog.siblings import sibling_files
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Hint
from planner.worlds.simulator.stage import UNDRAWN
from planner.worlds.simulator.traits import drawing_has_effects
from planner.worlds.toolkit import LocalSession

STATUSES = Status.PLAYING, Status.DEAD, Status.WON, Status.RAISED
"""In the order of machine.h. The one after them is a refusal."""
STEPS_BETWEEN_SNAPSHOTS = 32
"""Only a snapshot collects the garbage."""


class Outcome(ctypes.Structure):
    _fields_ = (
        *[(name, ctypes.c_int32) for name in ("status", "levels", "frames")],
        ("available", ctypes.c_uint32),
        ("frame", ctypes.c_void_p),
    )


def build_game(game: Game, more: Sequence[Source] = ()) -> Program:
    """Raises `Refusal` if it cannot be built."""
    siblings = [Source(str(path), path.read_bytes()) for path in sibling_files(game.source)]
    own = Source(str(game.source), game.read())
    return build([own, *siblings, *more, module_source(stepping.__name__)])


def pack_action(action: Action) -> int:
    return action.id | action.x << 3 | action.y << 9


def unpack_offer(packed: int) -> tuple[int, ...]:
    return tuple((packed >> shift & 15) - 1 for shift in range(0, packed.bit_length(), 4))


class CompiledStage:
    """A `Stage` that begins where `session` stands. Any of its methods may raise `Refusal`."""

    def __init__(self, program: Program, session: LocalSession, every_frame: bool = False) -> None:
        self.original: Any = session.env._game
        """The game in CPython. It shows the level's start only until the session plays on."""
        self.start = session.last._replace(previous=None)
        self.steps = self._unsaved = 0
        self.machine = machine = Machine(program, {type(self.original).__module__})
        parts = self.original, stepping.perform, stepping.draw, stepping.report
        every_frame = every_frame or drawing_has_effects(self.original)
        machine.native.game_open(*map(machine.put, parts), every_frame)
        self._outcome = Outcome()
        self._first = machine.save()

    def step(self, action: Action, draw: bool = True) -> Observation:
        """Without `draw`, the grid may be `UNDRAWN`. Pass the result to `drawn` to see it."""
        if self._unsaved >= STEPS_BETWEEN_SNAPSHOTS:
            self.save()
        self.steps += 1
        self._unsaved += 1
        self.machine.native.game_step(pack_action(action), draw, ctypes.byref(self._outcome))
        return self._observation()

    def drawn(self, seen: Observation) -> Observation:
        """`seen` with its grid. The game must stand where the step that gave `seen` left it."""
        if seen.grid is not UNDRAWN:
            return seen
        self.machine.native.game_draw(ctypes.byref(self._outcome))
        return self._observation()

    def restart(self) -> None:
        self.load(self._first)

    def save(self) -> Snapshot:
        self._unsaved = 0
        return self.machine.save()

    def load(self, snapshot: object) -> None:
        assert isinstance(snapshot, Snapshot)
        self._unsaved = 0
        self.machine.load(snapshot)

    def hint(self) -> Hint | None:
        return None

    def _observation(self) -> Observation:
        outcome = self._outcome
        if outcome.status >= len(STATUSES):
            raise self.machine.failure()
        status = STATUSES[outcome.status]
        if status is Status.RAISED:
            return self.start._replace(status=status, frames=0)
        levels = self.start.levels if status is Status.DEAD else outcome.levels
        grid = _copy_frame(outcome.frame) if outcome.frame else UNDRAWN
        return Observation(grid, status, levels, unpack_offer(outcome.available), outcome.frames)


def _copy_frame(address: int) -> Grid:
    cells = bytearray(ctypes.string_at(address, SIZE * SIZE))
    return np.ndarray((SIZE, SIZE), np.int8, cells)
