"""Finding the mutable objects that a game can reach."""

import functools
import gc
import random
from collections import deque
from collections.abc import Callable, Iterable, Set
from enum import Enum
from itertools import chain
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    MappingProxyType,
    MethodType,
    SimpleNamespace,
)
from typing import Any, cast

import numpy as np
from pydantic import BaseModel

from planner.compiler.classes import declared_slots
from planner.worlds.simulator import kinds
from planner.worlds.simulator.kinds import ContainerKind, Copy

ENGINE_MODULES = "arcengine"
CONTAINERS: dict[type | tuple[type, ...], ContainerKind] = {
    list: kinds.LIST,
    dict: kinds.DICT,
    set: kinds.SET,
    deque: kinds.DEQUE,
    CellType: kinds.CELL,
    (random.Random, np.random.BitGenerator): kinds.GENERATOR,
}
WRAPPERS = (
    *(tuple, frozenset, MethodType, BuiltinMethodType, MappingProxyType, functools.partial),
    *(staticmethod, classmethod, property),
)
"""These never change, but may hold something that does."""
SHORT = 4
"""A tuple this short is quicker to read again than to remember."""


type Part = tuple[ContainerKind, Any, object]
"""One mutable thing: a list, say, or the attributes of an object, or an array's memory.

Its kind, the *target* that the kind copies and writes, and the *owner* that the walk met.
"""

type Opener = Callable[[Any, list[Part], list[Any]], None]
"""Adds an object's parts to the first list, and what else it leads to to the second."""


class Walker:
    """Looks into the objects of one game. Other libraries' objects count as constants."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._openers: dict[type, Opener | None] = {}
        self._constants: set[type] = {kinds.Names}

    def walk(self, values: Iterable[Any], known: Set[int]) -> tuple[list[Part], list[Copy]]:
        """The parts in and behind `values`, and their contents. Stops at the objects in `known`."""
        parts: list[Part] = []
        copies: list[Copy] = []
        constants, openers = self._constants, self._openers
        seen: set[int] = set()
        while layer := [value for value in values if type(value) not in constants]:
            behind: list[Any] = []
            for value in layer:
                cls = type(value)
                if cls is tuple and len(value) <= SHORT:
                    behind += value
                elif (key := id(value)) not in known and key not in seen:
                    seen.add(key)
                    if cls is list:
                        parts.append((kinds.LIST, value, value))
                    elif opener := openers.get(cls) or openers.setdefault(cls, self._opener(cls)):
                        opener(value, parts, behind)
                    else:
                        constants.add(cls)
            inner = [kind.copy(target) for kind, target, _ in parts[len(copies) :]]
            copies += inner
            values = chain(behind, *inner)
        return parts, copies

    def _opener(self, cls: type[Any]) -> Opener | None:
        if issubclass(cls, type):
            return self._open_class
        if issubclass(cls, FunctionType):
            return self._open_function
        if issubclass(cls, np.ndarray | bytearray):
            return _open_array
        if issubclass(cls, np.random.Generator):
            return lambda rng, _, pending: pending.append(rng.bit_generator)
        if issubclass(cls, np.random.RandomState):
            return _open_random_state
        if issubclass(cls, WRAPPERS):
            return lambda wrapper, _, pending: pending.extend(gc.get_referents(wrapper))
        if issubclass(cls, Enum | BaseModel | random.SystemRandom):
            return None
        kind = next((kind for base, kind in CONTAINERS.items() if issubclass(cls, base)), None)
        ours = cls.__module__ == self._module or cls.__module__.startswith(ENGINE_MODULES)
        has_attributes = (
            ours or cls in (SimpleNamespace, random.Random)
        ) and cls.__dictoffset__ != 0
        if kind is None and ours and declared_slots(cast(Any, cls)):
            kind = kinds.slots_kind(cls)
        if kind is None and not has_attributes:
            return None
        return functools.partial(_open_instance, kind, has_attributes)

    def _open_class(self, cls: type, found: list[Part], _: list[Any]) -> None:
        if cls.__module__ == self._module and not issubclass(cls, Enum):
            found.append((kinds.CLASS, cls, cls))

    def _open_function(self, function: FunctionType, _: list[Part], pending: list[Any]) -> None:
        if function.__module__ == self._module:
            pending += function.__closure__ or ()
            pending += function.__defaults__ or ()
            pending += (function.__kwdefaults__ or {}).values()


def _open_instance(
    kind: ContainerKind | None, has_attributes: bool, item: Any, found: list[Part], _: list[Any]
) -> None:
    if has_attributes:
        found.append((kinds.ATTRIBUTES, vars(item), item))
    if kind:
        found.append((kind, item, item))


def _open_array(array: Any, found: list[Part], pending: list[Any]) -> None:
    if isinstance(array, bytearray):
        found.append((kinds.LIST, array, array))
    elif isinstance(array.base, np.ndarray):  # A view: the memory is its base's.
        pending.append(array.base)
    elif not _is_dense(array):
        return
    elif array.dtype.hasobject:
        found.append((kinds.OBJECT_ARRAY, array, array))
    elif array.flags.writeable and array.size:
        found.append((kinds.BUFFER, array, array))


def _is_dense(array: np.ndarray) -> bool:
    """Whether the memory is one block, as it is in any array that owns it."""
    return array.base is None or array.flags.forc


def _open_random_state(state: Any, found: list[Part], pending: list[Any]) -> None:
    found.append((kinds.GENERATOR, state, state))
    pending.append(state._bit_generator)
