"""Takes a game level by level, and shares the budget between new levels and shorter routes."""

import gc
import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from planner.actions import Route, Status
from planner.findings import Clear, Cost, Listener, Outcome, Settings, Stop
from planner.search.graph import excerpt
from planner.search.level import Campaign, LevelSearch
from planner.search.meter import Meter, OutOfBudget
from planner.search.shorten import Shortener
from planner.worlds.protocol import World

log = logging.getLogger(__name__)

TURN = 3000
"""The work that a search does between turns of shortening."""
SHORTENING_SHARE = 0.25
CLOSING_SHARE = 0.12
"""The end of the budget goes to shortening, since a level cleared then could get none."""
FIRST_SHORTENING = 400
LAST_SHORTENING = 100_000
"""The most work per level spent on shortening once there is no level left to search."""
MOST_FAILED_REPLAYS = 4
REVISITED = 2
REASONS = {
    Stop.OUT_OF_TIME: "out of time",
    Stop.OUT_OF_STEPS: "out of steps",
    Stop.EXHAUSTED: "every move was tried in every state that looks different",
    Stop.NOT_REPEATABLE: "paths that cleared it did not replay on a fresh game",
}


class Solver:
    def __init__(
        self, world: World, settings: Settings, known: Sequence[Clear], listener: Listener
    ) -> None:
        self._world, self._settings, self._listener = world, settings, listener
        self._clears = list(known)
        self._meter = Meter(settings.seconds, settings.steps, self._report)
        self._campaign = Campaign(settings, self._meter)
        self._shorteners: dict[int, Shortener] = {}
        self._search: LevelSearch | None = None
        self._stop: Stop | None = None

    def run(self) -> Outcome:
        try:
            self._revisit()
            self._stop = self._clear_levels()
            for _ in range(LAST_SHORTENING * len(self._shorteners) // TURN):
                self._shorten(TURN)
        except OutOfBudget as spent:
            self._stop = self._stop or spent.stop
        self._adopt()
        cost = self._meter.reading()
        return Outcome(self._stop, self._why_left(self._stop), cost, tuple(self._world.notes))

    def _revisit(self) -> None:
        """On a resumed game, learn from the last levels what their search had learned."""
        routes = self._routes()
        for index in range(len(routes))[-REVISITED:]:
            search = LevelSearch(self._world.enter(routes[:index]), self._campaign)
            search.retrace(routes[index])
            search.learn(routes[index])

    def _clear_levels(self) -> Stop:
        failures = 0
        while failures < MOST_FAILED_REPLAYS and not self._stop:
            self._search, before = None, self._meter.reading()
            stage = self._world.enter(self._routes())
            if stage.start.status is Status.WON:
                return Stop.WON
            self._meter.spend(stage.steps)
            self._campaign.last_route = self._clears[-1].route if self._clears else ()
            search = self._search = LevelSearch(stage, self._campaign)
            if (route := self._find(search)) is None:
                return Stop.EXHAUSTED
            if self._world.confirm([*self._routes(), route]):
                self._accept(search, route, before)
            else:
                failures += 1
        return self._stop or Stop.NOT_REPEATABLE

    def _find(self, search: LevelSearch) -> Route | None:
        with closing(search):
            while (route := search.work(TURN)) is None and not search.exhausted:
                self._shorten(TURN * SHORTENING_SHARE)
                while self._shorteners and self._meter.share_spent > 1 - CLOSING_SHARE:
                    self._shorten(TURN * SHORTENING_SHARE)
                self._make_room(search)
        return route

    def _accept(self, search: LevelSearch, route: Route, before: Cost) -> None:
        self._search = None
        if (ending := search.explorer.states.ending) and ending.status is Status.WON:
            self._stop = Stop.WON
        mask = tuple(np.flatnonzero(search.explorer.states.lens.mask).tolist())
        graph = excerpt(search.explorer.root, route)
        cost, index = self._meter.reading(before), len(self._clears)
        log.debug(
            "level %d: %d actions by %s in %d steps",
            index + 1,
            len(route),
            search.winner,
            cost.steps,
        )
        self._clears.append(Clear(route, cost, mask, search.survey.clicks, graph))
        self._listener.cleared(self._clears)
        goal = search.learn(route)
        if "shortening" not in self._settings.without:
            self._shorteners[index] = Shortener(search.explorer, route, goal)
            self._shorteners[index].work(FIRST_SHORTENING)
            self._adopt()

    def _shorten(self, amount: float) -> None:
        """Work on the route that has had the least attention for its length."""
        if self._shorteners:
            min(self._shorteners.values(), key=lambda s: s.idle / len(s.route) ** 2).work(amount)
            self._adopt()

    def _adopt(self) -> None:
        """Take shorter routes, unless a later level depends on how an earlier one was cleared."""
        for index, shortener in list(self._shorteners.items()):
            holds = True
            if len(shortener.route) < len(self._clears[index].route):
                routes = self._routes()
                routes[index] = shortener.route
                if holds := self._world.confirm(routes):
                    graph = excerpt(shortener.root, shortener.route)
                    clear = replace(self._clears[index], route=routes[index], graph=graph)
                    self._clears[index] = clear
                    self._listener.cleared(self._clears)
            if shortener.settled or not holds:
                del self._shorteners[index]

    def _make_room(self, search: LevelSearch) -> None:
        """When memory is full, the largest graph goes."""
        sizes = {index: shortener.size for index, shortener in self._shorteners.items()}
        if self._campaign.memory.is_full(search.size + sum(sizes.values())):
            if sizes and max(sizes.values()) > search.size:
                del self._shorteners[max(sizes, key=sizes.__getitem__)]
            else:
                search.forget()
            gc.collect()

    def _routes(self) -> list[Route]:
        return [clear.route for clear in self._clears]

    def _report(self) -> None:
        self._listener.progress(len(self._clears) + 1, self._meter.reading())

    def _why_left(self, stop: Stop) -> str:
        if stop is Stop.WON:
            return ""
        seen = self._search.summary() if self._search else "not searched"
        return f"level {len(self._clears) + 1}: {seen}; {REASONS[stop]}"
