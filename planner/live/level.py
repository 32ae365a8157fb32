"""One level at first contact: what each action showed, and what to do next."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from planner.actions import RESET, Action, Grid, Observation
from planner.explore.states import Lens
from planner.guess.goals.learner import GoalLearner
from planner.guess.models.model import Transition
from planner.live.agenda import Agenda
from planner.live.aliases import Aliases
from planner.live.ensemble import Ensemble
from planner.live.frontier import Frontier
from planner.live.graph import Inverses, PlayGraph, PlayNode
from planner.live.options import ActionPrior
from planner.live.plans import Plans, PricedPlan
from planner.live.trials import Trials
from planner.vision.scene import census

NOTHING, KNOWN, NEW_STATE, NEW_FACT = 0.0, 0.15, 0.6, 1.0
"""What each outcome of an action is worth to the action prior."""
BLIND_COST, ARRIVAL_COST, DEAREST_BLIND_COST = 12, 4, 80
"""An action that no model suggests costs so many of those that one does: as a rule, and where a
plan has just set a record. Each such action in a row adds one, as does each that did nothing."""
SUBMIT = Action(5)
"""By convention, the key that acts or hands in."""
EXHAUSTED = 4000
"""At this cost, nothing that is left seems worth trying."""


@dataclass(frozen=True)
class Knowledge:
    """What is carried from level to level."""

    prior: ActionPrior
    inverses: Inverses
    goals: GoalLearner
    models: Ensemble
    trials: Trials


class LevelPlay:
    """Tell it of every action, whoever chose it."""

    def __init__(
        self, first: Observation, lens: Lens, wipe: Callable[[Grid], Grid], known: Knowledge
    ) -> None:
        """`wipe` paints over the marks that clicks leave."""
        self._wipe, self._known, self.aliases = wipe, known, Aliases()
        # Counters are painted over, so that no goal counts their cells.
        start = np.where(lens.mask, np.int8(census(first.grid).argmax()), wipe(first.grid))
        known.models.begin_level(start, first.available)
        known.trials.begin_level(start, first.available)
        self._graph = PlayGraph(start, lens, known.prior, known.inverses)
        self.root = self.here = self._graph.enter(start, first.available, None, RESET)
        self._frontier = Frontier(self._graph, known.prior, known.models.predict)
        self._agenda = Agenda(known.goals, self._graph, self._imagine)
        self._plans = Plans(known.models, self._graph)
        self._plan, self._route = PricedPlan(), deque[Action]()
        self._played = self._nodes_before = self._blind = self._wasted = 0
        self._arrival: PlayNode | None = None
        """Where a plan last set a record."""
        self._on_trial = False
        self.age = self.oldest = 0
        """Actions in this attempt, and the most that any has survived."""
        self.life = math.inf
        """How many the step bar allows."""

    @property
    def grid(self) -> Grid:
        return self._graph.grid(self.here)

    @property
    def intent(self) -> str:
        return f"plan: {self._plan.guess.goal.name}" if self._plan.guess else "explore"

    def moved(self, action: Action, seen: Observation) -> None:
        source, grid, count = self.here, self._wipe(seen.grid), len(self._graph.nodes)
        index, expected = source.option(action), source.edges.get(action)
        self.here = self._graph.enter(grid, seen.available, source, action)
        self.aliases.watch(source, action, self.here)
        if index is not None:
            self._frontier.moved(source, index, self.here)
            if not source.has_tried(action):
                worth = self._worth(source, count, action, seen)
                self._known.prior.learn(source.options, index, worth)
        self._wasted += self.here is source and not self._plan.model
        if self.here is source and self._plan.model:
            self._plans.did_nothing(self._plan.model)
        self._graph.link(source, action, self.here, seen.available)
        transition = Transition(self._graph.grid(source), action, self.grid)
        self._known.trials.learn(transition)
        upset = self._known.models.learn(transition)
        astray = self._plan.model in upset if self._plan.model else self.here is not expected
        if astray and not self._on_trial:
            self._route.clear()
        if not self._route and (self._plan.model or self.here.number >= count):
            self._plans.news()
        self.age += 1
        self.oldest = max(self.oldest, self.age)
        if self.age > self.life:
            self.life = math.inf

    def jumped(self, seen: Observation, afresh: bool) -> None:
        """The player is here by no edge: at the start if `afresh`, or else after a lost reply."""
        self.here = self._graph.enter(self._wipe(seen.grid), seen.available, None, RESET)
        expected = self.here is self.root or self._on_trial
        if not (afresh and expected and self._plan.route[: self._played] == (RESET,)):
            self._route.clear()
        self._plans.news()
        if afresh:
            self.root, self.age = self.here, 0
            self._known.trials.restart()
            self.aliases.restart()

    def interrupt(self) -> None:
        """The next action is not of this player's choosing."""
        self._route.clear()

    def died(self, action: Action, out_of_steps: bool) -> None:
        self._route.clear()
        self._known.trials.learn(Transition(self.grid, action, None))
        if out_of_steps:
            self.life = self.age + 1
            return
        if (index := self.here.option(action)) is not None:
            self._known.prior.learn(self.here.options, index, NOTHING)
        self._graph.close(self.here, action)
        self._known.models.learn(Transition(self.grid, action, None))

    def won(self, action: Action, shown: Grid | None) -> None:
        """`shown` is the level's last frame, if the game showed it."""
        if self._on_trial:
            self._known.trials.won()
        models = self._known.models
        last = (
            models.predict(self.grid, action)
            if shown is None
            else self._graph.masked(self._wipe(shown))
        )
        self._agenda.won([self.grid] + ([] if last is None else [last]))
        if last is not None:
            models.learn(Transition(self.grid, action, last))

    def choose(self) -> Action | None:
        """None when nothing is left to try."""
        if not self._route:
            self._settle()
            self._on_trial = bool(trial := self._known.trials.route())
            self._plan = PricedPlan(route=trial) if trial else self._decide()
            self._route.extend(self._plan.route)
            self._played, self._nodes_before = 0, len(self._graph.nodes)
        self._played += 1
        return self._route.popleft() if self._route else None

    def _settle(self) -> None:
        """Judge the plan that has just ended."""
        guess = self._plan.guess
        record = guess is not None and guess.has_record_since(self._nodes_before)
        if not self._on_trial:
            self._plans.played(self._plan, self._played, record)
        if guess and record:
            self._agenda.follow(guess)
            self._arrival = self.here
        if not self._plan.model:
            self._agenda.spend(1 + self._played // 4)
        self._blind = 0 if self._plan.model else self._blind + 1

    def _decide(self) -> PricedPlan:
        """The cheapest of a plan to a goal, a model's experiment and an untried action."""
        self._agenda.review()
        lead, self._frontier.covered = self._agenda.lead, self._plans.covered(self.grid)
        lags = lead.lags() if lead else None
        untried = self._frontier.best(self.here, self.root, self.age, self.life, lags)
        rate = self._wasted + (ARRIVAL_COST if self.here is self._arrival else BLIND_COST)
        blind = max(untried.cost, 1) * min(rate + self._blind, DEAREST_BLIND_COST)
        rival = PricedPlan(min(blind, EXHAUSTED), untried.route)
        if self._plan.arrives and self._played == len(self._plan.route):
            key = self._frontier.best_key(self.here)
            if ARRIVAL_COST * key.cost < rival.cost:
                rival = PricedPlan(ARRIVAL_COST * key.cost, key.route)
        plan = self._plans.best(self._agenda.guesses, self.here, rival, may_reset=self.age > 0)
        if not plan.route and self.life < math.inf:
            self.life = math.inf
            return self._decide()
        return plan

    def _worth(self, source: PlayNode, count: int, action: Action, seen: Observation) -> float:
        if self.here is source:  # A key that plays an animation may be testing an arrangement.
            return NEW_STATE if seen.frames > 1 and action == SUBMIT else NOTHING
        if self.here.number < count:
            return KNOWN
        return NEW_FACT if self.here.staleness == 1 else NEW_STATE

    def _imagine(self) -> list[Grid]:
        return self._known.models.outlook(self.grid)
