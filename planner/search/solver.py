"""Takes a game level by level, and shares the budget between new levels and shorter routes."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from planner.actions import Route, Status
from planner.findings import Clear, Cost, Listener, Outcome, Settings, Stop
from planner.search.beliefs import Beliefs
from planner.search.graph import excerpt
from planner.search.level import LevelSearch
from planner.search.meter import Meter, OutOfBudget
from planner.search.shorten import Shortener
from planner.worlds.protocol import World

log = logging.getLogger(__name__)

TURN = 8000
"""The work that a search does between turns of shortening."""
SHORTENING_SHARE = 0.25
FIRST_SHORTENING = 1500
LAST_SHORTENING = 100_000
"""The most work per level spent on shortening once there is no level left to search."""
MOST_FAILED_REPLAYS = 4


class Solver:
    def __init__(
        self, world: World, settings: Settings, known: Sequence[Clear], listener: Listener
    ) -> None:
        self._world, self._settings, self._listener = world, settings, listener
        self._clears = list(known)
        self._meter = Meter(settings.seconds, settings.steps, self._report)
        self._beliefs = Beliefs(settings.without)
        self._shorteners: dict[int, Shortener] = {}
        self._search: LevelSearch | None = None
        self._stop: Stop | None = None

    def run(self) -> Outcome:
        try:
            self._stop = self._clear_levels()
            for _ in range(LAST_SHORTENING * len(self._shorteners) // TURN):
                self._shorten(TURN)
        except OutOfBudget as spent:
            self._stop = self._stop or spent.stop
        self._adopt()
        cost = self._meter.reading()
        return Outcome(self._stop, self._why_left(), cost, tuple(self._world.notes))

    def _clear_levels(self) -> Stop:
        failures = 0
        while failures < MOST_FAILED_REPLAYS:
            self._search, before = None, self._meter.reading()
            stage = self._world.enter(self._routes())
            if stage.start.status is Status.WON:
                return Stop.WON
            settings = replace(self._settings, seed=self._settings.seed + failures)
            search = self._search = LevelSearch(stage, self._meter, self._beliefs, settings)
            while (route := search.work(TURN)) is None:
                if search.exhausted:
                    return Stop.EXHAUSTED
                self._shorten(TURN * SHORTENING_SHARE)
            if self._world.confirm([*self._routes(), route]):
                self._accept(search, route, before)
            else:
                failures += 1
        return Stop.NOT_REPEATABLE

    def _accept(self, search: LevelSearch, route: Route, before: Cost) -> None:
        self._search = None
        mask = tuple(np.flatnonzero(search.explorer.states.mask).tolist())
        graph = excerpt(search.explorer.root, route)
        cost = self._meter.reading(before)
        log.debug(
            "level %d: %d actions by %s in %d steps",
            len(self._clears) + 1,
            len(route),
            search.winner,
            cost.steps,
        )
        self._clears.append(Clear(route, cost, mask, search.survey.clicks, graph))
        self._listener.cleared(self._clears)
        search.learn(route)
        if "shortening" not in self._settings.without:
            shortener = self._shorteners[len(self._clears) - 1] = Shortener(search.explorer, route)
            shortener.work(FIRST_SHORTENING)
            self._adopt()

    def _shorten(self, amount: float) -> None:
        """Work on the route that has had the least attention for its length."""
        unsettled = [each for each in self._shorteners.values() if not each.settled]
        if unsettled:
            min(unsettled, key=lambda each: each.idle / len(each.route) ** 2).work(amount)
            self._adopt()

    def _adopt(self) -> None:
        """Take shorter routes, unless a later level depends on how an earlier one was cleared."""
        for index, shortener in list(self._shorteners.items()):
            if len(shortener.route) < len(self._clears[index].route):
                routes = self._routes()
                routes[index] = shortener.route
                if not self._world.confirm(routes):
                    del self._shorteners[index]
                    continue
                graph = excerpt(shortener.root, shortener.route)
                self._clears[index] = replace(self._clears[index], route=routes[index], graph=graph)
                self._listener.cleared(self._clears)

    def _routes(self) -> list[Route]:
        return [clear.route for clear in self._clears]

    def _report(self) -> None:
        self._listener.progress(len(self._clears) + 1, self._meter.reading())

    def _why_left(self) -> str:
        if self._stop is Stop.WON:
            return ""
        reason = REASONS[self._stop]
        seen = self._search.summary() if self._search else "not searched"
        return f"level {len(self._clears) + 1}: {seen}; {reason}"


REASONS = {
    Stop.OUT_OF_TIME: "out of time",
    Stop.OUT_OF_STEPS: "out of steps",
    Stop.EXHAUSTED: "every move was tried in every state that looks different",
    Stop.NOT_REPEATABLE: "paths that cleared it did not replay on a fresh game",
}
