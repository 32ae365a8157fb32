"""Shortens a route that clears a level, by growing the graph where a shorter one is likely."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from planner.actions import Action, Route
from planner.goals.goal import Goal
from planner.models.model import Model
from planner.search.explorer import Explorer
from planner.search.graph import CLEARED, ENDS, Node, shortest_route
from planner.search.modelled import model_routes
from planner.search.neighbourhood import Neighbourhood
from planner.search.task import Measure

type Effort = Iterator[None]

LEAD = 4
HASTES = (0.0, 0.7)
MOST_OWN_ACTIONS = 10
"""With more kinds of action than this, a route's clicks follow things that move."""
LONGEST_CUT = 4
MOST_PARTNERS = 4
OPPOSITE_SAMPLE = 2000
MOST_REPAIRS = 8
SECOND_LOOK = 2000
"""The work by which a route that seems shortest falls behind the others."""


class Shortener:
    """`route` has always been played from the level's start, and seen to clear it."""

    def __init__(
        self, explorer: Explorer, route: Route, goal: Goal | None, models: Sequence[Model] = ()
    ) -> None:
        """`goal` is what seems to have decided the level. `models` are new."""
        explorer.stop_at_clear = False
        self._explorer, self._meter = explorer, explorer.meter
        self.root, self.route = explorer.root, route
        self._goal, self._models = goal, models
        self.idle = 0.0
        """The work spent so far, halved by each success."""
        self.settled = False
        """Whether breadth-first search has ruled out anything shorter, over the candidate moves."""
        self._rounds = self._improve()
        self._levelling = self._by_levels()
        self._cancelled: Route = ()
        self._looks: list[bytes] = []
        """The frame before each action of `route`."""
        self._misleading: set[Route] = set()

    @property
    def size(self) -> int:
        return len(self._explorer.states.nodes)

    @property
    def futility(self) -> float:
        """Long routes deserve more work: they have more to lose, and each try costs more."""
        return self.idle / len(self.route) ** 2

    def work(self, amount: float) -> None:
        until, length = self._meter.work + amount, len(self.route)
        for _ in self._rounds:
            if self.settled or self._meter.work >= until:
                break
        self.idle = (self.idle + amount) / (2 if len(self.route) < length else 1)

    def _improve(self) -> Effort:
        self._play(self.route)
        self._take_shortest()
        yield from self._unloop()
        yield from self._by_model()
        for size in (2**power for power in itertools.count(1)):
            yield from self._cancel()
            yield from self._cut(min(size // 2, LONGEST_CUT))
            yield from self._search_neighbourhood(size)
            began = self._meter.work
            yield from self._beams(size)
            yield from self._around(size * len(self.route) // 2)
            yield from self._until(self._levelling, (self._meter.work - began) / 2)
            self._take_shortest()
            yield

    def _until(self, effort: Effort, amount: float) -> Effort:
        until = self._meter.work + amount
        for _ in effort:
            yield
            if self._meter.work >= until:
                return

    def _unloop(self) -> Effort:
        """Leave out what lies between two like frames. Only blind play leaves such loops."""
        first = 0
        while first < len(looks := self._looks):
            again = [i for i in range(first + 1, len(looks)) if looks[i] == looks[first]]
            for last in again[::-1][:MOST_PARTNERS]:
                if self._offer(self.route[:first] + self.route[last:]):
                    break
            first += 1
            yield

    def _by_model(self) -> Effort:
        if not (self._goal and self._goal.movers):
            return
        for model in self._models:
            for route in model_routes(self._explorer, model, self._goal, self.route):
                self._offer(route)
                yield

    def _search_neighbourhood(self, size: int) -> Effort:
        length = 0
        while length != (length := len(self.route)):
            for haste in HASTES:
                near = Neighbourhood(self._explorer, self.route, self._nodes(), haste)
                for route in near.follow(LEAD + size, size // 2):
                    self._offer(route)
                    yield
                self._take_shortest()

    def _cut(self, longest: int, really: bool = False) -> Effort:
        """Leave out a few actions in a row. `really` plays each cut, whatever the graph says."""
        index = 0
        while index < len(self.route) - 1:
            cuts = (self.route[:index] + self.route[index + n :] for n in range(1, longest + 1))
            if not any(self._offer(cut if really else self._follow(cut)) for cut in cuts):
                index += 1
            yield

    def _cancel(self) -> Effort:
        """Leave out two actions of which one takes the other back, however far apart they are."""
        if self._cancelled == self.route:
            return
        opposites = self._opposites()
        first = 0
        while first < len(route := self.route):
            seconds = [
                i for i in range(first + 1, len(route)) if (route[first], route[i]) in opposites
            ]
            # The first of each run stands for the others.
            for second in [i for i in seconds if i - 1 not in seconds][:MOST_PARTNERS]:
                cut = route[:first] + route[first + 1 : second] + route[second + 1 :]
                if self._offer(self._follow(cut)):
                    break
                yield
            else:
                first += len(list(itertools.takewhile(route[first].__eq__, route[first:])))
        self._cancelled = self.route

    def _opposites(self) -> set[tuple[Action, Action]]:
        nodes = itertools.islice(self._explorer.states.nodes.values(), OPPOSITE_SAMPLE)
        return {
            (node.action, action)
            for node in nodes
            for action, child in node.edges.items()
            if child is node.parent
        }

    def _beams(self, width: int) -> Effort:
        measures = [self._lateness(), *[self._distance] * bool(self._goal or self.root.hint)]
        if len(set(self.route)) <= MOST_OWN_ACTIONS:
            for measure in measures:
                yield from self._beam(2 * width, measure, own_actions=True)
        for measure in measures:
            yield from self._beam(width // 2, measure)

    def _beam(self, width: int, measure: Measure, own_actions: bool = False) -> Effort:
        """Search by depth, keeping the states with the lowest measure.

        The route's `own_actions` are few, and hold the very clicks that another look may miss.
        """
        only = list(dict.fromkeys(self.route)) if own_actions else None
        layer, seen = [self.root], {self.root}
        for _ in range(len(self.route) - 1):
            following = []
            for node in layer:
                following += self._explorer.unseen_children(node, seen, only)
                yield
            layer = sorted(following, key=measure)[:width]
        self._take_shortest()

    def _lateness(self) -> Measure:
        """Low for states whose tiles come late on the route."""
        nodes = self._nodes()
        latest = np.full(self._explorer.states.store.count + 1, -1.0)
        for index, node in enumerate(nodes):
            latest[node.tiles] = index
        costs = np.sqrt(len(nodes) - 1 - latest)
        return lambda node: costs.take(node.tiles, mode="clip").sum()

    def _distance(self, node: Node) -> float:
        if node.hint and node.hint.distance is not None:
            return node.hint.distance
        return self._goal.distance(self._explorer.states.grid(node)) if self._goal else 0

    def _around(self, count: int) -> Effort:
        """Expand the states nearest to the route."""
        queue = deque(self._nodes())
        seen = set(queue)
        while queue and count:
            count -= 1
            queue += self._explorer.unseen_children(queue.popleft(), seen)
            yield

    def _by_levels(self) -> Effort:
        """Breadth first, and then again without the search's shortcuts."""
        yield from self._levels()
        self.idle += SECOND_LOOK
        self._explorer.widen()
        yield from self._levels()
        length = 0
        while self._misleading and length != (length := len(self.route)):
            yield from self._cut(LONGEST_CUT, really=True)
        self.settled = True

    def _levels(self) -> Effort:
        layer, seen = [self.root], {self.root}
        depth = 1
        while layer and depth < len(self.route):
            following = []
            for node in layer:
                following += self._explorer.unseen_children(node, seen)
                if CLEARED in node.edges.values():
                    self._take_shortest()
                yield
            layer, depth = following, depth + 1

    def _nodes(self) -> list[Node]:
        nodes = [self.root]
        for action in self.route[:-1]:
            if (node := self._explorer.follow(nodes[-1], action)) in ENDS:
                break
            nodes.append(node)
        return nodes

    def _follow(self, actions: Iterable[Action]) -> Route | None:
        """Those of the actions that do something, if the graph says that they clear the level."""
        node, kept = self.root, []
        self._meter.think(0.5)
        for action in actions:
            child = self._explorer.follow(node, action)
            if child is not node:
                kept.append(action)
            if child in ENDS:
                return tuple(kept) if child is CLEARED else None
            node = child
        return None

    def _take_shortest(self) -> None:
        self._nodes()
        for _ in range(MOST_REPAIRS):  # A path that fails corrects the edge that misled it.
            route = shortest_route(self.root, len(self.route) - 1, self._meter)
            if route is None or route in self._misleading or self._offer(route):
                return

    def _offer(self, route: Route | None) -> bool:
        """Take the route if it is shorter and really clears: the graph may have merged too much."""
        if route is None or len(route) >= len(self.route) or route in self._misleading:
            return False
        if not (clears := self._play(route)):
            self._misleading.add(route)
        return clears

    def _play(self, route: Route) -> bool:
        """Play from the start, correct the edges on the way, and take the route if it clears."""
        states = self._explorer.states
        states.restart()
        looks = []
        for action in route:
            source = states.at
            looks.append(source.tiles.tobytes())
            source.edges[action] = states.step(action)
            self._explorer.backtracking.arrived(source)
            if states.at in ENDS:
                break
        if states.at is CLEARED:
            self.route, self._looks = states.visit.route(), looks
        return states.at is CLEARED
