"""For games with both keys and clicks: clicks only on what is within reach of the key's mover."""

import heapq
import itertools

import numpy as np

from planner.actions import CLICK, Action, Grid
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.novelty import Novelty
from planner.search.strategies import RATING_WORK, Strategy
from planner.vision.clicks import Spot

type Place = tuple[float, float]

REACH = 15
LARGEST_MOVER = 120
"""A key that changes more cells than this has done more than move something."""


def within_reach(explorer: Explorer) -> Strategy:
    """Novel states first, and of those the deepest."""
    novelty, order = Novelty(explorer.root, pairs=False), itertools.count(1)
    queue: list[tuple[int, int, int, Place | None, Node]] = [(0, 0, 0, None, explorer.root)]
    seen = {explorer.root, *ENDS}
    while queue:
        *_, place, node = heapq.heappop(queue)
        for move in [move for move in explorer.candidates(node) if _in_reach(move, place)]:
            explorer.meter.think(RATING_WORK)
            if (child := explorer.try_out(node, move)) not in seen:
                seen.add(child)
                grids = map(explorer.states.grid, (node, child))
                moved = _moved_to(*grids) if isinstance(move, Action) else None
                rank = novelty.rate(child, node), -child.depth, next(order)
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
