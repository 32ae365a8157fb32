"""A play of a whole game, from level to level: compiled, and in the interpreter where need be."""

import ctypes
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from planner.actions import RESET, Action, Grid, Status
from planner.compiler import stepping
from planner.compiler.branch import OUTGROWN
from planner.compiler.errors import Overrun, Raised, Refusal
from planner.learning import lanes
from planner.learning.course import Course, Seat
from planner.learning.lanes import PLAYING, Lane, lane_stepper
from planner.learning.numbers import action_number
from planner.worlds.competition import is_reset_idle
from planner.worlds.native import NativeOutcome, pack_action, pack_offer, unpack_action
from planner.worlds.simulator.stage import SimulatorStage

FIRST_ROOM = 1024

type Runner = Seat | SimulatorStage


class Bookmark(NamedTuple):
    """A moment of a `Playthrough`. Without its snapshot, it is reached again by replay."""

    actions: tuple[Action, ...]
    grid: Grid
    report: tuple[int, int, int]
    origin: tuple[str, int] | None = None
    """The game, and the level at which the episode began."""
    elapsed: int = 0
    """The episode's steps, where they are limited."""
    owner: Any = None
    snapshot: Any = None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Bookmark, self[:5]


class Playthrough:
    """Lane number `index`. Each frame is written into `grid`. RESET is as in a competition."""

    course: Course
    _runner: Runner

    def __init__(self, index: int, lane: Lane, grid: Grid) -> None:
        self._index, self.lane, self.grid = index, lane, grid
        self._actions, self._number = np.zeros(0, np.uint16), ctypes.c_int64()
        lane.grid = grid.ctypes.data

    @property
    def is_compiled(self) -> bool:
        return isinstance(self._runner, Seat)

    def begin(self, course: Course) -> None:
        """On compiled code again, wherever the last episode has ended up."""
        self.course = course
        self._replay((), course.seat(self._index))

    def step(self, action: Action) -> None:
        """An action in which the game raises leaves the frame as it was, as in the toolkit."""
        lane, runner = self.lane, self._runner
        if lane.status != PLAYING and action != RESET:
            return
        self._make_room(lane.count + 1)
        if isinstance(runner, SimulatorStage):
            return self._interpret(runner, action)
        self._number.value, status, count = action_number(action), lane.status, lane.count
        lane.status = PLAYING
        if lane_stepper()(ctypes.addressof(lane), ctypes.addressof(self._number), 1):
            self.finish_step()
        elif lane.count == count:  # It was a RESET with no effect.
            lane.status = status

    def finish_step(self) -> None:
        """What `step_lanes` has left of an action."""
        seat = self._runner
        assert isinstance(seat, Seat)
        try:
            self._finish_compiled(seat, self.lane.news)
        except Overrun as overrun:
            self._replay(self._history()[:-1], seat)
            warnings.warn(f"an action was left out, as it led to {overrun}", stacklevel=1)
        except Refusal as refusal:
            self.course.take_in(refusal)
            is_full = refusal.args == (OUTGROWN,)
            self._replay(self._history(), self.course.larger_seat(seat) if is_full else None)
        except Raised:
            self._replay(self._history(), None)

    def leave_if_distrusted(self) -> None:
        """Another lane may have shown that the code which this one has run is wrong."""
        if self.is_compiled and not self.course.is_trusted:
            is_waiting, is_cut = self.lane.news & lanes.NOT_STEPPED, self.lane.is_cut
            self._replay(self._history(), None)
            self.lane.news, self.lane.is_cut = is_waiting, is_cut

    def save(self) -> Bookmark:
        lane, runner = self.lane, self._runner
        snapshot = runner.branch.save() if isinstance(runner, Seat) else runner.save()
        report, owner = (lane.status, lane.levels, lane.offer), (self, runner)
        return Bookmark(
            self._history(), self.grid.copy(), report, self.course.origin, 0, owner, snapshot
        )

    def restore(self, mark: Bookmark, course: Course) -> None:
        self.course, (owner, runner) = course, mark.owner or (None, self._runner)
        is_stale = isinstance(runner, Seat) and not course.is_trusted
        if owner is not self or mark.snapshot is None or is_stale:
            return self._replay(mark.actions, course.seat(self._index))
        self._run_on(runner)
        (runner.branch if isinstance(runner, Seat) else runner).load(mark.snapshot)
        self._make_room(count := len(mark.actions))
        self._actions[:count], self.grid[:] = [*map(pack_action, mark.actions)], mark.grid
        self.lane.count, self.lane.status, self.lane.levels, self.lane.offer = count, *mark.report

    def _finish_compiled(self, seat: Seat, news: int) -> None:
        lane, shared, machine = self.lane, seat.machine, seat.machine.stage.machine
        if news & lanes.WAS_LOST:
            raise Refusal(OUTGROWN)
        if not news & (lanes.WAS_REFUSED | lanes.HAS_CLEARED | lanes.IS_DUE):
            return
        with seat.branch.entered():
            if news & lanes.WAS_REFUSED:  # Again, since another play may have failed meanwhile.
                action, outcome = int(self._actions[lane.count - 1]), NativeOutcome()
                machine.native.game_step(action, True, ctypes.byref(outcome))
                raise machine.failure()
            is_due, line = bool(news & lanes.IS_DUE), lane.line
            if news & lanes.HAS_CLEARED:
                self._show(*machine.get(machine.call(*shared.finish)))
                is_due |= machine.coverage.is_due or lane.levels not in shared.levels_seen
                line = machine.coverage.line or line
                shared.levels_seen.add(lane.levels)
            if is_due:
                raised = bool(news & lanes.HAS_RAISED)
                shared.validator.check(self._history(), raised, self.grid, line=line)

    def _history(self) -> tuple[Action, ...]:
        return tuple(map(unpack_action, self._actions[: self.lane.count].tolist()))

    def _replay(self, actions: Sequence[Action], seat: Seat | None) -> None:
        """From the start, in the interpreter if there is no seat."""
        if seat:
            seat.branch.restart()
        self._run_on(runner := seat or self.course.interpreter(self._index))
        start = runner.machine.stage.start if isinstance(runner, Seat) else runner.start
        self.lane.count = 0
        self._show(start.grid, (PLAYING, start.levels, start.available))
        for action in actions:
            self.step(action)

    def _run_on(self, runner: Runner) -> None:
        lane, self._runner = self.lane, runner
        lane.machine, lane.news, lane.is_cut = None, 0, False
        if isinstance(runner, Seat):
            lane.machine = ctypes.addressof(runner.machine.entries)
            lane.branch = runner.branch.address

    def _make_room(self, count: int) -> None:
        if count > len(self._actions):
            self._actions = np.pad(self._actions, (0, count + FIRST_ROOM))
            self.lane.actions, self.lane.room = self._actions.ctypes.data, len(self._actions)

    def _show(self, frame: Any, report: tuple[int, int, Any]) -> None:
        self.lane.status, self.lane.levels, offered = report
        self.lane.offer = pack_offer(tuple(offered))
        if frame is not None:
            self.grid[:] = frame

    def _interpret(self, stage: SimulatorStage, action: Action) -> None:
        if action == RESET and is_reset_idle(stage.game):
            return
        self._actions[self.lane.count] = pack_action(action)
        self.lane.count += 1
        if (seen := stage.step(action)).status is not Status.RAISED:
            self._show(seen.grid, stepping.report(stage.game))
