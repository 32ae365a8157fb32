"""Sorts the variables that a walk changes into the walker's pose and what moves by itself.

The player steers a variable if the same change to it always comes from the same key. One that
changes whatever the key and wherever the walker is, such as a patrol or a timer, is *ambient*.
"""

import numpy as np

from planner.engine.sensing.samples import numbered, varies_within
from planner.engine.sensing.sensor import Flags, Ints, Role

LEAST_MOVING, LARGEST_POSE = 0.15, 4
"""A pose has variables that so many of the walks change, with at most so many leaves."""
LEAST_RESTLESS = 0.08
STEERED, TIED_TO_A_PLACE = 0.8, (0.5, 0.85)
"""How often a change that repeats must come from the same key, or else in the same pose.

The second is for a variable that seldom changes, and for a restless one.
"""


class Walks:
    """The steps by an arrow key that changed the state. `columns` has a row for each sample."""

    def __init__(self, columns: Ints, before: Ints, after: Ints, keys: Ints) -> None:
        self._before, self._after, self._keys = columns[before], columns[after], keys
        self._shares = (self._before != self._after).mean(axis=0)

    def sort(self, kept: Flags, sizes: Ints) -> Ints:
        """A role for each variable. A large one is the board if it says more than all others."""
        roles = np.where(kept, Role.BOARD, Role.IGNORED)
        moving = np.flatnonzero(kept & (self._shares > 0)).tolist()
        moving.sort(key=lambda variable: len(np.unique(self._after[:, variable])))
        steered = [each for each in moving if self._agreement(each, self._keys) > STEERED]
        walking = [each for each in steered if self._shares[each] > LEAST_MOVING]
        still = kept & (self._shares <= LEAST_MOVING)
        for variable in walking:
            pose = roles == Role.POSE
            if self._decides(pose, variable):
                roles[variable] = Role.POSE
            elif pose.any() and self._decides(pose | still, variable):
                roles[variable] = Role.IGNORED
            elif sizes[variable] <= LARGEST_POSE:
                roles[variable] = Role.POSE
        if (pose := roles == Role.POSE).any():
            for variable in set(moving) - set(steered):
                roles[variable] = self._unsteered(variable, pose)
        return roles

    def _unsteered(self, variable: int, pose: Flags) -> Role:
        is_restless = bool(self._shares[variable] > LEAST_RESTLESS)
        if is_restless and self._decides(pose, variable):
            return Role.POSE
        places = numbered(self._before[:, pose]), numbered(self._after[:, pose])
        agreement = max(self._agreement(variable, each) for each in places)
        return Role.BOARD if agreement >= TIED_TO_A_PLACE[is_restless] else Role.AMBIENT

    def _agreement(self, variable: int, causes: Ints) -> float:
        """The share of a variable's repeated changes that had their commonest cause."""
        changes = np.stack([self._before[:, variable], self._after[:, variable], causes], 1)
        changes = changes[changes[:, 0] != changes[:, 1]]
        kinds, caused = numbered(changes[:, :2]), numbered(changes)
        commonest = np.zeros(kinds.max() + 1, int)
        np.maximum.at(commonest, kinds, np.bincount(caused)[caused])
        return float((commonest - 1).sum() + 1) / (len(kinds) - len(commonest) + 1)

    def _decides(self, chosen: Flags, variable: int) -> bool:
        rows = np.concatenate([self._before, self._after])
        return not varies_within(numbered(rows[:, chosen]), rows[:, variable])
