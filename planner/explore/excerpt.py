"""The part of a graph that a run folder keeps."""

from collections import defaultdict
from collections.abc import Iterable

from planner.actions import Action, Route
from planner.explore.states import Graph
from planner.explore.structures import CLEARED, DEAD, RAISED, ROOT
from planner.findings import EXCERPT_LIMIT, GraphExcerpt

ENDS = {DEAD: "dead", RAISED: "raised", CLEARED: "cleared"}


def excerpt(graph: Graph, route: Route, cleared: bool) -> GraphExcerpt:
    """The states nearest to `route`."""
    along = [ROOT]
    for action in route:
        if not (child := dict(graph.edges(along[-1])).get(action)):
            break
        along.append(child)
    nodes = list(dict.fromkeys(along))
    number = {node: index for index, node in enumerate(nodes)}
    edges = []
    for node in nodes:
        for action, child in graph.edges(node):
            if child not in number and len(nodes) < EXCERPT_LIMIT:
                number[child] = len(nodes)
                nodes.append(child)
            if child in number and child != node:
                edges.append((number[node], action, number[child]))
    depths = _depths(edges)
    return GraphExcerpt(
        tuple(depths[index] for index in number.values()),
        tuple(ENDS.get(node, "playing") for node in nodes),
        tuple(edges),
        tuple(number[node] for node in along),
    ).completed(route, cleared)


def _depths(edges: Iterable[tuple[int, Action, int]]) -> dict[int, int]:
    targets, depths, reached = defaultdict(list), {0: 0}, [0]
    for source, _, target in edges:
        targets[source].append(target)
    for node in reached:
        found = [each for each in targets[node] if each not in depths]
        depths.update(dict.fromkeys(found, depths[node] + 1))
        reached += dict.fromkeys(found)
    return depths
