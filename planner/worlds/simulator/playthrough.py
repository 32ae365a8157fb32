"""A whole game, played on from level to level: compiled, and in the interpreter where need be."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planner.actions import SIZE, Grid, Status
from planner.compiler import stepping
from planner.compiler.errors import Overrun, Raised, Refusal
from planner.errors import PlannerError
from planner.worlds.native import REFUSED, STATUSES, NativeOutcome, pack_offer, unpack_action
from planner.worlds.simulator.compiled import STEPS_BETWEEN_SNAPSHOTS, CompiledStage
from planner.worlds.simulator.selfcheck import LocalStage
from planner.worlds.simulator.stage import SimulatorStage, Tier
from planner.worlds.simulator.world import SnapshotWorld

PLAYING, RAISED = STATUSES.index(Status.PLAYING), STATUSES.index(Status.RAISED)


class Bookmark(NamedTuple):
    """A moment of a `Playthrough`. Without its snapshot, it is reached again by replay."""

    actions: tuple[int, ...]
    grid: Grid
    report: tuple[int, int, int]
    stage: object = None
    snapshot: object = None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Bookmark, self[:3]


class Playthrough:
    """Actions, statuses and offers are packed as in game.h. Each frame is written into `grid`."""

    def __init__(self, world: SnapshotWorld, grid: Grid) -> None:
        self._world, self.grid, self._address = world, grid, grid.ctypes.data
        self._outcome = NativeOutcome()
        self._pointer = ctypes.byref(self._outcome)
        self._stage: LocalStage = world.enter([])
        if not self._stage.native:
            self._use_interpreter()
        self.restart()

    def restart(self) -> None:
        self._stage.restart()
        start, self.actions = self._stage.start, list[int]()
        self.grid[:] = start.grid
        self.status, self.levels, self.offer = PLAYING, start.levels, pack_offer(start.available)

    def step(self, action: int) -> None:
        """An action in which the game raises leaves the frame as it was, as in the toolkit."""
        stage, outcome = self._stage, self._outcome
        self.actions.append(action)
        if not isinstance(stage, CompiledStage):
            return self._interpret(action)
        try:
            if len(self.actions) % STEPS_BETWEEN_SNAPSHOTS == 0:
                stage.save()
            stage.machine.native.game_step(action, True, self._pointer)
            if (status := outcome.status) < RAISED:
                has_cleared = outcome.levels > self.levels
                self.status, self.levels, self.offer = status, outcome.levels, outcome.available
                ctypes.memmove(self._address, outcome.frame, SIZE * SIZE)
                if has_cleared:
                    self._enter_next_level(stage)
            elif status == REFUSED:
                raise stage.machine.failure()
        except Overrun as overrun:
            self.replay(self.actions[:-1])
            raise PlannerError(f"the game was stopped in {overrun}") from overrun
        except (Refusal, Raised):
            self._use_interpreter()
            self.replay(self.actions)

    def replay(self, actions: Sequence[int]) -> None:
        self.restart()
        for action in actions:
            self.step(action)

    def save(self) -> Bookmark:
        report = self.status, self.levels, self.offer
        return Bookmark(
            tuple(self.actions), self.grid.copy(), report, self._stage, self._stage.save()
        )

    def restore(self, mark: Bookmark) -> None:
        if mark.stage is not self._stage or mark.snapshot is None:
            return self.replay(mark.actions)
        self._stage.load(mark.snapshot)
        self.actions, self.grid[:] = list(mark.actions), mark.grid
        self.status, self.levels, self.offer = mark.report

    def _enter_next_level(self, stage: CompiledStage) -> None:
        machine = stage.machine
        frame, (self.status, self.levels, offered) = machine.get(
            machine.call(machine.put(stepping.finish), machine.put(stage.game))
        )
        self.offer = pack_offer(tuple(offered))
        if frame is not None:
            self.grid[:] = np.asarray(frame)

    def _use_interpreter(self) -> None:
        tier = Tier.REPLAY if self._world.tier is Tier.REPLAY else Tier.PLAIN
        self._stage = SimulatorStage(self._world.game, self._world.seed, (), tier)

    def _interpret(self, action: int) -> None:
        seen = self._stage.step(unpack_action(action))
        if seen.status is not Status.RAISED:
            self.grid[:] = seen.grid
            self.status, self.levels, offered = stepping.report(self._stage.game)
            self.offer = pack_offer(tuple(offered))
