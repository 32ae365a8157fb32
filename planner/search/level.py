"""The search for one level's first clear: which strategies run, and what to do when they run dry."""

import functools
import random

import numpy as np
import xxhash

from planner.actions import CLICK, Route
from planner.findings import Settings
from planner.search import strategies
from planner.search.aliases import deceiving_actions
from planner.search.beliefs import Beliefs
from planner.search.explorer import WIDEST, Explorer
from planner.search.graph import Node
from planner.search.meter import Meter
from planner.search.scheduler import Arm, Scheduler
from planner.search.states import Cleared, States
from planner.search.survey import survey
from planner.search.wayback import ByActions, BySnapshot, WayBack
from planner.vision.clicks import ClickRanker
from planner.vision.counters import Mask
from planner.vision.goals import Distance
from planner.vision.scene import Scene, read_scene
from planner.worlds.protocol import Stage

FIRST_REVIEW = 1500
"""The work after which goals are first guessed. They are guessed anew as the graph grows."""
REVIEW_GROWTH = 5
SAMPLE = 150
SNAPSHOTS_PER_MB = 60


class LevelSearch:
    def __init__(self, stage: Stage, meter: Meter, beliefs: Beliefs, settings: Settings) -> None:
        self._stage, self._meter, self._beliefs, self._settings = stage, meter, beliefs, settings
        self._chance = random.Random(settings.seed)
        self.survey = survey(stage, settings.seed, meter)
        self._ranker = ClickRanker(self.survey.mask, settings.seed)
        self._begin(self.survey.mask, frozenset())
        self.winner = ""

    def work(self, amount: float) -> Route | None:
        """Search on for a while. `exhausted` is set when there is nothing left to try."""
        until = self._meter.work + amount
        try:
            while self._meter.work < until and not self.exhausted:
                if self._meter.work - self._began >= self._review_at:
                    self._review()
                if not self._scheduler.run_slice():
                    self._widen()
        except Cleared as cleared:
            self.winner = self._scheduler.current.name
            return cleared.visit.route()
        return None

    def learn(self, route: Route) -> None:
        """Let the beliefs hear how the level ended."""
        states, node = self.explorer.states, self.explorer.root
        for action in route[:-1]:
            node = node.edges.get(action, node)
        frames = [states.grid(node)] if len(node.tiles) else []
        if states.winning_frame is not None:
            frames.append(states.store.join(states.store.split(states.winning_frame)))
        self._beliefs.learn(self._scene(), frames)

    def summary(self) -> str:
        nodes = self.explorer.states.nodes
        return f"{len(nodes):,} states seen, to depth {max(n.depth for n in nodes.values())}"

    def _begin(self, mask: Mask, remembered: frozenset[int]) -> None:
        states = States(self._stage, mask, self._meter, remembered)
        way_back: WayBack
        if states.root.visit.snapshot is None:
            way_back = ByActions(states, "undo" not in self._settings.without)
        else:
            way_back = BySnapshot(states, self._settings.memory_mb * SNAPSHOTS_PER_MB)
        self.explorer = Explorer(
            states, way_back, self._ranker, "detours" not in self._settings.without
        )
        self.exhausted = False
        self._schedule()

    def _schedule(self) -> None:
        explorer = self.explorer
        self._began, self._review_at = self._meter.work, FIRST_REVIEW
        scheduler = self._scheduler = Scheduler(self._meter)
        scheduler.add(Arm("breadth", strategies.breadth_first(explorer), 1.0, complete=True))
        scheduler.add(Arm("novelty", strategies.descend(explorer, lambda node: 0, True), 1.5))
        if isinstance(explorer.way_back, ByActions):
            scheduler.add(Arm("roam", strategies.roam(explorer, self._chance), 6.0))
        for index, _ in enumerate(explorer.root.hint.distances if explorer.root.hint else ()):
            measure = functools.partial(_hinted, index)
            weight = 6 / (1 + index)
            scheduler.add(Arm(f"hint{index}", strategies.descend(explorer, measure), weight))
            scheduler.add(Arm(f"hint{index} greedy", strategies.greedy(explorer, measure), weight))
        self._lasting = list(scheduler.arms)

    def _review(self) -> None:
        """Guess the goal from the states seen so far, and search toward the best guesses."""
        self._review_at *= REVIEW_GROWTH
        explorer, scheduler = self.explorer, self._scheduler
        scheduler.arms = [arm for arm in scheduler.arms if arm in self._lasting]
        for arm in scheduler.arms:
            arm.charged = 0
        scene = self._scene()
        goals = self._beliefs.goals(scene)
        total = sum(goal.promise for goal in goals)
        for goal in goals:
            measure = functools.partial(self._measure, goal.distance)
            name, weight = f"{goal.family}{list(goal.colours)}", 3 * goal.promise / total
            scheduler.add(Arm(name, strategies.descend(explorer, measure), weight))
            scheduler.add(Arm(name + " greedy", strategies.greedy(explorer, measure), weight))
        for colour in scene.movers[:6]:
            view = functools.partial(self._layer, colour)
            scheduler.add(Arm(f"layer{colour}", strategies.distinct(explorer, view), 0.2))

    def _measure(self, distance: Distance, node: Node) -> float:
        return distance(self.explorer.states.grid(node))

    def _layer(self, colour: int, node: Node) -> int:
        return xxhash.xxh3_64_intdigest((self.explorer.states.grid(node) == colour).data)

    def _scene(self) -> Scene:
        states = self.explorer.states
        nodes = list(states.nodes.values())
        sample = self._chance.sample(nodes, min(SAMPLE, len(nodes)))
        frames = np.array([states.grid(node) for node in sample])
        return read_scene(self.survey.grid, states.mask, frames)

    def _widen(self) -> None:
        """The graph holds no clear. Doubt, in turn, the states, the moves and the mask."""
        explorer, states = self.explorer, self.explorer.states
        # Foreseen edges are gone once the search has widened, so a wrong edge is then an alias.
        suspects = (
            deceiving_actions(explorer, self._chance) if explorer.breadth == 1 else frozenset()
        )
        deceiving = suspects - states.remembered
        if deceiving:
            self._begin(states.mask, states.remembered | deceiving)
        elif explorer.breadth < (WIDEST if CLICK in states.root.available else 1):
            explorer.widen()
            self._schedule()
        elif states.mask.any():
            self._begin(np.zeros_like(states.mask), states.remembered)
        else:
            self.exhausted = True


def _hinted(index: int, node: Node) -> float:
    return node.hint.distances[index] if node.hint else 0.0
