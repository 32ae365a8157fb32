"""Writes plain data into the heap: numbers, strings, containers and arrays."""

import ctypes
import functools
import struct
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from planner.compiler import layout
from planner.compiler.errors import Refusal
from planner.compiler.layout import (
    CLASS_IDS,
    MOST_DIMENSIONS,
    Kind,
    Value,
    as_word,
    tagged,
    wrapped,
)
from planner.compiler.memory import Memory

PLAIN_KINDS: dict[type, Kind] = {
    **dict.fromkeys((float, np.float32, np.float64), Kind.FLOAT),
    **{int: Kind.BIG, tuple: Kind.TUPLE, list: Kind.LIST, deque: Kind.LIST, dict: Kind.DICT},
    **{set: Kind.SET, frozenset: Kind.SET, range: Kind.RANGE, slice: Kind.SLICE},
    np.ndarray: Kind.ARRAY,
}
NO_CLASS = CLASS_IDS[object]
COMMON_WORDS = {id(item): as_word(item) or 0 for item in (None, True, False, *range(-5, 257))}
"""By `id`, since CPython has one object for each of these values."""
MOST_ITEMS = 500_000
"""Copying more would take longer than the interpreter loses."""


class SetObject(ctypes.Structure):
    """From CPython's setobject.h. Where its keys lie decides a set's order from now on."""

    _fields_ = (
        ("head", ctypes.c_char * object.__basicsize__),
        *[(name, ctypes.c_ssize_t) for name in ("fill", "used", "mask")],
        ("table", ctypes.POINTER(ctypes.c_ssize_t)),
        *[(name, ctypes.c_ssize_t) for name in ("hash", "finger")],
    )


@functools.cache
def _knows_set_layout() -> bool:
    """The counts are looked at first, since a wrong address must not be followed."""
    sample = {1, 2, 3}
    sample.remove(2)
    inside = SetObject.from_address(id(sample))
    has_counts = (inside.fill, inside.used, inside.mask, inside.hash) == (3, 2, 7, -1)
    return has_counts and inside.table[2:8:4] == [id(1), id(3)]


def fits_runtime(cells: np.ndarray) -> bool:
    has_type = cells.dtype.isnative and (cells.dtype.type in CLASS_IDS or cells.dtype == object)
    return has_type and cells.ndim <= MOST_DIMENSIONS and cells.flags.aligned


def root_of(cells: np.ndarray) -> np.ndarray:
    while isinstance(cells.base, np.ndarray):
        cells = cells.base
    return cells


