"""Reads a game's own state as named slots.

A slot is a path of attributes from the game, such as `.board.cells.x` (containers on the way add
nothing to the path), or all the level's sprites of one name, such as `#player`.
"""

import marshal
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from enum import Enum
from typing import Any

import numpy as np
from arcengine import ARCBaseGame, Sprite
from xxhash import xxh3_64_intdigest

from planner.compiler.classes import declared_slots
from planner.compiler.hashing import sprite_facts
from planner.engine.insight.state_key import DEEPEST, FEW, SPRITES

ENGINE_FIELDS = frozenset(ARCBaseGame.__annotations__)
"""Levels, the last action and other bookkeeping. Sprites and the camera are read on their own."""
ATOMS = frozenset({int, bool, float, str, bytes, type(None)})
MANY = 30
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def pack(value: Any) -> bytes:
    return marshal.dumps(value, 2)  # Later versions also record which objects are shared.


def attributes(thing: Any) -> list[str]:
    return [*getattr(thing, "__dict__", ()), *declared_slots(thing.__class__)]


def instance_of(game: ARCBaseGame, class_name: str) -> object | None:
    """The object of that class which is nearest to the game, the game itself included."""
    for _, thing in _Walk(game).objects():
        if any(cls.__name__ == class_name for cls in type(thing).__mro__):
            return thing
    return None


def draws_itself(game: ARCBaseGame) -> bool:
    """Whether the game has an engine of its own, with too many objects to read in each step."""
    return len(game.current_level._sprites) <= 2 and len(_Walk(game).objects()) > MANY


def is_random_name(name: str) -> bool:
    """A sprite without a name gets a random one from the engine."""
    return len(name) == 36 and UUID.fullmatch(name) is not None


def sprite_slot(sprite: Sprite) -> str:
    return SPRITES if is_random_name(sprite._name) else SPRITES + sprite._name


def read_slots(game: ARCBaseGame) -> dict[str, tuple[bytes, ...]]:
    """Every slot's values, one for each object that has the slot, sorted."""
    slots = defaultdict(list)
    for path, names, values in _Walk(game).records():
        for name, value in zip(names, values, strict=True):
            slots[f"{path}.{name}"].append(pack(value))
    for sprite in game.current_level._sprites:
        slots[sprite_slot(sprite)].append(pack(sprite_facts([sprite], {None: (0, 0)})))
    return {slot: tuple(sorted(values)) for slot, values in slots.items()}


class _Walk:
    """One breadth-first pass over the objects of the game's own classes."""

    def __init__(self, game: ARCBaseGame) -> None:
        self._module = type(game).__module__
        self._queue: list[tuple[str, object]] = [("", game)]
        self._seen = {id(game)}

    def objects(self) -> list[tuple[str, object]]:
        deque(self.records(), maxlen=0)
        return self._queue

    def records(self) -> Iterator[tuple[str, Collection[str], list[Any]]]:
        for path, thing in self._queue:
            names = [name for name in attributes(thing) if path or name not in ENGINE_FIELDS]
            values = [getattr(thing, name, None) for name in names]
            for index, name in enumerate(names):
                if type(values[index]) not in ATOMS:
                    values[index] = self._plain(values[index], f"{path}.{name}", DEEPEST)
            yield path, names, values

    def _plain(self, value: Any, path: str, depth: int) -> Any:
        """`value` as data that `pack` takes. Objects in it join the queue."""
        if type(value) in ATOMS:
            return value
        if isinstance(value, Sprite):
            return value._x, value._y
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, np.ndarray):
            return xxh3_64_intdigest(value.tobytes())
        if isinstance(value, Enum):
            return value.name
        if isinstance(value, list | tuple | deque | set | frozenset | dict):
            return self._items(value, path, depth - 1) if depth else len(value)
        if type(value).__module__ == self._module and id(value) not in self._seen:
            self._seen.add(id(value))
            self._queue.append((path, value))
        return True

    def _items(self, items: Any, path: str, depth: int) -> Any:
        if isinstance(items, dict):
            pairs = [self._items(pair, path, depth) for pair in items.items()]
            return sorted(map(pack, pairs))
        if len(items) > FEW and isinstance(next(iter(items)), Sprite):
            return [len(items), ...]
        plain = [item if type(item) in ATOMS else self._plain(item, path, depth) for item in items]
        return sorted(map(pack, plain)) if isinstance(items, set | frozenset) else plain
