"""The last resort on a level that has taken long: whole solutions, each tried from the start."""

from collections.abc import Iterator, Sequence
from itertools import islice

from planner.actions import RESET, Action, Grid, Route
from planner.guess.goals.goal import Goal
from planner.guess.models.model import Model, Transition

FIRST_ACTIONS = 120
"""A level that has taken longer scores next to nothing, but the next may."""
SHARE, PROVEN_SHARE = 0.5, 0.85
"""Of the actions after those; and of all, once such a trial has cleared a level."""
FULL_SHARE_UNTIL, LATE_SHARE = 500, 0.06
"""Trials that fit a game succeed early, so their share falls after so many actions."""
TURN = 60
"""Trials go on for so many actions at a time, since each may extend the one before."""
MOST_OFFERS = 200
"""Routes and pauses that are looked at for one decision."""
NO_GOAL = Goal("none", lambda _: 1.0, 1.0)


class Trials:
    """Serves a whole game."""

    def __init__(self, models: Sequence[Model]) -> None:
        self._models, self._proven = list(models), False

    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        for model in self._models:
            model.begin_level(start, available)
        self._offers: dict[Model, Iterator[Route | None]] = {
            model: model.plans(start, NO_GOAL) for model in self._models
        }
        self._played: dict[tuple[int, Action], int] = {}
        """Every attempt, as a tree. The frames may hide what an action did, so no graph will do."""
        self._fatal: set[int] = set()
        self._actions = self._spent = self._turn = 0
        self.restart()

    def restart(self) -> None:
        self._attempt: Route = ()
        self._at = 0

    def learn(self, transition: Transition) -> None:
        self._actions += 1
        self._attempt += (transition.action,)
        self._at = self._played.setdefault((self._at, transition.action), len(self._played) + 1)
        if transition.after is None:
            self._fatal.add(self._at)
        for model in self._models:
            model.learn(transition)

    def won(self) -> None:
        """The last route cleared the level."""
        self._proven = True
        self._models.sort(key=lambda model: model is not self._last)

    def route(self) -> Route:
        """What to play now, if it is the trials' turn."""
        if self._turn <= 0 and self._spent <= self._due():
            self._turn = TURN
        route = self._next() if self._turn > 0 else ()
        if route and self._attempt:
            goes_on = route[: len(self._attempt)] == self._attempt
            route = route[len(self._attempt) :] if goes_on else (RESET, *route)
        self._spent += len(route)
        self._turn -= len(route)
        if self._turn <= 0 < len(route) and not self._proven:
            self._offers[self._last] = self._offers.pop(self._last)
        return route

    def _due(self) -> float:
        """The actions that trials may have had by now."""
        if self._proven:
            return self._actions * PROVEN_SHARE
        early = min(self._actions, FULL_SHARE_UNTIL)
        return (early - FIRST_ACTIONS) * SHARE + (self._actions - early) * LATE_SHARE

    def _next(self) -> Route:
        for model, offers in list(self._offers.items()):
            self._last, left = model, MOST_OFFERS
            for route in islice(offers, MOST_OFFERS):
                left -= 1
                if route and self._is_new(route):
                    return route
            if left:
                del self._offers[model]
        return ()

    def _is_new(self, route: Route) -> bool:
        at = 0
        for action in route:
            if not (at := self._played.get((at, action), 0)):
                return True
            if at in self._fatal:
                break
        return False
