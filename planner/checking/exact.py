"""A hash of everything that a game's rules can read. Proofs rest on it.

It has a walk of its own, and shares nothing with the snapshots that it is used to check.
"""

import marshal
import pickle
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from itertools import chain, count
from operator import attrgetter
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import arcengine
import numpy as np
from arcengine import ARCBaseGame, Level, Sprite
from xxhash import xxh3_128_digest

from planner.checking.reading.audit import PURE_MODULES
from planner.checking.reading.carry import CODE, held_by, is_fixed, namespaces
from planner.checking.rules import GameRules

ATOMS = frozenset({int, bool, float, str, bytes, type(None)})
NUMBERS = ATOMS - {str}
"""These stand for themselves. A string may be a sprite's random name."""
POSE = ("_x", "_y", "_layer", "rotation", "_scale", "_mirror_ud", "_mirror_lr")
SPRITE_FIELDS = len(vars(Sprite([[0]])))
UUID_LENGTH = 36
"""A sprite without a name gets a random one from the engine."""

_pose = attrgetter(*POSE, "_blocking._value_", "_interaction._value_", "pixels.shape")
_pixels, _name, _tags = map(attrgetter, ("pixels", "_name", "_tags"))


class ExactState(NamedTuple):
    key: bytes
    budgets: tuple[float, ...]
    """What is left of each step budget. More is better."""


class StateReader:
    """`doubt` is set once something has been met whose state cannot be vouched for."""

    def __init__(self, rules: GameRules) -> None:
        self.rules, self.doubt = rules, rules.doubt
        self._shared = _shared_scopes(rules)
        self._outside: bytes | None = None
        self.members: dict[str, list[str]] = {}

    def read(self, game: ARCBaseGame) -> ExactState:
        rules, scopes, walk = self.rules, namespaces(game), _Walk(self, game)
        fields = sorted({*vars(game), *_slots(type(game))} - rules.unread)
        lasting = [scopes[index].get(name) for index, name in rules.carry.globals]
        roots = [game.current_level, type(game), game._action_count > 0, lasting]
        roots += [" ".join(fields), [getattr(game, name, None) for name in fields]]
        try:
            outside = self._read_outside(game) if self._shared else b""
            return ExactState(
                xxh3_128_digest(_pack(walk.read(roots)) + outside), self.budgets(game)
            )
        except (RecursionError, ValueError):
            self.distrust("is nested too deeply")
            return ExactState(b"", ())

    def budgets(self, game: ARCBaseGame) -> tuple[float, ...]:
        return tuple(sign * getattr(game, name, 0) for name, sign in self.rules.budgets.items())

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
        self._count = count(1)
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
        self._numbers[id(value)] = next(self._count)
        self._alive.append(value)
        if kind is list:
            return ["list", self._items(value)]
        if isinstance(value, Sprite) and self._are_plain([value]):
            return self._sprites([value])
        return [kind.__name__, self._contents(value), self._attributes(value)]

    def _name(self, text: str) -> object:
        if len(text) == UUID_LENGTH and text.count("-") == 4:
            return ["name", self._numbers.setdefault(text, next(self._count))]
        return text

    def _items(self, items: Any) -> list[Any]:
        """With quicker ways for the commonest: cells and sprites."""
        kinds = set(map(type, items))
        if kinds <= NUMBERS or (kinds == {tuple} and _are_numbers(chain.from_iterable(items))):
            return list(items)
        if len(kinds) == 1 and issubclass(kinds.pop(), Sprite) and self._are_plain(items):
            new = [sprite for sprite in items if id(sprite) not in self._numbers]
            return ["sprites", self._numbered(items), self._sprites(new)]
        return [item if type(item) in NUMBERS else self.read(item) for item in items]

    def _are_plain(self, sprites: Any) -> bool:
        """They are all of one class."""
        if type(next(iter(sprites))).__module__ == self._module:
            return False
        arrays = set(map(type, map(_pixels, sprites))) == {np.ndarray}
        return arrays and set(map(len, map(vars, sprites))) == {SPRITE_FIELDS}

    def _sprites(self, sprites: list[Sprite]) -> list[Any]:
        images = [*map(_pixels, sprites)]
        names = [self._name(n) if len(n) == UUID_LENGTH else n for n in map(_name, sprites)]
        looks = self._numbered(images), [*map(np.ndarray.tobytes, images)]
        return ["Sprite", names, [*map(_pose, sprites)], [*map(_tags, sprites)], looks]

    def _numbered(self, objects: Any) -> list[int]:
        return [*map(self._numbers.setdefault, map(id, objects), self._count)]

    def _contents(self, value: Any) -> Any:
        if isinstance(value, list | tuple | deque):
            return self._items(value), getattr(value, "maxlen", None)
        if isinstance(value, np.ndarray):
            cells = self.read(value.tolist()) if value.dtype.hasobject else value.tobytes()
            base = value.base if isinstance(value.base, np.ndarray) else None
            return value.shape, value.dtype.char, cells, self.read(base)
        if isinstance(value, dict):
            factory = getattr(value, "default_factory", None)
            return self._items(value), self._items(value.values()), self.read(factory)
        if isinstance(value, set | frozenset):
            if {*map(type, value)} == {tuple} and _are_numbers(chain.from_iterable(value)):
                return sorted(map(_pack, value))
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
        kind: type = type(value)
        rules = self._rules
        if not self._is_open(kind) or kind.__name__ in rules.display.overlays.classes:
            return None
        fields = dict(getattr(value, "__dict__", ()))
        fields.update((name, getattr(value, name, None)) for name in _slots(kind))
        if isinstance(value, Level) and not rules.reorders_sprites:
            del fields["_need_sort"]
            fields.pop("_sorted_sprites", None)
        ours = kind if kind.__module__ == self._module else None
        names = sorted(fields)
        return self.read(ours), names, self._items([fields[name] for name in names])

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


def _are_numbers(items: Iterable[object]) -> bool:
    return NUMBERS.issuperset(map(type, items))


@cache
def _slots(kind: type) -> list[str]:
    if not hasattr(kind, "__slots__"):
        return []
    members = (item for cls in kind.__mro__ for item in vars(cls).items())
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


def _shared_scopes(rules: GameRules) -> list[tuple[Any, str]]:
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
