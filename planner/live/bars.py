"""Keeps a `CounterMask` up to date during one play, where no frames can be had in advance."""

import numpy as np

from planner.actions import SIZE, Grid
from planner.vision.counters import CounterMask, Mask

RIM = 3
"""So many lines along each edge are where step bars are expected."""
LONG_BAR = 24
LONGEST_TICK = 6
LOOKS = 4, 9, 14, 24, 48, 128
"""The steps of a level after which the counters are asked for."""
EMPTY = 0.1
"""A bar with no more than this share left has run out."""


class Bars:
    """Finds the step bars while playing. What it has masked stays masked for the game."""

    def __init__(self) -> None:
        self.mask: Mask = np.zeros((SIZE, SIZE), np.bool_)
        self._proven = False
        """Whether the mask holds more than what was taken on trust."""

    def begin_level(self, start: Grid) -> None:
        self._counters = CounterMask(start)
        self._start = self._last = start
        self._steps = self._most_spent = self._most_survived = 0

    def restart(self) -> None:
        self._counters.restart()
        self._last = self._start

    def watch(self, grid: Grid) -> bool:
        """Take in the next frame of an attempt. True if the mask grew."""
        self._steps += 1
        self._most_survived = max(self._most_survived, self.spent(grid))
        if self._steps > LOOKS[-1]:
            return False
        self._counters.watch(grid)
        found = self.mask if self.mask.any() else _rim_ticks(grid != self._last)
        if self._steps in LOOKS:
            bars = self._counters.cells()
            self._proven |= bool(_along_rim(bars).any()) or self.spent(grid) > LONGEST_TICK
            # After so few steps, anything that grows steadily looks like a bar.
            inland = self._steps > LOOKS[1] and not self._proven
            found = found | _along_rim(bars) | (bars & inland)
            self._proven |= inland and bool(bars.any())
        self._last = grid
        grew = bool((found & ~self.mask).any())
        self.mask = self.mask | found
        return grew

    def ran_out(self, grid: Grid) -> bool:
        """Whether a death on `grid` came from the step budget. Call it once for each death."""
        spent, longest = self.spent(grid), self._most_spent
        self._most_spent = max(longest, spent)
        if not spent:
            return False
        colour = np.bincount(self._start[(grid != self._start) & self.mask]).argmax()
        left = np.count_nonzero(grid[self.mask] == colour)
        # A bar may share its colour with what lies beside it. Then its end shows only by recurring.
        recurs = spent == longest >= max(LONG_BAR, self._most_survived)
        return bool(left <= EMPTY * spent) or recurs

    def spent(self, grid: Grid) -> int:
        """How many cells of the bars differ from the level's first frame."""
        return int(np.count_nonzero((grid != self._start) & self.mask))


def _rim_ticks(changed: Mask) -> Mask:
    """Proof of a bar takes several ticks, so a lone small change at an edge is taken on trust."""
    ticks = np.zeros_like(changed)
    for turns in range(4):
        lines = np.rot90(changed, turns)
        at = lines[:RIM].any(axis=0)
        if 0 < at.sum() <= LONGEST_TICK and not lines[RIM, at].any():
            np.rot90(ticks, turns)[:RIM][lines[:RIM].any(axis=1)] = True
    return ticks


def _along_rim(bars: Mask) -> Mask:
    """The bars near an edge, each as a whole line, which takes in the lives shown beside it."""
    wide = np.zeros_like(bars)
    for turns in range(4):
        np.rot90(wide, turns)[:RIM][np.rot90(bars, turns)[:RIM].sum(axis=1) > 2 * RIM] = True
    return wide
