"""Counts what a search spends, and stops it when the budget is gone."""

import math
import time
from collections.abc import Callable

from planner.findings import Cost, Stop
from planner.worlds.protocol import Stage

REPORT_EVERY = 0.25


class OutOfBudget(Exception):
    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Meter:
    """Work is steps plus the thinking between them, priced in steps so that runs repeat."""

    def __init__(
        self,
        seconds: float | None = None,
        steps: int | None = None,
        report: Callable[[], None] = lambda: None,
    ) -> None:
        self.cost = Cost()
        self.work = 0.0
        self._seconds, self._steps = seconds or math.inf, steps or math.inf
        self.report = report
        self._began = self._reported = time.monotonic()

    @property
    def share_spent(self) -> float:
        return max(self.cost.steps / self._steps, self.cost.seconds / self._seconds)

    def step(self) -> None:
        """Call before each action."""
        if self.cost.steps >= self._steps:
            raise OutOfBudget(Stop.OUT_OF_STEPS)
        self.think(1.0)
        self.cost.steps += 1

    def spend(self, steps: int) -> None:
        """Count actions that were executed out of the search's sight."""
        for _ in range(steps):
            self.step()

    def restart(self, stage: Stage) -> None:
        """Without snapshots that takes a reset, or even a replay of the earlier levels."""
        steps = stage.steps
        stage.restart()
        self.spend(stage.steps - steps)

    def add(self, cost: Cost) -> None:
        """Count what another process has spent."""
        self.cost.steps += cost.steps
        self.cost.states += cost.states
        self.cost.deaths += cost.deaths
        for way, count in cost.backtracks.items():
            self.backtrack(way, count)

    def think(self, work: float) -> None:
        self.work += work
        now = time.monotonic()
        self.cost.seconds = now - self._began
        if self.cost.seconds >= self._seconds:
            raise OutOfBudget(Stop.OUT_OF_TIME)
        if now - self._reported > REPORT_EVERY:
            self._reported = now
            self.report()

    def backtrack(self, way: str, count: int = 1) -> None:
        self.cost.backtracks[way] = self.cost.backtracks.get(way, 0) + count

    def reading(self, since: Cost | None = None) -> Cost:
        """A copy of the cost so far, less an earlier reading."""
        now, since = self.cost, since or Cost()
        ways = {way: n - since.backtracks.get(way, 0) for way, n in now.backtracks.items()}
        return Cost(
            now.steps - since.steps,
            now.states - since.states,
            now.deaths - since.deaths,
            round(now.seconds - since.seconds, 3),
            ways,
        )
