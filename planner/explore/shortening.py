"""Shortens a route that clears a level, since only the replay of the shortest is scored.

The graph already knows many ways between the route's states, so its shortest path comes first. The
graph is then grown where a shorter one is likely: by cutting actions out, by following the route
with fewer of them, and by searching around it. Each round doubles these efforts. A route counts
only once it has really been played, since the graph may have merged states that differ.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any

from planner.actions import CLICK, Action, Route
from planner.explore.endings import Endings
from planner.explore.neighbourhood import Neighbourhood
from planner.explore.searches.queues import Queue
from planner.explore.searches.signals import Signal
from planner.explore.states import ACTIONS, Graph
from planner.explore.structures import CLEARED, ROOT, Family, NodeId, SignalKind
from planner.guess.goals.goal import Goal
from planner.worlds.protocol import Key

type Effort = Iterator[object]

SLICE = 200
LEAD = 4
HASTES = (0.0, 0.7)
LONGEST_CUT = 4
MOST_PARTNERS = 4
OPPOSITE_SAMPLE = 500
MOST_REPAIRS = 8
BEAM_WIDTH = 4
"""In the first round. Each round doubles all efforts."""
DRAWING_COST = 8
"""Where steps go undrawn, the efforts that compare frames are so many times smaller."""
SEARCH_WORK = 40
"""Each search's work in the first round, for each action of the route."""
ENDINGS, SPLICING = 32, 12
"""These find little until they are wide, so their weights grow to this with the rounds."""
BORROWING: dict[str, Any] = {"borrows": True, "is_direct": True, "haste": 0.3, "listens": False}
FACTS = Family.OWN | Family.PLACE | Family.AMOUNT


