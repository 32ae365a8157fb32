"""Asks the models for plans and experiments, and prices each in actions for a likely success."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from planner.actions import RESET, Grid, Route
from planner.guess.models.experiment import SETTING_OUT, Experimenter
from planner.guess.models.model import Model
from planner.live.agenda import Guess
from planner.live.ensemble import Ensemble, end_of
from planner.live.graph import PlayGraph, PlayNode

LEVEL_THOUGHT, ACTION_THOUGHT, LONGEST_THOUGHT = 2000.0, 3, 400
"""The pauses, of a few milliseconds, that the models may think for: a level, action and plan."""
PROMISING_ACTIONS, LATE_THOUGHT = 150, 0.3
"""A level that takes longer scores little, so each later action brings only so many pauses."""
RESERVE = LEVEL_THOUGHT / 2
"""With less thought left than this, the least likely guesses get none."""
MOST_ROUTES = 8
"""Of one model for one goal, so many are looked through for one that is of any worth."""
EXPERIMENT_THOUGHT = 12
"""The most that a search for an experiment takes from an allowance of the same size."""
PAUSES_A_FAILURE = 60
"""To think for so long in vain counts against a plan like playing one in vain."""
FORGIVENESS = 0.995
"""The share of its failures that still count against a plan after one more action."""
FULL_FAILURE = 10
"""A plan that fails in fewer actions counts as only part of a failure."""
QUOTE_FORGIVENESS, QUOTE_SLACK = FORGIVENESS**10, 1.3
"""An old quote falls by the first for each action. Within the second of a rival, it is renewed."""
NO_PLAN, NO_EXPERIMENT = 100, 1.5
"""The quote of a model that had none, over the least that it could have cost and over its limit."""
LEAST_COST, FROM_THE_START = 5.0, 3.0
"""The least that a plan which promises 1 can cost, and the factor for a reset before it."""
EXACT, NEARER = 3.0, 0.12
"""What a plan is worth if it meets its goal, and at least. Between lies the share that it gains."""
NOTABLE = 0.3
"""A plan or an experiment that is worth so much ends at something of note."""
IDLE_COST = 4.0
"""A plan that gains nothing costs at least this for each idle action of that model."""
LONG_PLAN = 20
"""A plan costs no more for being longer than this."""
FAIR_ACTIONS, UNFAIRNESS = 60, 2.5
"""A model's bids rise with this power of its actions in vain over the untried ones', each plus so
many. So no model that misreads a level keeps it for long."""
COVER_ACTIONS = 60
"""After so many untried actions, keys are left to a model only half as much."""
STEERING, OUTRANKED = 0.7, 12.0
"""Once a model that covers the keys is so accurate, the plans of the others cost so much more."""


class Offer(NamedTuple):
    goal: str
    model: str
    anew: bool
    """Whether the plan begins with a reset."""


class PricedPlan(NamedTuple):
    cost: float = math.inf
    route: Route = ()
    model: Model | None = None
    guess: Guess | None = None
    offer: Offer | None = None
    arrives: bool = False
    """Whether it ends at a thing of note, on which a key that the model ignores may act."""


class Plans:
    """Serves one level."""

    def __init__(self, ensemble: Ensemble, graph: PlayGraph) -> None:
        self._ensemble, self._graph = ensemble, graph
        self._thought = dict.fromkeys(ensemble.models, LEVEL_THOUGHT)
        """Each model has its own, or one that misreads the level would use up the others'."""
        self._curiosity = LEVEL_THOUGHT
        self._actions = 0
        self._failures: defaultdict[Offer, float] = defaultdict(float)
        self._vain: defaultdict[Model | None, float] = defaultdict(float)
        """The actions that a model has had, halved by each record. None's are the untried ones."""
        self._idle: Counter[Model] = Counter()
        self._quotes: dict[Offer | Model, float] = {}
        """What was last asked for an offer or a model's experiment, to spare asking again."""

    def did_nothing(self, model: Model) -> None:
        """An action of its plan has left the frame as it was."""
        self._idle[model] += 1

    def news(self) -> None:
        """Something has happened that no model foresaw."""
        self._quotes.clear()

    def best(
        self, guesses: list[Guess], here: PlayNode, rival: PricedPlan, may_reset: bool
    ) -> PricedPlan:
        """`rival`, unless a model has something cheaper."""
        offers = self._offers(guesses, here, may_reset and here.number > 0)
        for least, offer, guess in sorted(offers, key=lambda each: each[0]):
            if least < rival.cost and self._is_worth_asking(offer, rival):
                plan = self._plan(offer, guess, here, least)
                rival = plan if plan.cost < rival.cost else rival
        for model in self._ensemble.experimenters():
            if self._is_worth_asking(model, rival) and self._curiosity > 0:
                plan = self._experiment(model, here, rival.cost)
                rival = plan if plan.cost < rival.cost else rival
        return rival

    def played(self, plan: PricedPlan, actions: int, record: bool) -> None:
        """It was followed for so many actions, and did or did not set a record for its goal."""
        self._actions += actions
        earned = actions * (ACTION_THOUGHT if self._actions <= PROMISING_ACTIONS else LATE_THOUGHT)
        for name in self._thought:
            self._thought[name] += earned
        self._curiosity += earned
        self._vain[plan.model] = (self._vain[plan.model] + actions) / (1 + record)
        for offer in self._failures:
            self._failures[offer] *= FORGIVENESS**actions
        for asked in self._quotes:
            self._quotes[asked] *= QUOTE_FORGIVENESS**actions
        if plan.offer and record:
            self._failures[plan.offer] /= 2
        elif plan.offer:
            tested = math.sqrt(actions / len(plan.route))
            self._failures[plan.offer] += min(1, actions / FULL_FAILURE) * tested

    def covered(self, grid: Grid) -> dict[int, float]:
        """How far each key is left to a model's experiments. Less, as untried actions run on."""
        patience = COVER_ACTIONS / (COVER_ACTIONS + self._vain[None])
        return {
            key: patience * self._ensemble.trust(model) ** 2
            for model in self._ensemble.experimenters()
            for key in model.covers(grid)
        }

    def _trust(self, model: Model) -> float:
        excess = (self._vain[model] + FAIR_ACTIONS) / (self._vain[None] + FAIR_ACTIONS)
        return self._ensemble.trust(model) / math.pow(max(1, excess), UNFAIRNESS)

    def _is_worth_asking(self, asked: Offer | Model, rival: PricedPlan) -> bool:
        return self._quotes.get(asked, 0) < QUOTE_SLACK * rival.cost

    def _offers(
        self, guesses: list[Guess], here: PlayNode, may_reset: bool
    ) -> Iterator[tuple[float, Offer, Guess]]:
        """Each with the least that its plan can cost."""
        steering = [
            model
            for model in self._ensemble.experimenters()
            if self._ensemble.accuracy[model] >= STEERING and model.covers(self._graph.grid(here))
        ]
        for name, model in self._ensemble.models.items():
            rate = LEAST_COST / self._trust(model)
            rate *= OUTRANKED if steering and model not in steering else 1
            for guess in self._affordable(name, guesses):
                for anew in (False, True) if may_reset and guess.goal.promise >= 1 else (False,):
                    offer = Offer(guess.goal.name, name, anew)
                    doubt = (1 + self._failures.get(offer, 0)) ** 2 / guess.goal.promise
                    yield rate * FROM_THE_START**anew * doubt, offer, guess

    def _affordable(self, model: str, guesses: list[Guess]) -> Iterator[Guess]:
        """As a model's thought runs out, it goes to ever likelier guesses."""
        spent = 1 - self._thought[model] / RESERVE
        return (each for each in guesses if each.goal.promise > spent * guesses[0].goal.promise)

    def _plan(self, offer: Offer, guess: Guess, here: PlayNode, least: float) -> PricedPlan:
        model = self._ensemble.models[offer.model]
        origin = self._graph.met[0] if offer.anew else here
        routes = islice(self._ask(model, origin, guess, offer), MOST_ROUTES)
        rated = ((each, self._worth(each, origin, model, guess, offer.anew)) for each in routes)
        route, worth = next((pair for pair in rated if pair[1]), ((), 0))
        if not isinstance(model, Experimenter):
            # Its experiments are among its plans, and it may offer each only once.
            cost = least if worth else math.inf
            if worth <= NEARER:
                cost = max(cost, IDLE_COST * self._idle[model])
        else:
            length = min(len(route), LONG_PLAN) + SETTING_OUT
            cost = least * max(1, length / LEAST_COST / worth) if worth else math.inf
            self._quotes[offer] = min(cost, NO_PLAN * least)
        return PricedPlan(
            cost, (RESET,) * offer.anew + route, model, guess, offer, worth >= NOTABLE
        )

    def _worth(
        self, route: Route, origin: PlayNode, model: Model, guess: Guess, anew: bool
    ) -> float:
        if len(route) == 1 and origin.has_tried(route[0]) and route[0] not in origin.edges:
            return 0
        if (end := end_of(route, self._graph.grid(origin), model)) is None:
            return 0 if anew else NEARER
        probe = len(route) == 1 and not anew and not isinstance(model, Experimenter)
        if self._graph.find(end, origin.memory) and not probe:
            return 0
        distance, record = guess.goal.distance(end), guess.distances().min()
        if distance >= record:
            return 0 if anew else NEARER if distance else 1
        return max(NEARER, 1 - distance / record) if distance else EXACT

    def _experiment(self, model: Experimenter, here: PlayNode, limit: float) -> PricedPlan:
        trust = self._trust(model)
        found = model.experiment(self._graph.grid(here), limit * trust)
        self._curiosity -= min(found.cost, EXPERIMENT_THOUGHT) if found else EXPERIMENT_THOUGHT
        self._quotes[model] = cost = found.cost / trust if found else NO_EXPERIMENT * limit
        if not found:
            return PricedPlan()
        arrives = found.promise >= NOTABLE and len(found.route) > 1
        return PricedPlan(cost, found.route, model, arrives=arrives)

    def _ask(self, model: Model, origin: PlayNode, guess: Guess, offer: Offer) -> Iterator[Route]:
        pauses = 0
        for route in islice(model.plans(self._graph.grid(origin), guess.goal), LONGEST_THOUGHT):
            if route:
                yield route
            else:
                self._thought[offer.model] -= 1
                pauses += 1
        self._failures[offer] += max(0, pauses - 1) / PAUSES_A_FAILURE
