"""Lets the native search play a stage that is not compiled, by calling back into Python."""

import ctypes
import itertools
import sys
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from planner.actions import SIZE, Observation, Status
from planner.errors import PlannerError
from planner.explore.meter import UNLIMITED, Meter
from planner.worlds.api import ApiStage
from planner.worlds.native import (
    ENTRY_TYPES,
    STATUSES,
    NativeGame,
    NativeOutcome,
    pack_offer,
    unpack_action,
)
from planner.worlds.protocol import Stage

EFFORT = 50_000
"""What a step takes in CPython, in the units of game.h."""
RESET_WORK = 6.0
"""Of a RESET on compiled code."""


def guarded(meter: Meter, callback: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            return callback(*arguments)
        except BaseException as error:
            meter.fail(error)
            return 0

    return call


def as_outcome(seen: Observation) -> NativeOutcome:
    """It points into the observation's grid."""
    if seen.grid.shape != (SIZE, SIZE):
        raise PlannerError(f"the game's frames have the shape {seen.grid.shape}, not 64 by 64")
    status, offer = STATUSES.index(seen.status), pack_offer(seen.available)
    return NativeOutcome(status, seen.levels, seen.frames, offer, seen.grid.ctypes.data, EFFORT)


class Driver:
    def __init__(self, stage: Stage, meter: Meter) -> None:
        self._stage, self._meter = stage, meter
        self._snapshots: dict[int, object] = {}
        self._numbers = itertools.count(1)
        self._seen, self._facts = stage.start, np.zeros(0, np.int64)
        self._relay = getattr(stage, "relay", None)
        self._counts_steps = meter.budget.most_steps < UNLIMITED
        """A compiled step is then priced as the toolkit's, so that both make the same choices."""
        absent = {"save": stage.save() is None, "rate": stage.insight is None}
        absent["rush"] = self._counts_steps or not getattr(stage, "can_rush", False)
        self._callbacks = {
            name: kind(guarded(meter, getattr(self, f"_{name}")))
            for name, kind in ENTRY_TYPES.items()
            if not absent.get(name)
        }
        self.entries = NativeGame(
            **{n: ctypes.cast(f, ctypes.c_void_p) for n, f in self._callbacks.items()}
        )

    def _step(self, code: int, draw: bool, outcome: Any) -> None:
        stage, counted = self._stage, self._stage.steps + 1
        try:
            if not (self._relay and self._relay(code, draw, outcome)):
                self._interpret(code, outcome)
            elif self._counts_steps:
                outcome[0].effort = EFFORT
        except BaseException:
            outcome[0].status = STATUSES.index(Status.RAISED)
            raise
        if stage.steps > counted:  # It had to come back first.
            self._meter.spend(stage.steps - counted)

    def _rush(self, codes: Any, count: int, outcome: Any) -> None:
        stage = cast(ApiStage, self._stage)
        steps = stage.steps
        stage.rush(codes, count, outcome)
        self._meter.charge(stage.steps - steps, RESET_WORK)

    def _interpret(self, code: int, outcome: Any) -> None:
        seen = self._stage.step(unpack_action(code))
        if seen.levels > self._stage.start.levels and seen.status is Status.PLAYING:
            seen = seen if seen.previous is None else seen._replace(grid=seen.previous)
        self._seen, outcome[0] = seen, as_outcome(seen)
        self._meter.think(0)

    def _rate(self, rating: Any) -> None:
        assert self._stage.insight
        found, fields = self._stage.insight.rate(), rating[0]
        self._facts = np.array(found.facts, np.int64)
        fields.cost, fields.trial_frames = min(found.cost, sys.maxsize), found.trial_frames
        fields.trial_clears, fields.fact_count = found.trial_clears, len(found.facts)
        fields.disorder = found.disorder
        fields.facts, fields.effort = self._facts.ctypes.data, EFFORT

    def _save(self) -> int:
        number = next(self._numbers)
        self._snapshots[number] = self._stage.save()
        return number

    def _load(self, number: int | None) -> None:
        if number:
            self._stage.load(self._snapshots[number])
        else:
            self._meter.restart(self._stage)

    def _release(self, number: int) -> None:
        del self._snapshots[number]

    def _size(self, number: int) -> int:
        return sys.getsizeof(self._snapshots[number])
