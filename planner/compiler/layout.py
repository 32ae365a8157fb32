"""The numbers and layouts that Python shares with the runtime's headers."""

import ctypes
import struct
from collections import deque
from enum import IntEnum, IntFlag
from types import FunctionType, GeneratorType, MethodType, NoneType, NotImplementedType
from typing import Any

import numpy as np

type Value = int
"""One word of the runtime, as value.h describes it."""


class Kind(IntEnum):
    SCALAR, FLOAT, BIG, BYTES, STRING, ARRAY, TUPLE, LIST, DICT, SET, VIEW = range(11)
    RANGE, SLICE, ITERATOR, GENERATOR, METHOD, CELL, STORE, INSTANCE = range(11, 19)
    FUNCTION, CLASS, FOREIGN = range(19, 22)


class Role(IntEnum):
    MISSING, VALUE, METHOD, CLASS_METHOD, PROPERTY, CACHED_PROPERTY = range(1, 7)


class Trait(IntFlag):
    PLAIN_EQUALITY = 1
    ENUM = 2
    WRAPS_VALUE = 4
    NO_DICT = 8
    ALL_IN_DICT = 16
    SPRITE = 32
    CAMERA = 64
    HOOKED = 128
    ALWAYS_TRUE = 256
    BLOCKING = 512
    INTERACTION = 1024


CELL_TYPES: tuple[type, ...] = (
    *(np.bool_, np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64),
    *(np.float32, np.float64, object),
)
BUILT_IN_CLASSES: tuple[type, ...] = (
    *CELL_TYPES,
    *(bool, int, float, NoneType, NotImplementedType, str, tuple, list, dict, set, frozenset),
    *(type({}.keys()), type({}.values()), type({}.items()), range, slice, np.ndarray),
    *(GeneratorType, FunctionType, MethodType, deque, BaseException, AttributeError, IndexError),
    *(KeyError, NameError, RuntimeError, StopIteration, TypeError, UnboundLocalError, ValueError),
)
CLASS_IDS = {cls: number for number, cls in enumerate(BUILT_IN_CLASSES)}
MOST_CLASSES = 512
UNKNOWN_CLASS = MOST_CLASSES - 1
"""That of the values which stand in for others during a proof."""
MOST_DIMENSIONS = 4
MOST_PARAMETERS = 62

SPRITE_SLOTS = (
    *("pixels", "_name", "_x", "_y", "_layer", "rotation", "_mirror_ud", "_mirror_lr", "_scale"),
    *("_blocking", "_interaction", "_tags"),
)
CAMERA_SLOTS = "_x", "_y", "_width", "_height", "_background", "_letter_box", "_interfaces"
ENUM_SLOTS = "_name_", "_value_"
FIRST_SLOT = 3
"""In words from an instance's header."""

TAG_FLOAT, TAG_PAIR, TAG_SCALAR = 2, 4, 6
LINE_BITS = 20
"""The runtime keeps the line that is running in this many bits, below its file's mark."""

ARRAY = struct.Struct(f"qi4B{2 * MOST_DIMENSIONS}i")
"""Buffer, offset, dtype, dimensions, whether it is read-only, padding, shape and strides."""
BYTES_START, STORE_START, TEXT_START = 16, 8, 24
"""Where the contents begin, in bytes from the header."""


class Lookup(ctypes.Structure):
    _fields_ = (
        *[(name, ctypes.c_uint16) for name in ("read", "write", "slot")],
        ("role", ctypes.c_uint8),
        ("special", ctypes.c_bool),
        *[(name, ctypes.c_int64) for name in ("member", "method", "owner")],
    )


class Unit(ctypes.Structure):
    _fields_ = (
        ("constants", ctypes.POINTER(ctypes.c_int64)),
        ("globals", ctypes.POINTER(ctypes.c_int64)),
        *[(name, ctypes.c_int64) for name in ("codes", "branches", "branch_count")],
    )


CODE_SIZE = 32
FUEL = 50_000_000


class Failure(ctypes.Structure):
    _fields_ = (
        ("handler", ctypes.c_int64),
        ("exception", ctypes.c_int64),
        ("refusal", ctypes.c_char_p),
        ("fuel", ctypes.c_int64),
        ("line", ctypes.c_int32),
    )


def tagged(number: int) -> Value:
    return number << 1 | 1


def scalar(cls: type, payload: int) -> Value:
    return payload << 8 | CLASS_IDS[cls] << 3 | TAG_SCALAR


def wrapped(number: int) -> int:
    """The lowest 64 bits, read as a signed number."""
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)


NONE, REMOVED_KEY = scalar(NoneType, 0), scalar(NoneType, 1)
_WHOLE_SCALARS = frozenset({bool, *CELL_TYPES[:8]})


def as_word(item: Any) -> Value | None:
    """The word for a value that needs no object."""
    cls = type(item)
    if cls is int:
        return item << 1 | 1 if -(1 << 62) <= item < 1 << 62 else None
    if cls in _WHOLE_SCALARS:
        return scalar(cls, int(item)) if -(1 << 52) <= int(item) < 1 << 52 else None
    if cls is tuple:
        return _as_pair(*item) if len(item) == 2 else None
    if cls is float:
        bits: int = struct.unpack("q", struct.pack("d", item))[0]
        return None if bits & 7 or item != item else bits + TAG_FLOAT
    return scalar(cls, 0) if item is None or item is NotImplemented else None


def _as_pair(first: Any, second: Any) -> Value | None:
    limit = 1 << 28
    if type(first) is type(second) is int and -limit <= first < limit and -limit <= second < limit:
        return tagged(first) << 32 | tagged(second) << 2 & 0xFFFFFFFF
    return None


def from_word(word: Value) -> Any:
    """The inverse of `as_word`."""
    if word & 1:
        return word >> 1
    if word & 7 == TAG_FLOAT:
        return struct.unpack("d", struct.pack("q", word - TAG_FLOAT))[0]
    if word & 7 == TAG_PAIR:
        return word >> 33, wrapped(word << 32) >> 35
    cls = BUILT_IN_CLASSES[word >> 3 & 31]
    return cls(word >> 8) if cls in _WHOLE_SCALARS else cls()
