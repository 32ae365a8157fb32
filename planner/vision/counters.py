"""Learns from play which cells are step counters, so that a state's hash can leave them out.

A counter is a thin bar whose cells change one after another, always from the same end, and do
not change back except when the whole bar is refilled.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from planner.actions import SIZE, Grid

type Mask = NDArray[np.bool_]
type Times = NDArray[np.int32]

NEVER = 1 << 30
MIN_TICKS = 3
MIN_LENGTH = 8
MAX_THICKNESS = 4
MAX_GAP = 3
"""The widest gap between the pips of a dotted bar."""
EMPTY_VOTE = 0.4
"""Missing a bar is likelier than imagining one."""
REFILL = 10
"""So many cells of one line turning back at once may be a refill."""


class CounterMask:
    """Call `restart` with the level's first frame, then `watch` with each frame that follows."""

    def __init__(self, start: Grid) -> None:
        self._start = start
        self._plays: list[Times] = []
        """Per play, the step at which each cell first changed."""
        self._lengths: list[int] = []
        self._wavered = np.zeros((2, SIZE, SIZE), np.int32)
        """How often a cell turned back other than by a refill of its row, and of its column."""
        self.restart()

    def restart(self) -> None:
        """A new play begins at the level's first frame."""
        self._last = self._start
        self._lengths.append(0)
        self._plays.append(np.full((SIZE, SIZE), NEVER, np.int32))

    def watch(self, grid: Grid) -> None:
        changed = grid != self._last
        self._last = grid
        self._lengths[-1] += 1
        first = self._plays[-1]
        back = changed & (grid == self._start)
        first[changed & (first == NEVER)] = self._lengths[-1]
        if back.any():
            away = changed & ~back
            for wavered, axis in zip(self._wavered, (1, 0), strict=True):
                # A thing that moves along the line leaves some cells as it enters others.
                gain = back.sum(axis, keepdims=True) - 2 * away.sum(axis, keepdims=True)
                wavered += back & (gain < REFILL)

    def cells(self) -> Mask:
        """The counters seen so far, shape (64, 64)."""
        longest = max(self._lengths)
        plays = np.array(self._plays)[np.array(self._lengths) * 3 >= longest]
        rows = _bars(self._start, plays, self._wavered[0])
        columns = _bars(self._start.T, plays.transpose(0, 2, 1), self._wavered[1].T)
        return np.ascontiguousarray(rows | columns.T)


class MaskPoll:
    """One look at a level may miss a bar or imagine one, so all looks at a game vote."""

    def __init__(self) -> None:
        self._votes: list[tuple[Grid, Mask]] = []

    def vote(self, start: Grid, mask: Mask) -> Mask:
        """The mask most often found, of those whose cells looked as they do in `start`."""
        self._votes.append((start, mask))
        fitting = [cells for grid, cells in self._votes if (grid == start)[cells].all()]

        def support(cells: Mask) -> float:
            same = sum(np.array_equal(cells, other) for other in fitting)
            return same if cells.any() else same * EMPTY_VOTE

        return max(fitting, key=support)


def _bars(start: Grid, plays: Times, wavered: Times) -> Mask:
    """The bars that lie along rows."""
    bars = np.zeros((SIZE, SIZE), np.bool_)
    ticked = (plays < NEVER).any(axis=0)
    for y in np.flatnonzero(ticked.sum(axis=1) >= MIN_TICKS):
        for run in _runs(start[y], ticked[y]):
            steady = wavered[y, run].sum() * 8 <= (plays[:, y, run] < NEVER).sum()
            if steady and _ticks_in_order(plays[:, y, run]) and _ticks_evenly(plays[:, y, run]):
                bars[y, run] = True
    thick = np.ones((SIZE - MAX_THICKNESS, SIZE), np.bool_)
    for shift in range(MAX_THICKNESS + 1):
        thick &= bars[shift : SIZE - MAX_THICKNESS + shift]
    for shift in range(MAX_THICKNESS + 1):
        bars[shift : SIZE - MAX_THICKNESS + shift] &= ~thick
    return bars


def _runs(colours: Grid, ticked: Mask) -> Iterator[NDArray[np.intp]]:
    """The long stretches of one colour in a row, solid or dotted, of which a part has changed."""
    for colour in np.unique(colours[ticked]):
        cells = np.flatnonzero(colours == colour)
        for run in np.split(cells, np.flatnonzero(np.diff(cells) > MAX_GAP + 1) + 1):
            if run[-1] - run[0] + 1 >= MIN_LENGTH and ticked[run].sum() >= MIN_TICKS:
                yield run


def _ticks_in_order(times: Times) -> bool:
    """Whether cells, shape (plays, length), change from one end on in every play."""
    changed = np.flatnonzero((times < NEVER).any(axis=0))
    times = times[:, changed[0] : changed[-1] + 1]
    gaps = np.diff(times, axis=1)
    return bool((gaps >= 0).all() or (gaps <= 0).all())


def _ticks_evenly(times: Times) -> bool:
    """Whether most plays tick several times, by about as many cells each time."""
    plays = [np.unique(play[play < NEVER], return_counts=True)[1] for play in times]
    ticking = [sizes for sizes in plays if len(sizes) >= MIN_TICKS]
    even = all(sizes[:-1].max() <= sizes[:-1].min() + 1 for sizes in ticking)
    return even and len(ticking) * 2 >= len(plays)
