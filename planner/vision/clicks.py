"""Prunes and ranks the 4,096 clicks, by what clicks on like things have done before.

A click is useful when it changes the frame in a way that no other click on that frame did.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.actions import CLICK, SIZE, Action, Grid
from planner.vision.counters import Mask
from planner.vision.objects import Column, find_objects

CLICKS = tuple(Action(CLICK, cell % SIZE, cell // SIZE) for cell in range(SIZE * SIZE))
"""Every click, indexed by y * 64 + x."""

type Counts = NDArray[np.int32]
type Rates = NDArray[np.float64]

SLOTS = 1 << 18
GROUND_AREA = 48
"""An object this large is also ground: where on it a click lands may matter."""
GROUND_STRIDE = 6
GROUND_REACH = 5
MOST_PATCHES = 4
KIND_PATIENCE = 10
"""Useless clicks on a kind of object before its other instances are passed over."""


class Spot(NamedTuple):
    """A click worth trying, and where its outcome is to be counted."""

    action: Action
    kind: int
    place: int


class ClickRanker:
    """One candidate per object and a scatter over open ground, less those known to do nothing."""

    def __init__(self, mask: Mask, seed: int = 0) -> None:
        self._mask = mask
        self._random = np.random.default_rng(seed)
        self._offered, self._tried, self._useful = np.zeros((3, SLOTS), np.int32)
        self.doubt = 1
        """Raise it to give what has done nothing so far more chances."""

    def spots(self, grid: Grid, before: Grid | None = None) -> list[Spot]:
        """The clicks to try on `grid`, best first. `before` is the frame one action earlier."""
        things = find_objects(grid, self._mask)
        shift_x, shift_y = self._random.integers(GROUND_STRIDE, size=2).tolist()
        before = grid if before is None else before
        on_things = _on_things(things.x, things.y, things.kind, grid, before)
        beside = _beside_changes(grid, before, things.labels, len(things.area))
        on_ground = _on_ground(grid, things.labels, things.area, shift_x, shift_y)
        return self._chosen(np.concatenate((on_things, beside, on_ground)), len(on_ground))

    def hinted(self, clicks: Sequence[Action]) -> list[Spot]:
        """The same pruning for clicks that were suggested by other means."""
        if not clicks:
            return []
        rows = _on_cells(np.array([y * SIZE + x for _, x, y in clicks]))
        return self._chosen(rows)

    def _chosen(self, rows: Column, ground: int = 0) -> list[Spot]:
        promise = _promise(rows, self._offered, self._tried, self._useful, self.doubt)
        # Of two clicks with one effect, the one on an object should get the credit.
        promise[len(rows) - ground :] *= 1e-6
        best = rows[np.argsort(-promise, kind="stable")[: np.count_nonzero(promise)]]
        return [Spot(CLICKS[cell], kind, place) for cell, kind, place in best.tolist()]

    def learn(self, spot: Spot, useful: bool) -> None:
        self._tried[spot.kind] += 1
        self._tried[spot.place] += 1
        if useful:
            self._useful[spot.kind] += 1
            self._useful[spot.place] += 1


@njit(cache=True)
def _slot(first: int, second: int) -> int:
    return ((first * 0x9E3779B1 + second) * 0x2545F4914F6CDD1D >> 30) & (SLOTS - 1)


@njit(cache=True)
def _on_things(xs: Column, ys: Column, kinds: Column, grid: Grid, before: Grid) -> Column:
    """Rows of (cell, kind slot, place slot). What has just appeared is a kind of its own."""
    rows = np.empty((len(xs), 3), np.int64)
    for i in range(len(xs)):
        cell = ys[i] * SIZE + xs[i]
        fresh = before[ys[i], xs[i]] != grid[ys[i], xs[i]]
        rows[i] = cell, _slot(kinds[i], -1 - fresh), _slot(kinds[i], cell)
    return rows


@njit(cache=True)
def _beside_changes(grid: Grid, before: Grid, labels: NDArray[np.int16], things: int) -> Column:
    """The same for the cells next to each small patch that has just changed."""
    low, high = np.full((things, 2), SIZE), np.full((things, 2), -1)
    for y in range(SIZE):
        for x in range(SIZE):
            i = int(labels[y, x])
            if i >= 0 and grid[y, x] != before[y, x]:
                low[i, 0], low[i, 1] = min(low[i, 0], y), min(low[i, 1], x)
                high[i, 0], high[i, 1] = y, max(high[i, 1], x)
    rows, count = np.empty((4 * MOST_PATCHES, 3), np.int64), 0
    for i in np.flatnonzero(high[:, 0] >= 0)[:MOST_PATCHES]:
        bottom, right, size = high[i, 0], high[i, 1], high[i, 0] - low[i, 0] + 1
        if size == right - low[i, 1] + 1:  # Only a square can be a cell of the game's grid.
            for dy, dx in ((-size, 0), (size, 0), (0, -size), (0, size)):
                y, x = bottom + dy, right + dx
                if min(y, x) >= 0 and max(y, x) < SIZE and labels[y, x] != i:
                    slot = _slot(grid[bottom, right] * 16 + grid[y, x], -7)
                    rows[count] = y * SIZE + x, slot, _slot(slot, dy * SIZE + dx)
                    count += 1
    return rows[:count]


@njit(cache=True)
def _on_cells(cells: Column) -> Column:
    rows = np.empty((len(cells), 3), np.int64)
    for i in range(len(cells)):
        rows[i] = cells[i], _slot(cells[i], -5), _slot(cells[i], -6)
    return rows


@njit(cache=True)
def _on_ground(grid: Grid, labels: NDArray[np.int16], area: Column, dx: int, dy: int) -> Column:
    """The same for a lattice over large objects. Ground is told apart by the colours near it."""
    rows = np.empty(((SIZE // GROUND_STRIDE + 1) ** 2, 3), np.int64)
    count = 0
    for y in range(dy, SIZE, GROUND_STRIDE):
        for x in range(dx, SIZE, GROUND_STRIDE):
            if labels[y, x] < 0 or area[labels[y, x]] < GROUND_AREA:
                continue
            near = 0
            for row in range(max(0, y - GROUND_REACH), min(SIZE, y + GROUND_REACH + 1)):
                for column in range(max(0, x - GROUND_REACH), min(SIZE, x + GROUND_REACH + 1)):
                    near |= 1 << (grid[row, column] & 15)
            rows[count] = y * SIZE + x, _slot(grid[y, x], -3), _slot(near * 16 + grid[y, x], -4)
            count += 1
    return rows[:count]


@njit(cache=True)
def _promise(rows: Column, offered: Counts, tried: Counts, useful: Counts, doubt: int) -> Rates:
    promise = np.zeros(len(rows))
    for i in range(len(rows)):
        kind, place = rows[i, 1], rows[i, 2]
        offered[kind] += 1
        offered[place] += 1
        if useful[place] * 40 * doubt > tried[place]:
            promise[i] = (useful[place] + 1) / (tried[place] + 2)
        elif _due(offered[place], tried[place], doubt) and (
            useful[kind] * 40 * doubt > tried[kind]
            or _due(offered[kind], tried[kind] - KIND_PATIENCE, doubt)
        ):
            promise[i] = 0.01 * (useful[kind] + 1) / (tried[kind] + 2)
    return promise


@njit(cache=True)
def _due(offered: int, tried: int, doubt: int) -> bool:
    """What has done nothing is tried again ever more rarely, but never written off."""
    return bool(tried < doubt * (1 + offered**0.4))
