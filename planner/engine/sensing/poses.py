"""Sorts the variables that a walk changes into the walker's pose and what moves by itself.

The player steers a variable if two keys never change it in the same way. One that changes whatever
the key and wherever the walker is, such as a patrol or a timer, is *ambient*.
"""

import numpy as np

from planner.actions import ARROW_IDS, Action
from planner.engine.sensing.samples import Samples, numbered, varies_within
from planner.engine.sensing.sensor import ELSEWHERE, NO_NUMBER, Flags, Ints, Role

LEAST_MOVING, LARGEST_POSE = 0.15, 4
"""A pose has variables that so many of the walks change, with at most so many leaves."""
LEAST_PACING = 0.04
"""Fewer will do where most of the changes are also seen taken back."""
MOST_ALIKE = 0.1, 0.5
"""The share of the pairs of keys that may change a steered variable in the same way.

The second is for the best where none is within the first, as when a cursor jumps between things.
"""
TIED_TO_A_PLACE = 0.85
"""How often a change that repeats must begin in the same pose, as when a floor crumbles."""
FORKS_EACH, MOST_FORKS = 6, 40
STRAIGHT = 8
"""The keys of its own axis change a coordinate so many times as often as the others."""


def add_forks(samples: Samples) -> None:
    """Where an arrow key has changed a variable, tries the other arrow keys too."""
    arrows = [Action(key) for key in samples.stage.start.available if key in ARROW_IDS]
    hashes, walks = samples.values().hashes, np.flatnonzero(np.isin(samples.ids(), list(ARROW_IDS)))
    changes = [walks[each] for each in (hashes[walks] != hashes[samples.before[walks]]).T]
    spread = [each[:: 1 + len(each) // FORKS_EACH][:FORKS_EACH] for each in changes]
    turns = [each[turn] for turn in range(FORKS_EACH) for each in spread if turn < len(each)]
    forks = list(dict.fromkeys(samples.before[turns].tolist()))[:MOST_FORKS]
    samples.add([(arrow,) for arrow in arrows], forks)


def find_axes(samples: Samples, roles: Ints) -> tuple[int, int]:
    """The ints of the pose that only left and right change, and only up and down. Or 0."""
    numbers, ids = samples.values().numbers, samples.ids()
    changed = (numbers != numbers[samples.before]) & (roles == Role.POSE)
    across, down = (changed[np.isin(ids, keys)].sum(axis=0) for keys in ((3, 4), (1, 2)))
    x, y = across * (down * STRAIGHT < across), down * (across * STRAIGHT < down)
    return int(x.argmax()), int(y.argmax())


def find_other_axis(samples: Samples, roles: Ints) -> Flags:
    """Where keys move the walker along one axis, the other ints of its object.

    The game moves it along the other axis, as by a fall, and too seldom for the walks to show.
    """
    variables, (x, y) = samples.sensor.variables[: len(roles)], find_axes(samples, roles)
    holder = variables["holder"][x or y]
    if bool(x) == bool(y) or not holder or samples.sensor.names()[x or y] != ELSEWHERE:
        return np.zeros(len(roles), np.bool_)
    is_number = variables["first_number"] != NO_NUMBER
    found: Flags = (variables["holder"] == holder) & is_number & (roles == Role.BOARD)
    return found


class Walks:
    """The steps by an arrow key that changed the state. `columns` has a row for each sample."""

    def __init__(self, columns: Ints, befores: Ints, after: Ints, others: Ints) -> None:
        """`after` are the samples that a walk led to, and `others` those that no arrow did."""
        before, acted = befores[after], columns[others] != columns[befores[others]]
        self._before, self._after = columns[before], columns[after]
        changed = self._before != self._after
        self.shares = changed.mean(axis=0)
        """By variable, of the walks that change it."""
        self._is_acted_on = acted.sum(axis=0) > 2 * self.shares * len(others)
        one, other = np.nonzero(np.triu(before[:, None] == before, 1))
        alike = (changed[one] & (self._after[one] == self._after[other])).sum(axis=0)
        self._alike = alike / np.maximum((changed[one] | changed[other]).sum(axis=0), 1)

    def sort(self, kept: Flags, sizes: Ints) -> Ints:
        """A role for each variable. A large one is the board if it says more than all others."""
        roles, moving = np.where(kept, Role.BOARD, Role.IGNORED), self.shares > LEAST_MOVING
        for variable in np.flatnonzero(kept & ~moving & (self.shares > LEAST_PACING)).tolist():
            moving[variable] = self._is_reversible(variable)
        least = self._alike[kept & moving].min(initial=1)
        is_steered = self._alike <= np.clip(least, *MOST_ALIKE)
        steered = np.flatnonzero(kept & moving & is_steered).tolist()
        for variable in sorted(steered, key=lambda each: len(np.unique(self._after[:, each]))):
            pose = roles == Role.POSE
            if self._decides(pose, variable):
                roles[variable] = Role.POSE
            elif pose.any() and self._decides(pose | kept & ~moving, variable):
                roles[variable] = Role.IGNORED
            elif sizes[variable] <= LARGEST_POSE:
                roles[variable] = Role.POSE
        pose = roles == Role.POSE
        restless = kept & (self.shares > LEAST_PACING) & ~(is_steered | self._is_acted_on)
        for variable in np.flatnonzero(restless).tolist() if pose.any() else ():
            if moving[variable] and self._decides(pose, variable):
                roles[variable] = Role.POSE
            elif not self._is_tied(variable, pose):
                roles[variable] = Role.AMBIENT
        return roles

    def _is_reversible(self, variable: int) -> bool:
        pairs = zip(self._before[:, variable], self._after[:, variable], strict=True)
        changes = {(old, new) for old, new in pairs if old != new}
        return 2 * sum((new, old) in changes for old, new in changes) > len(changes) > 2

    def _is_tied(self, variable: int, pose: Flags) -> bool:
        places = numbered(self._before[:, pose])
        changes = np.stack([self._before[:, variable], self._after[:, variable], places], 1)
        changes = changes[changes[:, 0] != changes[:, 1]]
        kinds, placed = numbered(changes[:, :2]), numbered(changes)
        commonest = np.zeros(kinds.max() + 1, int)
        np.maximum.at(commonest, kinds, np.bincount(placed)[placed])
        return bool((commonest - 1).sum() >= TIED_TO_A_PLACE * (len(kinds) - len(commonest)))

    def _decides(self, chosen: Flags, variable: int) -> bool:
        rows = np.concatenate([self._before, self._after])
        return not varies_within(numbered(rows[:, chosen]), rows[:, variable])
