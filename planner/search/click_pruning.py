"""Decides which of a frame's clicks are worth a step."""

from collections.abc import Iterator

import numpy as np

from planner.actions import Grid
from planner.vision.clicks import CLICKS, KIND, SLOTS, SURE, ClickRanker, Spot
from planner.vision.counters import Mask

CAUTION = 0.3
"""Low, so that a few clicks that did nothing rule out their like."""
STEEPNESS = 5
"""Below `SURE`, the odds of a try fall with this power of the click's chance."""
SPOT_CHECK = 0.15
"""On this share of frames, the kind of thing that was tried least is tried whatever its chance."""
WIDENING = 3.0
"""Each widening of the search multiplies every chance by this."""


class ClickPruning:
    def __init__(self, mask: Mask, seed: int) -> None:
        self._ranker = ClickRanker(mask, seed, CAUTION)
        self._tries = np.zeros(SLOTS, np.int32)
        self.seed(seed)

    def seed(self, seed: int) -> None:
        self._ranker.seed(seed)
        self._random = np.random.default_rng(seed)

    def learn(self, spot: Spot, useful: bool) -> None:
        self._ranker.learn(spot, useful)
        self._tries[spot.features[KIND]] += 1

    def spots(self, grid: Grid, before: Grid, breadth: int) -> Iterator[Spot]:
        """Best first. Each is judged again in its turn, by what those before it have shown."""
        cells, features = self._ranker.candidates(grid, before)
        chances = self._ranker.chances(features)
        bars = SURE * self._random.random(len(cells)) ** (1 / STEEPNESS) / WIDENING**breadth
        if len(cells) and self._random.random() < SPOT_CHECK:
            bars[(self._tries[features[:, KIND]] + self._random.random(len(cells))).argmin()] = 0
        drawn = np.flatnonzero(chances > bars)
        # Of two clicks with one effect the first gets the credit, so objects precede the ground.
        for i in drawn[np.argsort(-chances[drawn].round(1), kind="stable")].tolist():
            if self._ranker.chances(features[i : i + 1])[0] > bars[i]:
                yield Spot(CLICKS[cells[i]], features[i])
