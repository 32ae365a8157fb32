"""Places for the states around a route: the route runs along row 0, and branches grow off it."""

from collections import defaultdict, deque
from typing import NamedTuple

from planner.findings import GraphExcerpt

BRANCH_LIMIT = 260
"""The most states drawn besides the route."""
EDGE_LIMIT = 400
"""The most edges drawn besides those that first reach a state."""
ROWS = 8
"""On each side of the route."""
OVERHANG = 3
"""Columns past the end of the route."""


class Dot(NamedTuple):
    column: int
    row: int
    kind: str
    parent: int
    """The spot that this one is reached from; the start names itself."""


class Layout(NamedTuple):
    spots: list[Dot]
    """The route's come first, one for each visit."""
    shortcuts: list[tuple[int, int]]
    """Other edges between the spots, without their direction."""
    states: int
    """How many different states the spots show."""
    added: int
    """How many of the route's last spots are stand-ins, with nothing known around them."""


def lay_out(graph: GraphExcerpt) -> Layout:
    successors = defaultdict(list)
    for source, _, target in graph.edges:
        successors[source].append(target)
    spots = [Dot(i, 0, graph.kinds[node], max(i - 1, 0)) for i, node in enumerate(graph.route)]
    index = {node: i for i, node in enumerate(graph.route)}
    taken: set[tuple[int, int]] = set()
    queue = deque(index)
    while queue:
        node = queue.popleft()
        parent = spots[index[node]]
        column = parent.column + 1
        for target in successors[node]:
            if target in index or len(taken) == BRANCH_LIMIT:
                continue
            if column < len(graph.route) + OVERHANG and (row := _free_row(parent, taken)):
                taken.add((column, row))
                index[target] = len(spots)
                spots.append(Dot(column, row, graph.kinds[target], index[node]))
                queue.append(target)
    states = len(graph.states() & index.keys())
    added = sum(node >= len(graph.kinds) - graph.added for node in graph.route)
    return Layout(spots, _shortcuts(graph, index, spots), states, added)


def _free_row(parent: Dot, taken: set[tuple[int, int]]) -> int | None:
    """The nearest row in the next column that is on the parent's side of the route."""
    rows = [
        row
        for row in range(-ROWS, ROWS + 1)
        if row and row * parent.row >= 0 and (parent.column + 1, row) not in taken
    ]
    side = 1 if parent.column % 2 else -1  # Ties alternate, so that both sides fill.
    return min(rows, key=lambda row: (abs(row - parent.row), row * side), default=None)


def _shortcuts(
    graph: GraphExcerpt, index: dict[int, int], spots: list[Dot]
) -> list[tuple[int, int]]:
    drawn = ((index[a], index[b]) for a, _, b in graph.edges if a in index and b in index)
    pairs = {(min(pair), max(pair)) for pair in drawn}
    others = [(a, b) for a, b in pairs if a not in (b, spots[b].parent)]
    return sorted(others, key=lambda pair: pair[::-1])[:EDGE_LIMIT]
