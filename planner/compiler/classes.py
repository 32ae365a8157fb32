"""How the instances of each class are laid out, and what the runtime may assume about them."""

import enum
import functools
import inspect
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType, MemberDescriptorType
from typing import Any

from arcengine import BlockingMode, Camera, InteractionMode, Sprite

from planner.compiler import layout, library
from planner.compiler.layout import Kind, Trait
from planner.compiler.library import engine, registry
from planner.compiler.linker import Linker

ABSENT: Any = object()
WRITTEN_IN_C = 1 << 8
"""The flag of a type that Python code cannot change."""
CONTAINERS = {
    **{tuple: Kind.TUPLE, list: Kind.LIST, deque: Kind.LIST, dict: Kind.DICT},
    **{set: Kind.SET, frozenset: Kind.SET},
}
CONTAINER_HOOKS = "__len__", "__getitem__", "__setitem__", "__contains__", "__iter__"
"""The runtime does not look for these on a container."""
PICKLING = "__getstate__", "__setstate__", "__reduce__"

SPRITE_NAMES = (
    *("render", "name", "x", "y", "width", "height", "layer", "tags", "blocking"),
    *("is_visible", "is_collidable", *layout.SPRITE_SLOTS),
)
CAMERA_NAMES = "_raw_render", "_calculate_scale_and_offset", *layout.CAMERA_SLOTS
"""What sprite.c and camera.c take to be the engine's own."""


@dataclass
class Shape:
    cls: type
    kind: Kind
    slots: dict[str, int]
    """The place of each attribute, in words from the header."""
    traits: Trait


def find_member(cls: type, name: str, after: type | None = None) -> tuple[type, Any]:
    """The class that defines `name`, and what it has there, or `ABSENT`."""
    bases = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    return next(((base, vars(base)[name]) for base in bases if name in vars(base)), (cls, ABSENT))


def is_overridden(cls: type, name: str) -> bool:
    """Whether a special method does something else than the runtime's own rule."""
    base, member = find_member(cls, name)
    if member is ABSENT or base is object or base.__module__ == enum.__name__:
        return False
    if base is random.Random and name in PICKLING:  # They do what a plain copy does here.
        return False
    return not base.__flags__ & WRITTEN_IN_C or id(member) in registry.replacements


def is_stand_in(cls: type) -> bool:
    return cls.__module__.startswith(library.__name__)


def shape_of(cls: type, linker: Linker) -> Shape:
    kind = _kind(cls, linker)
    if kind is not Kind.INSTANCE:
        is_plain = cls in (str, FunctionType) or issubclass(cls, type)
        return Shape(cls, kind, {}, Trait.PLAIN_EQUALITY if is_plain else Trait(0))
    traits = _traits(cls, linker)
    names = [*_fixed_slots(cls), *([] if traits & Trait.ALL_IN_DICT else _stored(cls, linker))]
    wanted = [name for name in dict.fromkeys(names) if _may_have_slot(cls, name)]
    slots = {name: layout.FIRST_SLOT + index for index, name in enumerate(wanted)}
    return Shape(cls, kind, slots, traits | _engine_traits(cls, slots))


def _kind(cls: Any, linker: Linker) -> Kind:
    if issubclass(cls, enum.Enum):
        is_plain = not issubclass(cls, (*CONTAINERS, float, bytes))
        return Kind.INSTANCE if is_plain else Kind.FOREIGN
    if is_overridden(cls, "__getattribute__"):
        return Kind.FOREIGN
    for base, kind in CONTAINERS.items():
        if issubclass(cls, base):
            is_plain = not any(is_overridden(cls, name) for name in CONTAINER_HOOKS)
            return kind if is_plain else Kind.FOREIGN
    if cls is object or registry.state_reader(cls):
        return Kind.INSTANCE
    in_python = not any(base.__flags__ & WRITTEN_IN_C for base in cls.__mro__[:-1])
    return Kind.INSTANCE if in_python and any(map(linker.has_class, cls.__mro__)) else Kind.FOREIGN


def _traits(cls: type, linker: Linker) -> Trait:
    is_enum, wraps = issubclass(cls, enum.Enum), issubclass(cls, int | str)
    has = functools.partial(is_overridden, cls)
    can_be_false = any(find_member(cls, name)[1] is not ABSENT for name in ("__bool__", "__len__"))
    has_engine_base = any(base.__module__.startswith("arcengine") for base in cls.__mro__)
    tests = {
        Trait.PLAIN_EQUALITY: not (wraps or has("__eq__") or has("__ne__")),
        Trait.ENUM: is_enum,
        Trait.WRAPS_VALUE: wraps,
        Trait.NO_DICT: not cls.__dictoffset__ and not registry.state_reader(cls),
        Trait.HOOKED: has("__setattr__") and cls not in engine.MODELS,
        Trait.ALWAYS_TRUE: not can_be_false,
        Trait.ALL_IN_DICT: bool(cls.__dictoffset__)
        and linker.reads_dicts
        and linker.is_own_class(cls)
        and not (is_enum or has_engine_base or registry.state_reader(cls)),
    }
    return functools.reduce(Trait.__or__, (t for t, holds in tests.items() if holds), Trait(0))


def _fixed_slots(cls: type) -> Iterator[str]:
    known = {Sprite: layout.SPRITE_SLOTS, Camera: layout.CAMERA_SLOTS, enum.Enum: layout.ENUM_SLOTS}
    for base in reversed(cls.__mro__):
        yield from known.get(base, ())
    yield from declared_slots(cls)
    yield from registry.state_names(cls)


@functools.lru_cache(maxsize=1024)
def declared_slots(cls: Any) -> tuple[str, ...]:
    return tuple(
        name
        for base in cls.__mro__
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType)
    )


def _stored(cls: type, linker: Linker) -> Iterator[str]:
    """The attributes that its methods set. Any other goes into a dict, which is slower."""
    if not cls.__dictoffset__:
        return
    yield from getattr(cls, "__dataclass_fields__", ())
    for base in reversed(cls.__mro__):
        for member in vars(base).values():
            function = member.fset if isinstance(member, property) else member
            if isinstance(function, FunctionType) and (entry := linker.entry_of(function)):
                yield from entry.stores


def _may_have_slot(cls: type, name: str) -> bool:
    member = find_member(cls, name)[1]
    return isinstance(member, MemberDescriptorType) or not inspect.isdatadescriptor(member)


def _engine_traits(cls: type, slots: dict[str, int]) -> Trait:
    if issubclass(cls, Sprite) and _keeps(cls, Sprite, SPRITE_NAMES, slots):
        return Trait.SPRITE
    if issubclass(cls, Camera) and _keeps(cls, Camera, CAMERA_NAMES, slots):
        return Trait.CAMERA if cls.MAX_DIMENSION == Camera.MAX_DIMENSION else Trait(0)
    modes: dict[type, Trait] = {BlockingMode: Trait.BLOCKING, InteractionMode: Trait.INTERACTION}
    return modes.get(cls, Trait(0))


def _keeps(cls: type, base: type, names: tuple[str, ...], slots: dict[str, int]) -> bool:
    """Whether none of `names` is overridden, patched, or hidden by an attribute."""
    for name in names:
        member = find_member(cls, name)[1]
        function = member.fget if isinstance(member, property) else member
        is_engines = getattr(function, "__module__", "") == base.__module__ and name not in slots
        if member is not ABSENT and not is_engines:
            return False
    return True
