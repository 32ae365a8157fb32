"""Tells the runtime what a name means for a class's instances, for a class, or for a module."""

import enum
import functools
import inspect
from types import (
    ClassMethodDescriptorType,
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from planner.compiler import purity
from planner.compiler.builder import NO_CLASS
from planner.compiler.classes import (
    ABSENT,
    WRITTEN_IN_C,
    Shape,
    find_member,
    is_overridden,
    is_stand_in,
)
from planner.compiler.copier import Copier
from planner.compiler.errors import Refusal
from planner.compiler.layout import Kind, Lookup, Role, Trait, Value
from planner.compiler.library import objects, registry

CONSTRUCTOR, MEMBERS = "<constructor>", "<members>"
METHODS = FunctionType, MethodDescriptorType, WrapperDescriptorType
PLAIN_GETTER = (lambda self: self.name).__code__.co_code


class Attributes:
    def __init__(self, copier: Copier) -> None:
        self._copier, self._builder = copier, copier.builder

    def describe(self, owner: Value, name: str, after: type | None) -> Lookup:
        if owner & 1:
            return self._of_instances(owner >> 1, name, after)
        target = self._copier.objects[owner]
        if name == CONSTRUCTOR:
            lookup = self._constructor(target)
        elif name == MEMBERS:
            lookup = self._lookup(Role.VALUE, tuple(target))
        elif isinstance(target, type):
            lookup = self._of_class(target, name, after)
        else:
            lookup = self._of_foreign(target, name)
        lookup.owner = owner
        return lookup

    def _lookup(self, role: Role, member: Any) -> Lookup:
        return self._holding(role, self._builder.refer(member))

    def _holding(self, role: Role, value: Value) -> Lookup:
        return Lookup(role=role, member=self._builder.new(Kind.CELL, NO_CLASS, [value]))

    def _member(self, cls: type, name: str, after: type | None) -> Lookup:
        base, member = find_member(cls, name, after)
        if member is ABSENT or (
            isinstance(member, MemberDescriptorType) and "__slots__" in vars(base)
        ):
            return Lookup(role=Role.MISSING)
        role, bound = _binding(base, name, member)
        if role is Role.VALUE and bound is member:
            return Lookup(role=role, member=self._copier.class_cell(base, name))
        return self._lookup(role, bound)

    def _of_instances(self, class_id: int, name: str, after: type | None) -> Lookup:
        shape = self._copier.shapes[class_id]
        cls, lookup = shape.cls, self._member(shape.cls, name, after)
        if cls is FunctionType and lookup.role == Role.MISSING:
            raise Refusal("an attribute of a function")
        if _is_lacking(shape, name, lookup):
            raise Refusal(f"the attribute {name} of a {cls.__name__}")
        if after:
            return lookup
        lookup.special = is_overridden(cls, name)
        lookup.slot = lookup.read = shape.slots.get(name, 0)
        lookup.write = 0 if shape.traits & Trait.HOOKED else lookup.slot
        if lookup.role == Role.PROPERTY:
            lookup.read = shape.slots.get(_aliased(_binding(*_found(cls, name))[1][0]), 0)
        if lookup.role == Role.METHOD and not lookup.slot and not shape.traits & Trait.ALL_IN_DICT:
            self._builder.finish()
            lookup.method = self._builder.memory.read(lookup.member)[0]
        return lookup

    def _of_class(self, cls: type, name: str, after: type | None) -> Lookup:
        base, member = find_member(cls, name, after)
        if member is ABSENT or inspect.isdatadescriptor(find_member(type(cls), name)[1]):
            return self._constant(cls, name)
        role, bound = _binding(base, name, member)
        if role in (Role.PROPERTY, Role.CACHED_PROPERTY):
            return self._constant(cls, name)
        if role is Role.METHOD:
            return self._lookup(Role.VALUE, bound)
        lookup = self._member(cls, name, after)
        lookup.special = bound is member and base is cls and self._copier.linker.is_own_class(cls)
        return lookup

    def _of_foreign(self, target: Any, name: str) -> Lookup:
        linker = self._copier.linker
        if isinstance(target, ModuleType) and linker.has_variable(target, name):
            return Lookup(
                role=Role.VALUE, member=linker.global_cell(vars(target), name), special=True
            )
        if isinstance(target, ModuleType) or purity.is_constant(target):
            return self._constant(target, name)
        if id(find_member(type(target), name)[1]) in registry.replacements:
            return self._member(type(target), name, None)
        raise purity.refusal(target, f"the attribute {name} of {purity.describe(target)}")

    def _constant(self, target: Any, name: str) -> Lookup:
        found = getattr(target, name, ABSENT)
        return Lookup(role=Role.MISSING) if found is ABSENT else self._lookup(Role.VALUE, found)

    def _constructor(self, cls: type) -> Lookup:
        """Either something to call in the class's place, or the `__init__` for a blank instance."""
        kind = self._copier.shapes[self._copier.class_id(cls)].kind
        if id(cls) in registry.replacements:
            return self._lookup(Role.VALUE, registry.replacements[id(cls)])
        if issubclass(cls, enum.Enum) or (
            kind is Kind.FOREIGN and issubclass(cls, purity.DATA_TYPES)
        ):
            made = self._copier.foreign(registry.Pure(cls), registry.shortcuts.get(id(cls)))
            return self._holding(Role.VALUE, made)
        if type(cls).__call__ is dict:  # A TypedDict.
            return self._lookup(Role.VALUE, dict)
        if kind is Kind.FOREIGN or is_overridden(type(cls), "__call__") or inspect.isabstract(cls):
            raise purity.refusal(cls)
        maker, new = find_member(cls, "__new__")
        if kind is Kind.TUPLE or (
            not maker.__flags__ & WRITTEN_IN_C and isinstance(new, staticmethod)
        ):
            return self._lookup(Role.VALUE, objects.constructor_with_new(cls))
        return self._lookup(Role.METHOD, _binding(*_found(cls, "__init__"))[1])


def _is_lacking(shape: Shape, name: str, lookup: Lookup) -> bool:
    """A stand-in has only part of what it replaces, so its AttributeError may be ours."""
    is_missing = lookup.role == Role.MISSING and name not in shape.slots
    is_open = is_overridden(shape.cls, "__getattr__") or name.startswith("__")
    return is_missing and is_stand_in(shape.cls) and not is_open


def _found(cls: type, name: str) -> tuple[type, str, Any]:
    base, member = find_member(cls, name)
    return base, name, member


def _binding(base: type, name: str, member: Any) -> tuple[Role, Any]:
    """How a member of a class behaves when it is read from an instance, and with what."""
    member = registry.generated(base, name, member)
    if isinstance(member, property):
        return Role.PROPERTY, (member.fget or objects.refuser(f"reading {name}"), member.fset)
    if isinstance(member, staticmethod | classmethod):
        return Role.VALUE if isinstance(
            member, staticmethod
        ) else Role.CLASS_METHOD, member.__func__
    if isinstance(member, functools.cached_property):
        return Role.CACHED_PROPERTY, member.func
    if isinstance(member, ClassMethodDescriptorType):
        return Role.CLASS_METHOD, member
    if inspect.isdatadescriptor(member):
        return Role.PROPERTY, (_getter(base, name, member), objects.refuse_to_set)
    if isinstance(member, METHODS) or (callable(member) and hasattr(type(member), "__get__")):
        return Role.METHOD, member
    if hasattr(type(member), "__get__"):
        raise Refusal(f"the descriptor {name}")
    return Role.VALUE, member


def _getter(base: type, name: str, descriptor: Any) -> Any:
    if replacement := registry.replacements.get(id(descriptor)):
        return replacement
    is_pure = issubclass(base, purity.DATA_TYPES) and not purity.EFFECTS.fullmatch(name)
    return (
        registry.Pure(descriptor.__get__) if is_pure else objects.refuser(f"the attribute {name}")
    )


def _aliased(getter: Any) -> str:
    """The attribute that a getter returns, if that is all it does."""
    is_plain = isinstance(getter, FunctionType) and getter.__code__.co_code == PLAIN_GETTER
    return (
        getter.__code__.co_names[0] if is_plain and id(getter) not in registry.replacements else ""
    )
