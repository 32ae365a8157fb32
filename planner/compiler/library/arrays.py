"""The commonest of NumPy's functions on one or two dimensions. NumPy computes all the others."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from planner.compiler.layout import CELL_TYPES
from planner.compiler.library.registry import Pure, c, replaces, shortcut

_dtype = Pure(np.dtype)
TRUE, FALSE = np.True_, np.False_


def _is_array(value: Any) -> Any:
    return c.array_ndim(value) >= 0


def _is_table(value: Any) -> Any:
    return c.array_ndim(value) == 2


@replaces(ndarray.shape)
def shape_of(self: Any, /) -> Any:
    return c.array_shape(self)


@replaces(ndarray.size)
def size_of(self: Any, /) -> Any:
    return c.array_size(self)


@replaces(ndarray.ndim)
def dimensions_of(self: Any, /) -> Any:
    return c.array_ndim(self)


@replaces(ndarray.dtype)
def dtype_of(self: Any, /) -> Any:
    return _dtype(c.dtype_class(self))


@replaces(ndarray.T)
def transposed(self: Any, /) -> Any:
    return c.array_transpose(self)


@shortcut(np.transpose, ndarray.transpose)
def transpose(a: Any, /) -> Any:
    return c.array_transpose(a) if _is_array(a) else NotImplemented


@shortcut(np.shape)
def shape(a: Any, /) -> Any:
    return c.array_shape(a) if _is_array(a) else NotImplemented


@shortcut(np.size)
def size(a: Any, /) -> Any:
    return c.array_size(a) if _is_array(a) else NotImplemented


@shortcut(np.full)
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return c.array_full(shape, fill_value, dtype)


@shortcut(np.zeros)
def zeros(shape: Any, dtype: Any = float) -> Any:
    return c.array_full(shape, 0, float if dtype is None else dtype)


@shortcut(np.empty)
def empty(shape: Any, dtype: Any = float) -> Any:
    return c.array_full(shape, None, dtype) if dtype is object else zeros(shape, dtype)


@shortcut(np.ones)
def ones(shape: Any, dtype: Any = float) -> Any:
    return c.array_full(shape, 1, float if dtype is None else dtype)


@shortcut(np.full_like)
def full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    if not _is_array(a) or c.is_stored_by_columns(a):
        return NotImplemented
    return c.array_full(a.shape, fill_value, c.dtype_class(a) if dtype is None else dtype)


@shortcut(np.zeros_like)
def zeros_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 0, dtype)


@shortcut(np.array)
def array(object: Any, dtype: Any = None) -> Any:
    if _is_array(object):
        return c.array_cast(object, c.dtype_class(object) if dtype is None else dtype, True)
    return c.array_from_nested(object, dtype)


@shortcut(np.asarray)
def as_array(a: Any, dtype: Any = None) -> Any:
    return a if _is_array(a) and (dtype is None or a.dtype == dtype) else array(a, dtype)


@shortcut(np.arange)
def arange(first: Any, stop: Any = None, /, *, dtype: Any = None) -> Any:
    if type(first) is not int or (stop is not None and type(stop) is not int):
        return NotImplemented
    return c.array_from_nested(list(range(first) if stop is None else range(first, stop)), dtype)


@shortcut(ndarray.copy)
def copy(self: Any, /) -> Any:
    return c.array_cast(self, c.dtype_class(self), False)


@shortcut(np.copy)
def copy_in_order(a: Any, /) -> Any:
    return array(a)


@shortcut(ndarray.astype)
def as_type(self: Any, dtype: Any, *, copy: Any = True) -> Any:
    return c.array_cast(self, dtype, True) if copy or self.dtype != dtype else self


@shortcut(ndarray.tolist)
def to_list(self: Any, /) -> Any:
    return c.array_to_list(self)


@shortcut(np.copyto)
def copy_to(dst: Any, src: Any, /) -> Any:
    if not (_is_table(dst) and _is_table(src)) or c.dtype_class(dst) is not c.dtype_class(src):
        return NotImplemented
    dst[:] = src
    return None


@shortcut(ndarray.fill)
def fill(self: Any, value: Any, /) -> Any:
    if type(value) is not int or not self.ndim:
        return NotImplemented
    self[:] = value
    return None


@shortcut(ndarray.reshape)
def reshape(self: Any, /, *sizes: Any) -> Any:
    return c.array_reshape(self, sizes[0] if len(sizes) == 1 else sizes)


@shortcut(ndarray.ravel)
def ravel(self: Any, /) -> Any:
    return c.array_reshape(self, -1)


@shortcut(ndarray.flatten)
def flatten(self: Any, /) -> Any:
    return c.array_reshape(self.copy(), -1)


@shortcut(np.flipud)
def flip_rows(m: Any) -> Any:
    return m[::-1] if _is_table(m) else NotImplemented


@shortcut(np.fliplr)
def flip_columns(m: Any) -> Any:
    return m[:, ::-1] if _is_table(m) else NotImplemented


@shortcut(np.flip)
def flip(m: Any, axis: Any = None) -> Any:
    if not _is_table(m) or axis not in (None, 0, 1):
        return NotImplemented
    return m[::-1, ::-1] if axis is None else m[:, ::-1] if axis else m[::-1]


@shortcut(np.rot90)
def rotate(m: Any, k: Any = 1) -> Any:
    if not _is_table(m) or type(k) is not int:
        return NotImplemented
    if k % 2:
        return m[:, ::-1].T if k % 4 == 1 else m.T[:, ::-1]
    return m[::-1, ::-1] if k % 4 else m[:]


@shortcut(np.repeat, ndarray.repeat)
def repeat(a: Any, repeats: Any, axis: Any = None) -> Any:
    return c.array_repeat(a, repeats, axis)


def _are_alike(tables: Any, axis: int) -> bool:
    """Whether they are stored by rows, and differ at most in their length along `axis`."""
    if type(tables) not in (list, tuple) or not tables or not _is_table(first := tables[0]):
        return False
    return all(
        _is_table(each)
        and each.shape[1 - axis] == first.shape[1 - axis]
        and not c.is_stored_by_columns(each)
        for each in tables
    )


@shortcut(np.concatenate)
def concatenate(tables: Any, /, axis: Any = 0) -> Any:
    if axis not in (0, 1) or not _are_alike(tables, axis):
        return NotImplemented
    types = [c.dtype_class(each) for each in tables]
    is_mixed = types.count(types[0]) < len(types)
    if object in types or (is_mixed and types.count(np.int8) + types.count(np.int64) < len(types)):
        return NotImplemented
    length, start = sum([each.shape[axis] for each in tables]), 0
    rows, columns = tables[0].shape
    dtype = np.int64 if is_mixed else types[0]
    made = c.array_full((rows, length) if axis else (length, columns), 0, dtype)
    for each in tables:
        (made[:, start:] if axis else made[start:])[: len(each), : each.shape[1]] = each
        start += each.shape[axis]
    return made


@shortcut(np.vstack)
def stack_rows(tup: Any) -> Any:
    return concatenate(tup, 0)


@shortcut(np.hstack)
def stack_columns(tup: Any) -> Any:
    return concatenate(tup, 1)


@shortcut(np.where)
def where(mask: Any, yes: Any = None, no: Any = None, /) -> Any:
    return nonzero(mask) if yes is None and no is None else c.array_where(mask, yes, no)


@shortcut(np.argwhere)
def positions(a: Any) -> Any:
    return c.array_argwhere(a)


@shortcut(np.nonzero, ndarray.nonzero)
def nonzero(a: Any) -> Any:
    found = c.array_argwhere(a)
    return found if found is NotImplemented else tuple(found.T)


@shortcut(np.count_nonzero)
def count_true(a: Any) -> Any:
    count = c.array_count_true(a)
    return count if count is NotImplemented else _COUNT_TYPE(count)


_COUNT_TYPE = type(np.count_nonzero(np.ones(1)))


@shortcut(np.any, ndarray.any)
def any_true(a: Any) -> Any:
    count = c.array_count_true(a)
    return count if count is NotImplemented else TRUE if count else FALSE


@shortcut(np.all, ndarray.all)
def all_true(a: Any) -> Any:
    count = c.array_count_true(a)
    return count if count is NotImplemented else TRUE if count == a.size else FALSE


@shortcut(np.array_equal)
def equal(a1: Any, a2: Any) -> Any:
    if not _is_array(a1) or not _is_array(a2):
        return NotImplemented
    return a1.shape == a2.shape and not (a1 != a2).any()


@shortcut(np.sum, ndarray.sum)
def total(a: Any) -> Any:
    return c.array_reduce(a, 0)


@shortcut(np.min, ndarray.min)
def least(a: Any) -> Any:
    return c.array_reduce(a, -1)


@shortcut(np.max, ndarray.max)
def most(a: Any) -> Any:
    return c.array_reduce(a, 1)


@shortcut(np.unique)
def unique(ar: Any) -> Any:
    return c.array_unique(ar)


@shortcut(np.sign)
def sign(value: Any, /) -> Any:
    return c.number_sign(value)


@shortcut(np.ceil)
def ceiling(value: Any, /) -> Any:
    return (
        np.float64(float(math.ceil(value)))
        if type(value) is float and 0 < value < 1e9
        else NotImplemented
    )


@shortcut(np.floor)
def floor(value: Any, /) -> Any:
    return (
        np.float64(float(math.floor(value)))
        if type(value) is float and 0 < value < 1e9
        else NotImplemented
    )


@shortcut(np.clip, ndarray.clip)
def clip(a: Any, low: Any, high: Any, /) -> Any:
    if type(low) is not int or type(high) is not int or not -128 <= low <= high <= 127:
        return NotImplemented
    if type(a) is int and abs(a) < 2**31:
        return np.int64(min(max(a, low), high))
    if not _is_array(a) or not a.ndim or c.dtype_class(a) not in (np.int8, np.int32, np.int64):
        return NotImplemented
    return np.where(a < low, low, np.where(a > high, high, a))


@shortcut(np.equal)
def equal_cells(a: Any, b: Any, /) -> Any:
    return a == b if _is_array(a) and _is_array(b) else NotImplemented


@replaces(np.ndindex)
def indices(*sizes: Any) -> Iterator[Any]:
    given = sizes[0] if len(sizes) == 1 and isinstance(sizes[0], tuple) else sizes
    return itertools.product(*[range(size) for size in given])


@replaces(np.ndenumerate)
def numbered_cells(arr: Any) -> Iterator[Any]:
    cells = np.asarray(arr)
    return ((index, cells[index]) for index in indices(cells.shape))


def _scalar_maker(cls: type) -> Callable[[Any], Any]:
    return lambda value, /: c.scalar_from(cls, value)


for _cls in CELL_TYPES[:-1]:
    shortcut(_cls)(_scalar_maker(_cls))
