"""Some plays of a level, with the frame and the memory after each action."""

import functools
import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from planner.actions import Action, Grid, Observation, Route
from planner.engine.sensing.sensor import MOST_VARIABLES, Flags, Ints, Sensor, Values
from planner.vision.counters import Mask
from planner.worlds.protocol import goes_on

FACTORS = np.random.default_rng(0).integers(2**62, size=MOST_VARIABLES) | 1


class Samples:
    """A tree of states. Sample 0 is the level's start, and every other has one before it."""

    def __init__(self, sensor: Sensor, cost: Callable[[], int]) -> None:
        """`cost` is that of the win check where the stage stands."""
        self.sensor, self.stage, self.cost = sensor, sensor.stage, cost
        self.stage.restart()
        self.snapshots, self.actions = [self.stage.save()], [Action(0)]
        self._befores, self.grids = [0], [self.stage.start.grid]
        self.varying: Mask = np.zeros_like(self.grids[0], np.bool_)
        """The cells that are not the same in all frames."""
        self._readings = [sensor.read()]
        self._costs: dict[int, int] = {}
        self._next: dict[tuple[int, Action], int] = {}

    def __len__(self) -> int:
        return len(self.actions)

    def add(self, plays: Iterable[Route], starts: Iterable[int] = (0,)) -> None:
        for at, play in itertools.product(starts, plays):
            for action in play:
                if (at, action) not in self._next:
                    self._next[at, action] = self._take(at, action)
                if not (at := self._next[at, action]):
                    break
        self.before: Ints = np.array(self._befores)

    def goes_on(self, seen: Observation) -> bool:
        return goes_on(self.stage, seen)

    def values(self) -> Values:
        """A row for each sample, and a column for each variable found so far."""
        return self._values(len(self), self.sensor.memory.count)

    def ids(self) -> Ints:
        """Of the action that led to each sample."""
        return np.array([action.id for action in self.actions])

    def looks(self, mask: Mask) -> Ints:
        """A number for each sample, which is the same for those that look alike."""
        return self._looks(len(self), mask.tobytes())

    def colours(self, among: Flags, cells: Mask) -> Grid:
        """A row for each chosen sample, and a column for each chosen cell."""
        places, chosen = np.flatnonzero(cells), itertools.compress(self.grids, among.tolist())
        return np.array([grid.take(places) for grid in chosen])

    def cost_of(self, sample: int) -> int:
        """It may move the stage."""
        if sample not in self._costs:
            self.stage.load(self.snapshots[sample])
            self._costs[sample] = self.cost()
        return self._costs[sample]

    def after(self, events: Flags) -> Flags:
        """The samples at which, or after which, one of the events has happened."""
        found = events.copy()
        while (spread := found[self.before] & ~found).any():
            found |= spread
        return found

    def line_to(self, sample: int) -> list[int]:
        """The samples on the way from the start, both included."""
        line = [sample]
        while line[-1]:
            line.append(self._befores[line[-1]])
        return line[::-1]

    def long_lines(self, among: Flags, count: int) -> list[list[int]]:
        """Of plays that are spread over all."""
        is_last = among.copy()
        is_last[self.before[among]] = False
        lines = sorted(map(self.line_to, np.flatnonzero(is_last).tolist()), key=len, reverse=True)
        return lines[: 3 * count : 3] if len(lines) >= 3 * count else lines[:count]

    @functools.lru_cache(maxsize=1)  # noqa: B019
    def _values(self, rows: int, columns: int) -> Values:
        return self.sensor.values(self._readings)

    @functools.lru_cache(maxsize=2)  # noqa: B019
    def _looks(self, rows: int, mask: bytes) -> Ints:
        shown = np.frombuffer(mask, np.int8) - 1
        hashes = [xxh3_64_intdigest(grid.ravel() & shown) for grid in self.grids]
        return np.unique(np.array(hashes, np.uint64), return_inverse=True)[1]

    def _take(self, at: int, action: Action) -> int:
        if not self.goes_on(seen := self.sensor.step(self.snapshots[at], action, {})):
            return 0
        self._befores.append(at)
        self.grids.append(seen.grid)
        self.varying |= seen.grid != self.grids[0]
        self._readings.append(self.sensor.read())
        self.actions.append(action)
        self.snapshots.append(self.stage.save())
        return len(self) - 1


def numbered(rows: NDArray[Any]) -> Ints:
    """The same number for equal rows, from 0."""
    rows = rows.astype(np.int64, copy=False)
    return np.unique((rows ^ rows >> 29) @ FACTORS[: rows.shape[1]], return_inverse=True)[1]


def never_returns(series: NDArray[Any]) -> Flags:
    """By column: whether it changes, and never to a value that it has had before."""
    changes = np.count_nonzero(np.diff(series, axis=0), axis=0)
    values = 1 + np.count_nonzero(np.diff(np.sort(series, axis=0), axis=0), axis=0)
    found: Flags = (changes > 0) & (values == changes + 1)
    return found


def varies_within(groups: Ints, columns: NDArray[Any]) -> Flags:
    """By column: whether it differs between two rows of one group."""
    found: Flags = _apart(groups, columns).any(axis=0)
    return found


def share_apart(groups: Ints, columns: NDArray[Any]) -> NDArray[np.float64]:
    """By column: the share of the rows that differ from the first of their group."""
    found: NDArray[np.float64] = _apart(groups, columns).mean(axis=0)
    return found


def _apart(groups: Ints, columns: NDArray[Any]) -> Flags:
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    found: Flags = columns != columns[first[group]]
    return found
