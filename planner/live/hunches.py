"""Which actions are likely to show something new: Bayesian logistic regression over hashed traits.

Each trait of an action, such as the kind of object clicked, has a weight and a doubt. Doubt counts
in an action's favour, so each kind is tried once, and one that never responds is soon passed over.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.actions import CLICK, SIZE, UNDO, Action
from planner.live.scene import Scene
from planner.vision.clicks import CLICKS, GROUND_AREA, GROUND_STRIDE
from planner.vision.objects import Column

type Floats = NDArray[np.float64]

SLOTS = 65521
FAMILY, KIND, NAME, KIND_AFTER, NAME_AFTER, SETTING, NEAR = range(7)
"""The traits. A click's are its colour, its object's kind, that kind at that place, the last two
again given the action before, and the colour with whether it has just appeared."""
FIRST_DOUBT = np.array([1.5, 5.0, 3.0, 1.5, 1.5, 1.5, 1.0])
OPTIMISM = 0.5


class Options(NamedTuple):
    """The actions worth considering in one state."""

    actions: list[Action]
    traits: Column
    """Shape (actions, traits): slots in `Hunches`."""
    bias: Floats
    """Log odds before anything is learned. Minus infinity once an action is tried."""


class Hunches:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._weight = np.zeros(SLOTS)
        self._trust = np.zeros(SLOTS)
        """The precision that evidence has added to each weight."""

    def begin_level(self) -> None:
        """What an earlier level taught is a guess in this one."""
        self._weight *= 0.6
        self._trust *= 0.1

    def options(
        self, scene: Scene, before: Scene, last: Column, settings: dict[int, tuple[int, int]]
    ) -> Options:
        """`last` holds the traits of the action that led here from `before`.

        `settings` gives for each key what lies in its way, and where it is pressed.
        """
        keys = [key for key in scene.available if key not in (0, CLICK, UNDO.id)]
        rows = np.array([(-k, *settings.get(k, (0, 0))) for k in keys], np.int64).reshape(-1, 3)
        actions = [Action(key) for key in keys]
        traits = _key_traits(rows, last)
        bias = np.full(len(keys), 1.5)
        if CLICK in scene.available:
            things = scene.things
            shift = self._random.integers(GROUND_STRIDE, size=2)
            cells, more, odds = _clicks(
                scene.grid, before.grid, things.labels, things.area, things.kind,
                things.y * SIZE + things.x, shift, last,
            )  # fmt: skip
            actions += [CLICKS[cell] for cell in cells.tolist()]
            traits, bias = np.concatenate((traits, more)), np.concatenate((bias, odds))
        return Options(actions, traits, bias + self._random.random(len(bias)) * 0.2)

    def efforts(self, options: Options) -> Floats:
        """For each option, the actions of its like that it takes to see something new."""
        return _efforts(options.traits, options.bias, self._weight, self._trust)

    def learn(self, traits: Column, worth: float) -> None:
        """`worth` runs from 0 for no response to 1 for something never seen."""
        _learn(traits, worth, self._weight, self._trust)


@njit(cache=True)
def _slot(trait: int, first: int, second: int) -> int:
    return ((first % 1_000_000_007 * 1_000_003 + second % 1_000_000_007) * 7 + trait) % SLOTS


@njit(cache=True)
def _fill(row: Column, family: int, kind: int, name: int, setting: int, last: Column) -> None:
    row[FAMILY] = _slot(FAMILY, family, 0)
    row[KIND] = _slot(KIND, kind, family)
    row[NAME] = _slot(NAME, name, family)
    row[KIND_AFTER] = _slot(KIND_AFTER, row[KIND], last[KIND])
    row[NAME_AFTER] = _slot(NAME_AFTER, row[NAME], last[NAME])
    row[SETTING] = _slot(SETTING, setting, family)


@njit(cache=True)
def _key_traits(keys: Column, last: Column) -> Column:
    traits = np.empty((len(keys), 7), np.int64)
    for i in range(len(keys)):
        key, ahead, place = keys[i]
        _fill(traits[i], key, ahead, 0, place, last)
        traits[i, NEAR] = _slot(NEAR, key, 0)
    return traits


@njit(cache=True)
def _clicks(
    grid: NDArray[np.int8],
    before: NDArray[np.int8],
    labels: NDArray[np.int16],
    area: Column,
    kinds: Column,
    middles: Column,
    shift: Column,
    last: Column,
) -> tuple[Column, Column, Floats]:
    """One click on each object, and a lattice of them over the large ones."""
    cells = list(middles)
    for y in range(shift[0], SIZE, GROUND_STRIDE):
        for x in range(shift[1], SIZE, GROUND_STRIDE):
            if labels[y, x] >= 0 and area[labels[y, x]] >= 4 * GROUND_AREA:
                cells.append(y * SIZE + x)
    traits, bias = np.empty((len(cells), 7), np.int64), np.empty(len(cells))
    changed = np.argwhere(before != grid)
    changed = changed[:: 1 + len(changed) // 24]
    for i, cell in enumerate(cells):
        y, x = divmod(cell, SIZE)
        away = 200
        for row, column in changed:
            away = min(away, (row - y) ** 2 + (column - x) ** 2)
        traits[i, NEAR] = _slot(NEAR, int(away**0.5 + 3) // 4, 0)
        thing, colour = labels[y, x], grid[y, x]
        fresh = int(before[y, x] != colour)
        if area[thing] >= 4 * GROUND_AREA:
            _fill(traits[i], 16 + colour, 0, y // 4 * SIZE + x // 4, fresh, last)
            bias[i] = -2.0
        else:
            _fill(traits[i], colour, kinds[thing], kinds[thing] * 4099 + cell, fresh, last)
            bias[i] = 0.6 * (colour > 5) - 1.0 * (area[thing] < 4) - 0.3 * (area[thing] < 9)
    return np.array(cells), traits, bias


@njit(cache=True)
def _efforts(traits: Column, bias: Floats, weight: Floats, trust: Floats) -> Floats:
    efforts = np.empty(len(bias))
    for i in range(len(bias)):
        odds, doubt = bias[i], 0.0
        for trait, slot in enumerate(traits[i]):
            odds += weight[slot]
            doubt += 1 / (1 / FIRST_DOUBT[trait] + trust[slot])
        efforts[i] = 1 + np.exp(-odds - OPTIMISM * doubt**0.5)
    return efforts


@njit(cache=True)
def _learn(traits: Column, worth: float, weight: Floats, trust: Floats) -> None:
    doubts = 1 / (1 / FIRST_DOUBT + trust[traits])
    expected = 1 / (1 + np.exp(-weight[traits].sum()))
    weight[traits] += doubts * (worth - expected) / (1 + 0.04 * doubts.sum())
    trust[traits] = np.minimum(trust[traits] + 0.15, 5.0)
