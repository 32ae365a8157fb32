"""Takes a game level by level, and shares the budget between new levels and shorter routes."""

import gc
import logging
import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from planner.actions import Route, Status
from planner.findings import Clear, Cost, Listener, Outcome, Settings, Stop, Unsolved
from planner.parts import MODELS
from planner.search.graph import excerpt
from planner.search.level import Campaign, LevelSearch
from planner.search.meter import Meter, OutOfBudget
from planner.search.shorten import Shortener
from planner.worlds.protocol import World

log = logging.getLogger(__name__)

TURN = 3000
"""The work that a search does between turns of shortening."""
SHORTENING_SHARE = 0.35
CLOSING_SHARE = 0.12
"""The end of the budget goes to shortening, since a level cleared then could get none."""
PATIENCE, CLOSING_PATIENCE = 2, 30
"""A route is set aside when it has had this much fruitless work, times its length squared."""
FIRST_SHORTENING = 400
ADOPTION = 10_000
"""The work between two adoptions of shorter routes, since each replays the whole game."""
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
        self,
        world: World,
        settings: Settings,
        known: Sequence[Clear],
        listener: Listener,
        unsolved: Unsolved | None = None,
    ) -> None:
        self._unsolved = unsolved
        self._world, self._settings, self._listener = world, settings, listener
        self._clears = list(known)
        self._meter = Meter(settings.seconds, settings.steps, self._report)
        self._campaign = Campaign(settings, self._meter)
        self._shorteners: dict[int, Shortener] = {}
        self._search: LevelSearch | None = None
        self._stop: Stop | None = None
        self._adopted = 0.0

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
                self._shorten(TURN * SHORTENING_SHARE, PATIENCE)
                while self._is_closing() and self._shorten(TURN / 4, CLOSING_PATIENCE):
                    pass
                self._make_room(search)
        return route

    def _is_closing(self) -> bool:
        return self._meter.share_spent > 1 - CLOSING_SHARE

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
            models = [make() for name, make in MODELS.items() if name not in self._settings.without]
            self._shorteners[index] = Shortener(search.explorer, route, goal, models)
            self._shorteners[index].work(FIRST_SHORTENING)
            self._adopt()

    def _shorten(self, amount: float, patience: float = math.inf) -> bool:
        """Work on the route that has had the least attention for its length, if any deserves it."""
        hopeful = [s for s in self._shorteners.values() if not s.settled and s.futility < patience]
        if hopeful:
            min(hopeful, key=lambda shortener: shortener.futility).work(amount)
        if self._meter.work >= self._adopted + ADOPTION:
            self._adopt()
        return bool(hopeful)

    def _adopt(self) -> None:
        """Take shorter routes, unless a later level depends on how an earlier one was cleared."""
        self._adopted = self._meter.work
        routes = self._routes()
        shorter = [i for i, s in self._shorteners.items() if len(s.route) < len(routes[i])]
        if shorter and not self._take(shorter):
            for index in shorter:
                if not self._take([index]):
                    del self._shorteners[index]
        self._shorteners = {i: s for i, s in self._shorteners.items() if not s.settled}

    def _take(self, indices: Sequence[int]) -> bool:
        """Put the shorteners' routes in place of these levels', if the whole game then replays."""
        clears = list(self._clears)
        for index in indices:
            root, route = self._shorteners[index].root, self._shorteners[index].route
            clears[index] = replace(clears[index], route=route, graph=excerpt(root, route))
        if holds := self._world.confirm([clear.route for clear in clears]):
            self._clears = clears
            self._listener.cleared(clears)
        return holds

    def _make_room(self, search: LevelSearch) -> None:
        """When memory is full, the largest graph goes."""
        sizes = {index: shortener.size for index, shortener in self._shorteners.items()}
        if self._campaign.memory.is_full(search.size + sum(sizes.values())):
            if sizes and max(sizes.values()) > search.size:
                self._adopt()
                self._shorteners.pop(max(sizes, key=sizes.__getitem__), None)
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
