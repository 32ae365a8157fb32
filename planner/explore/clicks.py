"""Prunes and ranks the 4,096 clicks, by what clicks on like things have done before.

The action prior is an online logistic regression over hashed features. Each weight has a variance,
which counts in a click's favour: every kind of thing is tried, and soon passed over if it is inert.
"""

from ctypes import c_void_p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.actions import CLICK, SIZE, Action, Grid
from planner.explore.structures import bound
from planner.jit import kernel
from planner.vision.counters import Mask
from planner.vision.objects import Column, find_objects

CLICKS = tuple(Action(CLICK, cell % SIZE, cell // SIZE) for cell in range(SIZE * SIZE))
"""Every click, indexed by y * 64 + x."""

type Floats = NDArray[np.float64]

SLOTS = 1 << 18
COLOUR, KIND, PLACE, AFTER, OFFSET, NEAR, AROUND = range(FEATURES := 7)
"""A click's colour; its object's kind; that kind at that place; that kind after the last change;
its colour at its offset from that change; and the colours near it, and further around."""
VARIANCES = np.array([1.0, 4.0, 4.0, 1.5, 1.5, 1.5, 1.0])
WEIGHT, EVIDENCE, TRIES, HITS = range(4)
"""What is kept for each value of a feature."""
OPTIMISM = 0.6
"""The standard deviations that are added to the log odds."""
SURE = 0.3
"""A click that is this likely to be useful is always tried. Below, the chance falls by squares."""
RARE_HIT = 0.1
"""So is one that has been useful this often in the very same place."""
GROUND_AREA = 48
"""An object this large is also ground: where on it a click lands may matter."""
GROUND_STRIDE = 6
MOST_PATCHES = 4
"""So many changed patches get clicks on the cells beside them."""
BLOCK = 4
"""The colours near a click are read in blocks of this size."""


class Ranker:
    """What has been learned about a game's clicks."""

    def __init__(self) -> None:
        self._close = bound("ranker_close", None, c_void_p)
        self.address: int = bound("ranker_open", c_void_p)()

    def doubt(self) -> None:
        bound("ranker_doubt", None, c_void_p)(self.address)

    def __del__(self) -> None:
        if hasattr(self, "address"):
            self._close(self.address)


class Spot(NamedTuple):
    """A click worth trying, and the weights that learn from its outcome."""

    action: Action
    features: Column


class ClickRanker:
    """One candidate per object and a scatter over open ground, less those likely to do nothing."""

    def __init__(self, mask: Mask, seed: int = 0, caution: float = 1.0) -> None:
        """With less `caution`, each outcome moves the weights further."""
        self._mask, self._caution = mask, caution
        self.seed(seed)
        self._table = np.zeros((SLOTS, 4))

    def seed(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def spots(self, grid: Grid, before: Grid | None = None) -> list[Spot]:
        """The clicks to try on `grid`, best first. `before` is the frame one action earlier."""
        cells, features = self.candidates(grid, grid if before is None else before)
        chances = self.chances(features)
        odds = (chances * (1 / SURE)) ** 2
        drawn = np.flatnonzero(odds > self._random.random(len(cells)))
        # Of two clicks with one effect the first gets the credit, so objects precede the ground.
        drawn = drawn[np.argsort(-chances[drawn].round(1), kind="stable")]
        return [Spot(CLICKS[cells[i]], features[i]) for i in drawn.tolist()]

    def candidates(self, grid: Grid, before: Grid) -> tuple[Column, Column]:
        """The cells that might be clicked, and a row of features for each."""
        things = find_objects(grid, self._mask)
        shift = int(self._random.integers(GROUND_STRIDE**2))
        middles = things.y * SIZE + things.x
        return _candidates(grid, before, things.labels, things.area, things.kind, middles, shift)

    def chances(self, features: Column) -> Floats:
        """For each row, an optimistic chance that the click is useful."""
        return _chances(features, self._table)

    def log_odds(self, features: Column) -> Floats:
        """The same as log odds, with no allowance for rare hits."""
        return _log_odds(features, self._table)

    def tries_a_hit(self, features: Column) -> Floats:
        """For each row, the worse record of its kind of thing and of its surroundings."""
        records = self._table[features[:, (KIND, AROUND)]]
        return np.asarray((records[..., TRIES] / (1 + records[..., HITS])).max(axis=1))

    def fade(self, weight: float, evidence: float) -> None:
        """Keep these shares of what has been learned."""
        self._table[self._table[:, TRIES] > 0] *= (weight, evidence, evidence, evidence)

    def learn(self, spot: Spot, useful: float) -> None:
        _learn(spot.features, float(useful), self._table, self._caution)


@kernel
def _log_odds(features: Column, table: Floats) -> Floats:
    odds = np.zeros(len(features))
    for i in range(len(features)):
        variance = 0.0
        for feature in range(FEATURES):
            odds[i] += table[features[i, feature], WEIGHT]
            variance += VARIANCES[feature] / (1 + table[features[i, feature], TRIES])
        odds[i] += OPTIMISM * variance**0.5
    return odds


@kernel
def _chances(features: Column, table: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-_log_odds(features, table)))
    for i in range(len(features)):
        place, after = table[features[i, PLACE]], table[features[i, AFTER]]
        if place[HITS] > RARE_HIT * place[TRIES] and after[HITS] + 0.5 > RARE_HIT * after[TRIES]:
            chances[i] = max(chances[i], SURE)
    return chances


@kernel
def _learn(row: Column, useful: float, table: Floats, caution: float) -> None:
    """One Newton step, as if the weights were independent."""
    variances = 1 / (1 / VARIANCES + table[row, EVIDENCE])
    expected = 1 / (1 + np.exp(-table[row, WEIGHT].sum()))
    slope = expected * (1 - expected)
    damping = 1 + caution * max(slope, abs(useful - expected) / 6) * variances.sum()
    for slot, variance in zip(row, variances):  # noqa: B905 (Numba has no `strict`.)
        table[slot, WEIGHT] += variance * (useful - expected) / damping
        table[slot, EVIDENCE] = min(table[slot, EVIDENCE] + slope / 4, 4.0)
        table[slot, TRIES] += 1
        table[slot, HITS] += useful


@kernel
def _candidates(
    grid: Grid,
    before: Grid,
    labels: NDArray[np.int16],
    area: Column,
    kinds: Column,
    middles: Column,
    shift: int,
) -> tuple[Column, Column]:
    beside = _beside_changes(grid, before, labels, len(area))
    cells = np.concatenate((middles, beside, _on_ground(labels, area, shift)))
    blocks, change, change_y, change_x = _summary(grid, before)
    features = np.empty((len(cells), FEATURES), np.int64)
    for i, cell in enumerate(cells):
        y, x = divmod(cell, SIZE)
        thing, row = labels[y, x], features[i]
        source = (i >= len(middles)) + (i >= len(middles) + len(beside))
        colour = (grid[y, x] * 2 + (grid[y, x] != before[y, x])) * 3 + source
        ground = source > 0 or area[thing] >= 4 * GROUND_AREA  # Its shape changes with every move.
        kind = colour + (0 if ground else kinds[thing] * 128)
        grain = GROUND_STRIDE if source == 2 else 1
        offset = (y - change_y) // grain * 2 * SIZE + (x - change_x) // grain
        row[COLOUR], row[KIND] = colour, kind
        row[PLACE] = kind * 4099 + y // grain * SIZE + x // grain
        row[AFTER], row[OFFSET] = kind * 65537 + change, offset * 128 + colour
        row[NEAR] = _colours_near(blocks, y, x, 1) * 128 + colour
        row[AROUND] = _colours_near(blocks, y, x, 2) * 128 + colour
        for feature in range(FEATURES):
            row[feature] = ((row[feature] * 8 + feature) * 0x2545F4914F6CDD1D >> 40) & (SLOTS - 1)
    return cells, features


@kernel
def _summary(grid: Grid, before: Grid) -> tuple[Column, int, int, int]:
    """The colours in each block; the colours that appeared; and the middle of the rarest one."""
    blocks = np.zeros((SIZE // BLOCK, SIZE // BLOCK), np.int64)
    cells, appeared, ys, xs = np.zeros((4, 16), np.int64)
    for y in range(SIZE):
        for x in range(SIZE):
            colour = grid[y, x] & 15
            blocks[y // BLOCK, x // BLOCK] |= 1 << colour
            cells[colour] += 1
            if grid[y, x] != before[y, x]:
                appeared[colour] += 1
                ys[colour] += y
                xs[colour] += x
    change, rarest = 0, 0
    for colour in range(16):
        if appeared[colour]:
            rarest = colour if not change or cells[colour] < cells[rarest] else rarest
            change |= 1 << colour
    count = max(appeared[rarest], 1)
    return blocks, change, ys[rarest] // count, xs[rarest] // count


@kernel
def _colours_near(blocks: Column, y: int, x: int, reach: int) -> int:
    near = 0
    for row in range(max(0, y // BLOCK - reach), min(len(blocks), y // BLOCK + reach + 1)):
        for column in range(max(0, x // BLOCK - reach), min(len(blocks), x // BLOCK + reach + 1)):
            near |= blocks[row, column]
    return near


@kernel
def _beside_changes(grid: Grid, before: Grid, labels: NDArray[np.int16], things: int) -> Column:
    """The cells next to each small patch that has just changed."""
    low, high = np.full((things, 2), SIZE), np.full((things, 2), -1)
    for y in range(SIZE):
        for x in range(SIZE):
            i = int(labels[y, x])
            if i >= 0 and grid[y, x] != before[y, x]:
                low[i, 0], low[i, 1] = min(low[i, 0], y), min(low[i, 1], x)
                high[i, 0], high[i, 1] = y, max(high[i, 1], x)
    cells, count = np.empty(4 * MOST_PATCHES, np.int64), 0
    for i in np.flatnonzero(high[:, 0] >= 0)[:MOST_PATCHES]:
        bottom, right, size = high[i, 0], high[i, 1], high[i, 0] - low[i, 0] + 1
        if size == right - low[i, 1] + 1:  # Only a square can be a cell of the game's grid.
            for dy, dx in ((-size, 0), (size, 0), (0, -size), (0, size)):
                y, x = bottom + dy, right + dx
                if min(y, x) >= 0 and max(y, x) < SIZE and labels[y, x] not in (i, -1):
                    cells[count] = y * SIZE + x
                    count += 1
    return cells[:count]


@kernel
def _on_ground(labels: NDArray[np.int16], area: Column, shift: int) -> Column:
    """A lattice over the large objects."""
    cells, count = np.empty((SIZE // GROUND_STRIDE + 1) ** 2, np.int64), 0
    for y in range(shift // GROUND_STRIDE, SIZE, GROUND_STRIDE):
        for x in range(shift % GROUND_STRIDE, SIZE, GROUND_STRIDE):
            if labels[y, x] >= 0 and area[labels[y, x]] >= GROUND_AREA:
                cells[count] = y * SIZE + x
                count += 1
    return cells[:count]
