"""What the levels cleared so far say about the goal of the next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from planner.actions import Grid
from planner.guess.goals.goal import Goal, GoalKind
from planner.vision.scene import Scene

CONFIRMED, REFUTED = 5.0, 0.3
"""What a clear does to the trust in a guess that it bears out, and in one that it does not."""
LEAST_TRUST, MOST_TRUST = 0.1, 50.0
"""Bounded, since a later level may want something else."""
NEARER_STATES = 0.04
"""The share of states that may have been nearer to a confirmed guess than the level's end."""
MOST_GOALS = 10
COMMON = 0.2
"""A guess says little if more than this share of the states are the nearest to it."""
ALIKE = 0.97
"""Two distances that correlate so well are one guess."""


class GoalLearner:
    def __init__(
        self, kinds: Mapping[str, GoalKind], without: frozenset[str] = frozenset()
    ) -> None:
        self._kinds = [find for name, find in kinds.items() if name not in without]
        self._learns = "learned-goals" not in without
        self._trust: dict[str, float] = defaultdict(lambda: 1.0)

    def goals(self, scene: Scene) -> list[Goal]:
        """The likeliest guesses, each with its promise in the light of earlier levels."""
        kept: list[tuple[Goal, np.ndarray]] = []
        for goal, values in sorted(self._weighed(scene), key=lambda pair: -pair[0].promise):
            shape = (values - values.mean()) / (values.std() or 1)
            if len(kept) < MOST_GOALS and all((shape * other).mean() < ALIKE for _, other in kept):
                kept.append((goal, shape))
        return [goal for goal, _ in kept]

    def learn(self, scene: Scene, last_frames: list[Grid]) -> Goal | None:
        """A guess is confirmed when the level ended about as near to it as any state came."""
        confirmed = []
        for goal in self._guesses(scene) if self._learns else ():
            values = _values(goal, scene.frames)
            end = min(map(goal.distance, last_frames))
            name = goal.name
            if end < goal.distance(scene.start) and (values < end).mean() <= NEARER_STATES:
                rarity = 1 - (values <= end).mean()
                trust = max(1.0, self._trust[name]) * CONFIRMED**rarity
                self._trust[name] = min(MOST_TRUST, trust)
                confirmed.append((self._trust[name] * goal.promise, goal))
            elif values.std():
                self._trust[name] = max(LEAST_TRUST, self._trust[name] * REFUTED)
        return max(confirmed, key=lambda pair: pair[0])[1] if confirmed else None

    def _weighed(self, scene: Scene) -> Iterator[tuple[Goal, np.ndarray]]:
        """A guess is doubtful when it was met without a clear, or many states are the nearest."""
        for goal in self._guesses(scene):
            values = _values(goal, scene.frames)
            exact = goal.wanted is not None
            if values.std() or (exact and values.min()):
                flat = (values == values.min()).mean() > COMMON
                flat &= not exact or not (values.std() or goal.movers)
                spent = flat or values[: len(values) - scene.imagined].min() == 0
                trust = self._trust[goal.name] * (REFUTED if spent else 1)
                yield goal._replace(promise=goal.promise * trust), values

    def _guesses(self, scene: Scene) -> list[Goal]:
        return [goal for find in self._kinds for goal in find(scene)]


def _values(goal: Goal, frames: Iterable[Grid]) -> np.ndarray:
    return np.array([goal.distance(frame) for frame in frames], float)
