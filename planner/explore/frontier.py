"""What is kept of a graph that must go: the ways to the states that are worth going on from."""

from planner.actions import Route
from planner.explore.searches.signals import Signal
from planner.explore.states import Graph


def best_ways(graph: Graph, signal: Signal | None, count: int) -> list[Route]:
    """To the states that seem nearest to the goal, and to some others, the latest first."""
    spread = graph.nodes[:: -(len(graph) // (10 * count) + 1)]
    best = []
    if signal:
        ranked = sorted(spread, key=lambda node: graph.measure(node, signal.number))
        best = [graph.nearest(signal.number), *ranked[: count // 2]]
    others = [node for node in spread if not graph[node].breadth]
    others = others[:: len(others) // (count // 2) + 1]
    return [graph.route_to(node) for node in dict.fromkeys([*best, *others])]
