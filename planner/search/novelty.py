"""Rates a state by whether it shows a tile, or a pair of tiles, that none before it did."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.search.graph import Node
from planner.vision.tiles import TILES, Tiles

BITS = 1 << 24
MOST_CHANGES = 12
"""Pairs are formed with at most this many of the tiles that an action changed."""
NEW_TILE, NEW_PAIR, NOTHING_NEW = range(3)


class Novelty:
    """Facts are kept as bits under a hash, so now and then a new one passes for known."""

    def __init__(self, root: Node, pairs: bool = True) -> None:
        self._start, self._pairs = root.tiles, pairs
        self._seen = np.zeros(BITS // 8, np.uint8)

    def rate(self, node: Node, parent: Node, group: int = 0) -> int:
        """States compete only within their `group`."""
        return _rate(self._seen, node.tiles, parent.tiles, self._start, group, self._pairs)


@njit(cache=True, inline="always")
def _mark(seen: NDArray[np.uint8], group: int, first: int, second: int) -> bool:
    mixed = ((group * 0x9E3779B1 + first) * 0x85EBCA6B + second) * 0x2545F4914F6CDD1D
    bit = (mixed >> 32) & (BITS - 1)
    new = not seen[bit >> 3] & (1 << (bit & 7))
    seen[bit >> 3] |= 1 << (bit & 7)
    return new


@njit(cache=True)
def _rate(
    seen: NDArray[np.uint8], tiles: Tiles, before: Tiles, start: Tiles, group: int, pairs: bool
) -> int:
    rating, changes = NOTHING_NEW, 0
    for place in range(TILES):
        tile = tiles[place]
        if tile == before[place]:
            continue
        if _mark(seen, group, tile, -1):
            rating = NEW_TILE
        changes += 1
        if pairs and changes <= MOST_CHANGES:
            for other in range(TILES):
                low, high = min(tile, tiles[other]), max(tile, tiles[other])
                if tiles[other] != start[other] and _mark(seen, group, low, high):
                    rating = min(rating, NEW_PAIR)
    return rating
