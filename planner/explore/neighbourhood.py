"""Plan-neighbourhood search: follows a known route with fewer actions, as closely as possible.

A follower is a state that stands in for the route's own after so many of its actions. At each
action it takes it or leaves it out, and may then catch up by another. So one pass can drop a
detour, or join two stretches of work on one piece, whatever lies between them.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from planner.actions import CLICK, Action, Route
from planner.explore.states import Graph
from planner.explore.structures import CLEARED, ROOT, NodeId
from planner.vision.likeness import aim
from planner.vision.objects import Objects, find_objects

type Ways = dict[NodeId, Route]

NEARBY = 6
"""A follower catches up by so many of the route's actions, those nearest to where it stands."""
KEPT_FRAMES = 256
OBJECTS_WORK, FOLLOW_WORK = 8.0, 0.5


class Neighbourhood:
    def __init__(self, graph: Graph, route: Route, nodes: Sequence[NodeId], haste: float) -> None:
        """`nodes` are the states before each action. `haste` favours followers that are ahead."""
        self._haste, self._end = haste, nodes[-1]
        self._graph, self._route, self._nodes = graph, route, nodes
        self._objects = functools.lru_cache(KEPT_FRAMES)(self._find_objects)
        self._gap = functools.lru_cache(KEPT_FRAMES)(self._measure_gap)
        self._clears: list[Route] = []

    def follow(self, lead: int, width: int) -> Iterator[Route | None]:
        """Routes that clear. It keeps `width` followers for each saving up to `lead` actions."""
        ways: Ways = {self._nodes[0]: ()}
        for index in range(len(self._nodes)):
            for node, way in list(ways.items()):
                self._extend(ways, node, way, index)
                yield None
            if index + 1 < len(self._nodes):
                ways = self._closest(ways, self._nodes[index + 1], lead, width)
                yield from self._catch_up(ways, index + 1)
        yield from sorted(self._clears, key=len)

    def _catch_up(self, ways: Ways, index: int) -> Iterator[None]:
        target, nearby = self._nodes[index], self._nearby(index)
        for node, way in list(ways.items()):
            while node != target:
                around = {node: way}
                for other in nearby:
                    self._extend(around, node, way, other)
                yield None
                if (best := min(around, key=lambda n: self._gap(n, target))) == node:
                    break
                node, way = best, around[best]
                _keep(ways, node, way)

    def _nearby(self, index: int) -> list[int]:
        nearest: dict[Action, int] = {}
        for other in sorted(range(len(self._nodes)), key=lambda other: abs(other - index + 1)):
            nearest.setdefault(self._route[other], other)
        return list(nearest.values())[:NEARBY]

    def _extend(self, ways: Ways, node: NodeId, way: Route, index: int) -> None:
        action = self._route[index]
        if action.id == CLICK and node != self._nodes[index]:
            action = aim(action, self._objects(self._nodes[index]), self._objects(node))
        self._graph.meter.budget.work += FOLLOW_WORK
        child = self._graph.follow(node, action)
        if child == CLEARED:
            self._clears.append((*way, action))
        elif child >= ROOT:
            _keep(ways, child, (*way, action))

    def _closest(self, ways: Ways, target: NodeId, lead: int, width: int) -> Ways:
        by_length = defaultdict(list)
        # Of equals, one that has just taken the action comes before one that only lags behind.
        for node in sorted(reversed(ways), key=lambda node: self._gap(node, target)):
            by_length[len(ways[node])].append(node)
        longest = len(ways[target]) if target in ways else max(by_length)
        lengths = range(max(0, longest - lead), longest + 1)
        return {node: ways[node] for length in lengths for node in by_length[length][:width]}

    def _find_objects(self, node: NodeId) -> Objects:
        self._graph.meter.think(OBJECTS_WORK)
        return find_objects(self._graph.grid(node))

    def _measure_gap(self, node: NodeId, target: NodeId) -> float:
        behind = self._graph.displacement(node, self._end) if self._haste else 0
        return self._graph.displacement(node, target) + self._haste * behind


def _keep(ways: Ways, node: NodeId, way: Route) -> None:
    if node not in ways or len(way) < len(ways[node]):
        ways[node] = way
