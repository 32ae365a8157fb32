"""Where each click flips a fixed set of cells, solves for a board of one colour."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from planner.actions import CLICK, SIZE, Action
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.strategies import Strategy

STRIDE = 4
TRIALS = 4
MIDDLE = [Action(CLICK, x, y) for y in (22, 41) for x in (22, 41)]
SMALLEST_TILE = 9
"""Fewer cells than this that flip together are taken for part of a display."""


def flip(explorer: Explorer) -> Strategy:
    """Ends at once unless clicks take themselves back."""
    if (board := _board(explorer)) is None:
        return
    places = range(STRIDE // 2, SIZE, STRIDE)
    lattice = [Action(CLICK, x, y) for y in places for x in places]
    clicks = {explorer.follow(board, click): click for click in lattice}
    clicks = {node: click for node, click in clicks.items() if node not in (board, *ENDS)}
    start, *after = (explorer.states.grid(node).ravel() for node in (board, *clicks))
    cells = np.array([start, *(grid != start for grid in after)], np.int8)
    tiles, sizes = np.unique(cells, axis=1, return_counts=True)
    tiles = tiles[:, (sizes >= SMALLEST_TILE) & tiles[1:].any(axis=0)]
    for colour in np.unique(tiles[0]):
        chosen = combination(map(_bits, tiles[1:]), _bits(tiles[0] != colour))
        route = tuple(click for i, click in enumerate(clicks.values()) if chosen >> i & 1)
        explorer.walk(explorer.root, route)
        yield None


def _board(explorer: Explorer) -> Node | None:
    """The state that two clicks, each made twice, both come back to.

    It is the start, but for what the last level may have left on the frame.
    """
    explorer.children(root := explorer.root)
    clicks = [click for click, node in root.edges.items() if click.id == CLICK and node is not root]
    ways = [explorer.walk(root, (click,) * 3) for click in dict.fromkeys(MIDDLE + clicks[:TRIALS])]
    boards = [way[1] for way in ways if len(way) == 3 and way[0] is way[2]]
    return next((board for board in boards if boards.count(board) > 1), None)


def combination(vectors: Iterable[int], target: int) -> int:
    """Which of `vectors` have `target` as their exclusive or, one bit each. 0 if none do."""
    basis: list[tuple[int, int]] = []

    def reduce(vector: int, parts: int) -> tuple[int, int]:
        for base, its_parts in basis:
            if vector ^ base < vector:
                vector, parts = vector ^ base, parts ^ its_parts
        return vector, parts

    for index, vector in enumerate(vectors):
        basis.append(reduce(vector, 1 << index))
    rest, parts = reduce(target, 0)
    return 0 if rest else parts


def _bits(flags: NDArray[np.generic]) -> int:
    return int.from_bytes(np.packbits(flags.astype(np.bool_)).tobytes())
