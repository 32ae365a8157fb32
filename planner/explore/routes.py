"""The routes through a game's cleared levels, and the work of making them shorter."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from planner.actions import UNDO, Route
from planner.compiler.errors import Refusal
from planner.explore.context import GameContext
from planner.explore.excerpt import excerpt
from planner.explore.level import LevelSearch
from planner.explore.shortening import Shortener
from planner.explore.states import Graph
from planner.explore.studying import Studied, can_study, fits
from planner.findings import Clear, GraphExcerpt, Listener
from planner.worlds.protocol import Key, World

ADOPTION = 1_500_000
"""The work between two adoptions of shorter routes, since each replays the whole game."""
STUDY_WORK = 20_000
"""The search that a stored level gets, for the sake of what it teaches."""
STUDY_AFTER = 10_000
"""The work on a route after which the memory is studied, if its search did not."""


class Routes:
    def __init__(
        self, world: World, context: GameContext, known: Sequence[Clear], listener: Listener
    ) -> None:
        self._world, self._context, self._listener = world, context, listener
        self._clears = list(known)
        self._unstudied = set(range(len(known)))
        """Stored routes have no graph until they are played again."""
        self._shorteners: dict[int, Shortener] = {}
        self._adopted = 0.0

    def __len__(self) -> int:
        return len(self._clears)

    def graphs(self) -> list[Graph]:
        return [shortener.graph for shortener in self._shorteners.values()]

    def actions(self) -> list[Route]:
        return [clear.route for clear in self._clears]

    def add(self, clear: Clear, shortener: Shortener | None) -> None:
        if shortener:
            self._shorteners[len(self)] = shortener
        self._clears.append(clear)
        self._listener.cleared(self._clears)

    def is_chosen(self, index: int) -> bool:
        return self._context.settings.level in (None, index + 1)

    def is_wanted(self, index: int) -> bool:
        """Whether the level's route is to be shortened."""
        is_open = index >= len(self) or self.gap(index) > 0
        return self._context.uses("shortening") and self.is_chosen(index) and is_open

    def gap(self, index: int) -> int:
        """Between a level's route and its lower bound."""
        return len(self._clears[index].route) - self._clears[index].lower_bound

    def set_bound(self, index: int, least: int) -> None:
        """It only rises, unless 0 withdraws it."""
        clear = self._clears[index]
        least = least and max(least, clear.lower_bound)
        least = 0 if least > len(clear.route) else least  # A route that replays overrules a proof.
        if least != clear.lower_bound:
            self._clears[index] = replace(clear, lower_bound=least)
            self._listener.cleared(self._clears)
        if not self.gap(index) and (shortener := self._shorteners.pop(index, None)):
            shortener.graph.close()

    def offer(self, index: int, route: Route) -> None:
        """Take a route from elsewhere, if it is shorter and the whole game replays with it."""
        clear, shortener = self._clears[index], self._shorteners.get(index)
        if len(route) < len(clear.route) and self._context.uses("shortening"):
            start = GraphExcerpt((0,), ("playing",), (), (0,))
            shown = (
                excerpt(shortener.graph, route, True) if shortener else start.completed(route, True)
            )
            self._take({index: replace(clear, route=route, graph=shown)})
            self.set_bound(index, clear.lower_bound)

    def study(self, index: int) -> None:
        """Play a stored route again, and look around it, to learn what its search had learned."""
        self._unstudied.remove(index)
        route, context = self._clears[index].route, self._context
        try:
            search = LevelSearch(self._world.enter(self.actions()[:index]), context.aside())
            for node in search.graph.walk(search.graph.head.origin, route)[:-1]:
                search.graph.expand(node)
            search.lineup.run(STUDY_WORK)
            goal = search.learn(route)
        except Refusal as refusal:
            self._world.fall_back(index, refusal)
            self._unstudied.add(index)
            return
        if self.is_wanted(index) and search.graph.route:
            self._shorteners[index] = search.shortener(goal)
        else:
            search.graph.close()

    def shorten(self, amount: float, patience: float = math.inf) -> bool:
        """Work on the route that has had the least attention for its length, if any deserves it."""
        if waiting := [index for index in self._unstudied if self.is_wanted(index)]:
            self.study(min(waiting))
            return True
        hopeful = {
            i: s for i, s in self._shorteners.items() if not s.settled and s.futility < patience
        }
        if hopeful:
            self._work_on(min(hopeful, key=lambda index: hopeful[index].futility), amount)
        if self._context.meter.work >= self._adopted + ADOPTION:
            self.adopt()
        return bool(hopeful)

    def adopt(self) -> None:
        """Take shorter routes, unless a later level depends on how an earlier one was cleared."""
        self._adopted = self._context.meter.work
        routes = self.actions()
        shorter = [i for i, s in self._shorteners.items() if len(s.route) < len(routes[i])]
        if shorter and not self._take({index: self._shortened(index) for index in shorter}):
            for index in shorter:
                if not self._take({index: self._shortened(index)}):
                    self._shorteners.pop(index).graph.close()
        for index in [i for i, s in self._shorteners.items() if s.settled]:
            self._shorteners.pop(index).graph.close()

    def free_graph(self, larger_than: float) -> bool:
        """Give the route with the largest graph a new one, if that takes more bytes than this."""
        large = [s for s in self._shorteners.values() if s.graph.size > larger_than]
        if large:
            shortener = max(large, key=lambda each: each.graph.size)
            shortener.move_to(self._context.new_graph(shortener.graph.stage, shortener.graph.lens))
        return bool(large)

    def close(self) -> None:
        while self._shorteners:
            self._shorteners.popitem()[1].graph.close()

    def _work_on(self, index: int, amount: float) -> None:
        try:
            if (shortener := self._shorteners[index]).spent >= STUDY_AFTER:
                self._study_if_due(shortener)
                self._count_the_unseen(shortener)
            self._shorteners[index].work(amount)
        except Refusal as refusal:
            self.adopt()
            if refused := self._shorteners.pop(index, None):
                refused.graph.close()
            self._world.fall_back(index, refusal)
            self._unstudied.add(index)

    def _study_if_due(self, shortener: Shortener) -> None:
        """A level that was cleared at once may still gain quicker steps, and a pose."""
        graph, context = shortener.graph, self._context
        if shortener.is_studied or UNDO in shortener.route:
            return
        shortener.is_studied = True
        if can_study(graph) and fits(graph, graph.meter.work / graph.meter.budget.steps):
            study = Studied(graph, context, shortener.nodes()[-1:], context.may_skip, False)
            if study.found:
                lens = graph.lens._replace(**study.found._asdict())
                shortener.move_to(context.new_graph(graph.stage, lens))
            study.charge()

    def _count_the_unseen(self, shortener: Shortener) -> None:
        """Objects off the screen only multiply a first search's states, but spoil a short cut."""
        graph, lens = shortener.graph, shortener.graph.lens
        if lens.has_census and Key.UNSEEN not in lens.keyed_by:
            finer = lens._replace(keyed_by=lens.keyed_by | Key.UNSEEN)
            shortener.move_to(self._context.new_graph(graph.stage, finer))

    def _shortened(self, index: int) -> Clear:
        graph, route = self._shorteners[index].graph, self._shorteners[index].route
        return replace(self._clears[index], route=route, graph=excerpt(graph, route, True))

    def _take(self, better: Mapping[int, Clear]) -> bool:
        """If the whole game then replays. Later levels are entered anew, and lose their bounds."""
        clears = [better.get(index, clear) for index, clear in enumerate(self._clears)]
        later = slice(min(better) + 1, None)
        clears[later] = [replace(clear, lower_bound=0) for clear in clears[later]]
        if holds := self._world.confirm([clear.route for clear in clears]):
            self._clears = clears
            self._listener.cleared(clears)
        return holds
