"""Holds the objects in a machine's heap against their counterparts in CPython."""

import enum
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import compress
from types import CellType, FunctionType, GeneratorType, MethodType
from typing import Any, NamedTuple

import numpy as np

from planner.compiler import purity
from planner.compiler.builder import COMMON_WORDS, Builder, root_of
from planner.compiler.classes import ABSENT, Shape, is_stand_in
from planner.compiler.copier import Copier, attributes_of
from planner.compiler.errors import Refusal
from planner.compiler.layout import FIRST_SLOT, REMOVED_KEY, Kind, Value, as_word
from planner.compiler.library import registry
from planner.compiler.reader import Reader

RANDOM_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
"""The engine gives one to a sprite that has no name."""
CACHES = "_sorted_sprites", "_need_sort"
"""Of a level. The runtime fills them at other moments than the engine does."""
SHARED = frozenset({Kind.LIST, Kind.DICT, Kind.SET, Kind.INSTANCE})
"""For these it matters whether two variables hold one object or two that are equal."""
NEVER_SHARED = enum.Enum, frozenset
PLAIN = int, float, str, bytes, type(None), np.generic
OBJECT_COST = 8


class Cells(NamedTuple):
    """The summary of an array."""

    shape: tuple[int, ...]
    data: bytes | None


class Comparison:
    """Iterators, and whatever else compiled code has only a stand-in for, count as equal."""

    def __init__(self, copier: Copier, builder: Builder) -> None:
        self._copier, self._memory, self._reader = copier, builder.memory, Reader(copier, builder)
        self.is_skipped: Callable[[Any], bool] = lambda _: False
        """About CPython's instances."""
        self.differences: dict[str, list[Any]] = defaultdict(list)
        """By the name of the variable, what CPython has where the heap has something else."""
        self.cost = 0
        """Roughly, in microseconds."""
        self._pending: list[tuple[Value, Any, str]] = []
        self._partners: dict[int, int] = {}
        """Each value's `id` in CPython, and the value of each negated `id`."""
        self._held: list[object] = []
        self._classes: set[type] = set()
        self._words = COMMON_WORDS | {id(ABSENT): 0}
        """By `id`, the values of the commonest constants, and of enum members that have matched."""

    def add(self, value: Value, item: Any, name: str) -> None:
        self._pending.append((value, item, name))

    def add_globals(self, namespace: dict[str, Any]) -> None:
        self._add_variables(self._copier.linker.globals_of(namespace["__file__"]), namespace, "")

    def attribute(self, value: Value, name: str) -> Any:
        """Of an instance in the heap, if it is plain data."""
        shape = self._copier.shapes[self._memory.header(value)[1]]
        return self._reader.read(self._attributes(value, shape)[name])

    def run(self) -> dict[str, list[Any]]:
        pending = self._pending
        while pending:
            value, item, name = pending.pop()
            self.cost += OBJECT_COST
            if not self._is_same(value, item, name):
                self.differences[name].append(_summary(item))
        return dict(self.differences)

    def _is_same(self, value: Value, item: Any, name: str) -> bool:
        """As far as can be told without its contents, which are queued."""
        if not value or item is ABSENT:
            return not value and item is ABSENT
        if value & 7:
            return as_word(item) == value
        kind, class_id, _ = self._memory.header(value)
        if kind == Kind.STRING:
            return type(item) is str and _is_same_text(self._memory.text(value), item)
        shape = self._copier.shapes[class_id]
        if kind == Kind.FUNCTION:
            return self._is_same_function(value, item, name)
        if shape.cls is not type(item) and not _is_same_class(shape.cls, type(item)):
            return self._stands_in(value, shape.cls, item)
        if kind in SHARED and not isinstance(item, NEVER_SHARED):
            if self._partners.get(value) == id(item):
                return True
            if not self._pair(value, item):
                return False
        return self._has_same_contents(value, kind, shape, item, name)

    def _stands_in(self, value: Value, cls: type, item: Any) -> bool:
        if registry.originals.get(cls) in (np.ndarray, bytearray):
            ours = self._reader.read(value)
            return isinstance(item, registry.originals[cls]) and _summary(ours) == _summary(item)
        return cls is GeneratorType or is_stand_in(cls)

    def _pair(self, value: Value, item: Any) -> bool:
        """False if either has met another before."""
        partners = self._partners
        self._held.append(item)
        return partners.setdefault(value, id(item)) == id(item) and (
            partners.setdefault(-id(item), value) == value
        )

    def _has_same_contents(
        self, value: Value, kind: int, shape: Shape, item: Any, name: str
    ) -> bool:
        read = self._memory.read
        match kind:
            case Kind.INSTANCE:
                return self._is_same_instance(value, shape, item)
            case Kind.ARRAY:
                return self._is_same_array(value, item, name)
            case Kind.TUPLE:
                return self._add_row(read(value), item, name)
            case Kind.LIST:
                length, store, _ = read(value)
                return self._add_row(read(store)[: length >> 1] if length >> 1 else [], item, name)
            case Kind.DICT:
                keys, values = self._entries(value)
                return self._add_row([*keys, *values], [*item, *item.values()], name)
            case Kind.SET:
                return self._is_same_set(value, item)
            case Kind.METHOD if isinstance(item, MethodType):
                return self._add_row(read(value), [item.__func__, item.__self__], name)
            case Kind.FLOAT | Kind.BIG | Kind.RANGE | Kind.SLICE:
                return repr(self._reader.read(value)) == repr(item)
            case Kind.CLASS:
                return self._is_same_type(self._copier.objects[value], item)
            case Kind.FOREIGN:
                return _is_same_foreign(self._copier.objects[value], item)
        return True

    def _add_row(self, values: list[Value], items: Any, name: str) -> bool:
        self.cost += len(values) // 4
        if len(values) != len(items):
            return False
        for value, item in zip(values, items, strict=True):
            if value != (item << 1 | 1 if type(item) is int else self._word(item)):
                self._pending.append((value, item, name))
        return True

    def _word(self, item: Any) -> Value | None:
        """The one value that is sure to equal it, if that is quick to tell."""
        if type(item) is str:
            return self._memory.known_string(item)
        return self._words[key] if (key := id(item)) in self._words else as_word(item)

    def _entries(self, value: Value) -> tuple[list[Value], list[Value]]:
        _, used, entries, *_ = self._memory.read(value)
        rows = self._memory.read(entries)[: 3 * (used >> 1)] if used >> 1 else []
        keys, values = rows[1::3], rows[2::3]
        return (keys, values) if all(keys) else ([*filter(None, keys)], [*compress(values, keys)])

    def _attributes(self, value: Value, shape: Shape) -> dict[str, Value]:
        words = self._memory.read(value)
        found = dict(zip(shape.slots, words[FIRST_SLOT - 1 :], strict=True))
        if words[1]:
            names, values = self._entries(words[1])
            found.update(zip(map(self._memory.text, names), values, strict=True))
        return found

    def _is_same_instance(self, value: Value, shape: Shape, item: Any) -> bool:
        if isinstance(item, enum.Enum):
            if is_same := getattr(self._copier.objects.get(value), "_name_", None) == item._name_:
                self._words[id(item)] = value
            return is_same
        if isinstance(item, BaseException) or self.is_skipped(item):
            return True
        self._is_same_type(shape.cls, type(item))
        ours, theirs = self._attributes(value, shape), attributes_of(item)
        self.cost, known = self.cost + len(ours), self._words.get
        for name, word in (dict.fromkeys(theirs, 0) | ours).items():
            held = theirs.get(name, ABSENT)
            if word == (held << 1 | 1 if type(held) is int else known(id(held))):
                continue
            if word != self._word(held) and name not in CACHES:
                self._pending.append((word, held, f"{shape.cls.__name__}.{name}"))
        return True

    def _is_same_type(self, ours: type, theirs: type) -> bool:
        if ours not in self._classes and ours is not theirs:
            self._classes.add(ours)
            for base, other in zip(ours.__mro__, theirs.__mro__, strict=False):
                cells = self._copier.linker.variables_of(base) if base is not other else {}
                self._add_variables(cells, vars(other), f"{base.__name__}.")
        return _is_same_class(ours, theirs)

    def _add_variables(self, cells: dict[str, Value], scope: Any, prefix: str) -> None:
        for name in cells.keys() & scope.keys():
            self.add(self._memory.read(cells[name])[0], scope[name], prefix + name)

    def _is_same_function(self, value: Value, item: Any, name: str) -> bool:
        """The variables that it shares with others count, if it is the game's."""
        linker = self._copier.linker
        is_own = isinstance(item, FunctionType) and linker.is_own_module(item.__module__)
        entry = linker.entry_of(item) if is_own and item.__closure__ else None
        if not entry or self._partners.setdefault(value, 0):
            return callable(item)
        self._partners[value] = id(item)
        theirs = dict(zip(item.__code__.co_freevars, item.__closure__, strict=True))
        for cell, free in zip(self._memory.read(value)[3:], entry.free, strict=False):
            if theirs.get(free, CellType()) != CellType():
                self.add(self._memory.read(cell)[0], theirs[free].cell_contents, f"{name}: {free}")
        return True

    def _is_same_array(self, value: Value, item: np.ndarray, name: str) -> bool:
        cells, buffer, has_values = self._reader.cells(value)
        if cells.shape != item.shape or has_values != item.dtype.hasobject:
            return False
        if has_values:
            return self._add_row(cells.ravel().tolist(), item.ravel().tolist(), name)
        is_equal = cells.dtype == item.dtype and cells.tobytes() == item.tobytes()
        return is_equal and (not item.size or self._shares(buffer, item))

    def _shares(self, buffer: Value, item: np.ndarray) -> bool:
        """Whether it is a view of the same arrays on both sides."""
        root = root_of(item)
        return not root.flags.writeable or self._pair(buffer, root)

    def _is_same_set(self, value: Value, item: Any) -> bool:
        length, *_, table = self._memory.read(value)
        keys = [key for key in self._memory.read(table) if key and key != REMOVED_KEY]
        self.cost += len(keys)
        if length >> 1 != len(item):
            return False
        if set(keys) == set(map(as_word, item)) or not _is_plain(item):
            return True
        try:
            return set(map(self._reader.read, keys)) == set(item)
        except Refusal:
            return False


