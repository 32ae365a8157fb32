"""The stored graphs of a game's levels, as networkx holds them and GraphML can."""

from __future__ import annotations

from pathlib import Path

import networkx as nx

from planner.actions import CLICK
from planner.errors import PlannerError
from planner.findings import EXCERPT_LIMIT, Clear, GraphExcerpt
from planner.results.solution import Kind, Solution, load_clears, load_unsolved


def load_graphs(path: Path, solution: Solution) -> dict[int, nx.MultiDiGraph[int]]:
    """By level, for the solution at `path`. The uncleared level's route ends at its best state."""
    if solution.kind is not Kind.REPLAYED:
        which = "an imported" if solution.kind is Kind.IMPORTED else "a first-contact"
        raise PlannerError(f"{which} play keeps no graph; `planner solve` does")
    clears, unsolved = load_clears(path, solution), load_unsolved(path, solution)
    if unsolved:
        clears.append(unsolved.best)
    numbered = enumerate(clears, 1)
    return {n: _network(clear, n, solution) for n, clear in numbered if is_sound(clear.graph)}


def _network(clear: Clear, level: int, solution: Solution) -> nx.MultiDiGraph[int]:
    excerpt, cleared = clear.graph, level <= len(solution.levels)
    graph: nx.MultiDiGraph[int] = nx.MultiDiGraph(
        game_id=solution.game_id,
        level=level,
        cleared=cleared,
        best_node=excerpt.route[-1],
        access=solution.access.value,
        states_explored=clear.cost.states,
        node_limit=EXCERPT_LIMIT,
        lower_bound=clear.lower_bound,
    )
    route_nodes = set(excerpt.route)
    route_edges = set(zip(excerpt.route, clear.route, excerpt.route[1:], strict=False))
    for node, (depth, kind) in enumerate(zip(excerpt.depths, excerpt.kinds, strict=True)):
        graph.add_node(node, depth=depth, kind=kind, on_route=node in route_nodes)
    for key, (source, action, target) in enumerate(excerpt.edges):
        cell = {"x": action.x, "y": action.y} if action.id == CLICK else {}
        on_route = (source, action, target) in route_edges
        graph.add_edge(source, target, key, action=action.id, on_route=on_route, **cell)
    return graph


def is_sound(excerpt: GraphExcerpt) -> bool:
    """Whether a stored graph has a route, and every node that it names."""
    ends = (node for source, _, target in excerpt.edges for node in (source, target))
    nodes = range(len(excerpt.kinds))
    whole = len(excerpt.depths) == len(nodes) and all(n in nodes for n in (*excerpt.route, *ends))
    return whole and bool(excerpt.route)
