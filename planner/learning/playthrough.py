"""Plays of a whole game, from level to level: compiled, and in the interpreter where need be."""

import ctypes
import functools
import warnings
from collections.abc import Callable, Sequence
from ctypes import c_int32, c_uint32, c_void_p
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from planner.actions import CLICK, RESET, SIZE, Action, Grid, Status
from planner.compiler import stepping
from planner.compiler.branch import OUTGROWN, Branch
from planner.compiler.build import build_folder
from planner.compiler.errors import Overrun, Raised, Refusal
from planner.worlds.native import STATUSES, NativeOutcome, pack_action, pack_offer, unpack_action
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.selfcheck import LocalStage
from planner.worlds.simulator.stage import SimulatorStage, Tier
from planner.worlds.simulator.world import SnapshotWorld

FIRST_CLICK = 8
ACTION_COUNT = FIRST_CLICK + SIZE * SIZE
PLAYING = STATUSES.index(Status.PLAYING)
NOT_STEPPED, HAS_CLEARED, HAS_CHANGED, WAS_REFUSED, WAS_LOST = range(1, 6)
FIRST_ROOM = 1024
PLAYS_A_MACHINE = 32
"""More would leave each too small a part of its heap."""


class Lane(ctypes.Structure):
    _fields_ = (
        *[(name, c_void_p) for name in ("step", "branch", "grid", "actions")],
        *[(name, c_int32) for name in ("count", "room", "status", "levels")],
        ("offer", c_uint32),
        ("news", c_int32),
    )


class Bookmark(NamedTuple):
    """A moment of a `Playthrough`. Without its snapshot, it is reached again by replay."""

    actions: tuple[Action, ...]
    grid: Grid
    report: tuple[int, int, int]
    owner: Any = None
    snapshot: Any = None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Bookmark, self[:3]


def action_number(action: Action) -> int:
    """A key has its own id. A click at x, y is 8 + 64 y + x."""
    return FIRST_CLICK + action.y * SIZE + action.x if action.id == CLICK else action.id


def numbered_action(number: int) -> Action:
    y, x = divmod(number - FIRST_CLICK, SIZE)
    return Action(number) if number < FIRST_CLICK else Action(CLICK, x, y)


@functools.cache
def lane_stepper() -> Callable[[Any, int, int], int]:
    step_lanes = ctypes.PyDLL(str(build_folder(Path(__file__).with_name("native")))).step_lanes
    step_lanes.argtypes = c_void_p, c_void_p, ctypes.c_int
    return step_lanes


def open_plays(world: SnapshotWorld, lanes: Sequence[Lane], grids: Grid) -> list["Playthrough"]:
    plays = []
    for group in batched(zip(lanes, grids, strict=True), PLAYS_A_MACHINE):
        (stage := world.enter([])).restart()
        machine = stage.machine if isinstance(stage, CompiledStage) else None
        for index, (lane, grid) in enumerate(group):
            branch = Branch(machine, index, len(group)) if machine else None
            plays.append(Playthrough(world, stage, branch, lane, grid))
    return plays


class Playthrough:
    """Each frame is written into `grid`. Statuses and offers in `lane` are as in game.h."""

    def __init__(
        self, world: SnapshotWorld, stage: LocalStage, branch: Branch | None, lane: Lane, grid: Grid
    ) -> None:
        self._world, self._stage, self._branch = world, stage, branch
        self.lane, self.grid = lane, grid
        self._actions, self._number = np.zeros(0, np.uint16), ctypes.c_int64()
        lane.grid = grid.ctypes.data
        if branch and isinstance(stage, CompiledStage):
            lane.step = ctypes.cast(stage.machine.native.branch_step, c_void_p)
            lane.branch = branch.address
        else:
            self._use_interpreter()
        self.restart()

    @property
    def _keeper(self) -> Any:
        """What holds the state of this play."""
        return self._branch or self._stage

    def restart(self) -> None:
        self._keeper.restart()
        start, self.lane.count = self._stage.start, 0
        self._show(start.grid, (PLAYING, start.levels, start.available))

    def step(self, action: Action) -> None:
        """An action in which the game raises leaves the frame as it was, as in the toolkit."""
        lane, self._number.value = self.lane, action_number(action)
        if lane.status != PLAYING and action != RESET:
            return
        self._make_room(lane.count + 1)
        if not self._branch:
            return self._interpret(action)
        lane.status = PLAYING
        if lane_stepper()(ctypes.addressof(lane), ctypes.addressof(self._number), 1):
            self.finish_step()

    def finish_step(self) -> None:
        """What `step_lanes` has left of an action."""
        try:
            self._finish_compiled(self.lane.news)
        except Overrun as overrun:
            self._replay(self._history()[:-1])
            warnings.warn(f"an action was left out, as it led to {overrun}", stacklevel=1)
        except (Refusal, Raised):
            self._use_interpreter()
            self._replay(self._history())

    def save(self) -> Bookmark:
        report, keeper = (self.lane.status, self.lane.levels, self.lane.offer), self._keeper
        return Bookmark(self._history(), self.grid.copy(), report, keeper, keeper.save())

    def restore(self, mark: Bookmark) -> None:
        if mark.owner is not self._keeper or mark.snapshot is None:
            return self._replay(mark.actions)
        self._keeper.load(mark.snapshot)
        self._make_room(count := len(mark.actions))
        self._actions[:count], self.grid[:] = [*map(pack_action, mark.actions)], mark.grid
        self.lane.count, self.lane.status, self.lane.levels, self.lane.offer = count, *mark.report

    def _finish_compiled(self, news: int) -> None:
        stage, branch = self._stage, self._branch
        assert branch and isinstance(stage, CompiledStage)
        machine = stage.machine
        if news == WAS_LOST:
            raise Refusal(OUTGROWN)
        if news == WAS_REFUSED:
            with branch.entered():  # Again, since another play may have failed meanwhile.
                action, outcome = int(self._actions[self.lane.count - 1]), NativeOutcome()
                machine.native.game_step(action, True, ctypes.byref(outcome))
                raise machine.failure()
        if news == HAS_CLEARED:
            with branch.entered():
                finish, game = machine.put(stepping.finish), machine.put(stage.game)
                self._show(*machine.get(machine.call(finish, game)))

    def _history(self) -> tuple[Action, ...]:
        return tuple(map(unpack_action, self._actions[: self.lane.count].tolist()))

    def _replay(self, actions: Sequence[Action]) -> None:
        self.restart()
        for action in actions:
            self.step(action)

    def _make_room(self, count: int) -> None:
        if count > len(self._actions):
            self._actions = np.pad(self._actions, (0, count + FIRST_ROOM))
            self.lane.actions, self.lane.room = self._actions.ctypes.data, len(self._actions)

    def _show(self, frame: Any, report: tuple[int, int, Any]) -> None:
        self.lane.status, self.lane.levels, offered = report
        self.lane.offer = pack_offer(tuple(offered))
        if frame is not None:
            self.grid[:] = frame

    def _use_interpreter(self) -> None:
        tier = Tier.REPLAY if self._world.tier is Tier.REPLAY else Tier.PLAIN
        self._stage = SimulatorStage(self._world.game, self._world.seed, (), tier)
        self.lane.step = self._branch = None

    def _interpret(self, action: Action) -> None:
        self._actions[self.lane.count] = pack_action(action)
        self.lane.count += 1
        if (seen := self._stage.step(action)).status is not Status.RAISED:
            self._show(seen.grid, stepping.report(self._stage.game))
