"""Finds the ints that count steps and lives, and the cells that show them, by setting them.

A *clock* moves one way in most steps, and the win check does not ask for it. Winding all clocks on
shows their bar, and where the steps run out. A *life* is a count whose last step ends the game, and
whose other steps start the level again.
"""

from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_dilation, label, mean

from planner.actions import SIZE, Grid, Observation, Status
from planner.engine.sensing.samples import (
    Samples,
    never_returns,
    numbered,
    share_apart,
    varies_within,
)
from planner.engine.sensing.sensor import NO_NUMBER, Flags, Ints
from planner.vision.counters import Mask

LEAST_TICKS, ONE_WAY = 0.25, 0.9
"""The share of the steps in which a clock changes, and of its changes that go the same way."""
MOST_CLOCKS, MOST_LIVES, LONGEST_BUDGET = 10, 12, 3000
SHORTEST_WINDING, MOST_WINDINGS, FEW_WINDINGS = 130, 200, 6
SAMPLES_TRIED, LEAST_ROUNDS, LONGEST_ROUND = 4, 3, 32
LARGEST_BAR = 900
"""If the clocks change more cells, the game shows that the steps have run out."""
MOST_RECOLOURS = 3
"""A cell of a bar may come back to a colour, as when a mark passes it, but not often."""
MOST_STRAYS = 0.15
"""The share of a clock's cells that may show other things too."""


class Counters(NamedTuple):
    clocks: list[int]
    shown: list[int]
    """The variables that follow the clocks, such as a bar's sprite."""
    mask: Mask
    budget: tuple[int, int]
    """The clock that ends an attempt, or 0, and how far it has moved by then."""
    life: tuple[int, int]
    """The count of lives, or 0, and what a loss adds to it."""
    alive: Flags
    """The samples before any loss of a life."""


def find_counters(samples: Samples, guess: Mask) -> Counters:
    """`guess` is the mask by the frames alone."""
    return _Finder(samples).find(guess)


