"""A whole game on compiled code, played as the toolkit plays it: by actions and RESET alone."""

import ctypes
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from planner.actions import Action, Grid, Observation, Route, Status
from planner.compiler import stepping
from planner.compiler.branch import OUTGROWN, Branch
from planner.compiler.errors import Overrun, Raised, Refusal
from planner.worlds.api import ApiWorld
from planner.worlds.catalog.source import Game
from planner.worlds.native import (
    REFUSED,
    STATUSES,
    NativeOutcome,
    copy_frame,
    pack_action,
    unpack_offer,
)
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.reference import Reference
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import LocalSession


class CompiledSession:
    """A `Session` that takes over the first level's stage. RESET is the game's own `handle_reset`.

    It runs on a branch, since snapshots would keep every level that a RESET has thrown away.
    """

    def __init__(self, stage: CompiledStage) -> None:
        self._stage, self._machine, self._library = stage, stage.machine, stage.machine.native
        stage.restart()
        self._finish = (*map(self._machine.put, (stepping.finish, stage.game)),)
        self._film = (*map(self._machine.put, (stepping.film, stage.game)),)
        self._branch, self._outcome = Branch(self._machine, 0, 1), ctypes.pointer(NativeOutcome())
        self._library.branch_enter(self._branch.address)
        self.last = stage.start

    def new_play(self) -> "CompiledSession":
        self._library.branch_abandon()
        self._branch.restart()
        self._library.branch_enter(self._branch.address)
        self.last = self._stage.start
        return self

    def step(self, action: Action) -> Observation:
        before, outcome = self.last, self._outcome[0]
        self.relay(pack_action(action), True, self._outcome)
        if self.last is before:
            self.last = _observe(outcome)
        return self.last

    def film(self, action: Action) -> tuple[list[Grid], bool]:
        """A step with every frame, and whether it restarted the whole game. Raises `Raised`."""
        self._collect_if_due()
        filmed = self._machine.call(*self._film, *map(self._machine.put, action))
        frames, is_restart, (status, levels, offered) = self._machine.get(filmed)
        grids: list[Grid] = [np.array(frame, np.int8, order="C") for frame in frames]
        if not grids:
            raise Refusal("an action without a frame")
        self.last = Observation(grids[-1], STATUSES[status], levels, tuple(offered), len(grids))
        return grids, is_restart

    def relay(self, code: int, draw: bool, pointer: Any) -> None:
        """The `step` of game.h. It spares `last` unless the level or the attempt ends."""
        self._collect_if_due()
        self._library.game_step(code, draw, pointer)
        outcome = pointer[0]
        if outcome.status or outcome.levels != self.last.levels:
            self._end(outcome)

    def rush(self, codes: Any, count: int, pointer: Any) -> int:
        """The same for some actions in a row. Gives how many it took before any such end."""
        levels, outcome = self.last.levels, pointer[0]
        taken: int = self._library.branch_rush(self._branch.address, codes, count, levels, pointer)
        if not taken:
            raise Refusal(OUTGROWN)
        if outcome.status or outcome.levels != levels:
            self._end(outcome)
        return taken

    def _collect_if_due(self) -> None:
        if not self._library.branch_tidy(self._branch.address):
            raise Refusal(OUTGROWN)

    def _end(self, outcome: NativeOutcome) -> None:
        if outcome.status == REFUSED:
            if not isinstance(error := self._machine.failure(), Overrun):
                raise error
            outcome.status = STATUSES.index(Status.RAISED)  # The toolkit would hang there.
        if STATUSES[outcome.status] is Status.RAISED:
            self.last = self.last._replace(status=Status.RAISED, frames=0)
            return
        if not outcome.frame:
            self._library.game_draw(ctypes.byref(outcome))
        if not outcome.frame:
            return self._end(outcome)
        has_cleared, self.last = outcome.levels > self.last.levels, _observe(outcome)
        if has_cleared:
            self._enter_next_level(outcome)

    def _enter_next_level(self, outcome: NativeOutcome) -> None:
        """A compiled step stops at a clear. `outcome` goes on showing the finished board."""
        seen = self.last
        outcome.frame = seen.grid.ctypes.data
        try:
            frame, (status, levels, offered) = self._machine.get(self._machine.call(*self._finish))
        except Raised as error:
            raise Refusal(f"a level whose start raises {error}") from error
        if frame is not None:
            grid: Grid = np.array(frame, np.int8, order="C")
            self.last = Observation(
                grid, STATUSES[status], levels, tuple(offered), seen.frames + 1, seen.grid
            )


def _observe(outcome: NativeOutcome) -> Observation:
    grid, offered = copy_frame(outcome.frame), unpack_offer(outcome.available)
    return Observation(grid, STATUSES[outcome.status], outcome.levels, offered, outcome.frames)


class LocalApiWorld(ApiWorld):
    """On compiled code where that is faithful to the game, and else through the toolkit.

    `record` is a folder for the toolkit's recording, which only the toolkit can make.
    """

    def __init__(self, game: Game, seed: int, compiled: bool, record: Path | None = None) -> None:
        self._toolkit = functools.partial(LocalSession, game, seed, record)
        self._reference = Reference(game, seed)
        world = SnapshotWorld(game, seed, compiled and not record)
        stage = world.enter([]) if world.program else None
        super().__init__(
            CompiledSession(stage).new_play if isinstance(stage, CompiledStage) else self._toolkit
        )
        self.notes += world.notes

    def fall_back(self, index: int, refusal: Refusal) -> None:
        self._use_toolkit(f"the compiler does not cover {refusal}")

    def _count_held(self, routes: Sequence[Route]) -> int:
        held = self._reference.count_held(routes)
        if held < len(routes):
            if self.relay and super()._count_held(routes) > held:
                self._use_toolkit(f"a path through level {held + 1} did not replay")
            self.new_play()
        return held

    def _use_toolkit(self, cause: str) -> None:
        if self.relay:
            self.notes.append(f"{cause}, so the toolkit takes over")
            self._open = self._toolkit
            self.new_play()
