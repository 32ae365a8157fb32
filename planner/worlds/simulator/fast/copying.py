"""A `deepcopy` that knows plain data at a glance. Games with undo copy much of it in every step."""

import copy
from typing import Any

from numba import njit

from planner.worlds.simulator import native

_ATOMS = (int, str, float, bool, type(None))
_TYPES = (*_ATOMS, tuple)
_IMMUTABLE = frozenset(_ATOMS)


def deepcopy(value: Any, memo: dict[int, Any] | None = None) -> Any:
    if memo is None:
        cls = type(value)
        if cls in _IMMUTABLE:
            return value
        if (cls is tuple or cls is list) and _holds_constants(id(value), cls is list, id(_TYPES)):
            return value[:]
    return copy.deepcopy(value, memo)


@njit
def _is_atom(item: int, types: int) -> bool:
    for index in range(native.length(types) - 1):
        if native.type_of(item) == native.tuple_item(types, index):
            return True
    return False


@njit(cache=True)
def _holds_constants(items: int, is_list: bool, types: int) -> bool:
    """Whether a list or tuple holds only atoms and tuples of atoms."""
    for index in range(native.length(items)):
        item = native.list_item(items, index) if is_list else native.tuple_item(items, index)
        if native.type_of(item) != native.tuple_item(types, native.length(types) - 1):
            if not _is_atom(item, types):
                return False
            continue
        for inner in range(native.length(item)):
            if not _is_atom(native.tuple_item(item, inner), types):
                return False
    return True
