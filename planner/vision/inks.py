"""Some games draw a mark where the last click fell. Its colours are inks, and are wiped off."""

import numpy as np
from numpy.typing import NDArray

from planner.actions import CLICK, SIZE, Action, Grid
from planner.jit import kernel
from planner.vision.scene import COLOURS, GROUND, census

LARGEST_MARK = 40
TILE = 4
REACH = 10
"""A mark may be drawn in the middle of the tile that was clicked."""
FEWEST_MARKS, MOST_CLICKS = 2, 40
"""An ink must show at so many clicks, and at most of the first so many, in a level."""


class Inks:
    """Finds them during one play. What it has found stays an ink for the game."""

    def __init__(self) -> None:
        self.colours = np.zeros(COLOURS, np.bool_)
        self._on_ground = np.zeros(COLOURS, np.bool_)
        """The colours that have marked bare ground, as the ring round a selected thing does not."""
        self._ground_clicks = 0

    def begin_level(self, start: Grid) -> None:
        self._start, self._bare = start, census(start)[start & 15] > GROUND
        self._marks = np.zeros(COLOURS, np.int64)
        self._clicks: set[Action] = set()

    def watch(self, click: Action, before: Grid, after: Grid) -> bool:
        """True if an ink was found."""
        if click.id != CLICK or click in self._clicks or len(self._clicks) >= MOST_CLICKS:
            return False
        self._clicks.add(click)
        marked = [is_mark(each, click, self._start, before, after) for each in range(COLOURS)]
        self._marks += marked
        if self._bare[click.y, click.x]:
            self._ground_clicks += 1
            self._on_ground |= marked
        found = self._suspects() & (self._on_ground | self.colours.any())
        self.colours = self.colours | found
        return bool(found.any())

    def probe(self) -> Action | None:
        """A click on bare ground, if that would settle a doubt."""
        if self._ground_clicks > 1 or not (self._suspects().any() and self._bare.any()):
            return None
        cells = np.argwhere(self._bare)
        y, x = cells[
            abs(cells - SIZE // 3 * (1 + self._ground_clicks)).sum(axis=1).argmin()
        ].tolist()
        return None if (click := Action(CLICK, x, y)) in self._clicks else click

    def wipe(self, grid: Grid) -> Grid:
        return wiped(grid, self.colours) if self.colours.any() else grid

    def _suspects(self) -> NDArray[np.bool_]:
        needed = FEWEST_MARKS if self.colours.any() else max(FEWEST_MARKS, len(self._clicks) / 2)
        return (self._marks >= needed) & ~self.colours


def is_mark(colour: int, click: Action, start: Grid, before: Grid, after: Grid) -> bool:
    """Whether a little of a colour appears at a click, as the mark of the last one goes."""
    own = start == colour
    mark = (after == colour) & ~own
    top, left = max(0, click.y - REACH), max(0, click.x - REACH)
    if not mark[top : click.y + REACH, left : click.x + REACH].any() or mark.sum() > LARGEST_MARK:
        return False
    last, moved = (before == colour) & ~own, ((after != colour) & own).sum() * 2 > mark.sum()
    return bool(not moved and (mark & last).sum() * 2 <= last.sum())


@kernel
def wiped(grid: Grid, inks: NDArray[np.bool_]) -> Grid:
    """Each speck of ink takes the commonest colour around the middle of its mark."""
    specks, clean = _specks(grid, inks), grid.copy()
    for y, x in np.argwhere(specks):
        top, left = max(y - 2, 0), max(x - 2, 0)
        ys, xs = np.nonzero(specks[top : y + 3, left : x + 3])
        mid_y, mid_x = top + round(ys.mean()), left + round(xs.mean())
        votes = np.zeros(COLOURS, np.int64)
        for row in range(max(mid_y - 2, 0), min(mid_y + 3, SIZE)):
            for column in range(max(mid_x - 2, 0), min(mid_x + 3, SIZE)):
                votes[grid[row, column] & 15] += not specks[row, column]
        clean[y, x] = votes.argmax()
    return clean


@kernel
def _specks(grid: Grid, inks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells of ink that lie in no solid tile."""
    inked = inks[grid.ravel() & 15].reshape(SIZE, SIZE)
    specks: NDArray[np.bool_] = inked.copy()
    for y, x in np.argwhere(inked[: 1 - TILE, : 1 - TILE]):
        if inked[y : y + TILE, x : x + TILE].all():
            specks[y : y + TILE, x : x + TILE] = False
    return specks
