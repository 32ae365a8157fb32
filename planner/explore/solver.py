"""Takes a game level by level, and shares the budget between new levels and shorter routes."""

import logging
import math
from collections.abc import Sequence
from contextlib import suppress

from planner.actions import Route, Status
from planner.compiler.errors import Refusal
from planner.explore.account import describe_clear, describe_unsolved
from planner.explore.bounds import Bounds
from planner.explore.context import GameContext
from planner.explore.level import LevelSearch
from planner.explore.meter import Meter, OutOfBudget
from planner.explore.routes import Routes
from planner.explore.shortening import Shortener
from planner.explore.structures import WON_WITHOUT_A_CLEAR
from planner.findings import Clear, Cost, Listener, Outcome, Settings, Stop, Unsolved
from planner.worlds.protocol import World

log = logging.getLogger(__name__)

TURN = 10_000
"""The work between two looks at the memory and at what is left of the budget."""
FIRST_SHORTENING = 0.04
"""A new route gets this share of the work that it took, before the next level begins."""
CLOSING_SHARE = 0.05
"""The end of the budget goes to shortening, since a level cleared then could get none."""
CLOSING_PATIENCE = 1000
"""A route is then set aside when it has had this much fruitless work, times its length squared."""
PATIENCE_BEFORE_PROOFS = 200
PROOF_TURN = 8 * TURN
"""Past that patience routes seldom shrink, so proofs get most of a won game's budget."""
PROOF_SHARE = 0.025
"""The most of the work that proofs get while a level still stands."""
LAST_SHORTENING = 2_000_000
"""The most work per level spent on shortening once there is no level left to search."""
REVISIT_STEPS, REVISIT_SHARE = 2000, 0.1
"""About what it takes to learn from a stored level again, and the most of the budget for it."""
MOST_FAILED_REPLAYS = 4
REVISITED = 2
"""On a resumed game, so many of the known levels teach what their search had learned."""
LENDING_LEVELS = 3
"""A search may borrow from the routes of so many levels."""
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
        self._bounds = Bounds(world.prover, self._routes, self._context)
        self._prefix, self._earlier = settings.prefix, unsolved
        if unsolved:  # Or it would make the choices of the last search again.
            self._context.chance.seed(
                f"{settings.seed} {unsolved.best.cost.steps} {unsolved.best.route}"
            )
        self._search: LevelSearch | None = None
        self._stop: Stop | None = None
        self._uncounted: Clear | None = None
        self._level_began = Cost()

    def run(self) -> Outcome:
        routes = self._routes
        try:
            self._stop = self._clear_levels()
            self._spend_the_rest()
        except OutOfBudget as spent:
            self._stop = self._stop or spent.stop
        routes.adopt()
        search, detail = self._search, self._why_left(self._stop)
        unsolved = describe_unsolved(search, self._level_cost()) if search else None
        self._leave_level()
        routes.close()
        notes = *self._world.notes, *self._context.notes
        return Outcome(self._stop, detail, self._meter.reading(), notes, unsolved, self._uncounted)

    def _spend_the_rest(self) -> None:
        """A shorter route voids the proofs of later levels, so the likely gains come first."""
        meter, routes, bounds = self._meter, self._routes, self._bounds
        asked = self._settings.shorten_only or self._settings.level
        until = meter.work + (math.inf if asked else LAST_SHORTENING * len(routes))
        while meter.work < until and routes.shorten(TURN, PATIENCE_BEFORE_PROOFS):
            self._prove_a_little()
            self._make_room(None)
        routes.adopt()
        is_busy = True
        while is_busy:
            is_busy = meter.work < until + bounds.spent and routes.shorten(TURN)
            is_busy |= bounds.work(PROOF_TURN, meter.work_left)
            self._make_room(None)

    def _close(self) -> bool:
        """One turn of what the end of the budget is kept for. False if nothing needs it."""
        has_proved = self._prove_a_little()
        return self._routes.shorten(TURN, CLOSING_PATIENCE) or has_proved

    def _prove_a_little(self) -> bool:
        allowed = PROOF_SHARE * self._meter.work - self._bounds.spent
        return allowed > 0 and self._bounds.work(TURN / 2, allowed)

    def _clear_levels(self) -> Stop:
        settings, routes, failures = self._settings, self._routes, 0
        stored = range(len(routes))[-REVISITED:]
        while failures < MOST_FAILED_REPLAYS and not self._stop:
            if settings.shorten_only or len(routes) >= (settings.level or math.inf):
                return Stop.DONE
            if stored and self._meter.has_room_for(len(stored) * REVISIT_STEPS / REVISIT_SHARE):
                for index in stored:
                    routes.study(index)
            stored = range(0)
            try:
                failures += not self._clear_level()
            except Refusal as refusal:
                self._leave_level()
                self._world.fall_back(len(routes), refusal)
        return self._stop or Stop.NOT_REPEATABLE

    def _clear_level(self) -> bool:
        """False if the route that was found does not replay."""
        routes, self._level_began = self._routes, self._meter.reading()
        self._leave_level()
        stage = self._world.enter(routes.actions())
        if stage.start.status is Status.WON:
            self._stop = Stop.WON
            return True
        last = routes.actions()[-1] if routes else ()
        self._context.last_route = self._settings.first_tries.get(len(routes) + 1, last)
        self._context.earlier_actions = sum(routes.actions()[-LENDING_LEVELS:], ())
        search = self._search = LevelSearch(stage, self._context, self._prefix, self._earlier)
        if (route := self._find(search)) is None:
            self._stop = Stop.EXHAUSTED
            return True
        if search.graph.head.is_won == WON_WITHOUT_A_CLEAR:
            self._end_by_win(search, route)
            return True
        cost, shortener, spent = self._level_cost(), None, None
        try:
            shortener = search.shortener(search.learn(route))
            if routes.is_wanted(len(routes)):
                shortener.work(FIRST_SHORTENING * search.lineup.work)
        except (OutOfBudget, Refusal, KeyboardInterrupt) as error:  # The route must not be lost.
            spent = error
        holds = self._accept(search, search.graph.route or route, cost, shortener)
        if spent and not isinstance(spent, Refusal):
            raise spent
        return holds

    def _end_by_win(self, search: LevelSearch, route: Route) -> None:
        """The toolkit counts no level for that, so the route is kept apart from the others."""
        self._stop, cost = Stop.WON, self._level_cost()
        with suppress(OutOfBudget, Refusal):
            if self._context.uses("shortening"):
                shortener = search.shortener(None)
                while not shortener.settled and shortener.futility < PATIENCE_BEFORE_PROOFS:
                    shortener.work(TURN)
        self._uncounted = Clear(search.graph.route or route, cost)
        self._leave_level()

    def _find(self, search: LevelSearch) -> Route | None:
        try:
            while (route := search.work(TURN)) is None and not search.exhausted:
                while self._is_closing() and self._close():
                    self._make_room(search)
                self._make_room(search)
        except OutOfBudget:
            if (route := search.graph.route) is None:
                raise
        finally:
            search.stop()
        return route

    def _is_closing(self) -> bool:
        return self._meter.share_spent > 1 - CLOSING_SHARE

    def _accept(
        self, search: LevelSearch, route: Route, cost: Cost, shortener: Shortener | None
    ) -> bool:
        routes = self._routes
        if not self._world.confirm([*routes.actions(), route]):
            self._context.may_skip = False
            return False
        clear = describe_clear(search, route, cost)
        log.debug(
            "level %d: %d by %s, %d steps", len(routes) + 1, len(route), search.winner, cost.steps
        )
        if self._prefix and route[: len(self._prefix)] != self._prefix:
            self._context.note(f"the route through level {len(routes) + 1} abandons the prefix")
        if search.graph.head.is_won:
            self._stop = Stop.WON
        shortener = shortener if routes.is_wanted(len(routes)) else None
        self._leave_level(keep_graph=shortener is not None)
        self._prefix, self._earlier = (), None
        try:
            self._report()  # It dates the clear, and may be where an interrupt is heard.
        finally:
            routes.add(clear, shortener)
        return True

    def _leave_level(self, keep_graph: bool = False) -> None:
        if self._search:
            for overrun in sorted(self._search.graph.dead_ends):
                self._context.note(f"the search took {overrun} as a dead end")
            if keep_graph:
                self._search.graph.drop_snapshots()
            else:
                self._search.graph.close()
        self._search = None

    def _make_room(self, search: LevelSearch | None) -> None:
        """When memory is full, the largest graph goes."""
        graphs = [*self._routes.graphs(), *([search.graph] if search else [])]
        if not self._context.memory.is_full(graphs):
            return
        if (
            not self._routes.free_graph(larger_than=search.graph.size / 10 if search else 0)
            and search
        ):
            search.forget()

    def _level_cost(self) -> Cost:
        return self._meter.reading(self._level_began)

    def _report(self) -> None:
        self._listener.progress(len(self._routes) + 1, self._meter.reading())

    def _why_left(self, stop: Stop) -> str:
        if stop is Stop.WON:
            return ""
        seen = self._search.summary() if self._search else "not searched"
        return f"level {len(self._routes) + 1}: {seen}; {REASONS[stop]}"
