"""Decides which variables make a state, by holding the samples' memory against their frames.

A variable that is the same wherever the masked frames are is *firm*, and counts. A *loose* one
counts if it explains why two samples looked or went on differently, or if it adds few states.
One that no sample has changed counts too, since what seldom happens mostly matters.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.actions import ARROW_IDS
from planner.engine.sensing.counters import Counters
from planner.engine.sensing.poses import LEAST_PACING, Walks, find_other_axis
from planner.engine.sensing.samples import Samples, never_returns, numbered, varies_within
from planner.engine.sensing.sensor import BOOKKEEPING, Flags, Ints, Role
from planner.worlds.native import pack_action

MOST_SPLIT = 1.2
"""Loose variables that explain nothing may multiply the states by this much together."""
LEAST_EVIDENCE, MOST_EXPLANATIONS = 0.25, 6
"""How much likelier a variable must be to differ where two samples went apart than elsewhere."""
RATED_PAIRS = 40
"""So many pairs that look alike are held against the win check, which may ask for a clock."""
LEAST_CONFLICTS, LEAST_RECORD = 4, 5
PERIODS = range(2, 13)
MOST_CONFUSED = 0.004
"""The share of the samples that may look unlike another with the same memory."""
HISTORY_LINES, LEAST_HISTORY, LEAST_STACK = 8, 3, 16
LEAST_PUSHES = 0.15, 0.6
"""The share of the steps that add to a stack of earlier states: if it is loose, and if not."""


class Roles(NamedTuple):
    roles: Ints
    periods: Ints
    trusts_memory: bool
    """Whether the variables that count tell apart all that the frames do."""
    hidden: Flags
    """The variables that explain why samples which look alike went on differently."""
    keys: Ints
    """By sample, a number for its state."""
    has_record: bool
    """Whether one of the hidden variables grows with the moves, so that every path is a state."""
    histories: Flags
    """The variables that only say how the game came to its state."""
    has_board: bool = True
    """Whether more is read than the pose and what is hidden."""


def assign_roles(samples: Samples, counters: Counters, painted: Flags, keeps_all: bool) -> Roles:
    """`painted` variables are not kept up. With `keeps_all`, all count but clocks and histories."""
    return _Assigner(samples, counters, painted).assign(keeps_all)


def without_board(found: Roles, roots: Ints) -> Roles:
    """For a key that goes by the frame, and reads no more of the memory than it must."""
    is_pose = found.roles == Role.POSE
    roles = np.where(np.isin(roots, roots[found.hidden | is_pose]), Role.IGNORED, Role.PRUNED)
    roles = np.select([is_pose, found.hidden], [Role.POSE, Role.SILENT], roles)
    return found._replace(roles=roles, trusts_memory=False, has_board=False)


class _Assigner:
    def __init__(self, samples: Samples, counters: Counters, painted: Flags) -> None:
        self._samples, self._counters, self._variables = samples, counters, samples.sensor.variables
        self._hashes, self._numbers, self._sizes = samples.values()
        self._alive = np.flatnonzero(counters.alive)
        self._looks = samples.looks(counters.mask)
        count = len(self._variables)
        self._barred = np.isin(samples.sensor.names(), BOOKKEEPING)
        self._barred[: len(painted)] |= painted
        self._barred[counters.life[0]] = True
        self._varied = self._hashes.any(axis=0)
        self._periods = np.zeros(count, np.int64)
        self._loose = varies_within(self._looks[self._alive], self._hashes[self._alive])
        self._timed = np.isin(np.arange(count), [*counters.clocks, *counters.shown])
        self._kept = ~(self._loose | self._timed | self._barred)
        self._has_record = False

    def assign(self, keeps_all: bool) -> Roles:
        alive, looks = self._alive, self._looks
        histories = self._histories()
        firm, self._kept = self._kept & ~(histories | self._barred), np.zeros_like(self._kept)
        self._explain_what_frames_hide()
        hidden, self._kept = self._kept, self._kept | firm
        self._keep_cheap(~(self._kept | self._timed | self._barred | histories), keeps_all)
        # What shows only now and then, as in the dark, is state however many states it makes.
        timeless = self._timeless_looks()
        self._explain(alive, np.zeros_like(alive), timeless[alive], ~(histories | self._timed))
        keys = self._keys()
        confused = _count(numbered(np.stack([keys, timeless], 1))[alive]) - _count(keys[alive])
        trusts_memory = confused <= MOST_CONFUSED * len(alive)
        # A clock that only explains the frames shows in some cell that the mask has missed.
        self._kept &= ~self._timed | hidden | (self._periods > 0)
        states = self._keys() if trusts_memory else numbered(np.stack([self._keys(), looks], 1))
        roles = self._roles(hidden)
        past = histories | self._barred
        return Roles(roles, self._periods, trusts_memory, hidden, states, self._has_record, past)

    def _timeless_looks(self) -> Ints:
        """Without the cells that follow the time and never come back, which a mask may miss."""
        samples, clocks, alive = self._samples, self._counters.clocks, self._alive
        if not clocks:
            return self._looks
        cells = samples.varying & ~self._counters.mask
        colours = samples.colours(self._counters.alive, cells)
        is_timed = ~varies_within(numbered(self._numbers[alive][:, clocks]), colours)
        order = np.argsort(np.abs(self._numbers[alive, clocks[0]]), kind="stable")
        is_timed[is_timed.copy()] = never_returns(colours[:, is_timed][order])
        cells[cells.copy()] = is_timed
        return samples.looks(self._counters.mask | cells) if cells.any() else self._looks

    def _explain_what_frames_hide(self) -> None:
        """Of samples that look alike, and yet go on differently or rate differently."""
        samples, looks, moved = self._samples, self._looks, self._alive[1:]
        actions = np.array([pack_action(samples.actions[each]) for each in moved.tolist()], int)
        before = samples.before[moved]
        settings = numbered(np.stack([looks[before], actions], 1))
        self._explain(before, settings, looks[moved])
        # What is hidden may in turn come from something hidden, as a replay from its recording.
        self._explain(before, settings, self._keys()[moved])
        rated = self._lookalikes()
        costs = np.array([samples.cost_of(sample) for sample in rated.tolist()], object)
        self._explain(rated, looks[rated], costs, welcome=True)

    def _lookalikes(self) -> Ints:
        """Some pairs of samples that look the same."""
        order = self._alive[np.argsort(self._looks[self._alive], kind="stable")]
        firsts = np.flatnonzero(np.diff(self._looks[order]) == 0)
        firsts = firsts[:: 1 + len(firsts) // RATED_PAIRS]
        return np.unique(order[np.concatenate([firsts, firsts + 1])])

    def _columns(self) -> Ints:
        columns, periodic = self._hashes, np.flatnonzero(self._periods)
        if len(periodic):
            columns = columns.copy()
            columns[:, periodic] = self._numbers[:, periodic] % self._periods[periodic]
        return columns

    def _keys(self, chosen: Flags | None = None) -> Ints:
        chosen = self._kept if chosen is None else chosen
        return numbered(self._columns()[:, chosen & self._varied])

    def _histories(self) -> Flags:
        """Loose variables that never take a value twice, and all behind a root that only grows."""
        roots, count = self._variables["root"], len(self._variables)
        sizes = np.zeros_like(self._sizes)
        np.add.at(sizes.T, roots, self._sizes.T)
        onward, grows, most = (
            np.ones(count, np.bool_),
            np.ones(count, np.bool_),
            np.zeros(count, int),
        )
        for line in self._samples.long_lines(self._counters.alive, HISTORY_LINES):
            changes = np.count_nonzero(np.diff(self._hashes[line], axis=0), axis=0)
            onward &= never_returns(self._hashes[line]) | (changes == 0)
            grows &= (np.diff(sizes[line], axis=0) < 0).sum(axis=0) <= len(line) / 10
            most = np.maximum(most, changes)
        histories = self._loose & onward & (most >= LEAST_HISTORY)
        varied = np.bincount(roots, self._varied, count)
        earlier = sizes[self._samples.before]
        has_room = 2 * earlier < sizes.max(axis=0)  # A stack may have a limit.
        pushes = (has_room & (sizes != earlier)).sum(axis=0) / np.maximum(has_room.sum(axis=0), 1)
        is_loose = np.bincount(roots, self._loose, count) > varied / 2
        is_copied = (varied > LEAST_HISTORY) & (pushes > np.where(is_loose, *LEAST_PUSHES))
        is_stack = grows & (sizes.max(axis=0) >= LEAST_STACK) & (is_loose | is_copied)
        self._barred |= (is_stack & is_copied)[roots]  # It is for undo.
        found: Flags = histories | is_stack[roots]
        return found

    def _explain(
        self, samples: Ints, settings: Ints, outcomes: Ints, welcome: Flags | bool = False
    ) -> None:
        """Keeps variables until equal states, in an equal setting, have equal outcomes.

        It counts less against a `welcome` one that it differs elsewhere too.
        """
        for _ in range(MOST_EXPLANATIONS):
            groups = numbered(np.stack([self._keys()[samples], settings], 1))
            order = np.argsort(groups, kind="stable")
            paired = groups[order[1:]] == groups[order[:-1]]
            one, other = order[1:][paired], order[:-1][paired]
            apart = outcomes[one] != outcomes[other]
            if not apart.any():
                return
            found = self._explanations(
                samples[one],
                samples[other],
                apart,
                np.where(welcome, 0.4, np.ones(len(self._kept))),
            )
            evidence, variable, period = max(found, default=(0, 0, 0), key=lambda each: each[0])
            if evidence < LEAST_EVIDENCE:
                return
            self._kept[variable], self._periods[variable] = True, period

    def _explanations(
        self, one: Ints, other: Ints, apart: Flags, costs: NDArray[np.float64]
    ) -> Iterator[tuple[float, int, int]]:
        """The best evidence for a variable that does not count yet, whole or modulo a period."""
        free = np.flatnonzero(~self._kept & ~self._barred)
        gaps = self._numbers[one][:, free] - self._numbers[other][:, free]
        differences = {0: self._hashes[one][:, free] != self._hashes[other][:, free]}
        differences |= {period: gaps % period != 0 for period in PERIODS}
        counts_up = self._counts_up(free)
        for period, differs in differences.items() if len(free) else ():
            # Each share is pulled toward the other's, so that a few pairs prove little.
            evidence = differs[apart].sum(axis=0) / (apart.sum() + 1)
            evidence -= costs[free] * (differs[~apart].sum(axis=0) + 1) / ((~apart).sum() + 1)
            if period:
                evidence -= ~counts_up + 0.01 * period
            if (
                apart.sum() < LEAST_CONFLICTS
            ):  # A clock's parity or a leftover fits a few by chance.
                is_common = differs[~apart].sum(axis=0) > 0.1 * len(apart)
                evidence -= self._timed[free] | bool(period) | is_common
            yield evidence.max(), int(free[evidence.argmax()]), period

    def _counts_up(self, variables: Ints) -> Flags:
        moves = (self._numbers - self._numbers[self._samples.before])[self._alive][:, variables]
        found: Flags = (moves >= 0).all(axis=0) | (moves <= 0).all(axis=0)
        return found

    def _keep_cheap(self, free: Flags, keeps_all: bool) -> None:
        alive = self._alive
        keys = numbered(np.stack([self._keys(), self._looks], 1))[alive]
        most = np.inf if keeps_all else MOST_SPLIT * _count(keys)

        def split_by(variable: int) -> Ints:
            return numbered(np.stack([keys, self._hashes[alive, variable]], 1))

        for variable in sorted(np.flatnonzero(free).tolist(), key=lambda v: split_by(v).max()):
            if (finer := split_by(variable)).max() < most:
                self._kept[variable], keys = True, finer

    def _roles(self, hidden: Flags) -> Ints:
        roots, exists = self._variables["root"], self._variables["first_leaves"] > 0
        roles = self._sort_by_walks(hidden)
        roles[hidden & (roles == Role.IGNORED)] = Role.SILENT
        self._kept = roles != Role.IGNORED
        is_needed = self._kept & (exists | self._varied)
        has_ignored = np.bincount(roots, ~self._kept, len(roots)) > 0
        roles[(has_ignored & (np.bincount(roots, is_needed, len(roots)) == 0))[roots]] = Role.PRUNED
        return roles

    def _sort_by_walks(self, hidden: Flags) -> Ints:
        samples, keys, moved = self._samples, self._keys(), self._alive[1:]
        ids = samples.ids()[moved]
        is_walk = np.isin(ids, list(ARROW_IDS)) & (keys[moved] != keys[samples.before[moved]])
        if not is_walk.any():
            return np.where(self._kept, Role.BOARD, Role.IGNORED)
        after, sizes = moved[is_walk], self._variables["first_leaves"] + self._sizes.max(axis=0)
        walks = Walks(self._columns(), samples.before, after, moved[~np.isin(ids, list(ARROW_IDS))])
        roles = walks.sort(self._kept, sizes)
        roles[find_other_axis(samples, roles)] = Role.POSE
        # A record of the moves makes every path a state, so nothing should go by its values.
        is_record = np.ptp(self._sizes[self._alive], axis=0) >= LEAST_RECORD
        is_record &= hidden & (walks.shares > LEAST_PACING)
        roles[is_record], self._has_record = Role.SILENT, bool(is_record.any())
        return roles


def _count(numbers: Ints) -> int:
    return len(np.unique(numbers))
