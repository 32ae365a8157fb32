"""The routes through a game's cleared levels, and the work of making them shorter."""

import gc
import math
from collections.abc import Sequence
from dataclasses import replace

from planner.actions import Route
from planner.findings import Clear, Listener
from planner.search.context import GameContext
from planner.search.graph import excerpt
from planner.search.level import LevelSearch
from planner.search.shorten import Shortener
from planner.worlds.protocol import World

FIRST_SHORTENING = 400
"""The work that a new route gets at once."""
ADOPTION = 10_000
"""The work between two adoptions of shorter routes, since each replays the whole game."""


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

    @property
    def states(self) -> int:
        return sum(shortener.size for shortener in self._shorteners.values())

    def actions(self) -> list[Route]:
        return [clear.route for clear in self._clears]

    def add(self, clear: Clear, search: LevelSearch) -> None:
        self._clears.append(clear)
        self._listener.cleared(self._clears)
        self._take_over(len(self) - 1, search)
        self.adopt()

    def study(self, count: int) -> None:
        """Play the last few of the stored routes again, to learn from them."""
        for index in sorted(self._unstudied & set(range(len(self) - count, len(self)))):
            self._retrace(index)

    def shorten(self, amount: float, patience: float = math.inf) -> bool:
        """Work on the route that has had the least attention for its length, if any deserves it."""
        meter = self._context.meter
        if waiting := [index for index in self._unstudied if self._is_wanted(index)]:
            self._retrace(max(waiting, key=lambda index: len(self._clears[index].route)))
            return True
        hopeful = [s for s in self._shorteners.values() if not s.settled and s.futility < patience]
        if hopeful:
            min(hopeful, key=lambda shortener: shortener.futility).work(amount)
        if meter.work >= self._adopted + ADOPTION:
            self.adopt()
            if patience == math.inf and self._context.memory.is_full(self.states):
                self.free_graph(larger_than=0)
                gc.collect()
        return bool(hopeful)

    def adopt(self) -> None:
        """Take shorter routes, unless a later level depends on how an earlier one was cleared."""
        self._adopted = self._context.meter.work
        routes = self.actions()
        shorter = [i for i, s in self._shorteners.items() if len(s.route) < len(routes[i])]
        if shorter and not self._take(shorter):
            for index in shorter:
                if not self._take([index]):
                    del self._shorteners[index]
        self._shorteners = {i: s for i, s in self._shorteners.items() if not s.settled}

    def free_graph(self, larger_than: int) -> bool:
        """Give up the route with the largest graph, if that has more states than this."""
        self.adopt()
        sizes = {i: s.size for i, s in self._shorteners.items() if s.size > larger_than}
        if sizes:
            del self._shorteners[max(sizes, key=sizes.__getitem__)]
        return bool(sizes)

    def _is_wanted(self, index: int) -> bool:
        level = self._context.settings.level
        return self._context.uses("shortening") and level in (None, index + 1)

    def _retrace(self, index: int) -> None:
        self._unstudied.remove(index)
        stage = self._world.enter(self.actions()[:index])
        self._context.meter.spend(stage.steps)
        search = LevelSearch(stage, self._context)
        search.retrace(self._clears[index].route)
        self._take_over(index, search)

    def _take_over(self, index: int, search: LevelSearch) -> None:
        route = self._clears[index].route
        goal = search.learn(route)
        if self._is_wanted(index):
            models = self._context.lineup.new_planners()
            self._shorteners[index] = Shortener(search.explorer, route, goal, models)
            self._shorteners[index].work(FIRST_SHORTENING)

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
