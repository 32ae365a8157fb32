"""Shares the work between strategies, by their promise and by what they have lately yielded."""

import math
from dataclasses import dataclass

from planner.search.explorer import Explorer
from planner.search.strategies import Measure, Strategy

SLICE = 150
SHARED_MEASURES = 4
REFILL_BOOST = 30
FORGIVEN = 0.5
"""The share of its work that is no longer held against a strategy when it sets a record."""
WEARINESS = 8
"""After so many records one counts half: some measures can be improved without end."""


@dataclass(eq=False)
class Arm:
    method: str
    signal: str
    strategy: Strategy
    weight: float = 1.0
    measure: Measure | None = None
    """What it minimises, where that is cheap enough to read off the states that others find."""
    charged: float = 0.0
    records: int = 0

    def __str__(self) -> str:
        return f"{self.method} {self.signal}".strip()


class Scheduler:
    def __init__(self, explorer: Explorer, complete: Arm) -> None:
        """The end of the `complete` arm means that the graph has been exhausted."""
        self._explorer, self._complete = explorer, complete
        self.arms = [complete]
        self.current = complete
        self._best: dict[Measure, float] = {}

    def run_slice(self) -> bool:
        """Run the arm that is furthest behind its share. False once the graph is exhausted."""
        arm = self.current = min(self.arms, key=self._due)
        meter, record = self._explorer.meter, None
        began = meter.work
        self._share_finds()
        for found in arm.strategy:
            record = found or record
            if meter.work - began >= SLICE:
                break
        else:
            self.arms.remove(arm)
            return arm is not self._complete
        arm.charged += meter.work - began
        if record:
            arm.charged *= 1 - FORGIVEN / (1 + arm.records / WEARINESS)
            arm.records += 1
            self._explorer.records.append(record)
        return True

    def _due(self, arm: Arm) -> float:
        # Any order but breadth first must redo each state that it then reaches with more bar left.
        boost = REFILL_BOOST if arm is self._complete and self._explorer.states.refills else 1
        return (arm.charged + SLICE) / (arm.weight * boost)

    def _share_finds(self) -> None:
        """A state that one strategy passed by may be a record by the measure of another."""
        explorer = self._explorer
        finds, explorer.states.finds = explorer.states.finds, []
        leading = sorted(self.arms, key=lambda arm: -arm.weight)
        measures = dict.fromkeys(arm.measure for arm in leading if arm.measure)
        for measure in list(measures)[:SHARED_MEASURES] if finds else ():
            best = min(finds, key=measure)
            if (value := measure(best)) < self._best.get(measure, math.inf):
                self._best[measure] = value
                explorer.records.append(best)