def _is_same_text(ours: str, theirs: str) -> bool:
    return ours == theirs or RANDOM_NAME.sub("", ours) == RANDOM_NAME.sub("", theirs)


def _is_same_class(ours: type, theirs: type) -> bool:
    """Each instance of a game has classes of its own."""
    return ours.__qualname__ == theirs.__qualname__ and ours.__module__ == theirs.__module__


def _is_same_foreign(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, np.ndarray):
        return (ours.dtype, ours.tolist()) == (theirs.dtype, theirs.tolist())
    return purity.constant_key(ours) == purity.constant_key(theirs)


def _is_plain(items: Iterable[Any]) -> bool:
    return all(_is_plain(x) if type(x) is tuple else type(x) in PLAIN[:-1] for x in items)


def _summary(item: Any) -> Any:
    """Equal for items of two plays that cannot be told apart at a glance."""
    if isinstance(item, np.ndarray):
        return Cells(item.shape, None if item.dtype.hasobject else item.tobytes())
    if isinstance(item, bytearray):
        return bytes(item)
    if isinstance(item, PLAIN) or (type(item) is tuple and _is_plain(item)):
        return item if item == item else "nan"
    if isinstance(item, enum.Enum):
        return type(item).__name__, item.name
    if isinstance(item, set | frozenset) and _is_plain(item):
        return frozenset(item)
    return type(item).__name__, len(item) if isinstance(item, list | tuple | dict | set) else None