class Shortener:
    """The graph must have seen a clear. Only a route that really cleared becomes `route`."""

    def __init__(
        self, graph: Graph, goal: Goal | None, win_check: Signal | None, is_studied: bool = True
    ) -> None:
        """`goal` is what seems to have decided the level."""
        self.graph, self._meter = graph, graph.meter
        self._goal, self._has_check = goal, bool(win_check)
        self._route = graph.route or ()
        self.is_studied, self.spent = is_studied, 0.0
        self.idle = 0.0
        """The work spent so far, halved by each success."""
        self.settled = False
        """Whether breadth-first search has ruled out anything shorter, over the candidate moves."""
        self._rounds = self._improve()
        self._misleading: set[Route] = set()
        self._trusts_edges = True
        """Not where the graph merges states of the route itself. Each cut is then really played."""

    @property
    def route(self) -> Route:
        if 0 < self.graph.head.route.count < len(self._route):
            self._route = self.graph.route or ()
        return self._route

    @property
    def futility(self) -> float:
        """Long routes deserve more work: they have more to lose, and each try costs more."""
        return self.idle / len(self.route) ** 2

    def work(self, amount: float) -> None:
        until, length = self._meter.work + amount, len(self.route)
        for _ in self._rounds:
            self._meter.think(0)
            if self.settled or self._meter.work >= until:
                break
        self.spent += amount
        self.idle = (self.idle + amount) / (2 if len(self.route) < length else 1)

    def move_to(self, graph: Graph) -> None:
        self._route, old, self.graph = self.route, self.graph, graph
        old.close()
        self._rounds = self._improve()

    def _improve(self) -> Effort:
        self.graph.head.spares_frames = True
        self.graph.play(self.route)
        self._take_shortest()
        levels = self._by_levels()
        searches = list(self._searches())
        size = 1
        while True:
            length, began = len(self.route), self._meter.work
            for effort in self._efforts(size):
                yield from effort
                self._take_shortest()
            for search, weight in searches:
                turn = size * min(size**2, weight) * SEARCH_WORK * len(self.route)
                yield from self._until(search, turn)
                self._take_shortest()
            yield from self._until(levels, (self._meter.work - began) / 6)
            size *= 1 if len(self.route) < 0.95 * length else 2

    def _efforts(self, size: int) -> Iterator[Effort]:
        self._trusts_edges = self._follow(self.route) is not None
        if not self._trusts_edges:
            yield self._cut(1)
        yield self._thin()
        yield self._cancel()
        yield self._cut(min(size, LONGEST_CUT))
        yield self._around(size * 4 * len(self.route))
        if drawn_size := size // (DRAWING_COST if self._is_undrawn else 1):
            yield self._search_neighbourhood(drawn_size)
            yield self._beam(self._displacement(), BEAM_WIDTH * drawn_size)
        for signal in self._signals():
            yield self._beam(signal, BEAM_WIDTH * size)

    def _searches(self) -> Iterator[tuple[Effort, int]]:
        """For other routes altogether, with their weights. None goes deeper than the best route."""
        graph = self.graph
        facts = Family.BOARD | Family.POSE if graph.lens.has_board else FACTS
        yield self._borrowing(graph.add_lateness(self.nodes()), facts), 1
        yield Endings(graph, facts, self._has_check, self._shortest_nodes).search(), ENDINGS
        if self._has_check:
            gap = graph.add_signal(SignalKind.WIN_GAP)
            yield self._borrowing(gap, facts), 1
            yield self._run(Queue(graph, "splicing", gap, listens=False)), SPLICING

    def _borrowing(self, signal: int, facts: Family) -> Effort:
        """From the route's states, and with stretches of the route among the loans."""
        queue = Queue(self.graph, "novelty", signal, facts, only=self.route, **BORROWING)
        queue.offer(self.nodes())
        return self._run(queue)

    @property
    def _is_undrawn(self) -> bool:
        return self.graph.lens.keyed_by == Key.MEMORY

    def _displacement(self) -> int:
        return self.graph.add_signal(SignalKind.DISPLACEMENT, self.nodes()[-1])

    def _signals(self) -> Iterator[int]:
        """Distances to the route's end, each made for the route as it then is."""
        graph = self.graph
        yield graph.add_lateness(self.nodes())
        if self._has_check:
            yield graph.add_signal(SignalKind.WIN_GAP)
        elif self._goal:
            yield graph.add_picture(self._goal.distance)

    def _beam(self, signal: int, width: int) -> Effort:
        """One pass, with the route's own actions."""
        longest, only = len(self.route) - 1, tuple(dict.fromkeys(self.route))
        facts = Family.BOARD | Family.POSE if self._is_undrawn else FACTS
        queue = Queue(self.graph, "beam", signal, facts, width=width, longest=longest, only=only)
        return self._run(queue)

    def _run(self, queue: Queue) -> Effort:
        while queue.run(SLICE):
            yield None

    def _until(self, effort: Effort, amount: float) -> Effort:
        until = self._meter.work + amount
        return itertools.takewhile(lambda _: self._meter.work < until, effort)

    def _search_neighbourhood(self, size: int) -> Effort:
        for haste in HASTES:
            near = Neighbourhood(self.graph, self.route, self.nodes(), haste)
            yield from map(self._offer, near.follow(LEAD + size, max(1, size // 2)))
            self._take_shortest()

    def _cut(self, longest: int, really: bool = False) -> Effort:
        """Leave out a few actions in a row. `really` plays each cut, whatever the graph says."""
        index = 0
        while index < len(route := self.route) - 1:
            cuts = (route[:index] + route[index + n :] for n in range(1, longest + 1))
            if not any(map(self._offer if really else self._try, cuts)):
                index += 1
            yield None

    def _thin(self) -> Effort:
        """Leave out all but the last few uses of a click, as of a switch that goes round."""
        for click, uses in Counter(self.route).most_common():
            for kept in range(min(uses, LONGEST_CUT) if click.id == CLICK and uses > 1 else 0):
                places = [i for i, action in enumerate(self.route) if action == click]
                dropped = set(places[: len(places) - kept])
                cut = tuple(action for i, action in enumerate(self.route) if i not in dropped)
                if self._try(cut):
                    break
                yield None

    def _cancel(self) -> Effort:
        """Leave out two actions of which one takes the other back, however far apart they are."""
        opposites, first = self._opposites(), 0
        while first < len(route := self.route):
            seconds = [
                i for i in range(first + 1, len(route)) if (route[first], route[i]) in opposites
            ]
            # The first of each run stands for the others.
            for second in [i for i in seconds if i - 1 not in seconds][:MOST_PARTNERS]:
                cut = route[:first] + route[first + 1 : second] + route[second + 1 :]
                if self._try(cut):
                    break
                yield None
            else:
                first += len(list(itertools.takewhile(route[first].__eq__, route[first:])))

    def _opposites(self) -> set[tuple[Action, Action]]:
        graph = self.graph
        return {
            (ACTIONS[graph[node].action], action)
            for node in [*graph.nodes[1:OPPOSITE_SAMPLE], *self.nodes()[1:]]
            for action, child in graph.edges(node)
            if child == graph[node].parent
        }

    def _around(self, work: float) -> Effort:
        """Expand the states nearest to the route."""
        queue = Queue(self.graph, "breadth", listens=False)
        queue.offer(self.nodes())
        return self._until(self._run(queue), work)

    def _by_levels(self) -> Effort:
        """Breadth first, and then again with more moves and without trust in the edges."""
        for breadth in 1, 2:
            self.graph.head.breadth = max(self.graph.head.breadth, breadth)
            length = 0
            while length != (length := len(self.route)) and length > 1:
                queue = Queue(self.graph, "breadth", listens=False, longest=length - 1)
                while len(self.route) == length and queue.run(SLICE):
                    yield None
                self._take_shortest()
        length = 0
        while self._misleading and length != (length := len(self.route)):
            yield from self._cut(LONGEST_CUT, really=True)
        self.settled = True

    def nodes(self) -> list[NodeId]:
        """The states before each action."""
        return [node for node in [ROOT, *self.graph.walk(ROOT, self.route[:-1])] if node >= ROOT]

    def _shortest_nodes(self) -> list[NodeId]:
        self._take_shortest()
        return self.nodes()

    def _try(self, cut: Route) -> bool:
        return self._offer(self._follow(cut) if self._trusts_edges else cut)

    def _follow(self, actions: Route) -> Route | None:
        """Those of the actions that do something, if the graph says that they clear the level."""
        nodes = [ROOT, *self.graph.walk(ROOT, actions)]
        self._meter.think(1)
        if nodes[-1] != CLEARED:
            return None
        return tuple(
            a
            for a, (old, new) in zip(actions, itertools.pairwise(nodes), strict=False)
            if old != new
        )

    def _take_shortest(self) -> None:
        for _ in range(MOST_REPAIRS):  # A path that fails corrects the edge that misled it.
            route = self.graph.shortest(len(self.route) - 1)
            if route is None or route in self._misleading or self._offer(route):
                break
        self.graph.walk(ROOT, self.route)

    def _offer(self, route: Route | None) -> bool:
        """Take the route if it is shorter and really clears: the graph may have merged too much."""
        if route is None or len(route) >= len(self.route) or route in self._misleading:
            return False
        if not (clears := self.graph.clears(route)):
            self._misleading.add(route)
        return clears
