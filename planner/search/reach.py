"""For games with both keys and clicks: clicks only on what is within reach of the key's mover."""

import heapq
import itertools

import numpy as np

from planner.actions import CLICK, Action, Grid
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.task import RATING_WORK, Strategy
from planner.vision.clicks import Spot

type Place = tuple[float, float]

REACH = 15
LARGEST_MOVER = 120
"""A key that changes more cells than this has done more than move something."""


def within_reach(explorer: Explorer) -> Strategy:
    """Novel states first, and of those the deepest."""
    known, order = set[int](), itertools.count(1)
    queue: list[tuple[int, int, int, Place | None, Node]] = [(0, 0, 0, None, explorer.origin)]
    seen = {explorer.origin, *ENDS}
    while queue:
        *_, place, node = heapq.heappop(queue)
        for move in [move for move in explorer.candidates(node) if _in_reach(move, place)]:
            explorer.meter.think(RATING_WORK)
            if (child := explorer.try_out(node, move)) not in seen:
                seen.add(child)
                grids = map(explorer.states.grid, (node, child))
                moved = _moved_to(*grids) if isinstance(move, Action) else None
                facts = explorer.states.facts(child)
                rank = known.issuperset(facts), -child.depth, next(order)
                known.update(facts)
                heapq.heappush(queue, (*rank, moved or place, child))
        yield None


def _in_reach(move: Action | Spot, place: Place | None) -> bool:
    if isinstance(move, Action):
        return move.id != CLICK
    _, x, y = move.action
    return place is not None and abs(y - place[0]) + abs(x - place[1]) <= REACH


def _moved_to(before: Grid, after: Grid) -> Place | None:
    """The middle of a small change."""
    ys, xs = np.nonzero(before != after)
    return (ys.mean(), xs.mean()) if 0 < len(ys) <= LARGEST_MOVER else None
