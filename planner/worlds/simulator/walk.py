"""Finding the mutable objects that a game can reach."""

import functools
import gc
import random
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable
from enum import Enum
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    MappingProxyType,
    MethodType,
    SimpleNamespace,
)
from typing import Any, NamedTuple, cast

import numpy as np
from pydantic import BaseModel

from planner.worlds.simulator import kinds
from planner.worlds.simulator.kinds import Kind

ENGINE_MODULES = ("arcengine", "planner.worlds.simulator.fast")
CONTAINERS: dict[type | tuple[type, ...], Kind] = {
    list: kinds.LIST,
    dict: kinds.DICT,
    set: kinds.SET,
    deque: kinds.DEQUE,
    CellType: kinds.CELL,
    (random.Random, np.random.RandomState, np.random.BitGenerator): kinds.GENERATOR,
}
WRAPPERS = (
    *(tuple, frozenset, MethodType, BuiltinMethodType, MappingProxyType, functools.partial),
    *(staticmethod, classmethod, property),
)
"""These never change, but may hold something that does."""


class Part(NamedTuple):
    """One mutable thing: a list, say, or the attributes of an object, or an array's memory."""

    owner: object
    """Its address names the part."""
    kind: Kind
    target: Any
    """What the kind copies and writes."""
    probe: Any
    """What gives the mark."""


type Opener = Callable[[Any, list[Part], list[Any]], None]
"""Adds an object's parts to the first list, and what else it leads to to the second."""


class Walker:
    """Looks into the objects of one game. Other libraries' objects count as constants."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._openers: dict[type, Opener | None] = {}
        self._constants: set[type] = {kinds.Names}

    def parts(self, values: Iterable[Any], known: Collection[int]) -> list[Part]:
        """The nearest parts in or behind `values`, without those of the objects in `known`."""
        found: list[Part] = []
        constants, openers = self._constants, self._openers
        seen: set[int] = set()
        while layer := [value for value in values if type(value) not in constants]:
            behind: list[Any] = []
            for value in layer:
                key, cls = id(value), type(value)
                if key in known or key in seen:
                    continue
                seen.add(key)
                if cls is tuple:
                    behind += value
                elif cls is list:
                    found.append(Part(value, kinds.LIST, value, value))
                elif opener := openers.get(cls) or openers.setdefault(cls, self._opener(cls)):
                    opener(value, found, behind)
                else:
                    constants.add(cls)
            values = behind
        return found

    def _opener(self, cls: type[Any]) -> Opener | None:
        if issubclass(cls, type):
            return self._open_class
        if issubclass(cls, FunctionType):
            return self._open_function
        if issubclass(cls, np.ndarray | bytearray):
            return _open_array
        if issubclass(cls, np.random.Generator):
            return lambda rng, _, pending: pending.append(rng.bit_generator)
        if issubclass(cls, WRAPPERS):
            return lambda wrapper, _, pending: pending.extend(gc.get_referents(wrapper))
        if issubclass(cls, Enum | BaseModel | random.SystemRandom):
            return None
        kind = next((kind for base, kind in CONTAINERS.items() if issubclass(cls, base)), None)
        ours = cls.__module__ == self._module or cls.__module__.startswith(ENGINE_MODULES)
        has_attributes = (ours or cls is SimpleNamespace) and cls.__dictoffset__ != 0
        if kind is None and ours and kinds.slots_of(cast(Any, cls)):
            kind = kinds.SLOTS
        if kind is None and not has_attributes:
            return None
        return functools.partial(_open_instance, kind, has_attributes)

    def _open_class(self, cls: type, found: list[Part], _: list[Any]) -> None:
        if cls.__module__ == self._module and not issubclass(cls, Enum):
            (attributes,) = gc.get_referents(vars(cls))
            found.append(Part(cls, kinds.CLASS, cls, attributes))

    def _open_function(self, function: FunctionType, _: list[Part], pending: list[Any]) -> None:
        if function.__module__ == self._module:
            pending += function.__closure__ or ()
            pending += function.__defaults__ or ()
            pending += (function.__kwdefaults__ or {}).values()


def _open_instance(
    kind: Kind | None, has_attributes: bool, item: Any, found: list[Part], _: list[Any]
) -> None:
    if has_attributes:
        attributes = _plain_attributes(item)
        found.append(Part(attributes if kind else item, kinds.ATTRIBUTES, attributes, attributes))
    if kind:
        found.append(Part(item, kind, item, item))


def _holders(item: object) -> int:
    return sys.getrefcount(vars(item))


_UNSHARED = _holders(Walker(""))


def _plain_attributes(item: object) -> dict[str, Any]:
    """The attributes in an ordinary dict: CPython's compact ones read slowly, and may hide values.

    A dict that something else holds, such as an earlier `Part`, stays where it is.
    """
    if _holders(item) == _UNSHARED and not isinstance(item, SimpleNamespace):
        object.__setattr__(item, "__dict__", dict(vars(item)))
    return vars(item)


def _open_array(array: Any, found: list[Part], pending: list[Any]) -> None:
    if isinstance(array, bytearray):
        found.append(Part(array, kinds.BYTES, array, array))
    elif isinstance(array.base, np.ndarray):  # A view: the memory is its base's.
        pending.append(array.base)
    elif array.dtype.hasobject:
        found.append(Part(array, kinds.OBJECT_ARRAY, array, array))
    elif array.flags.writeable and array.size:
        memory = array.ravel("K").view(np.uint8).data
        found.append(Part(array, kinds.BUFFER, memory, memory))
