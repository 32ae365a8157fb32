"""Short random play from the start of a level, with the win check read after each step."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from planner.actions import CLICK, UNDO, Action, Observation
from planner.engine.insight.clicks import sprite_clicks
from planner.worlds.protocol import goes_on
from planner.worlds.simulator.selfcheck import LocalStage, random_action

WALK_LENGTHS = (16, 16, 16, 16, 36)


class Sample(NamedTuple):
    action: Action
    """The action that led here."""
    seen: Observation
    cost: int
    """Of the win check."""
    snapshot: object


class Playtest:
    """Leaves the stage wherever its last experiment ended."""

    def __init__(
        self, stage: LocalStage, cost: Callable[[], int], lengths: Sequence[int] = WALK_LENGTHS
    ) -> None:
        self.stage, self._cost = stage, cost
        self.rng = random.Random(0)
        stage.restart()
        self.first = self._sample(UNDO, stage.start)
        self.walks = [self._walk(length) for length in lengths]
        self.middles = [walk[len(walk) // 2] for walk in self.walks]

    def play(self, at: Sample, action: Action) -> Observation | None:
        """What `action` shows at `at`, unless it ends the attempt."""
        self.stage.load(at.snapshot)
        return self.step(action)

    def step(self, action: Action) -> Observation | None:
        seen = self.stage.step(action)
        return seen if goes_on(self.stage, seen) else None

    def _sample(self, action: Action, seen: Observation) -> Sample:
        return Sample(action, seen, self._cost(), self.stage.save())

    def _walk(self, length: int) -> list[Sample]:
        walk = [self.first]
        while len(walk) <= length and (sample := self._advance(walk[-1])):
            walk.append(sample)
        return walk

    def _advance(self, at: Sample) -> Sample | None:
        """One step on from `at`, with a few tries at an action that does more than tick a bar."""
        for tries_left in (3, 2, 1, 0):
            action = self._choose(at)
            seen = self.play(at, action)
            if seen and (not tries_left or np.count_nonzero(seen.grid != at.seen.grid) > 2):
                return self._sample(action, seen)
        return None

    def _choose(self, at: Sample) -> Action:
        offered = tuple(number for number in at.seen.available if number != UNDO.id)
        action = random_action(at.seen._replace(available=offered), self.rng)
        if action.id == CLICK and self.rng.random() < 0.7:
            self.stage.load(at.snapshot)
            return self.rng.choice(self.stage.run(sprite_clicks, self.stage.game) or [action])
        return action


def keys_of(seen: Observation) -> list[Action]:
    """The offered actions other than clicks and undo."""
    return [Action(number) for number in seen.available if number not in (0, CLICK, UNDO.id)]
