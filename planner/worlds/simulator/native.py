"""Reading Python objects from compiled code, which knows an object by its `id`.

Kernels hold the GIL, and their callers hold the objects. Only the layouts that the public C macros
of CPython and NumPy rely on are read directly.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

WORD = 8
HEAD = object.__basicsize__
"""Where an object's own fields start."""
_TUPLE_ITEMS = tuple.__basicsize__


def _api(name: str, result: Any, arguments: int) -> Any:
    return types.ExternalFunction(name, result(*[types.int64] * arguments))


release = _api("Py_DecRef", types.void, 1)
dict_of = _api("PyObject_GenericGetDict", types.int64, 2)
dict_get = _api("PyDict_GetItem", types.int64, 2)
dict_next = _api("PyDict_Next", types.int32, 4)
iterate = _api("PyObject_GetIter", types.int64, 1)
next_item = _api("PyIter_Next", types.int64, 1)
as_int = _api("PyLong_AsLongLong", types.int64, 1)
_new_int = _api("PyLong_FromLongLong", types.int64, 1)
_append = _api("PyList_Append", types.int32, 2)


def _reader(kind: Any) -> Any:
    """A function that gives the value of that kind at an address."""

    def load(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], context.get_value_type(kind).as_pointer())
        return builder.load(pointer, align=1)

    return intrinsic(lambda _, address: (kind(types.int64), load))


word_at, int_at, byte_at = _reader(types.int64), _reader(types.int32), _reader(types.int8)


def _writer(kind: Any) -> Any:
    """A function that puts a value of that kind at an address."""

    def store(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        address, value = arguments
        builder.store(value, builder.inttoptr(address, value.type.as_pointer()))

    return intrinsic(lambda _, address, value: (types.void(types.int64, kind), store))


set_word, set_byte = _writer(types.int64), _writer(types.int8)


def _clear(context: Any, builder: Any, *_: Any) -> Any:
    python = context.get_python_api(builder)
    failed = cgutils.is_not_null(builder, python.err_occurred())
    python.err_clear()
    return failed


clear_error: Any = intrinsic(lambda _: (types.boolean(), _clear))
"""Whether a call has failed, which is then forgotten."""


def _allocate(context: Any, builder: Any, *_: Any) -> Any:
    word = context.get_value_type(types.int64)
    return builder.ptrtoint(cgutils.alloca_once(builder, word), word)


stack_word: Any = intrinsic(lambda _: (types.int64(), _allocate))
"""The address of a word that lasts until the calling kernel returns."""


@njit
def type_of(item: int) -> Any:
    return word_at(item + HEAD - WORD)


@njit
def length(sequence: int) -> Any:
    """Of a list or tuple."""
    return word_at(sequence + HEAD)


@njit
def list_items(items: int) -> Any:
    """Where a list keeps the addresses of its items."""
    return word_at(items + HEAD + WORD)


@njit
def list_item(items: int, index: int) -> Any:
    return word_at(list_items(items) + index * WORD)


@njit
def tuple_item(items: int, index: int) -> Any:
    return word_at(items + _TUPLE_ITEMS + index * WORD)


@njit
def append_int(items: int, value: int) -> None:
    number = _new_int(value)
    _append(items, number)
    release(number)


@njit
def array_data(array: int) -> Any:
    return word_at(array + HEAD)


@njit
def array_rank(array: int) -> Any:
    return int_at(array + HEAD + WORD)


@njit
def array_size(array: int, axis: int) -> Any:
    return word_at(word_at(array + HEAD + 2 * WORD) + axis * WORD)


@njit
def array_stride(array: int, axis: int) -> Any:
    return word_at(word_at(array + HEAD + 3 * WORD) + axis * WORD)


@njit
def array_dtype(array: int) -> Any:
    return word_at(array + HEAD + 5 * WORD)


@njit
def mix(value: int, place: int) -> Any:
    """SplitMix64 of a value at a place. A sum of these hashes a sequence."""
    bits = np.uint64(value) + np.uint64(place + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ bits >> np.uint64(31))


@njit
def hash_memory(start: int, size: int) -> int:
    words, total = size // WORD, size
    for index in range(words):
        total += mix(word_at(start + index * WORD), index)
    tail = 0
    for offset in range(words * WORD, size):
        tail = tail << 8 | byte_at(start + offset) & 0xFF
    return total + mix(tail, words)  # type: ignore[no-any-return]
