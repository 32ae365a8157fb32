"""Counts what a search spends, and stops it when the budget is gone."""

import math
import time
from collections.abc import Callable

from planner.explore.structures import FAILED, GOING, OUT_OF_STEPS, OUT_OF_TIME, WAYS_BACK, Budget
from planner.findings import Cost, Stop
from planner.worlds.protocol import Stage

REPORT_EVERY = 0.25
STEP_WORK = 70.0
"""Of a step that Python takes."""
LEAST_WORK = 400_000
"""A small budget of steps is priced to be worth this much, so that it buys thought as well."""
UNLIMITED = 1 << 62


class OutOfBudget(Exception):
    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Meter:
    """*Work* stands in for time, so that runs repeat. Its unit is about ten microseconds."""

    def __init__(
        self,
        seconds: float | None = None,
        steps: int | None = None,
        report: Callable[[], None] = lambda: None,
    ) -> None:
        self._seconds, self.report = seconds or math.inf, report
        self._began = self._reported = time.clock_gettime(time.CLOCK_MONOTONIC)
        self.budget = Budget(most_steps=steps or UNLIMITED, deadline=self._began + self._seconds)
        """Shared with the native search, which counts in it too."""
        self.budget.step_price = min(STEP_WORK, LEAST_WORK // self.budget.most_steps)
        self._error: BaseException | None = None

    @property
    def work(self) -> float:
        return float(self.budget.work)

    @property
    def share_spent(self) -> float:
        return float(
            max(self.budget.steps / self.budget.most_steps, self._elapsed() / self._seconds)
        )

    @property
    def work_left(self) -> float:
        """At the pace so far."""
        return self.work * (1 / share - 1) if (share := self.share_spent) else math.inf

    def lift_limits(self) -> None:
        budget = self.budget
        budget.most_steps, budget.deadline, budget.stopped = UNLIMITED, math.inf, GOING

    def has_room_for(self, steps: float) -> bool:
        return bool(self.budget.steps + steps <= self.budget.most_steps)

    def step(self) -> None:
        """Call before each action that the native search does not take."""
        if self.budget.steps >= self.budget.most_steps:
            raise OutOfBudget(Stop.OUT_OF_STEPS)
        self.think(STEP_WORK)
        self.budget.steps += 1

    def spend(self, steps: int) -> None:
        """Count actions that were executed out of the search's sight."""
        self.budget.steps = min(self.budget.steps + steps, self.budget.most_steps)
        self.budget.work += steps * STEP_WORK

    def charge(self, steps: int, work: float) -> None:
        """The same for compiled steps, whose work is known."""
        self.budget.steps = min(self.budget.steps + steps, self.budget.most_steps)
        if self.budget.steps == self.budget.most_steps:
            raise OutOfBudget(Stop.OUT_OF_STEPS)
        self.think(work + steps * self.budget.step_price)

    def restart(self, stage: Stage) -> None:
        """Without snapshots that takes a reset, or even a replay of the earlier levels."""
        steps = stage.steps
        stage.restart()
        self.spend(stage.steps - steps)

    def add(self, cost: Cost) -> None:
        """Count what another process has spent."""
        self.budget.steps = min(self.budget.steps + cost.steps, self.budget.most_steps)
        self.budget.states += cost.states
        self.budget.deaths += cost.deaths
        for index, way in enumerate(WAYS_BACK):
            self.budget.backtracks[index] += cost.backtracks.get(way, 0)

    def think(self, work: float) -> None:
        self.budget.work += work
        self.check()
        now = self._began + self._elapsed()
        if now >= self.budget.deadline:
            raise OutOfBudget(Stop.OUT_OF_TIME)
        if now - self._reported > REPORT_EVERY:
            self._reported = now
            self.report()

    def fail(self, error: BaseException) -> None:
        """No exception can cross C. This stops the native search, and `check` then raises it."""
        self._error, self.budget.stopped = self._error or error, FAILED

    def check(self) -> None:
        """Call after the native search has run."""
        if not self.budget.stopped:
            return
        if error := self._error:
            self._error, self.budget.stopped = None, GOING
            raise error
        raise OutOfBudget(
            {OUT_OF_STEPS: Stop.OUT_OF_STEPS, OUT_OF_TIME: Stop.OUT_OF_TIME}[self.budget.stopped]
        )

    def reading(self, since: Cost | None = None) -> Cost:
        """The cost so far, less an earlier reading."""
        now, since = self.budget, since or Cost()
        counts = zip(WAYS_BACK, now.backtracks, strict=True)
        return Cost(
            now.steps - since.steps,
            now.states - since.states,
            now.deaths - since.deaths,
            round(self._elapsed() - since.seconds, 3),
            {way: count - since.backtracks.get(way, 0) for way, count in counts if count},
        )

    def _elapsed(self) -> float:
        return time.clock_gettime(time.CLOCK_MONOTONIC) - self._began
