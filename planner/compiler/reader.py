"""Reads values of the heap as Python objects. Arrays are not copied, so NumPy can write to them."""

import struct
from collections import deque
from typing import Any, NoReturn

import numpy as np

from planner.compiler import layout, purity
from planner.compiler.builder import Builder
from planner.compiler.classes import is_overridden
from planner.compiler.copier import Copier
from planner.compiler.errors import Refusal
from planner.compiler.layout import MOST_DIMENSIONS, Kind, Value, from_word
from planner.compiler.library import registry

VIEWS = {type({}.keys()): dict.keys, type({}.values()): dict.values, type({}.items()): dict.items}
LOOKED_FOR = "__getitem__", "__iter__", "__len__", "__array__", "__index__", "__float__"
"""A library asks whether an object has these, and a handle would give the wrong answer."""


class Handle:
    """Stands for an object that CPython may move about, and must not look into."""

    def __init__(self, value: Value, what: str) -> None:
        self.value, self.what = value, what

    def _refuse(self, *_: object) -> NoReturn:
        raise Refusal(self.what)

    __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = __format__ = __call__ = _refuse


class Reader:
    """`builder` learns what was read, so that a result which holds it holds the very same."""

    def __init__(self, copier: Copier, builder: Builder) -> None:
        self._copier, self._builder, self._memory = copier, builder, builder.memory
        self._read: dict[Value, Any] = {}
        self.is_exact = True
        """False once something was read that behaves differently from the real thing on errors."""
        self.copied_arrays: list[np.ndarray] = []

    def read(self, value: Value) -> Any:
        if value & 7:
            return from_word(value)
        kind, class_id, _ = self._memory.header(value)
        if kind == Kind.STRING:
            return self._memory.text(value)
        if class_id == layout.UNKNOWN_CLASS:
            return self._settled(value)
        if value not in self._read:
            self._read[value] = self._object(value, Kind(kind), self._copier.shapes[class_id].cls)
            self._builder.remember(self._read[value], value)
        return self._read[value]

    def _settled(self, value: Value) -> Any:
        if not (plain := self._memory.native.unknown_settle(value)):
            raise Refusal("a variable that the state leaves out")
        return self.read(plain)

    def _all(self, values: list[Value]) -> list[Any]:
        return [self.read(value) for value in values]

    def _object(self, value: Value, kind: Kind, cls: Any) -> Any:
        words = self._memory.read(value)
        match kind:
            case Kind.FLOAT:
                return cls(struct.unpack("d", struct.pack("q", *words))[0])
            case Kind.BIG:
                return int.from_bytes(struct.pack(f"<{len(words)}q", *words), "little", signed=True)
            case Kind.ARRAY:
                return self._array(value)
            case Kind.TUPLE:
                return tuple.__new__(cls, self._all(words))
            case Kind.LIST if cls in (list, deque):
                items = self._all(self._memory.read(words[1])[: words[0] >> 1])
                return items if cls is list else deque(items, self.read(words[2] or layout.NONE))
            case Kind.DICT if cls is dict:
                rows = self._memory.read(words[2])[: 3 * (words[1] >> 1)]
                pairs = zip(rows[1::3], rows[2::3], strict=True)
                return {self.read(key): self.read(item) for key, item in pairs if key}
            case Kind.VIEW:
                return VIEWS[cls](self.read(words[0]))
            case Kind.RANGE | Kind.SLICE:
                return cls(*self._all(words))
            case Kind.INSTANCE if cls in registry.readers:
                return registry.readers[cls](self._fields(value, words))
        return self._opaque(value, kind, cls)

    def _fields(self, value: Value, words: list[Value]) -> dict[str, Any]:
        slots = self._copier.shapes[self._memory.header(value)[1]].slots
        return {name: self.read(words[slot - 1]) for name, slot in slots.items()}

    def _opaque(self, value: Value, kind: Kind, cls: type) -> Any:
        known = self._copier.objects.get(value)
        if known is not None and purity.is_constant(known):
            return known
        self.is_exact = False
        if isinstance(known, np.ndarray):
            return known
        what = purity.describe(known) if known is not None else f"an object of type {cls.__name__}"
        is_container = kind in (Kind.LIST, Kind.DICT, Kind.SET, Kind.FOREIGN)
        if is_container or any(is_overridden(cls, name) for name in LOOKED_FOR):
            raise purity.refusal(known, what)
        return Handle(value, what)

    def cells(self, value: Value) -> tuple[np.ndarray, Value, bool]:
        """Of an array, only to look at. With its buffer, and whether the cells are values."""
        fields = layout.ARRAY.unpack(self._memory.view(value + 8, layout.ARRAY.size))
        buffer, offset, dtype, ndim, is_read_only = fields[:5]
        shape, strides = fields[6:][:ndim], fields[6 + MOST_DIMENSIONS :][:ndim]
        memory = self._memory.view(buffer, 8 * (self._memory.header(buffer)[2] + 1))
        has_values = (cell_type := layout.CELL_TYPES[dtype]) is object
        cells = np.ndarray(shape, np.int64 if has_values else cell_type, memory, offset, strides)
        if is_read_only:
            cells.flags.writeable = False
        return cells, buffer, has_values

    def _array(self, value: Value) -> np.ndarray:
        cells, buffer, has_values = self.cells(value)
        if has_values:
            return self._objects(cells)
        if not self._memory.native.machine_touch(buffer):
            raise Refusal("a step that fills the heap")
        end = buffer + 8 * (self._memory.header(buffer)[2] + 1)
        self._builder.buffers.append((buffer, end, buffer))
        return cells

    def _objects(self, words: np.ndarray) -> np.ndarray:
        cells = np.empty_like(words, dtype=object)
        for index, word in np.ndenumerate(words):
            cells[index] = self.read(int(word))
        cells.flags.writeable = self.is_exact = False
        self.copied_arrays.append(cells)
        return cells
