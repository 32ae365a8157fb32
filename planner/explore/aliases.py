"""Finds actions after which two states look alike and yet play differently."""

import random
from collections import Counter, defaultdict

from planner.actions import ARROW_IDS, CLICK, UNDO, Action
from planner.explore.states import ACTIONS, Graph
from planner.explore.structures import LOW_GAUGE, ROOT, NodeId
from planner.vision.objects import find_objects

type Edge = tuple[NodeId, Action, NodeId]

IDLING = 0
"""Stands among action ids for any action that changes nothing in the frame."""
PROBES = 25
PROBE_LENGTH = 8
SUSPECT = 0.15
"""The share of the probes that must fail."""
MOST_NODES, MOST_CLICKS = 1000, 12


def deceiving_actions(graph: Graph, chance: random.Random, of_arrows: bool) -> frozenset[int]:
    """Action ids that the lens does not remember, or `IDLING` if idle actions have an effect.

    Without `of_arrows` only the other keys can be among them, and most games then need no probe.
    """
    entries = _entries(graph)
    keys = entries.keys() - {*ARROW_IDS, CLICK, IDLING, UNDO.id, *graph.lens.remembered}
    failed = Counter({key: _probe(graph, entries[key], chance) for key in sorted(keys)})
    if not of_arrows and max(failed.values(), default=0) < SUSPECT * PROBES:
        return frozenset()
    failed.update(
        {k: _probe(graph, found, chance) for k, found in entries.items() if k not in keys}
    )
    suspects = _suspects(graph, failed)
    return suspects if of_arrows else suspects & frozenset(keys)


def _suspects(graph: Graph, failed: Counter[int]) -> frozenset[int]:
    worst = max(failed.values(), default=0)
    # One of these may explain the others, at less cost in states.
    if failed[IDLING] == worst >= SUSPECT * PROBES and not graph.lens.most_idling:
        return frozenset({IDLING})
    suspects = {kind for kind, n in failed.items() if n >= max(worst / 2, SUSPECT * PROBES)}
    suspects -= {IDLING, UNDO.id, *graph.lens.remembered}
    return frozenset(suspects - set(ARROW_IDS) or suspects)


def _entries(graph: Graph) -> dict[int, list[Edge]]:
    """By action id, the edges that come to known states by another way."""
    entries: dict[int, list[Edge]] = defaultdict(list)
    for node in graph.nodes[:MOST_NODES]:
        for action, child in _moves(graph, node):
            is_first_way = graph[child].parent == node and ACTIONS[graph[child].action] == action
            if child == node or (child >= ROOT and graph[child].first_edge and not is_first_way):
                entries[IDLING if child == node else action.id].append((node, action, child))
    return entries


def _probe(graph: Graph, entries: list[Edge], chance: random.Random) -> int:
    """Takes some of them, and counts how often the edges from there then fail."""
    return sum(not _holds(graph, *edge, chance) for edge in chance.choices(entries, k=PROBES))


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
