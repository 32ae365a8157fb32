"""Play that trusts no edge of the graph, for levels where the frame does not tell the state."""

import random
from collections.abc import Iterable, Iterator
from itertools import cycle, islice

import numpy as np

from planner.actions import CLICK, UNDO, Action, Route
from planner.search.aliases import likely_moves
from planner.search.explorer import Explorer
from planner.search.graph import CLEARED, ENDS
from planner.search.states import Cleared
from planner.search.strategies import Strategy
from planner.vision.clicks import CLICKS
from planner.vision.objects import Column

BLIND_STEPS = 16_000
LENGTHS = (40, 40, 40, 200, 40, 40, 200, 200, 2000)
"""Short plays get out of dead ends soon, and long ones get far where there are none."""


def stumble(explorer: Explorer, steps: int = BLIND_STEPS) -> Strategy:
    """Random plays: by turns among the likely moves, and by a habit drawn for that play."""
    cost, spent = explorer.meter.cost, 0
    for length, chooser in zip(cycle(LENGTHS), cycle((_likely, _habitual))):
        began = cost.steps
        _play(explorer, islice(chooser(explorer), length))
        if (spent := spent + max(1, cost.steps - began)) >= steps:
            return
        yield None


def encore(explorer: Explorer, route: Route) -> Strategy:
    """What cleared the last level may clear this one."""
    _play(explorer, route)
    yield None


def _play(explorer: Explorer, moves: Iterable[Action]) -> None:
    """From the level's start, until the moves or the attempt end."""
    states = explorer.states
    states.restart()
    for move in moves:
        source = states.at
        if states.step(move) is CLEARED:
            raise Cleared(states.visit)
        explorer.way_back.arrived(source)
        if states.at in ENDS:
            break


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
