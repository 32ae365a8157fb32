"""Reading Python objects from compiled code, which knows an object by its `id`.

Kernels hold the GIL, and their callers hold the objects. Only the layouts that the public C macros
of CPython and NumPy rely on are read directly.

Numba dates a cached kernel by the kernel's own file: after a change here, delete the `.nbi` files.
"""

from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

WORD = 8
HEAD = object.__basicsize__
"""Where an object's own fields start."""
_TUPLE_ITEMS = tuple.__basicsize__
_ITEM_SIZE = HEAD + 3 * WORD
_SALT, _PEPPER = 0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F
"""Any two odd numbers whose bits look random."""


def _api(name: str, result: Any, arguments: int) -> Any:
    return types.ExternalFunction(name, result(*[types.int64] * arguments))


retain = _api("Py_IncRef", types.void, 1)
release = _api("Py_DecRef", types.void, 1)
dict_of = _api("PyObject_GenericGetDict", types.int64, 2)
dict_get = _api("PyDict_GetItemWithError", types.int64, 2)
dict_next = _api("PyDict_Next", types.int32, 4)
get_item = _api("PyObject_GetItem", types.int64, 2)
get_attribute = _api("PyObject_GetAttr", types.int64, 2)
call = _api("PyObject_CallOneArg", types.int64, 2)
size = _api("PyObject_Size", types.int64, 1)
bytes_data = _api("PyBytes_AsString", types.int64, 1)
to_base: Any = types.ExternalFunction("PyNumber_ToBase", types.int64(types.int64, types.int32))
iterate = _api("PyObject_GetIter", types.int64, 1)
next_item = _api("PyIter_Next", types.int64, 1)
as_int = _api("PyLong_AsLongLong", types.int64, 1)
_utf8 = _api("PyUnicode_AsUTF8AndSize", types.int64, 2)
_new_int = _api("PyLong_FromLongLong", types.int64, 1)
append = _api("PyList_Append", types.int32, 2)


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
    """Of a list, tuple or bytes."""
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
    append(items, number)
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
def array_bytes(array: int) -> Any:
    """Of an array in C order."""
    total = word_at(array_dtype(array) + _ITEM_SIZE)
    for axis in range(array_rank(array)):
        total *= array_size(array, axis)
    return total


def _multiply(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
    wide, word = ir.IntType(128), arguments[0].type
    product = builder.mul(*[builder.zext(argument, wide) for argument in arguments])
    high = builder.lshr(product, wide(64))
    return builder.xor(builder.trunc(product, word), builder.trunc(high, word))


_fold: Any = intrinsic(lambda _, a, b: (types.int64(types.int64, types.int64), _multiply))
"""The two halves of a 128-bit product, folded into one."""


@njit
def mix(one: int, other: int, place: int) -> Any:
    """Two words at a place, mixed as in XXH3. A sum of these hashes a sequence."""
    return _fold(one ^ (place + 1) * _SALT, other ^ (place + 1) * _PEPPER)


@njit
def hash_memory(start: int, count: int) -> Any:
    pairs, total = count // (2 * WORD), mix(count, count, -2)
    for index in range(pairs):
        address = start + index * 2 * WORD
        # The xor keeps LLVM from vectorising the 128-bit products, which is six times slower.
        total = (total + mix(word_at(address), word_at(address + WORD), index)) ^ _SALT
    done, word, tail = pairs * 2 * WORD, 0, 0
    if count - done >= WORD:
        done, word = done + WORD, word_at(start + done)
    for offset in range(done, count):
        tail = tail << 8 | byte_at(start + offset) & 0xFF
    return total + mix(word, tail, pairs)


@njit
def hash_text(text: int) -> Any:
    count = stack_word()
    start = _utf8(text, count) if text else 0
    return hash_memory(start, word_at(count)) if start else 0
