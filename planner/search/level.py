"""The search for one level's first clear: when goals are guessed, and what if all runs dry."""

import math
import os
import random
from collections.abc import Sequence

import numpy as np

from planner.actions import CLICK, Grid, Route
from planner.findings import Settings
from planner.goals.goal import Goal
from planner.goals.learner import GoalLearner
from planner.parts import GOALS
from planner.search.aliases import deceiving_actions
from planner.search.arms import Armoury
from planner.search.blind import stumble
from planner.search.crew import Claims, Crew
from planner.search.explorer import WIDEST, Explorer
from planner.search.marks import Unmarked, find_inks
from planner.search.memory import Memory
from planner.search.meter import Meter
from planner.search.scheduler import Arm, Scheduler
from planner.search.states import IDLING, Cleared, Lens, States
from planner.search.strategies import recall
from planner.search.survey import survey
from planner.search.wayback import ByActions, BySnapshot, WayBack
from planner.vision.clicks import ClickRanker
from planner.vision.counters import MaskPoll
from planner.vision.scene import Scene, read_scene
from planner.worlds.protocol import Stage

FIRST_REVIEW = 1000
"""The work after which goals are first guessed. They are guessed anew as the graph grows."""
REVIEW_GROWTH = 6
SAMPLE = 150
RETRACE_WORK = 600
SECOND_LOOK = 5000
"""The work after which a level that still stands is surveyed again, twice."""
CREW_AFTER = 3000
"""The work that a graph gets from one core before others join in."""
HELPER_TURN = 500
KEPT_RECORDS = 50
LAST_TRY = 8000
"""The steps of random play before a level is called exhausted."""


