"""The actions worth considering in a state, and how likely each is to show something new."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_dilation

from planner.actions import CLICK, RESET, SIZE, UNDO, Action, Grid
from planner.explore.clicks import (
    AROUND,
    CLICKS,
    GROUND_AREA,
    PLACE,
    SLOTS,
    Features,
    Floats,
    Ranker,
)
from planner.vision.objects import Column, Objects
from planner.vision.scene import census

CAUTION = 0.17
"""Of the prior's updates. Where every action counts, one failure must speak for a whole kind."""
KEPT_EVIDENCE = 0.1
"""What an earlier level taught is a guess in the next."""
KEY_ODDS, THING_ODDS, GROUND_ODDS, SPECK_ODDS, RARE_ODDS = 1.5, -1.2, -3.0, -1.2, 0.6
"""Log odds before anything is learned."""
CROWD_ODDS = -0.2
"""For each doubling of the objects of one size. Tiles come in crowds, and buttons seldom do."""
SPECK, RARE = 4, 200
"""An object of fewer cells is a speck, and a colour of fewer cells is rare."""
ANY_GROUND = 0
"""The slot of a weight that all clicks on the ground share."""
BLOCKED = 0.5
"""What the first miss of a button that has worked is worth. It may be blocked, not dead."""
LONG_RUN = 8
ANY_CLICK = 0.5
"""What the record of all the level's clicks says of one, whatever it is on."""
JITTER = 0.2
SURROUNDINGS = 2


class Options(NamedTuple):
    actions: list[Action]
    keys: int
    """So many of them, at the front, are no clicks."""
    features: Features
    """A row for each action."""
    bias: Floats
    """Log odds before anything is learned. Minus infinity once an action is tried."""


class ActionPrior:
    """The click ranker's regression, with rows for the keys as well."""

    def __init__(self, seed: int) -> None:
        self._ranker = Ranker(seed, CAUTION)
        self._chance = np.random.default_rng(seed)
        self._misses: Counter[int] = Counter()
        """For each click that has worked in this level, how often it has not since."""
        self._clicks = self._useful_clicks = 0

    def begin_level(self) -> None:
        self._ranker.doubt(KEPT_EVIDENCE, np.inf)
        self._misses.clear()
        self._clicks = self._useful_clicks = 0

    def options(
        self, grid: Grid, things: Objects, available: tuple[int, ...], before: Grid, last: Action
    ) -> Options:
        """`last` led here from `before`."""
        actions = [Action(key) for key in available if key not in (RESET.id, CLICK, UNDO.id)]
        features, bias = _key_features(actions, grid, before, last), np.full(len(actions), KEY_ODDS)
        keys = len(actions)
        if CLICK in available:
            spots = self._ranker.candidates(grid, before=before)
            cells, first = np.unique(spots["cell"], return_index=True)
            actions += [CLICKS[cell] for cell in cells.tolist()]
            rows, odds = spots["features"][first], _click_odds(grid, things, cells)
            rows[odds == GROUND_ODDS, AROUND] = ANY_GROUND
            features, bias = np.concatenate((features, rows)), np.concatenate((bias, odds))
        return Options(actions, keys, features, bias + self._chance.random(len(bias)) * JITTER)

    def efforts(self, options: Options) -> Floats:
        """For each option, the actions of its like that it takes to see something new."""
        log_odds, tries_a_hit = self._ranker.judge(options.features)
        efforts: Floats = 1 + np.exp(-log_odds - options.bias)
        # The regression stops learning from misses that it expects, so long runs of them count too.
        efforts += np.maximum(tries_a_hit - LONG_RUN, 0)
        clicks_a_hit = self._clicks / (1 + self._useful_clicks)
        efforts[options.keys :] += max(ANY_CLICK * clicks_a_hit - LONG_RUN, 0)
        return efforts

    def learn(self, options: Options, index: int, worth: float) -> None:
        """`worth` runs from 0 for no response to 1 for something never seen."""
        if index >= options.keys:
            self._clicks += 1
            self._useful_clicks += worth > 0
        name = int(options.features[index, PLACE])
        if options.actions[index].id == CLICK and worth > BLOCKED:
            self._misses[name] = 0
        elif name in self._misses:
            self._misses[name] += 1
            worth = max(worth, BLOCKED / self._misses[name])
        self._ranker.learn(options.features[index], worth)


def _click_odds(grid: Grid, things: Objects, cells: Column) -> Floats:
    """A click that is not on the middle of an object counts as one on the ground."""
    odds = RARE_ODDS * (census(grid)[things.colour] < RARE) + SPECK_ODDS * (things.area < SPECK)
    odds += CROWD_ODDS * np.log2(np.bincount(things.area)[things.area])
    odds = np.where(things.area < 4 * GROUND_AREA, THING_ODDS + odds, GROUND_ODDS)
    owners = things.labels.take(cells)
    return np.where((things.y * SIZE + things.x)[owners] == cells, odds[owners], GROUND_ODDS)


def _key_features(keys: list[Action], grid: Grid, before: Grid, last: Action) -> Features:
    """A key's effect may depend on the last action, on where that showed, and beside what."""
    changed = before != grid
    near = binary_dilation(changed, iterations=SURROUNDINGS) if keys else changed
    around, place = tuple(np.unique(grid[near]).tolist()), int(np.flatnonzero(changed).sum())
    contexts = (), around, (), (last.id,), (place,), (last.id, *around), ()
    rows = [[hash((key.id, *each)) % SLOTS for each in enumerate(contexts)] for key in keys]
    return np.array(rows, np.uint32).reshape(len(keys), len(contexts))
