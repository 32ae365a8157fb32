"""Distances in a graph that is given by its edges."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from planner.actions import Action
from planner.explore.states import Graph

type Edges = Mapping[int, list[tuple[Action, int]]]
"""For each state whose moves are known, each move and where it leads."""


def distances_to(targets: Iterable[int], edges: Edges) -> dict[int, int]:
    """For each state from which a target can be reached, the fewest moves."""
    parents = defaultdict(list)
    for state, moves in edges.items():
        for _, child in moves:
            parents[child].append(state)
    found = dict.fromkeys(targets, 0)
    queue = list(found)
    for state in queue:
        for parent in parents.get(state, ()):
            if parent not in found:
                found[parent] = found[state] + 1
                queue.append(parent)
    return found


def best_moves(state: int, edges: Edges, distances: Mapping[int, int]) -> list[tuple[Action, int]]:
    return [move for move in edges[state] if distances.get(move[1]) == distances[state] - 1]


def way_down(state: int, edges: Edges, distances: Mapping[int, int]) -> tuple[Action, ...]:
    way = []
    while distances[state]:
        action, state = best_moves(state, edges, distances)[0]
        way.append(action)
    return tuple(way)


def frame_edges(graph: Graph, undo: Collection[Action]) -> Edges:
    """Those of a search's graph, but for undo."""
    known = (node for node in graph.nodes if graph[node].first_edge)
    return {node: [edge for edge in graph.edges(node) if edge[0] not in undo] for node in known}
