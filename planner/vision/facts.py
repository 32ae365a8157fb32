"""The variables of a frame: where each colour is, how much of it there is, and the tiles."""

import numpy as np

from planner.actions import SIZE, Grid
from planner.jit import kernel
from planner.variables import VALUE_MASK, variable
from planner.vision.objects import Column
from planner.vision.scene import COLOURS, GROUND
from planner.vision.tiles import Tiles

TILE = variable("tiles")
VARIABLES = np.array(
    [[variable(f"{what} of colour {c}") for c in range(COLOURS)] for what in ("place", "amount")]
)
CELL_KEYS = np.random.default_rng(0).integers(VALUE_MASK, size=(SIZE, SIZE))
"""Zobrist keys: their sum over a set of cells stands for the set."""


@kernel
def frame_facts(grid: Grid, tiles: Tiles, start: Grid, start_tiles: Tiles) -> Column:
    """The facts that differ from the start's. The ground is left out: it mirrors all the rest."""
    change, cells = np.zeros((2, COLOURS), np.int64), np.zeros(COLOURS, np.int64)
    for y in range(SIZE):
        for x in range(SIZE):
            old, new = start[y, x] & 15, grid[y, x] & 15
            cells[old] += 1
            if old != new:
                change[0, old] -= CELL_KEYS[y, x]
                change[0, new] += CELL_KEYS[y, x]
                change[1, old] -= 1
                change[1, new] += 1
    differs = ((change != 0) & (cells <= GROUND)).ravel()
    colours = (VARIABLES | change & VALUE_MASK).ravel()[differs]
    return np.concatenate((colours, TILE | tiles[tiles != start_tiles].astype(np.int64)))
