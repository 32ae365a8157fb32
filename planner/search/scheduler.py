"""Shares the work between strategies, by their promise and by what they have lately yielded."""

from dataclasses import dataclass

from planner.search.meter import Meter
from planner.search.strategies import Strategy

SLICE = 150
FORGIVEN = 0.5
"""The share of a slice's work that is not held against a strategy when it made progress."""


@dataclass(eq=False)
class Arm:
    name: str
    strategy: Strategy
    weight: float = 1.0
    complete: bool = False
    """Whether its end means that the graph has been exhausted."""
    charged: float = 0.0


class Scheduler:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.arms: list[Arm] = []
        self.current: Arm | None = None

    def add(self, arm: Arm) -> None:
        self.arms.append(arm)

    def run_slice(self) -> bool:
        """Run the arm that is furthest behind its share. False once the graph is exhausted."""
        arm = self.current = min(self.arms, key=lambda arm: (arm.charged + SLICE) / arm.weight)
        began, progressed = self._meter.work, False
        for progress in arm.strategy:
            progressed |= progress
            if self._meter.work - began >= SLICE:
                arm.charged += self._meter.work - began
                if progressed:
                    arm.charged *= FORGIVEN
                return True
        self.arms.remove(arm)
        return not arm.complete
