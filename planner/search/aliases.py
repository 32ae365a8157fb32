"""Finds actions after which two states look alike and yet play differently."""

import itertools
from collections import Counter, defaultdict

from planner.actions import ARROW_IDS, Action
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.states import IDLING, LOW_GAUGE

PROBES = 25
PROBE_LENGTH = 8
SUSPECT = 0.15
"""The share of the probes that must fail."""
MOST_NODES, MOST_MOVES = 2000, 12


def deceiving_actions(explorer: Explorer) -> frozenset[int]:
    """Action ids, and `IDLING` if actions that show no effect have one."""
    failed = _probe(explorer)
    worst, remembered = max(failed.values(), default=0), explorer.states.lens.remembered
    # One of these may explain the others, at less cost in states.
    if failed[IDLING] == worst >= SUSPECT * PROBES and IDLING not in remembered:
        return frozenset({IDLING})
    suspects = {kind for kind, n in failed.items() if n >= max(worst / 2, SUSPECT * PROBES)}
    return frozenset(suspects - {*ARROW_IDS, *remembered} or suspects)


def _probe(explorer: Explorer) -> Counter[int]:
    """Come to known states by other edges, and count how often the edges from there then fail."""
    entries: dict[int, list[tuple[Node, Action]]] = defaultdict(list)
    for node in itertools.islice(explorer.states.nodes.values(), MOST_NODES):
        for action, child in _moves(explorer, node).items():
            if child is node:
                entries[IDLING].append((node, action))
            elif child.edges and child.visit.before is not node.visit:
                entries[action.id].append((node, action))
    failed: Counter[int] = Counter()
    for kind, found in entries.items():
        for node, action in explorer.chance.choices(found, k=PROBES):
            failed[kind] += not _holds(explorer, node, action)
    return failed


def _moves(explorer: Explorer, node: Node) -> dict[Action, Node]:
    """The graph does not keep clicks that did nothing, so where it has no edge they stand in."""
    if node.edges or node.expanded < 0:
        return node.edges
    return dict.fromkeys(likely_moves(explorer, node), node)


def likely_moves(explorer: Explorer, node: Node) -> list[Action]:
    moves = itertools.islice(explorer.candidates(node), MOST_MOVES)
    return [move if isinstance(move, Action) else move.action for move in moves]


def _holds(explorer: Explorer, node: Node, action: Action) -> bool:
    states = explorer.states
    if not explorer.backtracking.reach(node):
        return True
    for _ in range(PROBE_LENGTH):
        if states.visit.gauge <= LOW_GAUGE or node.visit.gauge <= LOW_GAUGE:
            break
        expected = node.edges.get(action, node)
        node = states.step(action)
        if node.key != expected.key:
            return False
        onward = [action for action, child in _moves(explorer, node).items() if child not in ENDS]
        if not onward:
            break
        action = explorer.chance.choice(onward)
    return True
