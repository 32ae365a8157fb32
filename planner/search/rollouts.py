"""Strategies that play on from wherever the game stands, and plan nothing."""

import random
from collections.abc import Iterable, Iterator
from itertools import cycle, islice

import numpy as np

from planner.actions import CLICK, UNDO, Action, Route
from planner.search.aliases import likely_moves
from planner.search.explorer import Explorer
from planner.search.graph import CLEARED, ENDS, Node, nearest
from planner.search.states import Cleared
from planner.search.task import RATING_WORK, Strategy
from planner.vision.clicks import CLICKS, Spot
from planner.vision.objects import Column

BLIND_STEPS = 16_000
LENGTHS = (40, 40, 40, 200, 40, 40, 200, 200, 2000)
"""Short plays get out of dead ends soon, and long ones get far where there are none."""
HORIZON = 2000
"""The states that are looked through for the nearest with an untried move."""


def random_rollouts(explorer: Explorer, steps: int = BLIND_STEPS) -> Strategy:
    """They trust no edge, so they serve where the frame does not tell the state."""
    cost, spent = explorer.meter.cost, 0
    for length, chooser in zip(cycle(LENGTHS), cycle((_likely, _habitual))):
        began = cost.steps
        play(explorer, islice(chooser(explorer), length))
        if (spent := spent + max(1, cost.steps - began)) >= steps:
            return
        yield None


def repeat(explorer: Explorer, route: Route) -> Strategy:
    """What cleared the last level may clear this one."""
    play(explorer, route)
    yield None


def revisit(explorer: Explorer, routes: Iterable[Route]) -> Strategy:
    """Go again where a graph that is gone had its records."""
    for route in routes:
        explorer.records += explorer.walk(explorer.root, route)[-1:]
        yield None


def roam(explorer: Explorer) -> Strategy:
    """For when going back costs actions: try what is untried wherever the game stands."""
    untried: dict[Node, list[Action | Spot]] = {}
    node, chance = explorer.origin, explorer.chance
    while True:
        if node not in untried:
            untried[node] = list(explorer.candidates(node))
        if moves := untried[node]:
            node = explorer.try_out(node, moves.pop(int(len(moves) * chance.random() ** 2)))
        else:
            around = [near for near in nearest([node], HORIZON) if near not in ENDS]
            explorer.meter.think(len(around) * RATING_WORK / 4)
            node = next((near for near in around if untried.get(near, True)), explorer.root)
        explorer.meter.think(RATING_WORK)
        node = explorer.origin if node in ENDS else node
        yield None


def play(explorer: Explorer, moves: Iterable[Action]) -> Node:
    """From the level's start, until the moves or the attempt end. Returns the last live state."""
    states = explorer.states
    states.restart()
    for move in moves:
        source = states.at
        if states.step(move) is CLEARED and explorer.stop_at_clear:
            raise Cleared(states.visit)
        explorer.backtracking.arrived(source)
        if states.at in ENDS:
            return source
    return states.at


def _likely(explorer: Explorer) -> Iterator[Action]:
    while True:
        node = explorer.states.at
        known = node.expanded >= 0 and node.edges
        if not (moves := list(known or likely_moves(explorer, node))):
            return
        yield explorer.chance.choice(moves)


def _habitual(explorer: Explorer) -> Iterator[Action]:
    """Prefers some kinds of action to others, and clicks anywhere on one colour."""
    states, chance = explorer.states, explorer.chance
    kinds = [kind for kind in explorer.root.available if 0 < kind != UNDO.id]
    liking = [chance.expovariate() for _ in kinds]
    colour = chance.choice(np.unique(states.grid(explorer.root)).tolist())
    while kinds:
        if (kind := chance.choices(kinds, liking)[0]) != CLICK:
            yield Action(kind)
        else:
            yield _click_on(np.flatnonzero(states.grid(states.at) == colour), chance)


def _click_on(cells: Column, chance: random.Random) -> Action:
    return CLICKS[cells[chance.randrange(len(cells))]] if len(cells) else chance.choice(CLICKS)
