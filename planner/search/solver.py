"""Takes a game level by level, and shares the budget between new levels and shorter routes."""

import gc
import logging
import math
from collections.abc import Sequence
from contextlib import closing

from planner.actions import Route, Status
from planner.findings import Clear, Cost, Listener, Outcome, Settings, Stop, Unsolved
from planner.parts import RETIRED
from planner.search.account import describe_clear, describe_unsolved
from planner.search.context import GameContext
from planner.search.level import LevelSearch
from planner.search.meter import Meter, OutOfBudget
from planner.search.routes import Routes
from planner.worlds.protocol import World

log = logging.getLogger(__name__)

TURN = 3000
"""The work that a search does between turns of shortening."""
SHORTENING_SHARE = 0.25
CLOSING_SHARE = 0.12
"""The end of the budget goes to shortening, since a level cleared then could get none."""
PATIENCE, CLOSING_PATIENCE = 2, 30
"""A route is set aside when it has had this much fruitless work, times its length squared."""
LAST_SHORTENING = 100_000
"""The most work per level spent on shortening once there is no level left to search."""
MOST_FAILED_REPLAYS = 4
REVISITED = 2
"""On a resumed game, so many of the known levels teach what their search had learned."""
REASONS = {
    Stop.OUT_OF_TIME: "out of time",
    Stop.OUT_OF_STEPS: "out of steps",
    Stop.EXHAUSTED: "every move was tried in every state that looks different",
    Stop.NOT_REPEATABLE: "paths that cleared it did not replay on a fresh game",
    Stop.DONE: "the work that was asked for is done",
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
        self._world, self._settings, self._listener = world, settings, listener
        self._meter = Meter(settings.seconds, settings.steps, self._report)
        self._context = GameContext(settings, self._meter)
        self._routes = Routes(world, self._context, known, listener)
        self._prefix, self._earlier = settings.prefix, unsolved
        if unsolved:  # Or it would make the choices of the last search again.
            self._context.chance.seed(f"{settings.seed} {len(unsolved.closed)}")
        self._search: LevelSearch | None = None
        self._stop: Stop | None = None
        self._level_began = Cost()

    def run(self) -> Outcome:
        settings, routes = self._settings, self._routes
        try:
            self._stop = self._clear_levels()
            asked = settings.shorten_only or settings.level
            until = self._meter.work + (math.inf if asked else LAST_SHORTENING * len(routes))
            while self._meter.work < until and routes.shorten(TURN):
                pass
        except OutOfBudget as spent:
            self._stop = self._stop or spent.stop
        routes.adopt()
        unsolved = describe_unsolved(self._search, self._level_cost()) if self._search else None
        retired = [name for name in RETIRED if name in settings.without]
        notes = *self._world.notes, *(f"--without {name}: it is retired" for name in retired)
        detail = self._why_left(self._stop)
        return Outcome(self._stop, detail, self._meter.reading(), notes, unsolved)

    def _clear_levels(self) -> Stop:
        settings, routes, failures = self._settings, self._routes, 0
        while failures < MOST_FAILED_REPLAYS and not self._stop:
            if settings.shorten_only or len(routes) >= (settings.level or math.inf):
                return Stop.DONE
            self._search, self._level_began = None, self._meter.reading()
            routes.study(0 if self._earlier else REVISITED)  # Shortening comes to them later.
            stage = self._world.enter(routes.actions())
            if stage.start.status is Status.WON:
                return Stop.WON
            self._meter.spend(stage.steps)
            self._context.last_route = routes.actions()[-1] if routes else ()
            search = self._search = LevelSearch(stage, self._context, self._prefix, self._earlier)
            if (route := self._find(search)) is None:
                return Stop.EXHAUSTED
            if self._world.confirm([*routes.actions(), route]):
                self._accept(search, route)
            else:
                failures += 1
        return self._stop or Stop.NOT_REPEATABLE

    def _find(self, search: LevelSearch) -> Route | None:
        routes = self._routes
        with closing(search):
            while (route := search.work(TURN)) is None and not search.exhausted:
                routes.shorten(TURN * SHORTENING_SHARE, PATIENCE)
                while self._is_closing() and routes.shorten(TURN / 4, CLOSING_PATIENCE):
                    pass
                self._make_room(search)
        return route

    def _is_closing(self) -> bool:
        return self._meter.share_spent > 1 - CLOSING_SHARE

    def _accept(self, search: LevelSearch, route: Route) -> None:
        self._search, self._prefix, self._earlier = None, (), None
        if search.explorer.states.won:
            self._stop = Stop.WON
        cost, number = self._level_cost(), len(self._routes) + 1
        log.debug("level %d: %d by %s, %d steps", number, len(route), search.winner, cost.steps)
        try:
            self._report()  # It dates the clear, and may be where an interrupt is heard.
        finally:
            self._routes.add(describe_clear(search, route, cost), search)

    def _make_room(self, search: LevelSearch) -> None:
        """When memory is full, the largest graph goes."""
        if self._context.memory.is_full(search.size + self._routes.states):
            if not self._routes.free_graph(larger_than=search.size):
                search.forget()
            gc.collect()

    def _level_cost(self) -> Cost:
        return self._meter.reading(self._level_began)

    def _report(self) -> None:
        self._listener.progress(len(self._routes) + 1, self._meter.reading())

    def _why_left(self, stop: Stop) -> str:
        if stop is Stop.WON:
            return ""
        seen = self._search.summary() if self._search else "not searched"
        return f"level {len(self._routes) + 1}: {seen}; {REASONS[stop]}"
