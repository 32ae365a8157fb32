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

VIEWS = {type({}.keys()): dict.keys, type({}.values()): dict.values, type({}.items()): dict.items}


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
                return cls(self._all(self._memory.read(words[1])[: words[0] >> 1]))
            case Kind.DICT if cls is dict:
                rows = self._memory.read(words[2])[: 3 * (words[1] >> 1)]
                pairs = zip(rows[1::3], rows[2::3], strict=True)
                return {self.read(key): self.read(item) for key, item in pairs if key}
            case Kind.VIEW:
                return VIEWS[cls](self.read(words[0]))
            case Kind.RANGE | Kind.SLICE:
                return cls(*self._all(words))
        return self._opaque(value, kind, cls)

    def _opaque(self, value: Value, kind: Kind, cls: type) -> Any:
        known = self._copier.objects.get(value)
        if known is not None and purity.is_constant(known):
            return known
        self.is_exact = False
        if isinstance(known, np.ndarray):
            return known
        what = purity.describe(known) if known is not None else f"an object of type {cls.__name__}"
        is_container = kind in (Kind.LIST, Kind.DICT, Kind.FOREIGN)
        if is_container or is_overridden(cls, "__getitem__") or is_overridden(cls, "__array__"):
            raise purity.refusal(known, what)
        return Handle(value, what)

    def _array(self, value: Value) -> np.ndarray:
        fields = layout.ARRAY.unpack(self._memory.view(value + 8, layout.ARRAY.size))
        buffer, offset, dtype, ndim, is_read_only = fields[:5]
        shape, strides = fields[6:][:ndim], fields[6 + MOST_DIMENSIONS :][:ndim]
        size = 8 * (self._memory.header(buffer)[2] + 1)
        cell_type = layout.CELL_TYPES[dtype]
        stored = np.int64 if cell_type is object else cell_type
        cells = np.ndarray(shape, stored, self._memory.view(buffer, size), offset, strides)
        if cell_type is object:
            return self._objects(cells)
        if not self._memory.native.machine_touch(buffer):
            raise Refusal("a step that fills the heap")
        self._builder.buffers.append((buffer, buffer + size, buffer))
        cells.flags.writeable = not is_read_only
        return cells

    def _objects(self, words: np.ndarray) -> np.ndarray:
        cells = np.empty_like(words, dtype=object)
        for index, word in np.ndenumerate(words):
            cells[index] = self.read(int(word))
        cells.flags.writeable = self.is_exact = False
        self.copied_arrays.append(cells)
        return cells
