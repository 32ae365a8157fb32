"""A hash of everything that a game's rules can read. Proofs rest on it.

It has a walk of its own, and shares nothing with the snapshots that it is used to check.
"""

import marshal
import pickle
import sys
from collections import deque
from contextlib import suppress
from enum import Enum
from functools import partial
from operator import attrgetter
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import arcengine
import numpy as np
from arcengine import ARCBaseGame, Level, Sprite
from xxhash import xxh3_128_digest

from planner.checking.reading.audit import PURE_MODULES
from planner.checking.reading.carry import CODE, held_by, is_fixed, namespaces
from planner.checking.rules import Rules

ATOMS = frozenset({int, bool, float, str, bytes, type(None)})
POSE = ("_x", "_y", "_layer", "rotation", "_scale", "_mirror_ud", "_mirror_lr")
SPRITE_FIELDS = len(vars(Sprite([[0]])))
UUID_LENGTH = 36
"""A sprite without a name gets a random one from the engine."""

_pose = attrgetter(*POSE, "_blocking._value_", "_interaction._value_", "pixels.shape")


class State(NamedTuple):
    key: bytes
    budgets: tuple[float, ...]
    """What is left of each step budget. More is better."""


class StateReader:
    """`doubt` is set once something has been met whose state cannot be vouched for."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.doubt = rules, rules.doubt
        self._shared = _shared_scopes(rules)
        self._outside: bytes | None = None
        self.members: dict[str, list[str]] = {}

    def read(self, game: ARCBaseGame) -> State:
        rules, scopes, walk = self.rules, namespaces(game), _Walk(self, game)
        fields = {k: v for k, v in vars(game).items() if k not in rules.unread}
        budgets = [sign * getattr(game, name, 0) for name, sign in rules.budgets.items()]
        lasting = [scopes[index].get(name) for index, name in rules.carry.globals]
        roots = [game.current_level, type(game), game._action_count > 0, lasting]
        roots += [sorted(fields.items()), [getattr(game, name, None) for name in _slots(game)]]
        try:
            outside = self._read_outside(game) if self._shared else b""
            return State(xxh3_128_digest(_pack(walk.read(roots)) + outside), tuple(budgets))
        except (RecursionError, ValueError):
            self.distrust("is nested too deeply")
            return State(b"", ())

    def distrust(self, cause: str) -> None:
        self.doubt = self.doubt or f"the game's state {cause}"

    def _read_outside(self, game: ARCBaseGame) -> bytes:
        """What the game may have left in modules that all its instances share."""
        values = [vars(scope).get(name) for scope, name in self._shared]
        outside = _pack(_Walk(self, game).read([v for v in values if not isinstance(v, CODE)]))
        if self._outside not in (None, outside):
            self.distrust("lies partly in an imported module, which a fresh game does not renew")
        self._outside = outside
        return outside


class _Walk:
    """Turns objects into plain data. One met again is a number, so that sharing counts too."""

    def __init__(self, reader: StateReader, game: ARCBaseGame) -> None:
        self._reader, self._rules, self._module = reader, reader.rules, type(game).__module__
        self._numbers: dict[object, int] = {id(game): 0}
        self._alive: list[object] = []  # So that no address is used twice.

    def read(self, value: Any) -> Any:
        kind = type(value)
        if kind in ATOMS:
            return self._name(value) if kind is str else value
        if kind is tuple:
            return tuple(self._items(value))
        if isinstance(value, np.generic):
            return [kind.__name__, value.tobytes()]
        if isinstance(value, Enum) and kind.__module__ != self._module:
            return [kind.__name__, value._name_]
        if (number := self._numbers.get(id(value))) is not None:
            return [number]
        self._numbers[id(value)] = len(self._numbers)
        self._alive.append(value)
        if kind is list:
            return ["list", self._items(value)]
        if isinstance(value, Sprite) and (plain := self._sprite(value)):
            return plain
        return [kind.__name__, self._contents(value), self._attributes(value)]

    def _name(self, text: str) -> object:
        if len(text) == UUID_LENGTH and text.count("-") == 4:
            return ["name", self._numbers.setdefault(text, len(self._numbers))]
        return text

    def _items(self, items: Any) -> list[Any]:
        if {int, bool}.issuperset(map(type, items)):
            return list(items)
        return [*map(self.read, items)]

    def _sprite(self, sprite: Sprite) -> list[Any] | None:
        """A quicker way for the commonest object."""
        if len(vars(sprite)) != SPRITE_FIELDS or type(sprite).__module__ == self._module:
            return None
        self._numbers.setdefault(id(sprite.pixels), len(self._numbers))
        image = self._numbers[id(sprite.pixels)], sprite.pixels.tobytes()
        return ["Sprite", self._name(sprite._name), _pose(sprite), sprite._tags, image]

    def _contents(self, value: Any) -> Any:
        if isinstance(value, list | tuple | deque):
            return self._items(value), getattr(value, "maxlen", None)
        if isinstance(value, np.ndarray):
            cells = self.read(value.tolist()) if value.dtype.hasobject else value.tobytes()
            base = value.base if isinstance(value.base, np.ndarray) else None
            return value.shape, value.dtype.char, cells, self.read(base)
        if isinstance(value, dict):
            return self._items(value.items()), self.read(getattr(value, "default_factory", None))
        if isinstance(value, set | frozenset):
            return sorted(_pack(self.read(item)) for item in value)
        if isinstance(value, CODE):
            return self._code(value)
        if (parts := _wrapped(value)) is not None:
            return self._items(parts)
        return None if self._is_open(type(value)) else self._pickled(value)

    def _code(self, value: Any) -> Any:
        origin = value.__name__ if isinstance(value, ModuleType) else value.__module__
        name = getattr(value, "__qualname__", origin)
        if isinstance(value, BuiltinFunctionType) and not isinstance(value.__self__, ModuleType):
            return name, self.read(value.__self__)
        if origin != self._module:
            if not _is_pure(origin):
                self._reader.distrust(f"holds {name} from {origin}")
            return name
        if isinstance(value, FunctionType):
            return name, value.__code__.co_firstlineno, self._items(held_by(value))
        if isinstance(value, type) and not issubclass(value, Enum):
            members = [vars(value).get(member) for member in self._members(value)]
            return name, self._items(members), self._items(value.__bases__)
        return name

    def _members(self, cls: type) -> list[str]:
        """Those that may change."""
        known, stored = self._reader.members, self._rules.stored_elsewhere
        if cls.__qualname__ not in known:
            members = {k: v for k, v in vars(cls).items() if not k.startswith(("__", "_abc_"))}
            lasting = [k for k, v in members.items() if stored or _keeps_state(v)]
            known[cls.__qualname__] = sorted({*lasting, *stored})
        return known[cls.__qualname__]

    def _attributes(self, value: Any) -> Any:
        kind, rules = type(value), self._rules
        if not self._is_open(kind) or kind.__name__ in rules.display.overlays.classes:
            return None
        fields = dict(getattr(value, "__dict__", ()))
        fields.update((name, getattr(value, name, None)) for name in _slots(value))
        if isinstance(value, Level) and not rules.reorders_sprites:
            del fields["_need_sort"]
            fields.pop("_sorted_sprites", None)
        ours = kind if kind.__module__ == self._module else None
        return self.read(ours), [(k, self.read(v)) for k, v in sorted(fields.items())]

    def _is_open(self, cls: type) -> bool:
        """Whether its attributes are all that there is to an instance."""
        engine = cls.__module__.startswith(("arcengine", "planner."))
        return engine or cls.__module__ == self._module or cls.__name__ == "SimpleNamespace"

    def _pickled(self, value: object) -> bytes:
        kind = type(value)
        if kind.__module__ in ("typing", "__future__") or kind.__name__.endswith("_descriptor"):
            return b""
        if _is_pure(kind.__module__):
            with suppress(Exception):
                return pickle.dumps(value)
        self._reader.distrust(f"holds a {kind.__name__}, which cannot be read")
        return b""


def _pack(value: Any) -> bytes:
    return marshal.dumps(value, 2)  # Later versions also record which objects are shared.


def _is_pure(module: str | None) -> bool:
    return (module or "").partition(".")[0].removeprefix("_") in {*PURE_MODULES, "planner"}


def _slots(value: object) -> list[str]:
    if not hasattr(value, "__slots__"):
        return []
    members = (item for cls in type(value).__mro__ for item in vars(cls).items())
    return [name for name, member in members if type(member).__name__ == "member_descriptor"]


def _wrapped(value: Any) -> list[Any] | None:
    """What a wrapper round code holds."""
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, CellType):
        with suppress(ValueError):
            return [value.cell_contents]
        return []
    return None


def _keeps_state(member: Any) -> bool:
    if isinstance(member, FunctionType):
        return not is_fixed((*held_by(member),))
    parts = _wrapped(member)
    return not is_fixed(member) if parts is None else any(map(_keeps_state, parts))


def _shared_scopes(rules: Rules) -> list[tuple[Any, str]]:
    """The places in imported modules and their members where the game could keep something."""
    words = {*rules.code.attributes, *rules.code.names}
    scopes: list[Any] = [sys.modules[name] for name in rules.imports if name in sys.modules]
    scopes += [arcengine.GameAction, *arcengine.GameAction, *arcengine.GameState]
    for _ in range(2):
        members = [vars(scope)[word] for scope in scopes for word in sorted(words & {*vars(scope)})]
        scopes += [m for m in members if isinstance(m, CODE) and hasattr(m, "__dict__")]
    scopes += [twin for cls in (Sprite, Level, arcengine.Camera) for twin in cls.__subclasses__()]
    return [
        (scope, word)
        for scope in dict.fromkeys(scopes)
        if not getattr(scope, "__module__", "").startswith(rules.module)
        for word in sorted(words)
        if word in rules.stored_elsewhere or isinstance(vars(scope).get(word), list | dict | set)
    ]
