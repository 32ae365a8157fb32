"""Effects that repeat: an action recolours the same cells in the same way as before."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from planner.actions import Action, Grid, Route
from planner.guess.goals.goal import Goal
from planner.guess.models.model import Transition
from planner.vision.objects import Column

MOST_PATCHES = 24
"""Per trigger. The oldest are forgotten."""


class Patch(NamedTuple):
    cells: Column
    old: bytes
    new: Grid


class Patches:
    """A patch is expected again wherever its trigger meets the same cells in the same colours."""

    def __init__(self) -> None:
        self._patches: defaultdict[Hashable, list[Patch]] = defaultdict(list)

    def __contains__(self, trigger: Hashable) -> bool:
        return bool(self._patches.get(trigger))

    def learn(self, trigger: Hashable, before: Grid, after: Grid) -> None:
        patches = [patch for patch in self._patches[trigger] if not _fits(patch, before)]
        if len(cells := np.flatnonzero(before != after)):
            patches.insert(0, Patch(cells, before.take(cells).tobytes(), after.take(cells)))
        self._patches[trigger] = patches[:MOST_PATCHES]

    def apply(self, trigger: Hashable, grid: Grid) -> bool:
        """Changes `grid` in place. False if no patch fits."""
        for patch in self._patches.get(trigger, ()):
            if _fits(patch, grid):
                grid.put(patch.cells, patch.new)
                return True
        return False


class PatchModel:
    """It makes no plans, but tells when actions in another order lead to a known state."""

    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        self._patches = Patches()

    def learn(self, transition: Transition) -> None:
        if transition.after is not None:
            self._patches.learn(transition.action, transition.before, transition.after)

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        return after if self._patches.apply(action, after := grid.copy()) else None

    def plans(self, grid: Grid, goal: Goal) -> Iterator[Route | None]:
        return iter(())


def _fits(patch: Patch, grid: Grid) -> bool:
    return grid.take(patch.cells).tobytes() == patch.old
