"""Guesses at what a level wants, each a measure to bring down, and which of them to follow now."""

import numpy as np
from numba import njit

from planner.live.hunches import SLOTS, Floats
from planner.live.scene import Scene
from planner.vision.objects import Column

NOVELTY, GATHER_ALL = 0, 1
GATHER, FEWER, MORE = (slice(2 + 16 * i, 18 + 16 * i) for i in range(3))
"""Per colour: how far apart its objects are, its cells, and its cells negated."""
MEASURES = MORE.stop
MOST_GATHERED = 24
LARGEST_GATHERED = 80


class Leads:
    def __init__(self) -> None:
        self._faith = np.ones(MEASURES)
        self._faith[[NOVELTY, GATHER_ALL]] = 12, 5
        self._faith[GATHER] = [1.5] * 6 + [4] * 10
        self.begin_level()

    def begin_level(self) -> None:
        self._values = np.zeros((256, MEASURES))
        self._count = 0
        self._drift = np.zeros((SLOTS, MEASURES), np.float32)
        """What each action last did to each measure."""
        self._best = np.full(MEASURES, np.inf)
        self._moved, self._moves = np.zeros((2, MEASURES))
        self._rigid = np.zeros(16)
        """Per colour, how often its objects moved and kept their cells, less how often not."""
        self._pieces: Floats = np.zeros(16)
        self._idle = np.zeros(MEASURES)
        """Actions spent on each lead since it last set a record."""
        self._seen = np.zeros(SLOTS, np.int32)
        self.current, self._patience = NOVELTY, 0.0

    def add(self, scene: Scene) -> bool:
        """Measure a new place. True if it shows an object where none like it has been."""
        things = scene.things
        values = np.zeros(MEASURES)
        values[GATHER] = _spreads(
            things.colour, things.area, things.left + things.right, things.top + things.bottom
        )
        values[GATHER_ALL] = values[GATHER] @ self._pieces
        values[FEWER], values[MORE] = scene.counts[:16], -scene.counts[:16]
        facts = (things.kind * 4099 + things.y * 64 + things.x) % SLOTS
        self._seen[facts] += 1
        rarest = self._seen[facts].min(initial=1 << 20)
        values[NOVELTY] = 0.4 * np.log2(rarest)
        if self._count == len(self._values):
            self._values = np.concatenate((self._values, self._values))
        self._values[self._count] = values
        record = (values < self._best) & (self._count > 0)
        self._count += 1
        self._best = np.minimum(self._best, values)
        if record[self.current]:
            self._patience = max(self._patience, self._allowance(self.current))
            self._idle[self.current] *= 0.5
        return bool(rarest == 1)

    def moved(self, name: int, source: int, target: int) -> None:
        change = self._values[target] - self._values[source]
        change[NOVELTY] = 0
        self._rigid += (change[GATHER] != 0) * np.where(change[FEWER] == 0, 1, -0.7)
        pieces = ((self._rigid > 0) & (self._faith[GATHER] > 2)).astype(np.float64)
        if (pieces != self._pieces).any():
            self._pieces = pieces
            self._values[:, GATHER_ALL] = self._values[:, GATHER] @ pieces
            self._best[GATHER_ALL] = self._values[: self._count, GATHER_ALL].min()
            change[GATHER_ALL] = change[GATHER] @ pieces
        self._drift[name] = change
        self._moved += np.abs(change)
        self._moves += change != 0

    def won_from(self, place: int) -> None:
        """Trust the measures that had fallen, and were at their lowest just before the win."""
        near = self._values[place] <= self._best + self._moved / np.maximum(self._moves, 1) * 0.5
        fallen = self._values[place] < self._values[0]
        self._faith[near & fallen] *= 2

    def spend(self, actions: int) -> None:
        self._idle[self.current] += actions
        self._patience -= actions

    def reconsider(self) -> None:
        if self._patience > 0 and self.current != NOVELTY:
            return
        claim = self._faith / (self._idle + 6) * (self._moves > 0)
        claim[GATHER] *= np.where(self._rigid > 0, 1, 0.4)
        claim[GATHER_ALL] *= self._pieces.any()
        claim[NOVELTY] = self._faith[NOVELTY] / (self._idle[NOVELTY] + 24)
        if self._patience <= 0 or self._idle[claim.argmax()] == 0:
            self.current = int(claim.argmax())
            self._patience = self._allowance(self.current)

    def lags(self) -> Floats:
        """For each place, how many typical steps it is behind the best on the current lead."""
        values = self._values[: self._count, self.current]
        return np.asarray((values - self._best[self.current]) / self._step())

    def drifts(self, names: Column) -> Floats:
        """How many such steps each action is expected to add."""
        drifts = self._drift[names, self.current] / self._step()
        return np.asarray(np.minimum(np.maximum(drifts, -1), 1))

    def _step(self) -> float:
        lead = self.current
        return float(self._moved[lead] / self._moves[lead]) if self._moves[lead] else 1.0

    def _allowance(self, lead: int) -> float:
        return float(6 + self._faith[lead] + self._idle[lead] / 2)


@njit(cache=True)
def _spreads(colour: Column, area: Column, x: Column, y: Column) -> Floats:
    """Per colour, the length of a spanning tree over its objects. Closing a last gap counts most.

    A piece and the mark where it belongs tend to share a colour.
    """
    spreads = np.zeros(16)
    for wanted in range(16):
        own = np.flatnonzero((colour == wanted) & (area <= LARGEST_GATHERED))
        if not 1 < len(own) <= MOST_GATHERED:
            continue
        gaps = np.full(len(own), np.inf)
        outside = np.ones(len(own), np.bool_)
        newest = 0
        for _ in range(len(own) - 1):
            outside[newest] = False
            to_newest = np.abs(x[own] - x[own[newest]]) + np.abs(y[own] - y[own[newest]])
            gaps = np.where(outside, np.minimum(gaps, to_newest), np.inf)
            newest = int(gaps.argmin())
            spreads[wanted] += round(8 * gaps[newest] ** 0.6)
    return spreads
