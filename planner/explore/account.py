"""Writes down what the search of a level found, as plain values."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from planner.actions import Route
from planner.compiler.errors import Refusal
from planner.explore.context import GameContext
from planner.explore.excerpt import excerpt
from planner.explore.level import LevelSearch
from planner.explore.meter import Meter
from planner.explore.searches.lineup import FIRST_REVIEW
from planner.explore.searches.signals import Signal
from planner.explore.states import Graph
from planner.explore.structures import ROOT, Family, NodeId
from planner.findings import Clear, Cost, Settings, Unsolved
from planner.guess.goals.colours import named
from planner.variables import NAMES, VALUE_BITS
from planner.worlds.protocol import Stage

MOST_NAMES = 64


def first_look(stage: Stage, settings: Settings) -> Unsolved:
    """What a short search finds."""
    search = LevelSearch(stage, GameContext(settings, Meter()))
    search.work(FIRST_REVIEW)
    return describe_unsolved(search, Cost())


def describe_clear(search: LevelSearch, route: Route, cost: Cost, cleared: bool = True) -> Clear:
    graph, signal = search.graph, _leading(search)
    shares = {method: steps for method, steps in search.spent.most_common() if steps}
    return Clear(
        route,
        replace(cost, states=search.states_seen, won_by=search.winner, steps_by_search=shares),
        tuple(np.flatnonzero(graph.lens.mask).tolist()),
        graph.likely_clicks(ROOT),
        excerpt(graph, route, cleared),
        _variables(graph),
        tuple(_gaps(graph, signal, ROOT))[:MOST_NAMES],
    )


def describe_unsolved(search: LevelSearch, cost: Cost) -> Unsolved:
    graph, signal = search.graph, _leading(search)
    frontier = search.best_ways()
    best = graph.nearest(signal.number) if signal else graph.nodes[-1]
    clear = describe_clear(search, graph.route_to(best), cost, cleared=False)
    unmet = tuple(name for name, gap in _gaps(graph, signal, best).items() if gap)
    clear = replace(clear, goal_parts=tuple(dict.fromkeys(clear.goal_parts + unmet)))
    return Unsolved(clear, unmet, tuple(frontier), depth=min(graph[best].depth, len(clear.route)))


def _leading(search: LevelSearch) -> Signal | None:
    signals = search.lineup.signals
    if not (signals.guessed or signals.own or signals.is_informed()):
        signals.guess(search.lineup.goals())
    return signals.leading()


def _gaps(graph: Graph, signal: Signal | None, node: NodeId) -> dict[str, float]:
    """The distance of each part of the goal, by name. It costs none of the budget."""
    stage = graph.stage
    if signal and signal.goal:
        return signal.goal.by_part(graph.grid(node))
    with suppress(Refusal):
        if signal and stage.insight:
            stage.restart()
            for action in graph.route_to(node):
                stage.step(action)
            found = stage.insight.unmet()
            graph.restart()
            return found
    return {}


def _variables(graph: Graph) -> tuple[str, ...]:
    """The game's own, or else the frame's. Those that took the most values come first."""
    listed = graph.head.variables.items[1 : graph.head.variables.count]
    varied = sorted(
        (v for v in listed if v.values > 1 and not v.is_ignored), key=lambda v: -v.values
    )
    own = [*graph.lens.variables, *(NAMES[each.name] for each in varied if each.name in NAMES)]
    seen = (_frame_name(each.name) for each in varied if 0 <= each.name < 1 << VALUE_BITS)
    return tuple(dict.fromkeys(own or seen))[:MOST_NAMES]


def _frame_name(name: int) -> str:
    family, number = divmod(name, 256)
    return (
        "tiles"
        if family == Family.TILE
        else f"{str(Family(family).name).lower()} of {named(number)}"
    )
