"""Orders in which to grow the graph. Each is a generator that pauses after every state.

It yields a state that is a record by its own lights, or else None, and ends when it has nothing
left.
"""

import heapq
import itertools
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator

from planner.actions import Route
from planner.search.explorer import Explorer
from planner.search.graph import Node
from planner.search.novelty import Novelty

type Strategy = Iterator[Node | None]
type Measure = Callable[[Node], float]

RATING_WORK = 0.08
"""What it costs to rate a state, in steps."""


class Rater:
    """One strategy's view of a measure: the states it has met, and the lowest value so far."""

    def __init__(self, explorer: Explorer, measure: Measure, start: Node | None = None) -> None:
        """With a `start` of its own it does not hear of other strategies' records."""
        self.explorer, self.start = explorer, start or explorer.root
        self.best = measure(self.start)
        self._measure, self._news = measure, [] if start else explorer.records
        self._seen = {self.start}
        self._heard = 0
        self._record: Node | None = None

    def rate(self, nodes: Iterable[Node]) -> list[tuple[float, Node]]:
        """The values of those that are new to it, and of other strategies' latest records."""
        rated = self._rate(self._news[self._heard :])
        self._heard, self._record = len(self._news), None
        return rated + self._rate(nodes)

    def record(self) -> Node | None:
        """The state that lowered the best value in the last call, unless it was only heard of."""
        return self._record

    def _rate(self, nodes: Iterable[Node]) -> list[tuple[float, Node]]:
        rated = []
        for node in nodes:
            if node not in self._seen:
                self._seen.add(node)
                self.explorer.meter.think(RATING_WORK)
                rated.append((value := self._measure(node), node))
                if value < self.best:
                    self.best, self._record = value, node
        return rated


def breadth_first(explorer: Explorer) -> Strategy:
    """Complete: it ends only when every candidate has been tried in every state."""
    queue, seen = deque([explorer.root]), {explorer.root}
    while queue:
        queue += explorer.unseen_children(queue.popleft(), seen)
        yield None


def recall(explorer: Explorer, routes: Iterable[Route]) -> Strategy:
    """Go again where a graph that had to be freed had its records."""
    for route in routes:
        explorer.records += explorer.walk(explorer.root, route)[-1:]
        yield None


def colonise(explorer: Explorer, events: Callable[[Node], Collection[int]]) -> Strategy:
    """Each event never seen before founds a search for novelty of its own. They take turns."""
    novelty, order = Novelty(explorer.root, pairs=False), itertools.count(1)
    queue, seen = [(0, 0, 0, 0, explorer.root)], {explorer.root}
    known, sizes = set(events(explorer.root)), Counter[tuple[int, int]]()
    while queue:
        *_, home, node = heapq.heappop(queue)
        for child in explorer.unseen_children(node, seen):
            explorer.meter.think(2 * RATING_WORK)
            number, happened = next(order), events(child)
            colony = home if known.issuperset(happened) else number
            known.update(happened)
            rating = novelty.rate(child, node, colony)
            sizes[colony, rating] += 1
            heapq.heappush(queue, (rating, sizes[colony, rating], number, colony, child))
        yield None


def descend(rater: Rater, pairs: bool = False) -> Strategy:
    """Best-first width search: the lowest measure first, among states that show something new."""
    explorer, novelty, order = rater.explorer, Novelty(rater.start, pairs), itertools.count(1)
    queue = [(0, rater.best, 0, 0, rater.start)]
    while queue:
        node = heapq.heappop(queue)[-1]
        for value, child in rater.rate(explorer.children(node)):
            rating = novelty.rate(child, node, hash(value))
            heapq.heappush(queue, (rating, value, child.depth, next(order), child))
        yield rater.record()
