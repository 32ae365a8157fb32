"""The kinds of mutable object in a game: how to see that one changed, copy it and write it back.

A *mark* is a value that differs whenever an object's contents do. Most marks are the addresses
of what the object holds, which is stricter than `==` and is read for many objects in one call.
Whoever keeps a mark also keeps a copy, so no address in it can be reused.
"""

import ctypes
import functools
import gc
import pickle
import random
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import CellType, MemberDescriptorType
from typing import Any

import numpy as np

type Copy = tuple[Any, ...]

_UNSET = object()
_FENCE = (object(),)
_ITEMS, _POINTER = tuple.__basicsize__, tuple.__itemsize__


def addresses(held: Copy) -> bytes:
    return ctypes.string_at(id(held) + _ITEMS, len(held) * _POINTER)


_FENCE_ADDRESS = addresses(_FENCE)


def fenced(probes: Sequence[object]) -> Copy:
    """`probes` with a fence after each, so that their contents cannot run together."""
    row: list[object] = [_FENCE] * (2 * len(probes))
    row[::2] = probes
    return tuple(row)


def joint_mark(row: Copy) -> bytes:
    """One mark for everything in a fenced row."""
    return addresses(tuple(gc.get_referents(*row)))


def marks(row: Copy) -> list[bytes]:
    """A mark for each probe of a fenced row."""
    return joint_mark(row).split(_FENCE_ADDRESS)[:-1]


@dataclass(frozen=True, slots=True)
class Kind:
    copy: Callable[[Any], Copy]
    write: Callable[[Any, Copy], object]
    extra: Callable[[Any], object] | None = None
    """The rest of the mark, where the addresses do not tell everything."""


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


def _copy_slots(target: Any) -> Copy:
    return tuple([getattr(target, name, _UNSET) for name in slots_of(target.__class__)])


def _write_slots(target: Any, copy: Copy) -> None:
    for name, value in zip(slots_of(target.__class__), copy, strict=True):
        if value is not _UNSET:
            object.__setattr__(target, name, value)
        else:
            with suppress(AttributeError):
                object.__delattr__(target, name)


def _copy_class(target: type) -> Copy:
    return _copy_attributes(dict(vars(target)))


def _write_class(target: type, copy: Copy) -> None:
    for name in vars(target).keys() - copy[-1]:
        delattr(target, name)
    for name, value in zip(copy[-1], copy, strict=False):
        if vars(target).get(name, _UNSET) is not value:
            setattr(target, name, value)


def _write_buffer(target: memoryview, copy: Copy) -> None:
    target[:] = copy[0]


def _write_objects(target: np.ndarray, copy: Copy) -> None:
    for index, value in zip(np.ndindex(target.shape), copy, strict=True):
        target[index] = value


def _generator_state(target: Any) -> bytes:
    """Pickled, because the states hold arrays and long tuples."""
    if isinstance(target, random.Random):
        return pickle.dumps(target.getstate())
    if isinstance(target, np.random.RandomState):
        return pickle.dumps(target.get_state())
    return pickle.dumps(target.state)


def _write_generator(target: Any, copy: Copy) -> None:
    state = pickle.loads(copy[0])
    if isinstance(target, random.Random):
        target.setstate(state)
    elif isinstance(target, np.random.RandomState):
        target.set_state(state)
    else:
        target.state = state


LIST = Kind(tuple, _write_list)
SET = Kind(tuple, _write_set)
DEQUE = Kind(tuple, _write_deque)
CELL = Kind(_copy_cell, _write_cell)
SLOTS = Kind(_copy_slots, _write_slots)
CLASS = Kind(_copy_class, _write_class)
ATTRIBUTES = Kind(_copy_attributes, _write_attributes)
DICT = Kind(_copy_dict, _write_dict, tuple)  # The collector passes over string keys.
BYTES = Kind(tuple, _write_list, bytes)
BUFFER = Kind(lambda view: (view.tobytes(),), _write_buffer, memoryview.tobytes)
OBJECT_ARRAY = Kind(lambda a: tuple(a.flat), _write_objects, lambda a: addresses(tuple(a.flat)))
GENERATOR = Kind(lambda rng: (_generator_state(rng),), _write_generator, _generator_state)
