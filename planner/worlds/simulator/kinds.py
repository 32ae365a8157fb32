"""The kinds of mutable object in a game: where its contents are, and how to copy and write them."""

import functools
import gc
import pickle
import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from types import CellType, MemberDescriptorType
from typing import Any

import numpy as np

from planner.worlds.simulator import marks
from planner.worlds.simulator.native import HEAD

type Copy = tuple[Any, ...]

_UNSET = object()


@dataclass(frozen=True, slots=True)
class ContainerKind:
    layout: int
    copy: Callable[[Any], Copy]
    write: Callable[[Any, Copy], object]
    size: Callable[[Any], int] | None = None
    """The bytes that hold the contents, where the layout does not tell."""


def _copy_dict(target: dict[Any, Any]) -> Copy:
    return (*target, *target.values())


def _write_dict(target: dict[Any, Any], copy: Copy) -> None:
    target.clear()
    target.update(zip(copy, copy[len(copy) // 2 :], strict=False))


class Names(tuple[str, ...]):
    """Attribute names, which the walk need not look into."""


_shared = functools.lru_cache(maxsize=1024)(Names)


def _copy_attributes(target: dict[str, Any]) -> Copy:
    return (*target.values(), _shared(tuple(target)))


def _write_attributes(target: dict[str, Any], copy: Copy) -> None:
    target.update(zip(copy[-1], copy, strict=False))
    if len(target) >= len(copy):
        for name in target.keys() - copy[-1]:
            del target[name]


def _write_list(target: list[Any], copy: Copy) -> None:
    target[:] = copy


def _write_set(target: set[Any], copy: Copy) -> None:
    target.clear()
    target.update(copy)


def _write_deque(target: deque[Any], copy: Copy) -> None:
    target.clear()
    target.extend(copy)


def _copy_cell(target: CellType) -> Copy:
    return tuple(gc.get_referents(target))


def _write_cell(target: CellType, copy: Copy) -> None:
    if copy:
        target.cell_contents = copy[0]
    else:
        del target.cell_contents


@functools.lru_cache(maxsize=1024)
def slots_of(cls: Any) -> tuple[str, ...]:
    return tuple(
        name
        for base in cls.__mro__
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType)
    )


def _write_slots(target: Any, copy: Copy) -> None:
    for name, value in zip(slots_of(target.__class__), copy, strict=True):
        if getattr(target, name, _UNSET) is value:
            continue
        if value is not _UNSET:
            object.__setattr__(target, name, value)
        else:
            object.__delattr__(target, name)


def _copy_class(target: type) -> Copy:
    return _copy_attributes(dict(vars(target)))


def _write_class(target: type, copy: Copy) -> None:
    for name in vars(target).keys() - copy[-1]:
        delattr(target, name)
    for name, value in zip(copy[-1], copy, strict=False):
        if vars(target).get(name, _UNSET) is not value:
            setattr(target, name, value)


def _write_buffer(target: np.ndarray, copy: Copy) -> None:
    target.ravel("K").view(np.uint8).data[:] = copy[0]


def _write_objects(target: np.ndarray, copy: Copy) -> None:
    for index, value in zip(np.ndindex(target.shape), copy, strict=True):
        target[index] = value


def _copy_generator(target: Any) -> Copy:
    """Pickled, because the states hold arrays and long tuples."""
    if isinstance(target, random.Random):
        return (pickle.dumps(target.getstate()),)
    if isinstance(target, np.random.RandomState):
        return (pickle.dumps(target.get_state()),)
    return (pickle.dumps(target.state),)


def _write_generator(target: Any, copy: Copy) -> None:
    state = pickle.loads(copy[0])
    if isinstance(target, random.Random):
        target.setstate(state)
    elif isinstance(target, np.random.RandomState):
        target.set_state(state)
    else:
        target.state = state


def _fields_size(target: object) -> int:
    return type(target).__basicsize__ - HEAD


_array_size = attrgetter("nbytes")

LIST = ContainerKind(marks.IN_LIST, tuple, _write_list)
SET = ContainerKind(marks.IN_ITERATION, tuple, _write_set)
DEQUE = ContainerKind(marks.IN_ITERATION, tuple, _write_deque)
BYTES = ContainerKind(marks.IN_ITERATION, tuple, _write_list)
CELL = ContainerKind(marks.IN_FIELDS, _copy_cell, _write_cell, _fields_size)
CLASS = ContainerKind(marks.IN_DICT, _copy_class, _write_class)
ATTRIBUTES = ContainerKind(marks.IN_DICT, _copy_attributes, _write_attributes)
DICT = ContainerKind(marks.IN_DICT, _copy_dict, _write_dict)
ORDERED_DICT = ContainerKind(marks.IN_ORDERED_DICT, _copy_dict, _write_dict)
BUFFER = ContainerKind(
    marks.IN_ARRAY, lambda array: (array.ravel("K").tobytes(),), _write_buffer, _array_size
)
OBJECT_ARRAY = ContainerKind(
    marks.IN_ARRAY, lambda array: tuple(array.flat), _write_objects, _array_size
)
GENERATOR = ContainerKind(marks.IN_FIELDS, _copy_generator, _write_generator, _fields_size)


def slots_kind(cls: Any) -> ContainerKind:
    read_all = attrgetter(*slots_of(cls), "__class__")  # Two names or more give a tuple.

    def copy(target: object) -> Copy:
        try:
            return read_all(target)[:-1]
        except AttributeError:
            return tuple([getattr(target, name, _UNSET) for name in slots_of(cls)])

    return ContainerKind(marks.IN_FIELDS, copy, _write_slots, _fields_size)
