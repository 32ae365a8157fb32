"""The kinds of mutable object in a game: how to copy and write their contents."""

import functools
import gc
import pickle
import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from types import CellType
from typing import Any

import numpy as np

from planner.compiler.classes import declared_slots

type Copy = tuple[Any, ...]

_UNSET = object()


@dataclass(frozen=True, slots=True)
class ContainerKind:
    copy: Callable[[Any], Copy]
    write: Callable[[Any, Copy], object]
    is_raw: bool = False
    """Whether the copy is one string of bytes, and not the objects that it holds."""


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


def _write_slots(target: Any, copy: Copy) -> None:
    for name, value in zip(declared_slots(target.__class__), copy, strict=True):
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


LIST = ContainerKind(tuple, _write_list)
SET = ContainerKind(tuple, _write_set)
DEQUE = ContainerKind(tuple, _write_deque)
CELL = ContainerKind(_copy_cell, _write_cell)
CLASS = ContainerKind(_copy_class, _write_class)
ATTRIBUTES = ContainerKind(_copy_attributes, _write_attributes)
DICT = ContainerKind(_copy_dict, _write_dict)
BUFFER = ContainerKind(lambda array: (array.ravel("K").tobytes(),), _write_buffer, is_raw=True)
OBJECT_ARRAY = ContainerKind(lambda array: tuple(array.flat), _write_objects)
GENERATOR = ContainerKind(_copy_generator, _write_generator, is_raw=True)


def slots_kind(cls: Any) -> ContainerKind:
    read_all = attrgetter(*declared_slots(cls), "__class__")  # Two names or more give a tuple.

    def copy(target: object) -> Copy:
        try:
            return read_all(target)[:-1]
        except AttributeError:
            return tuple([getattr(target, name, _UNSET) for name in declared_slots(cls)])

    return ContainerKind(copy, _write_slots)
