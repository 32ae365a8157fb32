"""Plays that show what a level's states have in common, chosen by what a graph has found."""

import random
from itertools import takewhile

from planner.actions import CLICK, UNDO, Action, Route
from planner.explore.states import Graph
from planner.explore.structures import ROOT, NodeId

ANCHORS, FINDERS, WALK, FEW_CLICKS = 11, 4, 36, 5
DETOURS, DETOUR_TRIES = 3, 12
MOST_STEPS = 1500


def sample_plays(graph: Graph, chance: random.Random, best: list[NodeId]) -> list[Route]:
    """Ways to some states, each with a random walk after it, and other ways to the same states."""
    drawn = chance.choices(graph.nodes, k=4 * ANCHORS)
    deepest = sorted(drawn, key=lambda node: -graph[node].depth)[:2]
    plays, steps = list[Route](), 0
    anchors = dict.fromkeys([ROOT, *best, *_latest_finders(graph), *deepest, *drawn[:ANCHORS]])
    for anchor in [*anchors, *drawn[ANCHORS:]][: max(len(anchors), ANCHORS)]:
        if steps > MOST_STEPS:
            break
        way = tuple(takewhile(lambda action: action != UNDO, graph.route_to(anchor)))
        moves = _moves(graph, anchor, chance)
        plays += [way + tuple(chance.choices(moves, k=WALK * bool(moves)))]
        plays += _detours(graph, anchor)
        steps += len(way) + WALK
    return plays


def _latest_finders(graph: Graph) -> list[NodeId]:
    """The states in which some variables changed for the first time."""
    variables = graph.head.variables
    finders = sorted({variables.items[index].finder for index in range(variables.count)})
    return [node for node in finders[::-1][: 2 * FINDERS : 2] if node > ROOT]


def _moves(graph: Graph, node: NodeId, chance: random.Random) -> list[Action]:
    """Few enough that a walk often comes back to where it has been."""
    keys = [Action(key) for key in graph.available(node) if key not in (0, CLICK, UNDO.id)]
    near = [each for each in (node, graph[node].parent) if each >= ROOT]
    clicks = list({a: None for each in near for a, _ in graph.edges(each) if a.id == CLICK})
    return keys + chance.sample(clicks, min(len(clicks), FEW_CLICKS))


def _detours(graph: Graph, node: NodeId) -> list[Route]:
    """Pairs of routes that end in states which look alike, found on the way to a node."""
    found: list[Route] = []
    for _ in range(DETOUR_TRIES):
        for action, child in graph.edges(node):
            is_new = child > ROOT and node not in (child, graph[child].parent)
            if is_new and action != UNDO and child != graph[node].parent:
                found += [(*graph.route_to(node), action), graph.route_to(child)]
        if len(found) >= 2 * DETOURS or (node := graph[node].parent) < ROOT:
            break
    return [route for route in found[: 2 * DETOURS] if UNDO not in route]
