"""What `solve` notes of each state, and the routes that it reads off the graph."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import networkx as nx
import numpy as np

from planner.actions import RESET, Action, Route
from planner.findings import EXCERPT_LIMIT, GraphExcerpt
from planner.graph.states import Vertex
from planner.search.meter import Meter
from planner.worlds.protocol import Hint

PATH_WORK = 0.015
"""What it costs to pass a state in search of a path, in steps."""


@dataclass(slots=True, eq=False, repr=False)
class Visit:
    """One real arrival at a state. Unlike a path through the graph, it is sure to replay."""

    before: "Visit | None" = None
    action: Action = RESET
    length: int = 0
    gauge: float = 1.0
    """The share of the step bar that is left."""
    snapshot: object | None = None

    def route(self) -> Route:
        actions, visit = [], self
        while visit.before is not None:
            actions.append(visit.action)
            visit = visit.before
        return tuple(reversed(actions))


@dataclass(slots=True, eq=False, repr=False)
class Node(Vertex):
    """A state, with the ways back to it."""

    visit: Visit
    parent: "Node | None" = None
    action: Action = RESET
    depth: int = 0
    """With `parent` and `action`, the shortest way here that has been noticed."""
    idled: int = 0
    """How many actions in a row have shown no effect, where that matters."""
    available: tuple[int, ...] = ()
    hint: Hint | None = None
    expanded: int = -1
    """The explorer's breadth when it last tried every candidate here."""

    def path(self) -> Route:
        actions, node = [], self
        while node.parent is not None:
            actions.append(node.action)
            node = node.parent
        return tuple(reversed(actions))

    def descends_from(self, other: "Node") -> bool:
        node: Node | None = self
        while node is not None and node is not other:
            node = node.parent
        return node is other


def _end() -> Node:
    return Node(0, np.zeros(0, np.int32), Visit())


DEAD, RAISED, CLEARED = _end(), _end(), _end()
ENDS = {DEAD: "dead", RAISED: "raised", CLEARED: "cleared"}
"""Where edges lead when the attempt is over."""


def shortest_route(root: Node, longest: int, meter: Meter) -> Route | None:
    """The shortest known path that clears the level in at most `longest` actions."""
    parents: dict[Node, Node] = {}
    # networkx reads the edges where they are: copying them would cost more than the search.
    edges = nx.generic_bfs_edges(nx.DiGraph(), root, lambda n: iter(n.edges.values()), longest)
    for parent, child in edges:
        parents[child] = parent
        if child is CLEARED:
            break
    meter.think(len(parents) * PATH_WORK)
    actions, node = [], CLEARED
    while node in parents:
        parent = parents[node]
        actions.append(next(action for action, child in parent.edges.items() if child is node))
        node = parent
    return tuple(reversed(actions)) or None


def nearest(sources: list[Node], limit: int) -> Iterator[Node]:
    """Up to `limit` states, in order of their distance from any source."""
    queue, seen = deque(dict.fromkeys(sources)), set(sources)
    while queue and limit:
        node = queue.popleft()
        limit -= 1
        yield node
        for child in node.edges.values():
            if child not in seen:
                seen.add(child)
                queue.append(child)


def excerpt(root: Node, route: Route) -> GraphExcerpt:
    along = [root]
    for action in route:
        if action not in along[-1].edges:
            break
        along.append(along[-1].edges[action])
    number = {node: i for i, node in enumerate(nearest(along, EXCERPT_LIMIT))}
    edges = tuple(
        (number[node], action, number[child])
        for node in number
        for action, child in node.edges.items()
        if child in number and child is not node
    )
    network: nx.DiGraph[int] = nx.DiGraph([(source, target) for source, _, target in edges])
    network.add_node(0)
    depths = nx.single_source_shortest_path_length(network, 0)
    return GraphExcerpt(
        tuple(depths[i] for i in number.values()),
        tuple(ENDS.get(node, "playing") for node in number),
        edges,
        tuple(number[node] for node in along if node in number),
    )
