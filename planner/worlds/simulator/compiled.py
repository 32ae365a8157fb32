"""One level of a local game, copied into a compiled machine and played there."""

import ctypes
import functools
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, cast

import numpy as np
from arcengine import ARCBaseGame

from planner.actions import SIZE, Action, Grid, Observation, Route, Status
from planner.compiler.build import Program, Source, build
from planner.compiler.errors import Overrun, Refusal
from planner.compiler.library import probes
from planner.compiler.linker import read_ahead
from planner.compiler.machine import Machine, Snapshot
from planner.compiler.stepping import draw, perform, report
from planner.worlds.catalog.files import own_files
from planner.worlds.catalog.source import Game
from planner.worlds.native import (
    REFUSED,
    STATUSES,
    Native,
    NativeGame,
    NativeOutcome,
    pack_action,
    unpack_offer,
)
from planner.worlds.protocol import Insight
from planner.worlds.simulator.skipping import skip_needless_work
from planner.worlds.simulator.stage import UNDRAWN
from planner.worlds.simulator.traits import drawing_has_effects
from planner.worlds.toolkit import LocalSession

FRAME = ctypes.c_char * SIZE**2
MOST_EFFORT = 500_000

_offer = functools.cache(unpack_offer)


def build_game(game: Game, more: Sequence[Source] = ()) -> Program:
    """Raises `Refusal` if it cannot be built."""
    return build([*(Source(str(path), path.read_bytes()) for path in own_files(game)), *more])


def load_library() -> None:
    """The part that all compiled games share. Call it before forking for each of many."""
    with suppress(Refusal):
        read_ahead(build([]))


class CompiledStage:
    """A `Stage` that begins where `session` stands. Any of its methods may raise `Refusal`."""

    rehearse = staticmethod(probes.rehearse)

    def __init__(self, program: Program, session: LocalSession, every_frame: bool = False) -> None:
        self.game = cast(ARCBaseGame, session.env._game)
        """In CPython, where it shows the level's start only until the session plays on."""
        self.start = session.last._replace(previous=None)
        self.source = next(iter(program.sources))
        """The name of the game's own file."""
        self.steps = self.effort = 0
        self.is_skipping = False
        self.insight: Insight | None = None
        self.machine = machine = Machine(program, {type(self.game).__module__})
        self._library = library = machine.native
        every_frame = every_frame or drawing_has_effects(self.game)
        library.game_open(*map(machine.put, (self.game, perform, draw, report)), every_frame)
        self._outcome = NativeOutcome()
        self._into_outcome = ctypes.byref(self._outcome)
        self._first = machine.save()
        self.native = Native(NativeGame.in_dll(library, "compiled_game"), machine.failure)

    @property
    def is_bogged_down(self) -> bool:
        """Whether the last step took very long. Some games breed sprites without end."""
        return bool(self._outcome.effort > MOST_EFFORT)

    def step(self, action: Action, draw: bool = True) -> Observation:
        """Without `draw`, the grid may be `UNDRAWN`. Pass the result to `drawn` to see it."""
        self._library.snapshot_if_littered()
        self.steps += 1
        self._library.game_step(pack_action(action), draw, self._into_outcome)
        self.effort += self._outcome.effort
        return self._observation()

    def drawn(self, seen: Observation) -> Observation:
        """`seen` with its grid. The game must stand where the step that gave `seen` left it."""
        if seen.grid is not UNDRAWN:
            return seen
        self._library.game_draw(self._into_outcome)
        return self._observation()

    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls a function that looks into the game, and takes back whatever it changed.

        The function must be part of the program. Each argument is copied only the first time.
        """
        machine = self.machine
        given = [machine.put(each) for each in (function, *arguments)]
        with machine.rewinding():
            result: T = machine.get(machine.call(*given))
        return result

    def rate_by(self, function: Callable[..., object], *arguments: Any) -> None:
        """Lets C call a function that gives the fields of a `Rating`."""
        self._library.game_watch(*map(self.machine.put, (function, *arguments)))

    def skip_needless_work(self, routes: Sequence[Route]) -> bool:
        return skip_needless_work(self, routes)

    def restart(self) -> None:
        self.load(self._first)

    def save(self) -> Snapshot:
        return self.machine.save()

    def load(self, snapshot: object) -> None:
        assert isinstance(snapshot, Snapshot)
        self.machine.load(snapshot)

    def _observation(self) -> Observation:
        outcome = self._outcome
        if outcome.status == REFUSED and not isinstance(error := self.machine.failure(), Overrun):
            raise error
        # Where compiled code overruns, the interpreter would take too long or hang.
        status = Status.RAISED if outcome.status == REFUSED else STATUSES[outcome.status]
        if status is Status.RAISED:
            return self.start._replace(status=status, frames=0)
        levels = self.start.levels if status is Status.DEAD else outcome.levels
        grid = _copy_frame(outcome.frame) if outcome.frame else UNDRAWN
        return Observation(grid, status, levels, _offer(outcome.available), outcome.frames)


def _copy_frame(address: int) -> Grid:
    return np.ndarray((SIZE, SIZE), np.int8, bytearray(FRAME.from_address(address)))
