"""The objects of a game's own classes, as CPython holds them at a level's start."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from arcengine import ARCBaseGame

from planner.compiler.classes import declared_slots

DEEPEST = 4
"""Containers are read to this depth."""
MANY = 30
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def instance_of(game: ARCBaseGame, class_name: str) -> object | None:
    """The object of that class which is nearest to the game, the game itself included."""
    named = (
        t for t in _own_objects(game) if any(c.__name__ == class_name for c in type(t).__mro__)
    )
    return next(named, None)


def draws_itself(game: ARCBaseGame) -> bool:
    """Whether the game has an engine of its own, so that its sprites say little."""
    has_many = any(True for _ in islice(_own_objects(game), MANY, None))
    return len(game.current_level._sprites) <= 2 and has_many


def is_random_name(name: str) -> bool:
    """A sprite without a name gets a random one from the engine."""
    return len(name) == 36 and UUID.fullmatch(name) is not None


def _own_objects(game: ARCBaseGame) -> Iterator[object]:
    queue: list[Any] = [game]
    seen = {id(game)}
    for thing in queue:
        yield thing
        names = [*getattr(thing, "__dict__", ()), *declared_slots(thing.__class__)]
        for item in _items([getattr(thing, name, None) for name in names], DEEPEST + 1):
            if type(item).__module__ == type(game).__module__ and id(item) not in seen:
                seen.add(id(item))
                queue.append(item)


def _items(value: Any, depth: int) -> Iterator[Any]:
    if not isinstance(value, list | tuple | deque | set | frozenset | dict):
        yield value
    elif depth:
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _items(item, depth - 1)
