"""Hashing a game's sprites and attributes in compiled code.

Hashes depend on contents alone, so they are the same in every process.
"""

from collections import deque
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from arcengine import Sprite
from numba import njit
from numpy.typing import NDArray

from planner.worlds.simulator import native
from planner.worlds.simulator.fast import poses
from planner.worlds.simulator.native import list_item, mix, tuple_item

FEW = 3
"""A longer list of sprites is read as its length: the sprites themselves are hashed anyway."""
DEEPEST = 6
"""A container inside so many others is read as its length."""

OPAQUE, NOTHING, INTEGER, FLOAT, TEXT, BYTES, ORDERED, UNORDERED, SPRITE, OWN = range(10)
"""The forms of a value. `OWN` is an object of one of the game's classes."""

COLUMNS = PARENT, PLACE, PLAN, DEPTH, HASH = range(5)
"""Of the table of values met. A value's hash is added to its parent's, mixed with its place."""

type Nodes = NDArray[np.int64]


class Fields(NamedTuple):
    """What to read of the objects at one path."""

    salt: int
    names: tuple[str, ...]
    inner: tuple["Fields | None", ...]
    """For the objects in each of `names`."""


class Forms(dict[type, tuple[int, Callable[[Any], object] | None]]):
    """The form of each type's values, and a function to apply to them first."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __missing__(self, cls: type) -> tuple[int, Callable[[Any], object] | None]:
        other = OWN if cls.__module__ == self._module else OPAQUE, None
        self[cls] = next((form for bases, form in _FORMS if issubclass(cls, bases)), other)
        return self[cls]


_FORMS: list[tuple[Any, tuple[int, Callable[[Any], object] | None]]] = [
    (Enum, (TEXT, lambda member: member._name_ or repr(member))),
    (type(None), (NOTHING, None)),
    (int | np.integer, (INTEGER, None)),
    (np.bool_, (INTEGER, int)),
    (float, (FLOAT, None)),
    (np.floating, (FLOAT, float)),
    (str, (TEXT, None)),
    (bytes, (BYTES, None)),
    (np.ndarray, (BYTES, np.ndarray.tobytes)),
    (list | tuple | deque, (ORDERED, None)),
    (set | frozenset, (UNORDERED, None)),
    (dict, (UNORDERED, dict.items)),
    (Sprite, (SPRITE, lambda sprite: (sprite._x, sprite._y))),
]


class Digest:
    """Hashes the attributes that a plan names. Objects count wherever in a list they stand."""

    def __init__(self, plan: Fields, module: str) -> None:
        self._plan, self._forms = plan, Forms(module)
        self._nodes = np.empty((256, len(COLUMNS)), np.int64)

    def __call__(self, root: object) -> int:
        while True:
            values = [None, root]
            if not _digest(id(values), self._nodes, id(self._plan), id(self._forms)):
                raise ValueError("the state cannot be read")
            if len(values) <= len(self._nodes):
                return int(self._nodes[0, HASH])
            self._nodes = np.empty((2 * len(values), len(COLUMNS)), np.int64)


def hash_sprites(sprites: list[Sprite]) -> list[int]:
    """Of the place and look of each, so that two that look the same are interchangeable."""
    found: list[int] = []
    if not _hash_sprites(id(sprites), poses.WORDS, id(np.ascontiguousarray), id(found)):
        raise ValueError("a sprite cannot be read")
    return found


@njit(cache=True)
def _hash_sprites(sprites: int, words: int, pack: int, found: int) -> bool:
    for index in range(native.length(sprites)):
        fields = poses.fields_of(list_item(sprites, index))
        total = poses.is_tangible_or(fields, words, poses.INTANGIBLE) * 2
        total += poses.is_tangible_or(fields, words, poses.INVISIBLE)
        if not total:  # Removed.
            continue
        for name in (poses.X, poses.Y, poses.ROTATION, poses.SCALE):
            total += mix(poses.number(fields, words, name), 0, name)
        for name in (poses.MIRROR_UD, poses.MIRROR_LR):
            total += mix(poses.number(fields, words, name), 0, name)
        pixels = poses.field(fields, words, poses.PIXELS)
        packed = native.call(pack, pixels) if pixels else 0
        if not packed:
            native.clear_error()
            return False
        look = native.hash_memory(native.array_data(packed), native.array_bytes(packed))
        native.release(packed)
        native.append_int(found, mix(total, look, 0))
    return True


@njit
def _push(values: int, nodes: Nodes, value: int, row: tuple[int, int, int, int]) -> None:
    """Queue a value, and give up our reference to it."""
    index = native.length(values)
    native.append(values, value)
    native.release(value)
    if index < len(nodes):
        nodes[index, PARENT], nodes[index, PLACE], nodes[index, PLAN], nodes[index, DEPTH] = row


@njit
def _hash_atom(value: int, form: int) -> Any:
    if form == FLOAT:
        return native.word_at(value + native.HEAD)
    if form == BYTES:
        return native.hash_memory(native.bytes_data(value), native.length(value))
    if form == TEXT:
        return native.hash_text(value)
    number = native.as_int(value)
    if number == -1 and native.clear_error():  # Too large for a word.
        digits = native.to_base(value, 16)
        number = native.hash_text(digits)
        native.release(digits)
    return number


@njit
def _open_items(values: int, nodes: Nodes, index: int, items: int, form: int, forms: int) -> Any:
    size, plan, depth = native.size(items), nodes[index, PLAN], nodes[index, DEPTH]
    iterator = native.iterate(items) if depth else 0
    for place in range(size if iterator else 0):
        item = native.next_item(iterator)
        if not item:
            break
        if not place and size > FEW and _form_of(item, forms)[0] == SPRITE:
            native.release(item)
            break
        _push(values, nodes, item, (index, 0 if form == UNORDERED else place, plan, depth - 1))
    native.release(iterator)
    return size


@njit
def _open_object(values: int, nodes: Nodes, index: int) -> None:
    plan, none = nodes[index, PLAN], list_item(values, 0)
    names, inner = tuple_item(plan, 1), tuple_item(plan, 2)
    for place in range(native.length(names)):
        value = native.get_attribute(list_item(values, index), tuple_item(names, place))
        if not value:
            native.clear_error()
            native.retain(none)
            value = none
        _push(values, nodes, value, (index, place, tuple_item(inner, place), DEEPEST))
    nodes[index, PARENT], nodes[index, PLACE] = 0, native.as_int(tuple_item(plan, 0))


@njit
def _form_of(value: int, forms: int) -> tuple[Any, Any]:
    pair = native.get_item(forms, native.type_of(value))
    if not pair:
        return OPAQUE, 0
    native.release(pair)  # The table holds it.
    return native.as_int(tuple_item(pair, 0)), tuple_item(pair, 1)


@njit(cache=True)
def _digest(values: int, nodes: Nodes, plan: int, forms: int) -> bool:
    """Breadth first from `values[1]`, then back up to row 0. Stops if `nodes` is too short."""
    none, index = list_item(values, 0), 1
    nodes[0, HASH], nodes[1, PLAN] = 0, plan
    while index < native.length(values) <= len(nodes):
        value, total = list_item(values, index), 0
        form, function = _form_of(value, forms)
        if function and function != none:
            value = native.call(function, value)
        else:
            native.retain(value)
        if native.clear_error():
            return False
        if index == 1 or (form == OWN and nodes[index, PLAN] != none):
            _open_object(values, nodes, index)
        elif ORDERED <= form <= SPRITE:
            total = _open_items(values, nodes, index, value, form, forms)
        elif INTEGER <= form <= BYTES:
            total = _hash_atom(value, form)
        native.release(value)
        if native.clear_error():
            return False
        nodes[index, HASH] = mix(total, form, -2)
        index += 1
    for row in range(index - 1, 0, -1):
        nodes[row, HASH] = mix(nodes[row, HASH], 0, nodes[row, PLACE])
        nodes[nodes[row, PARENT], HASH] += nodes[row, HASH]
    return True
