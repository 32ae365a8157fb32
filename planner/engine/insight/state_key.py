"""Hashes the parts of a game's state that matter. It runs wherever the game does."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from enum import Enum
from typing import Any

import numpy as np
from arcengine import Sprite

from planner.compiler.hashing import array_hash, atom_hash, sprite_facts
from planner.variables import VALUE_MASK

type Plan = dict[str, Plan]
"""The attributes to read from an object, each with those to read from the objects behind it."""

SPRITES = "#"
DEEPEST = 4
"""Containers are read to this depth."""
FEW = 8
"""A longer list of sprites is scenery, and counts by its length."""


def prefixes(slot: str) -> Iterator[str]:
    while slot:
        yield slot
        slot = slot.rpartition(".")[0]


class StateKey:
    """Hashes the camera's position, the attribute slots `kept`, and all sprites but `ignored`."""

    def __init__(
        self,
        kept: Collection[str],
        ignored: Collection[str],
        variables: Mapping[Any, tuple[int, int]],
    ) -> None:
        self._plan: Plan = {}
        for slot in sorted(kept):
            plan = self._plan
            for name in slot.split(".")[1:]:
                plan = plan.setdefault(name, {})
        left_out = {slot[1:] or None for slot in ignored if slot.startswith(SPRITES)}
        self._variables = {
            name: (0, 0) if name in left_out else pair for name, pair in variables.items()
        }

    def __call__(self, game: Any) -> int:
        facts = sprite_facts(game.current_level._sprites, self._variables)
        sprites = sum([hash((fact,)) >> 16 for fact in facts if fact > VALUE_MASK])
        view = 2 * game._camera._x, 2 * game._camera._y
        return hash((sprites, view, _hash(game, self._plan, DEEPEST)))


def _hash(value: Any, plan: Plan, depth: int) -> int:
    if value is None or isinstance(value, (int, float, str, np.generic)):
        return atom_hash(value)
    if isinstance(value, Enum):
        return atom_hash(value.name)
    if isinstance(value, Sprite):
        return hash((2 * value._x, 2 * value._y))
    if isinstance(value, np.ndarray):
        return 0 if value.dtype == object else array_hash(value)
    if isinstance(value, (list, tuple, deque, set, frozenset, dict)):
        return _hash_items(value, plan, depth - 1) if depth else len(value)
    return hash(tuple([_hash(getattr(value, name, None), plan[name], DEEPEST) for name in plan]))


def _hash_items(items: Any, plan: Plan, depth: int) -> int:
    if isinstance(items, dict):
        return sum([_hash_items(pair, plan, depth) >> 16 for pair in items.items()])
    if len(items) > FEW and isinstance(next(iter(items)), Sprite):
        return len(items)
    hashes = [_hash(item, plan, depth) for item in items]
    return (
        sum([each >> 16 for each in hashes])
        if isinstance(items, (set, frozenset))
        else hash(tuple(hashes))
    )
