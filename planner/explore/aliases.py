"""Finds actions after which two states look alike and yet play differently."""

import random
from collections import Counter, defaultdict

from planner.actions import ARROW_IDS, CLICK, UNDO, Action
from planner.explore.states import ACTIONS, Graph
from planner.explore.structures import LOW_GAUGE, ROOT, NodeId
from planner.vision.objects import find_objects

IDLING = 0
"""Stands among action ids for any action that changes nothing in the frame."""
PROBES = 25
PROBE_LENGTH = 8
SUSPECT = 0.15
"""The share of the probes that must fail."""
MOST_NODES, MOST_CLICKS = 1000, 12


def deceiving_actions(graph: Graph, chance: random.Random) -> frozenset[int]:
    """Action ids that the lens does not remember, or `IDLING` if idle actions have an effect."""
    failed = _probe(graph, chance)
    worst = max(failed.values(), default=0)
    # One of these may explain the others, at less cost in states.
    if failed[IDLING] == worst >= SUSPECT * PROBES and not graph.lens.most_idling:
        return frozenset({IDLING})
    suspects = {kind for kind, n in failed.items() if n >= max(worst / 2, SUSPECT * PROBES)}
    suspects -= {IDLING, UNDO.id, *graph.lens.remembered}
    return frozenset(suspects - set(ARROW_IDS) or suspects)


def _probe(graph: Graph, chance: random.Random) -> Counter[int]:
    """Come to known states by other edges, and count how often the edges from there then fail."""
    entries: dict[int, list[tuple[NodeId, Action, NodeId]]] = defaultdict(list)
    for node in graph.nodes[:MOST_NODES]:
        for action, child in _moves(graph, node):
            is_first_way = graph[child].parent == node and ACTIONS[graph[child].action] == action
            if child == node or (child >= ROOT and graph[child].first_edge and not is_first_way):
                entries[IDLING if child == node else action.id].append((node, action, child))
    failed: Counter[int] = Counter()
    for kind, found in entries.items():
        failed[kind] = sum(
            not _holds(graph, *edge, chance) for edge in chance.choices(found, k=PROBES)
        )
    return failed


def _moves(graph: Graph, node: NodeId) -> list[tuple[Action, NodeId]]:
    """The graph does not keep clicks that did nothing, so where it has no edge they stand in."""
    if graph[node].first_edge or not graph[node].breadth or CLICK not in graph.available(node):
        return list(graph.edges(node))
    things = find_objects(graph.grid(node), graph.lens.mask)
    cells = zip(things.x.tolist(), things.y.tolist(), strict=True)
    return [(Action(CLICK, x, y), node) for x, y in cells][:MOST_CLICKS]


def _holds(
    graph: Graph, node: NodeId, action: Action, expected: NodeId, chance: random.Random
) -> bool:
    if not graph.reach(node):
        return True
    for _ in range(PROBE_LENGTH):
        if min(graph.head.gauge, graph[node].gauge) <= LOW_GAUGE:
            break
        node = graph.step(action)
        if node < ROOT or graph[node].look != graph[expected].look:
            return False
        onward = [(a, child) for a, child in _moves(graph, node) if child >= ROOT and a != UNDO]
        if not onward:
            break
        action, expected = chance.choice(onward)
    return True
