"""A hash of everything that a game can read, counters included. Proofs rest on it."""

import pickle
from collections import deque
from enum import Enum
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from arcengine import ARCBaseGame, Level
from xxhash import xxh3_128_digest

from planner.insight.state import ATOMS, attributes, globals_of, is_random_name, pack
from planner.worlds.simulator.walk import ENGINE_MODULES

UNREAD = frozenset({"_action", "_action_count", "_clean_levels"})
"""The last action is overwritten before the game runs again; its count is hashed separately."""


class Opaque(Exception):
    """The game holds something whose state cannot be read."""


def exact_state(game: ARCBaseGame, reads_action_count: bool) -> bytes:
    """The engine itself only asks whether the count of actions is 0."""
    count = game._action_count if reads_action_count else min(game._action_count, 1)
    module = [value for name, value in globals_of(game).items() if not name.startswith("__")]
    try:
        return xxh3_128_digest(pack([count, _Reader(game).read([game, module])]))
    except (RecursionError, ValueError) as error:
        raise Opaque("the state is nested too deeply") from error


class _Reader:
    """Turns objects into plain data. One met again is a number, so that sharing counts too."""

    def __init__(self, game: ARCBaseGame) -> None:
        self._game, self._module = game, type(game).__module__
        self._numbers: dict[object, int] = {}
        self._alive: list[object] = []  # So that no address is used twice.

    def read(self, value: Any) -> Any:
        kind = type(value)
        if kind is str and is_random_name(value):
            return "name", self._numbers.setdefault(value, len(self._numbers))
        if kind in ATOMS:
            return value
        if isinstance(value, Enum):
            return kind.__name__, value._name_
        if isinstance(value, tuple):
            return "tuple", [*map(self.read, value)]
        if isinstance(value, np.generic):
            return kind.__name__, value.tobytes()
        if id(value) in self._numbers:
            return "again", self._numbers[id(value)]
        self._numbers[id(value)] = len(self._numbers)
        self._alive.append(value)
        return kind.__name__, self._contents(value), self._attributes(value)

    def _contents(self, value: Any) -> Any:
        if isinstance(value, list | deque):
            return [*map(self.read, value)]
        if isinstance(value, np.ndarray):
            cells = self.read(value.tolist()) if value.dtype.hasobject else value.tobytes()
            return value.shape, value.dtype.char, cells
        if isinstance(value, dict):
            return [*map(self.read, value.items())]
        if isinstance(value, set | frozenset):
            return sorted(pack(self.read(item)) for item in value)
        if self._is_ours(type(value)) or isinstance(value, ModuleType):
            return None
        if isinstance(value, type | FunctionType | MethodType):
            return self._code(value)
        return _pickled(value)

    def _code(self, value: type | FunctionType | MethodType) -> Any:
        if isinstance(value, MethodType):
            return self.read((value.__func__, value.__self__))
        held: list[Any] = []
        if value.__module__ == self._module and isinstance(value, FunctionType):
            held = [value.__code__.co_firstlineno, value.__defaults__, value.__kwdefaults__]
            held += [vars(value), *(cell.cell_contents for cell in value.__closure__ or ())]
        elif value.__module__ == self._module and not issubclass(value, Enum):  # type: ignore[arg-type]
            held = [item for name, item in vars(value).items() if _holds_state(name, item)]
        return value.__qualname__, [*map(self.read, held)]

    def _attributes(self, value: Any) -> Any:
        if not self._is_ours(type(value)):
            return None
        if isinstance(value, Level) and value is not self._game.current_level:
            return None
        names = [n for n in attributes(value) if value is not self._game or n not in UNREAD]
        return names, [self.read(getattr(value, name, ...)) for name in names]

    def _is_ours(self, cls: type) -> bool:
        return cls.__module__ == self._module or cls.__module__.startswith(ENGINE_MODULES)


def _holds_state(name: str, member: object) -> bool:
    """Of a class's members: data, and methods that have defaults."""
    if isinstance(member, FunctionType):
        return bool(member.__defaults__ or member.__kwdefaults__)
    return not (name.startswith(("__", "_abc_")) or hasattr(member, "__get__"))


def _pickled(value: object) -> bytes:
    if type(value).__module__ in ("typing", "__future__"):
        return b""
    try:
        return pickle.dumps(value)
    except Exception as error:
        raise Opaque(f"the state of a {type(value).__name__} cannot be read") from error