class Campaign:
    """What the levels of one game share, and hand on to each other."""

    def __init__(self, settings: Settings, meter: Meter) -> None:
        self.settings, self.meter = settings, meter
        self.chance = random.Random(settings.seed)
        self.memory = Memory(settings.memory_mb // settings.cores)
        self.masks = MaskPoll()
        self.beliefs = GoalLearner(GOALS, settings.without)
        self.armoury = Armoury(settings.without)
        self.last_route: Route = ()
        self._inks: set[int] = set()

    def unmark(self, stage: Stage) -> Stage:
        """Inks are kept, since a later level starts with the mark of the last click on it."""
        if not self._inks and "marks" not in self.settings.without:
            self._inks = find_inks(stage, self.meter)
        return Unmarked(stage, self._inks, self.meter) if self._inks else stage


class LevelSearch:
    """Close it when done, since it may have put other cores to work."""

    def __init__(self, stage: Stage, campaign: Campaign) -> None:
        self._marked, self._campaign = stage, campaign
        self._meter, self._chance = campaign.meter, campaign.chance
        self._stage = stage = campaign.unmark(stage)
        self._ran_dry = False
        seed = self._chance.getrandbits(32)
        self.survey = survey(stage, seed, self._meter)
        mask = campaign.masks.vote(self.survey.grid, self.survey.mask)
        self._ranker = ClickRanker(mask, seed)
        self._second_look_at = self._meter.work + SECOND_LOOK
        self._crew: Crew | None = None
        self._states_before = self._meter.cost.states
        self.exhausted = self._stumbled = False
        self.winner = "a helper"
        self._begin(Lens(mask))

    @property
    def size(self) -> int:
        return len(self.explorer.states.nodes)

    def work(self, amount: float) -> Route | None:
        """Search on for a while. `exhausted` is set when there is nothing left to try."""
        until = self._meter.work + amount
        while self._meter.work < until and not self.exhausted:
            try:
                if route := self._lead_crew():
                    self.close()
                    self.explorer.walk(self.explorer.root, route)
                    return route
                if self._meter.work >= self._second_look_at:
                    self._look_again()
                if not self._run_slice():
                    self._run_dry()
            except Cleared as cleared:
                arm = self._scheduler.current
                self.winner = str(arm)
                self._campaign.armoury.reward(arm, self._meter.work - self._began)
                return cleared.visit.route()
        return None

    def close(self) -> None:
        if self._crew is not None:
            self._crew.disband()
        self._crew = self.explorer.states.claims = None

    def learn(self, route: Route) -> Goal | None:
        """Let the beliefs hear how the level ended. Returns the guess that fits best."""
        states, node = self.explorer.states, self.explorer.root
        for action in route[:-1]:
            node = node.edges.get(action, node)
        frames = [states.grid(node)] if len(node.tiles) else []
        if states.ending is not None:
            frames.append(states.store.join(states.store.split(states.ending.grid)))
        return self._campaign.beliefs.learn(self._scene(frames), frames) if frames else None

    def retrace(self, route: Route) -> None:
        """Take a route that is already known, and look around as much as `learn` needs."""
        self.explorer.stop_at_clear = False
        self.explorer.walk(self.explorer.root, route)
        self.work(RETRACE_WORK)

    def forget(self) -> None:
        """Free the graph, but for the ways to its latest records."""
        self.close()
        ways = [node.path() for node in self.explorer.records[-KEPT_RECORDS:]]
        self._begin(self.explorer.states.lens)
        self._scheduler.arms.append(Arm("recall", "", recall(self.explorer, ways), math.inf))

    def summary(self) -> str:
        depth = max(node.depth for node in self.explorer.states.nodes.values())
        return (
            f"{self._meter.cost.states - self._states_before + 1:,} states seen, to depth {depth}"
        )

    def _begin(self, lens: Lens) -> None:
        states = States(self._stage, lens, self._meter)
        without = self._campaign.settings.without
        way_back: WayBack
        if states.root.visit.snapshot is None:
            way_back = ByActions(states, "undo" not in without)
        else:
            way_back = BySnapshot(states, self._campaign.memory)
        self.explorer = Explorer(
            states, way_back, self._ranker, self._chance, "detours" not in without
        )
        for model in self._campaign.armoury.models.values():
            model.begin_level(states.grid(states.root), states.root.available)
        self._schedule()

    def _schedule(self) -> None:
        explorer, armoury = self.explorer, self._campaign.armoury
        self._began, self._review_at = self._meter.work, float(FIRST_REVIEW)
        self._crew_at = self._meter.work + CREW_AFTER + self.size
        self._scheduler = Scheduler(explorer, armoury.complete(explorer))
        self._scheduler.arms += armoury.lasting(explorer)
        self._scheduler.arms += armoury.blind(explorer, self._campaign.last_route, self._ran_dry)
        self._lasting = list(self._scheduler.arms)

    def _run_slice(self) -> bool:
        if self._meter.work - self._began >= self._review_at:
            self._review()
        return self._scheduler.run_slice()

    def _review(self) -> None:
        """Guess the goal from the states seen so far, and search toward the best guesses."""
        self._review_at *= REVIEW_GROWTH
        arms = [arm for arm in self._scheduler.arms if arm in self._lasting]
        for arm in arms:
            arm.charged = 0
        scene = self._scene()
        goals = self._campaign.beliefs.goals(scene)
        arms += self._campaign.armoury.guessing(self.explorer, scene, goals)
        self._scheduler.arms = arms

    def _look_again(self) -> None:
        """A wrong mask may be what makes the level hard."""
        self._second_look_at = math.inf
        for _ in range(2):
            found = survey(self._stage, self._chance.getrandbits(32), self._meter)
            mask = self._campaign.masks.vote(found.grid, found.mask)
        self.explorer.states.restart()
        if not np.array_equal(mask, (lens := self.explorer.states.lens).mask):
            self.close()
            self._ranker = ClickRanker(mask, self._chance.getrandbits(32))
            self._begin(lens._replace(mask=mask))

    def _scene(self, also: Sequence[Grid] = ()) -> Scene:
        states = self.explorer.states
        nodes = list(states.nodes.values())
        # The first states were found without a guess, so no guess can have skewed them.
        parts = nodes[:FIRST_REVIEW], nodes
        sample = [node for part in parts for node in self._chance.choices(part, k=SAMPLE // 2)]
        sample += self.explorer.records[-SAMPLE // 10 :]
        frames = np.array([*also, *map(states.grid, sample)])
        return read_scene(self.survey.grid, states.lens.mask, frames)

    def _lead_crew(self) -> Route | None:
        """Start helpers when it is time, and hear what they have found."""
        helpers = self._campaign.settings.cores - 1
        if self._crew is not None:
            route = self._crew.listen()
            if not (route or self._crew):
                self._run_dry()
            return route
        forkable = hasattr(os, "fork") and isinstance(self.explorer.way_back, BySnapshot)
        if helpers and forkable and self._meter.work >= self._crew_at:
            self.explorer.states.claims = Claims()
            self._crew = Crew(helpers, self._meter, self._help)
        return None

    def _help(self) -> Route | None:
        until = self._meter.work + HELPER_TURN
        try:
            while self._meter.work < until:
                if not self._run_slice():
                    raise SystemExit
        except Cleared as cleared:
            return cleared.visit.route()
        return None

    def _run_dry(self) -> None:
        """The graph holds no clear. Doubt in turn the helpers, states, moves and mask."""
        if self._crew is not None:
            self.close()
            return self._schedule()
        explorer, lens = self.explorer, self.explorer.states.lens
        self._ran_dry |= explorer.breadth > 0
        # Foreseen edges are gone once the search has widened, so a wrong edge is then an alias.
        probing = explorer.breadth == 1 and "aliases" not in self._campaign.settings.without
        suspects = deceiving_actions(explorer) if probing else frozenset()
        if self._ran_dry and self._stage is not self._marked:
            self._stage = self._marked
            self._begin(lens)
        elif suspects - lens.remembered:
            self._begin(lens._replace(remembered=lens.remembered | suspects))
        elif explorer.breadth < (WIDEST if CLICK in explorer.root.available else 1):
            explorer.widen()
            self._schedule()
        elif lens.mask.any() or IDLING not in lens.remembered:
            self._second_look_at = math.inf
            self._begin(Lens(np.zeros_like(lens.mask), lens.remembered | {IDLING}))
        elif not self._stumbled:
            self._stumbled = True
            self._scheduler = Scheduler(explorer, Arm("blind", "", stumble(explorer, LAST_TRY)))
            self._review_at = self._crew_at = math.inf
        else:
            self.exhausted = True
