"""Asks the models for plans and experiments, and prices each in actions for a likely success."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from planner.actions import RESET, Route
from planner.live.agenda import Guess
from planner.live.ensemble import Ensemble, end_of
from planner.live.graph import Node, StateGraph
from planner.models.experiment import SETTING_OUT, Experimenter
from planner.models.model import Model

LEVEL_THOUGHT, ACTION_THOUGHT, LONGEST_THOUGHT = 2000.0, 3, 400
"""The pauses, of a few milliseconds, that the models may think for: a level, action and plan."""
PROMISING_ACTIONS, LATE_THOUGHT = 150, 0.1
"""A level that takes longer scores little, so each later action brings only so many pauses."""
EXPERIMENT_THOUGHT = 12
"""What one search for an experiment takes from an allowance of the same size."""
PAUSES_A_FAILURE = 60
"""To think for so long in vain counts against a plan like playing one in vain."""
FORGIVENESS = 0.995
"""The share of its failures that still count against a plan after one more action."""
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
STEERING, OUTRANKED = 0.7, 12.0
"""Once a model that covers the keys is so accurate, the plans of the others cost so much more."""


class Offer(NamedTuple):
    goal: str
    model: str
    anew: bool
    """Whether the plan begins with a reset."""


class Plan(NamedTuple):
    cost: float = math.inf
    route: Route = ()
    model: Model | None = None
    guess: Guess | None = None
    offer: Offer | None = None
    arrives: bool = False
    """Whether it ends at a thing of note, on which a key that the model ignores may act."""


class Plans:
    """Serves one level."""

    def __init__(self, ensemble: Ensemble, graph: StateGraph) -> None:
        self._ensemble, self._graph = ensemble, graph
        self._thought = self._curiosity = LEVEL_THOUGHT
        self._actions = 0
        self._failures: defaultdict[Offer, float] = defaultdict(float)
        self._idle: Counter[Model] = Counter()
        self._quotes: dict[Offer | Model, float] = {}
        """What was last asked for an offer or a model's experiment, to spare asking again."""

    def did_nothing(self, model: Model) -> None:
        """An action of its plan has left the frame as it was."""
        self._idle[model] += 1

    def news(self) -> None:
        """Something has happened that no model foresaw."""
        self._quotes.clear()

    def best(self, guesses: list[Guess], here: Node, rival: Plan, may_reset: bool) -> Plan:
        """`rival`, unless a model has something cheaper."""
        offers = self._offers(guesses, here, may_reset and here.number > 0)
        for least, offer, guess in sorted(offers, key=lambda each: each[0]):
            if least < rival.cost and self._is_worth_asking(offer, rival) and self._thought > 0:
                plan = self._plan(offer, guess, here, least)
                rival = plan if plan.cost < rival.cost else rival
        for model in self._ensemble.experimenters():
            if self._is_worth_asking(model, rival) and self._curiosity > 0:
                plan = self._experiment(model, here, rival.cost)
                rival = plan if plan.cost < rival.cost else rival
        return rival

    def played(self, plan: Plan, actions: int, record: bool) -> None:
        """It was followed for so many actions, and did or did not set a record for its goal."""
        self._actions += actions
        earned = actions * (ACTION_THOUGHT if self._actions <= PROMISING_ACTIONS else LATE_THOUGHT)
        self._thought += earned
        self._curiosity += earned
        for offer in self._failures:
            self._failures[offer] *= FORGIVENESS**actions
        for asked in self._quotes:
            self._quotes[asked] *= FORGIVENESS ** (10 * actions)
        if plan.offer and record:
            self._failures[plan.offer] /= 2
        elif plan.offer:
            self._failures[plan.offer] += min(1, actions / 10) * (actions / len(plan.route)) ** 0.5

    def _is_worth_asking(self, asked: Offer | Model, rival: Plan) -> bool:
        return self._quotes.get(asked, 0) < 1.3 * rival.cost

    def _offers(
        self, guesses: list[Guess], here: Node, may_reset: bool
    ) -> Iterator[tuple[float, Offer, Guess]]:
        """Each with the least that its plan can cost."""
        steering = [
            model
            for model in self._ensemble.experimenters()
            if self._ensemble.accuracy[model] >= STEERING and model.covers(here.grid)
        ]
        for name, model in self._ensemble.models.items():
            rate = LEAST_COST / self._ensemble.trust(model)
            rate *= OUTRANKED if steering and model not in steering else 1
            for guess in guesses:
                for anew in (False, True) if may_reset and guess.goal.promise >= 1 else (False,):
                    offer = Offer(guess.goal.name, name, anew)
                    doubt = (1 + self._failures.get(offer, 0)) ** 2 / guess.goal.promise
                    yield rate * FROM_THE_START**anew * doubt, offer, guess

    def _plan(self, offer: Offer, guess: Guess, here: Node, least: float) -> Plan:
        model = self._ensemble.models[offer.model]
        origin = self._graph.nodes[0] if offer.anew else here
        route = self._ask(model.plans(origin.grid, guess.goal), offer)
        worth = self._worth(route, origin, model, guess, offer.anew) if route else 0
        if not isinstance(model, Experimenter):
            # Its experiments are among its plans, and it may offer each only once.
            cost = least if worth else math.inf
            if worth <= NEARER:
                cost = max(cost, IDLE_COST * self._idle[model])
        else:
            length = min(len(route), LONG_PLAN) + SETTING_OUT
            cost = least * max(1, length / LEAST_COST / worth) if worth else math.inf
            self._quotes[offer] = min(cost, 100 * least)
        return Plan(cost, (RESET,) * offer.anew + route, model, guess, offer, worth >= NOTABLE)

    def _worth(self, route: Route, origin: Node, model: Model, guess: Guess, anew: bool) -> float:
        if (end := end_of(route, origin.grid, model)) is None:
            return 0 if anew else NEARER
        if self._graph.find(end) and (len(route) > 1 or anew or isinstance(model, Experimenter)):
            return 0
        distance, record = guess.goal.distance(end), guess.distances().min()
        if distance >= record:
            return 0 if anew else NEARER if distance else 1
        return max(NEARER, 1 - distance / record) if distance else EXACT

    def _experiment(self, model: Experimenter, here: Node, limit: float) -> Plan:
        trust = self._ensemble.trust(model)
        self._curiosity -= EXPERIMENT_THOUGHT
        found = model.experiment(here.grid, limit * trust)
        self._quotes[model] = cost = found.cost / trust if found else 1.5 * limit
        if not found:
            return Plan()
        arrives = found.promise >= NOTABLE and len(found.route) > 1
        return Plan(cost, found.route, model, arrives=arrives)

    def _ask(self, plans: Iterator[Route | None], offer: Offer) -> Route:
        pauses = 0
        for route in plans:
            if route:
                return route
            self._thought -= 1
            if (pauses := pauses + 1) >= LONGEST_THOUGHT:
                break
        self._failures[offer] += max(0, pauses - 1) / PAUSES_A_FAILURE
        return ()
