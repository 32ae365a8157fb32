"""Finds actions after which two states look alike and yet play differently."""

import random
from collections import Counter

from planner.actions import Action
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.states import LOW_GAUGE

PROBES = 25
PROBE_LENGTH = 8
SUSPECT = 0.15


def deceiving_actions(explorer: Explorer, chance: random.Random) -> frozenset[int]:
    """Come to known states by other doors, and see whether known edges still hold from there."""
    doors: dict[int, list[tuple[Node, Action]]] = {}
    for node in explorer.states.nodes.values():
        for action, child in node.edges.items():
            if child.edges and child is not node and child.visit.before is not node.visit:
                doors.setdefault(action.id, []).append((node, action))
    failed: Counter[int] = Counter()
    for kind, found in doors.items():
        for node, action in chance.choices(found, k=PROBES):
            failed[kind] += not _holds(explorer, node, action, chance)
    worst = max(failed.values(), default=0)
    return frozenset(kind for kind, n in failed.items() if n >= max(worst / 2, SUSPECT * PROBES))


def _holds(explorer: Explorer, node: Node, action: Action, chance: random.Random) -> bool:
    states = explorer.states
    if not explorer.way_back.reach(node):
        return True
    for _ in range(PROBE_LENGTH):
        if states.visit.gauge <= LOW_GAUGE or node.visit.gauge <= LOW_GAUGE:
            break
        expected = node.edges[action]
        node = states.step(action)
        if node.key != expected.key:
            return False
        onward = [action for action, child in node.edges.items() if child not in ENDS]
        if not onward:
            break
        action = chance.choice(onward)
    return True
