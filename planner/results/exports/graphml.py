"""A level's explored graph as GraphML."""

from pathlib import Path

import networkx as nx

from planner.actions import CLICK
from planner.findings import EXCERPT_LIMIT, Clear, GraphExcerpt
from planner.results.solution import Solution


def write_graphml(clear: Clear, level: int, solution: Solution, path: Path) -> None:
    excerpt = clear.graph
    graph: nx.MultiDiGraph[int] = nx.MultiDiGraph(
        game_id=solution.game_id,
        level=level,
        access=solution.access.value,
        states_explored=clear.cost.states,
        node_limit=EXCERPT_LIMIT,
    )
    route_nodes = set(excerpt.route)
    route_edges = set(zip(excerpt.route, clear.route, excerpt.route[1:], strict=False))
    for node, (depth, kind) in enumerate(zip(excerpt.depths, excerpt.kinds, strict=True)):
        graph.add_node(node, depth=depth, kind=kind, on_route=node in route_nodes)
    for key, (source, action, target) in enumerate(excerpt.edges):
        cell = {"x": action.x, "y": action.y} if action.id == CLICK else {}
        on_route = (source, action, target) in route_edges
        graph.add_edge(source, target, key, action=action.id, on_route=on_route, **cell)
    nx.write_graphml(graph, path)


def is_sound(excerpt: GraphExcerpt) -> bool:
    """Whether a stored graph has a route, and every node that it names."""
    ends = (node for source, _, target in excerpt.edges for node in (source, target))
    nodes = range(len(excerpt.kinds))
    whole = len(excerpt.depths) == len(nodes) and all(n in nodes for n in (*excerpt.route, *ends))
    return whole and bool(excerpt.route)