class Builder:
    """`other` gives the value of anything that is not plain data. Sharing is kept."""

    def __init__(self, memory: Memory, other: Callable[[Any], Value], permanent: bool) -> None:
        self.memory, self._other, self._permanent = memory, other, permanent
        self.values: dict[int, Value] = COMMON_WORDS.copy() if permanent else {}
        """By the `id` of the object that was copied."""
        self.buffers: list[tuple[int, int, Value]] = []
        """Arrays that lie in the heap already: where their buffers begin and end, and which."""
        self._held: list[object] = []
        self._roots: dict[int, tuple[Value, int]] = {}
        self._unfilled: list[Callable[[], object]] = []

    def copy(self, item: Any) -> Value:
        """Containers are filled one after another, so that no chain of them is too long."""
        made = self.refer(item)
        self.finish()
        return made

    def finish(self) -> None:
        while self._unfilled:
            self._unfilled.pop()()

    def refer(self, item: Any) -> Value:
        """Its value, which `finish` may still have to fill."""
        if type(item) is str:
            return self.memory.string(item)
        if made := self.values.get(id(item)) or as_word(item):
            return made
        kind = PLAIN_KINDS.get(type(item))
        if kind is None or (kind is Kind.ARRAY and not fits_runtime(item)):
            return self.remember(item, self._other(item))
        return self.container(item, kind, CLASS_IDS[type(item)])

    def remember(self, item: object, value: Value) -> Value:
        self._held.append(item)
        self.values[id(item)] = value
        return value

    def new(self, kind: Kind, class_id: int, words: Sequence[Value]) -> Value:
        made = self.memory.allocate(kind, class_id, len(words), self._permanent)
        self.memory.write(made, words)
        return made

    def later(
        self, kind: Kind, class_id: int, size: int, fill: Callable[[], Sequence[Value]]
    ) -> Value:
        made = self.memory.allocate(kind, class_id, size, self._permanent)
        self._unfilled.append(lambda: self.memory.write(made, fill()))
        return made

    def store(self, items: Iterable[Any]) -> Value:
        if len(items := list(items)) > MOST_ITEMS:
            raise Refusal(f"a container of over {MOST_ITEMS:,} items")
        return self.new(Kind.STORE, NO_CLASS, list(map(self.refer, items)))

    def container(self, item: Any, kind: Kind, class_id: int) -> Value:
        match kind:
            case Kind.LIST:
                made = self.later(kind, class_id, 3, lambda: self._list(item))
            case Kind.DICT:
                made = self.later(kind, class_id, 5, lambda: self._dict(item, made))
            case Kind.SET:
                made = self.later(kind, class_id, 4, lambda: self._set(item))
            case Kind.TUPLE:
                made = self.later(kind, class_id, len(item), lambda: list(map(self.refer, item)))
            case _:
                made = self.new(kind, class_id, self._fields(item, kind))
        return self.remember(item, made)

    def _fields(self, item: Any, kind: Kind) -> Sequence[Value]:
        if kind is Kind.ARRAY:
            return self._array(item)
        if kind is Kind.FLOAT:
            return struct.unpack("q", struct.pack("d", item))
        if kind is Kind.BIG:
            count = (item + (item < 0)).bit_length() // 64 + 1
            return [wrapped(item >> 64 * index) for index in range(count)]
        parts = [self.refer(part) for part in (item.start, item.stop, item.step)]
        if kind is Kind.RANGE and not all(part & 1 for part in parts):
            raise Refusal("a range beyond 63 bits")
        return parts

    def _list(self, items: Any) -> list[Value]:
        limit = items.maxlen if isinstance(items, deque) else None
        return [tagged(len(items)), self.store(items), self.refer(limit)]

    def _dict(self, items: dict[Any, Any], made: Value) -> list[Value]:
        words = [
            word
            for key, value in items.items()
            for word in (wrapped(tagged(hash(key))), self.refer(key), self.refer(value))
        ]
        size, count = self.memory.native.machine_index_size(len(items)), tagged(len(items))
        index = size and self.memory.allocate(Kind.STORE, NO_CLASS, size, self._permanent)
        factory = self.refer(items.default_factory if isinstance(items, defaultdict) else None)
        if index:
            self._unfilled.append(lambda: self.memory.native.machine_index(made))
        return [count, count, self.new(Kind.STORE, NO_CLASS, words), index, factory]

    def _set(self, keys: set[Any]) -> list[Value]:
        if not _knows_set_layout():
            raise Refusal("sets as this version of Python lays them out")
        inside, values = (
            SetObject.from_address(id(keys)),
            {id(key): self.refer(key) for key in keys},
        )
        addresses = inside.table[0 : 2 * inside.mask + 2 : 2]
        table = [address and values.get(address, layout.REMOVED_KEY) for address in addresses]
        counts = [tagged(count) for count in (inside.used, inside.fill, inside.finger)]
        return [*counts, self.new(Kind.STORE, NO_CLASS, table)]

    def _array(self, cells: np.ndarray) -> Sequence[Value]:
        buffer, offset = self._buffer(cells)
        padding = [0] * (MOST_DIMENSIONS - cells.ndim)
        dtype = NO_CLASS if cells.dtype.hasobject else CLASS_IDS[cells.dtype.type]
        about = dtype, cells.ndim, not cells.flags.writeable, 0
        packed = layout.ARRAY.pack(
            buffer, offset, *about, *cells.shape, *padding, *cells.strides, *padding
        )
        return memoryview(packed).cast("q").tolist()

    def _buffer(self, cells: np.ndarray) -> tuple[Value, int]:
        """The buffer that holds the cells, and how far the first is from its header."""
        address = cells.__array_interface__["data"][0]
        for start, end, buffer in self.buffers:
            if start <= address < end:
                return buffer, address - buffer
        root = root_of(cells)
        if id(root) not in self._roots:
            self._held.append(root)
            self._roots[id(root)] = self._copy_memory(root)
        buffer, origin = self._roots[id(root)]
        return buffer, address - origin

    def _copy_memory(self, root: np.ndarray) -> tuple[Value, int]:
        """A new buffer, and the address that its header would have in NumPy's memory."""
        low, high = byte_bounds(root) if root.size else [root.__array_interface__["data"][0]] * 2
        if root.dtype.hasobject:
            fill = lambda: list(map(self.refer, root.ravel("K")))  # noqa: E731
            return self.later(Kind.STORE, NO_CLASS, root.size, fill), low - layout.STORE_START
        made = self.memory.allocate(
            Kind.BYTES, NO_CLASS, 1 + (high - low + 7) // 8, self._permanent
        )
        ctypes.memmove(made + layout.BYTES_START, low, high - low)
        return made, low - layout.BYTES_START
