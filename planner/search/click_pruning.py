"""Decides which of a frame's clicks are worth a step."""

from collections.abc import Iterator

import numpy as np

from planner.actions import Grid
from planner.vision.clicks import CLICKS, SURE, ClickRanker, Spot
from planner.vision.counters import Mask

CAUTION = 0.1
"""Low, so that a few clicks that did nothing rule out their like."""
STEEPNESS = 5
"""Below `SURE`, the odds of a try fall with this power of the click's chance."""
WIDENING = 3.0
"""Each widening of the search multiplies every chance by this."""


class ClickPruning:
    def __init__(self, mask: Mask, seed: int) -> None:
        self._ranker = ClickRanker(mask, seed, CAUTION)
        self.learn = self._ranker.learn
        self.seed(seed)

    def seed(self, seed: int) -> None:
        self._ranker.seed(seed)
        self._random = np.random.default_rng(seed)

    def spots(self, grid: Grid, before: Grid, breadth: int) -> Iterator[Spot]:
        """Best first. Each is judged again in its turn, by what those before it have shown."""
        cells, features = self._ranker.candidates(grid, before)
        chances = self._ranker.chances(features)
        bars = SURE * self._random.random(len(cells)) ** (1 / STEEPNESS) / WIDENING**breadth
        drawn = np.flatnonzero(chances > bars)
        # Of two clicks with one effect the first gets the credit, so objects precede the ground.
        for i in drawn[np.argsort(-chances[drawn].round(1), kind="stable")].tolist():
            if self._ranker.chances(features[i : i + 1])[0] > bars[i]:
                yield Spot(CLICKS[cells[i]], features[i])
