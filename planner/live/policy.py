"""What a first-contact policy is, and the random one that others are measured against."""

import random
from typing import Protocol

from planner.actions import CLICK, RESET, SIZE, Action, Observation, Status


class Policy(Protocol):
    def choose(self, seen: Observation) -> Action:
        """The next action. `seen` is what the one chosen before it led to."""

    def lose_track(self) -> None:
        """The next frame may not be the result of the last action chosen."""


class RandomPolicy:
    """Any offered action with equal chance, and a reset after each death."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def choose(self, seen: Observation) -> Action:
        if seen.status is Status.DEAD:
            return RESET
        chosen = self._random.choice([offered for offered in seen.available if offered])
        if chosen == CLICK:
            return Action(CLICK, self._random.randrange(SIZE), self._random.randrange(SIZE))
        return Action(chosen)

    def lose_track(self) -> None:
        """It keeps none."""
