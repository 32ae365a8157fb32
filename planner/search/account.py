"""Writes down what the search of a level found, as plain values."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from planner.actions import Route
from planner.findings import Clear, Cost, Settings, Unsolved
from planner.search.context import GameContext
from planner.search.graph import Node, excerpt
from planner.search.level import LevelSearch
from planner.search.meter import Meter
from planner.search.schedule import FIRST_REVIEW
from planner.search.signals import Signal, is_informed, win_distance
from planner.variables import NAMES, variable_of
from planner.worlds.protocol import Stage

SAMPLE = 300
"""The states whose facts show which variables change."""
MOST_NAMES = 64
MOST_FRONTIER = 100
"""A resumed search pays for the way to each, so more would leave it little for new states."""
MOST_CLOSED = 500_000


def first_look(stage: Stage, settings: Settings) -> Unsolved:
    """What a short search finds."""
    search = LevelSearch(stage, GameContext(settings, Meter()))
    search.work(FIRST_REVIEW)
    return describe_unsolved(search, Cost())


def describe_clear(search: LevelSearch, route: Route, cost: Cost, cleared: bool = True) -> Clear:
    states, signal = search.explorer.states, _leading(search)
    nodes = _spread(list(states.nodes.values()), SAMPLE)
    changes = Counter(variable_of(fact) for node in nodes for fact in states.facts(node))
    return Clear(
        route,
        replace(cost, states=search.states_seen),
        tuple(np.flatnonzero(states.lens.mask).tolist()),
        search.survey.clicks,
        excerpt(states.root, route).completed(route, cleared),
        tuple(NAMES[variable] for variable, _ in changes.most_common(MOST_NAMES)),
        tuple(signal.gaps(states.root) if signal else ())[:MOST_NAMES],
    )


def describe_unsolved(search: LevelSearch, cost: Cost) -> Unsolved:
    explorer, signal = search.explorer, _leading(search)
    nodes = list(explorer.states.nodes.values())
    candidates = [explorer.origin, *explorer.records, *_spread(nodes, SAMPLE)]
    best = min(candidates, key=signal.measure if signal else lambda node: -node.depth)
    clear = describe_clear(search, best.visit.route(), cost, cleared=False)
    unmet = tuple(name for name, gap in (signal.gaps(best) if signal else {}).items() if gap)
    clear = replace(clear, goal_parts=tuple(dict.fromkeys(clear.goal_parts + unmet)))
    closed = explorer.closed | {node.key for node in nodes if node.expanded >= 0}
    frontier = _spread([node for node in nodes if node.key not in closed], MOST_FRONTIER)
    ways = [node.visit.route() for node in frontier]
    depth = min(best.depth, len(clear.route))
    return Unsolved(clear, unmet, tuple(ways), tuple(closed)[:MOST_CLOSED], depth)


def _leading(search: LevelSearch) -> Signal | None:
    """The signal that is most believed, of those that tell states apart."""
    flat = not is_informed(search.explorer)
    signals = search.schedule.signals()
    return min(signals, key=lambda each: flat and each.measure is win_distance, default=None)


def _spread(nodes: Sequence[Node], count: int) -> Sequence[Node]:
    """At most `count` of them, evenly from the last to the first."""
    return nodes[:: -(len(nodes) // count + 1)]
