"""Stores frames as 64 numbered tiles of 8x8 cells, a sixteenth of their size.

Frames of one level share most of their tiles. A tile's number stands for its place and content
together, so the numbers double as facts about a frame: one not seen before is something new.
"""

import numpy as np
from numpy.typing import NDArray

from planner.actions import SIZE, Grid
from planner.jit import inlined, kernel
from planner.vision.counters import Mask

type Tiles = NDArray[np.int32]
type Words = NDArray[np.int64]
"""Cells eight to a word, so a tile is eight words."""

TILES = 64


class TileStore:
    """Counter cells are stored as they are in `start`, whatever a frame shows there."""

    def __init__(self, start: Grid, mask: Mask) -> None:
        self._keep = np.where(mask, 0, -1).astype(np.int8).view(np.int64)
        self._fill = np.where(mask, start, 0).astype(np.int8).view(np.int64)
        self._content = np.zeros((1024, 9), np.int64)
        """Per tile, its eight words and its place."""
        self._index = np.full(4096, -1, np.int32)
        self.count = 0

    def split(self, grid: Grid) -> Tiles:
        if self.count + TILES > len(self._content):
            self._content = np.concatenate((self._content, np.zeros_like(self._content)))
            self._index = _reindex(self._content, self.count)
        tiles = np.empty(TILES, np.int32)
        words = grid.view(np.int64)
        self.count = _split(
            words, self._keep, self._fill, self._content, self._index, self.count, tiles
        )
        return tiles

    def join(self, tiles: Tiles) -> Grid:
        return _join(tiles, self._content).view(np.int8)


@inlined
def _probe(content: Words, index: NDArray[np.int32], tile: int) -> int:
    """The slot of the index that holds a tile equal to this one, or else the free one for it."""
    mixed = 0
    for i in range(9):
        mixed = (mixed ^ content[tile, i]) * 0x2545F4914F6CDD1D
        mixed ^= mixed >> 32
    slot = mixed & (len(index) - 1)
    while index[slot] >= 0:
        differs = 0
        for i in range(9):
            differs |= content[index[slot], i] ^ content[tile, i]
        if not differs:
            break
        slot = (slot + 1) & (len(index) - 1)
    return slot


@kernel
def _split(
    words: Words,
    keep: Words,
    fill: Words,
    content: Words,
    index: NDArray[np.int32],
    count: int,
    tiles: Tiles,
) -> int:
    for place in range(TILES):
        top, x = place // 8 * 8, place % 8
        for i in range(8):
            content[count, i] = words[top + i, x] & keep[top + i, x] | fill[top + i, x]
        content[count, 8] = place
        slot = _probe(content, index, count)
        if index[slot] < 0:
            index[slot] = count
            count += 1
        tiles[place] = index[slot]
    return count


@kernel
def _reindex(content: Words, count: int) -> NDArray[np.int32]:
    index = np.full(4 * len(content), -1, np.int32)
    for tile in range(count):
        index[_probe(content, index, tile)] = tile
    return index


@kernel
def _join(tiles: Tiles, content: Words) -> Words:
    words = np.empty((SIZE, 8), np.int64)
    for place in range(TILES):
        for i in range(8):
            words[place // 8 * 8 + i, place % 8] = content[tiles[place], i]
    return words
