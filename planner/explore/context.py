"""What the levels of one game share, and hand on to each other."""

import copy
import math
import random
from collections import defaultdict
from collections.abc import Sequence

from planner.actions import Route
from planner.explore.clicks import Ranker
from planner.explore.memory import Memory
from planner.explore.meter import Meter
from planner.explore.searches.alternation import Entry
from planner.explore.states import Graph, Lens
from planner.findings import Settings
from planner.guess.goals.learner import GoalLearner
from planner.guess.parts import GOALS, PLAY_ONLY, make_models
from planner.vision.counters import MaskPoll
from planner.worlds.protocol import Stage

HARD_LEVEL = 100_000
"""A win after less work teaches less about which search suits the game."""
LEARNING_RATE = 1.5
LEAST_FAVOUR, MOST_FAVOUR = 0.5, 3.0


class GameContext:
    def __init__(self, settings: Settings, meter: Meter) -> None:
        self.settings, self.meter = settings, meter
        self.chance = random.Random(settings.seed)
        self.memory = Memory(settings.memory_mb, settings.cores)
        self.masks = MaskPoll()
        self.beliefs = GoalLearner(GOALS, settings.without)
        self.models = make_models(settings.without | PLAY_ONLY)
        self.ranker = Ranker()
        self.may_skip = self.uses("skipping")
        self.last_route: Route = ()
        self.earlier_actions: Route = ()
        """Those of the last few routes, one after another."""
        self.trends: list[float] = []
        """How steadily the win check fell along each route."""
        self.last_winner = ""
        """The method that won the last level, unless any might have."""
        self.winners: set[str] = set()
        """All that it has been."""
        self.recording_keys: frozenset[int] = frozenset()
        """Keys that were found to change what the frame does not show."""
        self.notes: list[str] = []
        self._favour: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)

    def uses(self, mechanism: str) -> bool:
        return mechanism not in self.settings.without

    def note(self, line: str) -> None:
        if line not in self.notes:
            self.notes.append(line)

    def aside(self) -> "GameContext":
        """For an old level. It shares what is learned, and leaves the models to the newest."""
        other = copy.copy(self)
        other.models, other.last_route = {}, ()
        return other

    def new_graph(self, stage: Stage, lens: Lens) -> Graph:
        seed = self.chance.getrandbits(64)
        return Graph(stage, lens, self.meter, self.ranker, seed, self.uses("undo"))

    def favour(self, entry: Entry) -> float:
        return self._favour[entry.method, entry.style]

    def reward(self, finders: Sequence[Entry], entries: Sequence[Entry], work: float) -> None:
        """Multiplicative weights: a search gains if it found more of a route than its share."""
        gains: dict[tuple[str, str], float] = defaultdict(float)
        for entry in finders:
            gains[entry.method, entry.style] += 1 / len(finders)
        for entry in entries:
            gains[entry.method, entry.style] -= entry.weight / sum(e.weight for e in entries)
        for key, gain in gains.items():
            favour = self._favour[key] * math.exp(LEARNING_RATE * min(1, work / HARD_LEVEL) * gain)
            self._favour[key] = min(MOST_FAVOUR, max(LEAST_FAVOUR, favour))
