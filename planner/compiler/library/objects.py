"""What all objects have, and exceptions, enums, methods and namespaces."""

import copy
import enum
from collections.abc import Callable
from random import Random
from types import MethodType, SimpleNamespace, WrapperDescriptorType
from typing import Any

from numpy.random import Generator, RandomState

from planner.compiler.library.registry import c, generates, reads_state, replaces


def refuser(construct: str) -> Callable[..., Any]:
    return lambda *_: c.refuse_text(construct)


refuse_to_set = refuser("setting such an attribute")


@replaces(object.__init__)
def start_object(self: Any, /) -> None:
    pass


@replaces(object.__new__)
def new_object(cls: Any, /) -> Any:
    return c.new_blank(cls)


def constructor_with_new(cls: Any) -> Callable[..., Any]:
    def construct(*arguments: Any, **named: Any) -> Any:
        made = cls.__new__(cls, *arguments, **named)
        if isinstance(made, cls) and c.own_method(made, "__init__"):
            made.__init__(*arguments, **named)
        return made

    return construct


@replaces(object.__setattr__)
def set_attribute(self: Any, name: Any, value: Any, /) -> None:
    c.set_unhooked(self, name, value)


@replaces(vars(object)["__class__"])
def class_of(self: Any, /) -> Any:
    return type(self)


def _attribute_dict(self: Any) -> Any:
    return c.attribute_dict(self)


@replaces(copy.copy)
def shallow_copy(x: Any) -> Any:
    if type(x) is Generator:
        c.refuse_text("a copy of a random generator that shares its state")
    return c.deep_copy(x, None) if type(x) in (Random, RandomState) else c.shallow_copy(x)


@replaces(copy.deepcopy)
def deep_copy(x: Any, memo: Any = None) -> Any:
    return c.deep_copy(x, memo)


@replaces(vars(MethodType)["__func__"])
def function_of(self: Any, /) -> Any:
    return c.span_part(self, 0)


@replaces(vars(MethodType)["__self__"])
def owner_of(self: Any, /) -> Any:
    return c.span_part(self, 1)


@replaces(vars(enum.Enum)["name"])
def enum_name(self: Any, /) -> Any:
    return self._name_


@replaces(vars(enum.Enum)["value"])
def enum_value(self: Any, /) -> Any:
    return self._value_


@reads_state(BaseException, "_args")
def _exception_state(error: BaseException) -> dict[str, Any]:
    return {"_args": error.args}


def _start_exception(self: Any, /, *arguments: Any) -> None:
    self._args = arguments


@replaces(vars(BaseException)["args"])
def exception_arguments(self: Any, /) -> Any:
    """The runtime and the library raise without CPython's messages, so those cannot be read."""
    return getattr(self, "_args", None) or c.refuse_text("reading the message of such an error")


@generates
def _written_in_c(base: type, name: str, member: Any) -> Any:
    if name == "__dict__":
        return property(_attribute_dict, refuse_to_set)
    is_wrapper = isinstance(member, WrapperDescriptorType)
    return (
        _start_exception
        if name == "__init__" and is_wrapper and issubclass(base, BaseException)
        else None
    )


@reads_state(SimpleNamespace)
def _namespace_state(_: SimpleNamespace) -> dict[str, Any]:
    return {}


@replaces(SimpleNamespace.__init__)
def start_namespace(self: Any, /, **named: Any) -> None:
    for name, value in named.items():
        c.set_unhooked(self, name, value)


@replaces(SimpleNamespace.__eq__)
def namespaces_equal(self: Any, other: Any, /) -> Any:
    if not isinstance(other, SimpleNamespace):
        return NotImplemented
    return c.attribute_items(self) == c.attribute_items(other)
