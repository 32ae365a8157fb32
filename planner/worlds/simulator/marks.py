"""Finding, in one compiled pass, the objects that were written to.

A *mark* is a 64-bit hash of the addresses that an object holds, or of its bytes. That is stricter
than `==`, and touches none of the things held. Whoever keeps a mark also keeps a copy of the
contents, so no address in it can be reused. A write is missed only if two marks collide.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from planner.worlds.simulator import native
from planner.worlds.simulator.native import HEAD, WORD, mix, set_word, stack_word, word_at

type Table = NDArray[np.int64]
"""A row for each object."""

COLUMNS = LAYOUT, ADDRESS, SIZE, EXPECTED, VERSION = range(5)
"""`SIZE` is in bytes, where the layout needs it. `VERSION` is a dict's when it last matched."""
WIDTH = len(COLUMNS)

IN_DICT, IN_LIST, IN_FIELDS, IN_ARRAY, IN_ITERATION, IN_ORDERED_DICT = range(6)
"""The layouts: where an object's contents are."""

VERSIONED = sys.version_info < (3, 13)
"""Whether every write to a dict gives it a new version (PEP 509), which saves reading it."""


def new_table(rows: list[int]) -> Table:
    """From rows laid end to end. The objects are expected to stay as they are now."""
    table = np.array(rows, np.int64).reshape(-1, WIDTH)
    _fill(table)
    return table


def expect(table: Table, row: int, mark: int) -> None:
    table[row, EXPECTED] = mark
    table[row, VERSION] = 0


def unexpected(tables: list[Table]) -> Iterator[tuple[int, int, int]]:
    """The table, row and present mark of each object whose mark is not the expected one."""
    found: list[int] = []
    _scan(id(tables), id(found))
    numbers = iter(found)
    return zip(numbers, numbers, numbers, strict=True)


@njit
def _hash_dict(target: int) -> Any:
    position, key, value = stack_word(), stack_word(), stack_word()
    set_word(position, 0)
    total = count = 0
    while native.dict_next(target, position, key, value):
        total += mix(word_at(key), word_at(value), count)
        count += 1
    return total


@njit
def _hash_iteration(target: int) -> Any:
    iterator = native.iterate(target)
    total = count = 0
    item = native.next_item(iterator) if iterator else 0
    while item:
        total += mix(item, 0, count)
        count += 1
        native.release(item)
        item = native.next_item(iterator)
    native.release(iterator)
    native.clear_error()
    return total


@njit
def _mark(row: Any) -> Any:
    layout, target = word_at(row + LAYOUT * WORD), word_at(row + ADDRESS * WORD)
    if layout == IN_LIST:
        return native.hash_memory(native.list_items(target), native.length(target) * WORD)
    if layout == IN_ARRAY:
        return native.hash_memory(native.array_data(target), word_at(row + SIZE * WORD))
    if layout == IN_FIELDS:
        return native.hash_memory(target + HEAD, word_at(row + SIZE * WORD))
    if layout == IN_DICT:
        return _hash_dict(target)
    total = _hash_iteration(target)
    return total if layout == IN_ITERATION else mix(total, _hash_dict(target), 0)


@njit(cache=True)
def _fill(table: Table) -> None:
    for index in range(len(table)):
        table[index, EXPECTED] = _mark(np.int64(table[index].ctypes.data))


@njit(cache=True)
def _scan(tables: int, found: int) -> None:
    for number in range(native.length(tables)):
        table = native.list_item(tables, number)
        for index in range(native.array_size(table, 0)):
            row, version = native.array_data(table) + index * WIDTH * WORD, 0
            if VERSIONED and word_at(row + LAYOUT * WORD) == IN_DICT:
                version = word_at(word_at(row + ADDRESS * WORD) + HEAD + WORD)
                if version and version == word_at(row + VERSION * WORD):
                    continue
            mark = _mark(row)
            if mark == word_at(row + EXPECTED * WORD):
                set_word(row + VERSION * WORD, version)
            else:
                for value in (number, index, mark):
                    native.append_int(found, value)
