"""Runs a strategy afresh from random states, for goals whose best-looking state is a dead end."""

import itertools
from collections.abc import Callable

from planner.search.explorer import Explorer
from planner.search.graph import Node
from planner.search.strategies import Measure, Rater, Strategy

UNIT = 500
"""The work of the shortest run."""
LONGEST_WALK = 8


def restarts(explorer: Explorer, measure: Measure, search: Callable[[Rater], Strategy]) -> Strategy:
    """Runs are 1, 2, 1, 4, 1, 2, 1, 8, ... units long, and go on for as long as they improve."""
    meter, best = explorer.meter, measure(explorer.root)
    for number in itertools.count(1):
        rater = Rater(explorer, measure, start=_wander(explorer))
        patience, resumed = UNIT * (number & -number), meter.work
        spent = 0.0
        for record in search(rater):
            spent = 0 if record else spent + meter.work - resumed
            yield record if rater.best < best else None
            best, resumed = min(best, rater.best), meter.work
            if spent > patience:
                break


def _wander(explorer: Explorer) -> Node:
    node = explorer.root
    for _ in range(explorer.chance.randint(1, LONGEST_WALK)):
        node = explorer.chance.choice(explorer.children(node) or [node])
    return node