class _Finder:
    def __init__(self, samples: Samples) -> None:
        self._samples, self._sensor, self._cost = samples, samples.sensor, samples.cost
        self._numbers = samples.values().numbers
        self._moves = self._numbers - self._numbers[samples.before]

    def find(self, guess: Mask) -> Counters:
        samples, life = self._samples, self._life_in_samples()
        alive = ~samples.after(self._moves[:, life[0]] != 0)
        ticks = self._ticks(alive, ONE_WAY)
        ticks = {c: tick for c, tick in ticks.items() if self._is_clock(c, life[0], alive)}
        mask, shown, budget = np.zeros((SIZE, SIZE), np.bool_), list[int](), (0, 0)
        if ticks:
            at, limit = self._sample_and_limit(ticks, alive)
            span = SHORTEST_WINDING if limit is None else limit
            mask, shown = self._wind(at, ticks, span, MOST_WINDINGS)
            for other in self._late_samples(next(iter(ticks)), alive):  # Something may cover a bar.
                mask |= self._wind(other, ticks, span, FEW_WINDINGS)[0] & binary_dilation(
                    mask, iterations=8
                )
            times = numbered(self._numbers[alive][:, list(ticks)])
            mask = _without_playfield(mask, guess, times, samples.colours(alive, mask))
            strays = share_apart(times, samples.values().hashes[alive])
            shown = [each for each in shown if each >= len(strays) or strays[each] < MOST_STRAYS]
            last = {} if limit is None else _wound(ticks, limit)
            budget = self._budget(at, last)
            life = life if life[0] or not last else self._life_at(at, last)
        if not mask.any() and any(self._tells_time(guess, c, alive) for c in ticks):
            mask = guess
        return Counters(list(ticks), shown, mask, budget, life, alive)

    def _again(self, sample: int, writes: Mapping[int, int], times: int = 1) -> Observation:
        """The step that led to a sample. Some games lose a life only in the step after."""
        samples, action = self._samples, self._samples.actions[sample]
        return self._sensor.step(samples.snapshots[samples.before[sample]], action, writes, times)

    def _numbers_now(self) -> Ints:
        found: Ints = self._sensor.values([self._sensor.read()]).numbers[0]
        return found

    def _ticks(self, among: Flags, one_way: float) -> dict[int, int]:
        """The ints that may be clocks, each with its usual change."""
        moves = self._moves[among]
        counts = np.count_nonzero(moves, axis=0)
        same_way = np.maximum((moves > 0).sum(axis=0), (moves < 0).sum(axis=0))
        found = np.flatnonzero((counts > LEAST_TICKS * len(moves)) & (same_way >= one_way * counts))
        return {
            int(c): int(np.quantile(moves[moves[:, c] != 0, c], 0.5, method="lower"))
            for c in [c for c in found.tolist() if not self._goes_round(c, among)][:MOST_CLOCKS]
        }

    def _goes_round(self, variable: int, among: Flags) -> bool:
        """Whether it often jumps back, and only from its end, as a car on a road does."""
        moves, values = self._moves[among, variable], self._numbers[among, variable]
        tick = np.median(moves[moves != 0])
        befores, is_back = (values - moves) / tick, moves * tick < 0
        if is_back.sum() < LEAST_ROUNDS or np.ptp(befores) > LONGEST_ROUND:
            return False
        return bool(befores[is_back].min() >= befores.max() - 1)

    def _is_clock(self, clock: int, life: int, alive: Flags) -> bool:
        """Setting it back must leave the win check alone, and change only cells that tell time."""
        for sample in self._late_samples(clock, alive):
            usual, cost = self._again(sample, {}).grid, self._cost()
            seen = self._again(sample, {clock: 0})
            # At another time a hazard may strike, and that says nothing about the clock.
            if self._samples.goes_on(seen) and not self._numbers_now()[life]:
                strays = self._strays(seen.grid != usual, clock, sample, alive)
                if self._cost() != cost or strays > MOST_STRAYS:
                    return False
        return True

    def _tells_time(self, cells: Mask, clock: int, alive: Flags) -> bool:
        late = self._late_samples(clock, alive)
        return all(self._strays(cells, clock, each, alive) < MOST_STRAYS / 10 for each in late)

    def _late_samples(self, clock: int, alive: Flags) -> list[int]:
        times = np.abs(self._numbers[:, clock]) * alive * (self._moves[:, clock] != 0)
        late = np.argsort(times, kind="stable")[-np.count_nonzero(times) :]
        return [int(late[len(late) * share // 10]) for share in (5, 7, 9)]

    def _strays(self, cells: Mask, clock: int, sample: int, alive: Flags) -> float:
        """The share of the cells that look otherwise in other samples at the same time."""
        grids, times = self._samples.grids, self._numbers[:, clock]
        peers = self._samples.colours(alive & (times == times[sample]), cells)
        return float((peers != grids[sample][cells]).mean()) if cells.any() else 0.0

    def _sample_and_limit(self, ticks: dict[int, int], alive: Flags) -> tuple[int, int | None]:
        """A step to try the clocks on. One that is near a hazard may end an attempt at any time."""
        counts = np.count_nonzero(self._moves[:, list(ticks)], axis=1) * alive
        ticking = np.flatnonzero(counts == counts.max())
        latest = min(np.max(self._numbers[alive, c] // tick) for c, tick in ticks.items())
        for at in ticking[:: 1 + len(ticking) // SAMPLES_TRIED].tolist():
            if (limit := self._limit(at, ticks)) is not None and limit >= latest:
                return at, limit
        return int(ticking[0]), None

    def _limit(self, at: int, ticks: dict[int, int]) -> int | None:
        """The time at which the steps run out, if they do."""
        first = self._sensor.variables["first_number"]
        zeros = [int(first[c]) // -tick for c, tick in ticks.items() if tick < 0 and first[c] > 2]
        for longest in [*sorted(zeros), LONGEST_BUDGET]:
            for time in longest - 1, longest:  # A game may only ask whether a count is 0.
                if self._ends(at, _wound(ticks, time)):
                    return (
                        bisect_left(
                            range(time), True, key=lambda t: self._ends(at, _wound(ticks, t))
                        )
                        + 1
                    )
        return None

    def _wind(
        self, at: int, ticks: dict[int, int], limit: int, count: int
    ) -> tuple[Mask, list[int]]:
        """The cells and the variables that follow the clocks."""
        grids, readings = list[Grid](), []
        for time in sorted({*range(0, limit, 1 + limit // count), max(limit - 1, 0)}):
            seen = self._again(at, _wound(ticks, time))
            if not self._samples.goes_on(seen) or _is_screen(seen.grid, self._samples.grids[at]):
                break
            grids.append(seen.grid)
            readings.append(self._sensor.read())
        if not grids:
            return np.zeros((SIZE, SIZE), np.bool_), []
        series, mask = np.array(grids), np.zeros((SIZE, SIZE), np.bool_)
        changed = (series != series[0]).any(axis=0)
        is_passed = np.count_nonzero(np.diff(series[:, changed], axis=0), axis=0) <= MOST_RECOLOURS
        mask[changed] = never_returns(series[:, changed]) | is_passed
        shown = never_returns(self._sensor.values(readings).hashes)
        return mask, np.flatnonzero(shown).tolist()

    def _ends(self, at: int, writes: Mapping[int, int]) -> bool:
        """Whether two steps end the attempt: by a loss, by a screen, or by starting it again."""
        seen = self._again(at, writes, times=2)
        if not self._samples.goes_on(seen):
            return self._samples.goes_on(self._again(at, {}, times=2))
        if _is_screen(seen.grid, self._samples.grids[at]):
            return not _is_screen(self._again(at, {}, times=2).grid, self._samples.grids[at])
        now = self._numbers_now()
        return any(abs(now[clock]) < abs(time) / 2 - 1 for clock, time in writes.items())

    def _budget(self, at: int, last: dict[int, int]) -> tuple[int, int]:
        variables = self._sensor.variables
        roots = [clock for clock in last if variables["place"][clock] and last[clock]]
        for clock in roots:
            if self._ends(at, {clock: last[clock]}):
                return clock, last[clock]
        return (roots[-1], last[roots[-1]]) if roots else (0, 0)

    def _life_in_samples(self) -> tuple[int, int]:
        moves, grids, before = self._moves, self._samples.grids, self._samples.before
        clocks = list(self._ticks(np.ones(len(moves), np.bool_), 0.75))
        counts = np.count_nonzero(moves, axis=0)
        is_steady = (
            (counts > 0) & (np.abs(moves.sum(axis=0)) == counts) & (np.abs(moves) <= 1).all(0)
        )
        for life in np.flatnonzero(is_steady & (counts < LEAST_TICKS * len(moves))).tolist():
            lost = np.flatnonzero(moves[:, life])
            times = [np.abs(self._numbers[at][:, clocks]) for at in (before[lost], lost)]
            frames = [[grids[each] for each in at] for at in (before[lost], lost)]
            gaps = [np.count_nonzero(each != grids[0]) for each in frames]
            starts_again = (times[1] < times[0] / 4).any() or gaps[1] < gaps[0] / 4
            is_walker = counts > LEAST_TICKS / 2 * len(moves)
            usual = np.abs(np.delete(moves, lost, axis=0)[:, is_walker]).max(axis=0, initial=0)
            starts_again |= (
                moves[lost[0], life] < 0 and (np.abs(moves[lost][:, is_walker]) > usual).any()
            )
            if starts_again and self._is_life(life, moves[lost[0], life], lost[0], {}):
                return life, int(moves[lost[0], life])
        return 0, 0

    def _life_at(self, at: int, last: dict[int, int]) -> tuple[int, int]:
        if not self._samples.goes_on(self._again(at, last, times=2)):
            return 0, 0
        moves = self._numbers_now()
        moves[: self._numbers.shape[1]] -= self._numbers[at]
        for life in np.flatnonzero(np.abs(moves) == 1).tolist():
            if life not in last and self._is_life(life, moves[life], at, last):
                return life, int(moves[life])
        return 0, 0

    def _is_life(self, life: int, loss: int, at: int, writes: dict[int, int]) -> bool:
        first, place = (
            int(self._sensor.variables[name][life]) for name in ("first_number", "place")
        )
        if (
            not place
            or first == NO_NUMBER
            or not (first == 0 if loss > 0 else 0 < first <= MOST_LIVES)
        ):
            return False
        lasts = [MOST_LIVES] if loss > 0 else [1 - first, -first]
        return any(
            self._again(at, {**writes, life: last}, times=2).status is Status.DEAD for last in lasts
        )


def _without_playfield(mask: Mask, guess: Mask, times: Ints, colours: Grid) -> Mask:
    """Time may change the board too. Its patches look otherwise in samples of the same time."""
    strays = np.zeros_like(mask)
    strays[mask] = varies_within(times, colours)
    patches, count = label(mask)
    shares = mean(strays & ~guess, patches, range(count + 1)) if count else np.zeros(1)
    found: Mask = mask & (guess | (shares[patches] <= MOST_STRAYS))
    return found


def _wound(ticks: Mapping[int, int], time: int) -> dict[int, int]:
    return {clock: tick * time for clock, tick in ticks.items()}


def _is_screen(grid: Grid, usual: Grid) -> bool:
    return int(np.count_nonzero(grid != usual)) > LARGEST_BAR
