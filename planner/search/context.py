"""What the levels of one game share, and hand on to each other."""

import random

from planner.actions import Route
from planner.findings import Settings
from planner.goals.learner import GoalLearner
from planner.parts import GOALS
from planner.search.lineup import Lineup
from planner.search.marks import Unmarked, find_inks
from planner.search.memory import Memory
from planner.search.meter import Meter
from planner.vision.counters import MaskPoll
from planner.worlds.protocol import Stage


class GameContext:
    def __init__(self, settings: Settings, meter: Meter) -> None:
        self.settings, self.meter = settings, meter
        self.chance = random.Random(settings.seed)
        self.memory = Memory(settings.memory_mb // settings.cores)
        self.masks = MaskPoll()
        self.beliefs = GoalLearner(GOALS, settings.without)
        self.lineup = Lineup(settings.without)
        self.last_route: Route = ()
        self.recording_keys: frozenset[int] = frozenset()
        """Keys that were found to change what the frame does not show."""
        self._inks: set[int] = set()

    def uses(self, mechanism: str) -> bool:
        return mechanism not in self.settings.without

    def unmark(self, stage: Stage) -> Stage:
        """Inks are kept, since a later level starts with the mark of the last click on it."""
        if not self._inks and self.uses("marks"):
            self._inks = find_inks(stage, self.meter)
        return Unmarked(stage, self._inks, self.meter) if self._inks else stage
