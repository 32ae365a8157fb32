"""Dataclasses and named tuples, whose methods CPython generates without a source file."""

import dataclasses
import inspect
import operator
from collections.abc import Callable
from typing import Any

from planner.compiler.library.registry import MISSING, Pure, c, generates, replaces

type Method = Callable[..., Any]

ORDERS = {f"__{name}__": getattr(operator, name) for name in ("eq", "lt", "le", "gt", "ge")}
INIT_VARIABLE = vars(dataclasses)["_FIELD_INITVAR"]


def _bind(names: Any, positional: int, given: Any, named: dict[str, Any]) -> dict[str, Any]:
    if len(given) > positional or any(name not in names[len(given) :] for name in named):
        raise TypeError
    for index, value in enumerate(given):
        named[names[index]] = value
    return named


def _initialiser(cls: Any, original: Any) -> Method:
    names = tuple(inspect.signature(original).parameters)[1:]
    positional, has_post_init = original.__code__.co_argcount - 1, hasattr(cls, "__post_init__")
    stored = set(dataclasses.fields(cls))
    fields = [
        (f.name, f in stored, _or_missing(f.default), _or_missing(f.default_factory), f.init)
        for f in cls.__dataclass_fields__.values()
        if f in stored or f._field_type is INIT_VARIABLE
    ]
    store = object.__setattr__ if cls.__dataclass_params__.frozen else setattr

    def initialise(self: Any, /, *given: Any, **named: Any) -> None:
        bound, passed_on = _bind(names, positional, given, named), []
        for name, is_stored, default, factory, is_parameter in fields:
            value = bound.get(name, default)
            if value is MISSING and factory is not MISSING:
                value = factory()
            if value is MISSING:
                if is_parameter:
                    raise TypeError
            elif is_stored:
                store(self, name, value)
            else:
                passed_on.append(value)
        if has_post_init:
            self.__post_init__(*passed_on)

    return initialise


def _or_missing(value: Any) -> Any:
    return MISSING if value is dataclasses.MISSING else value


def _row(record: Any, names: list[str]) -> tuple[Any, ...]:
    return tuple([getattr(record, name) for name in names])


def _comparison(names: list[str], compare: Method) -> Method:
    def compared(self: Any, other: Any) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        return compare(_row(self, names), _row(other, names))

    return compared


def _representation(names: Any) -> Method:
    def represent(self: Any) -> str:
        title = type(self).__name__ if isinstance(self, tuple) else type(self).__qualname__
        return f"{title}({', '.join([f'{name}={getattr(self, name)!r}' for name in names])})"

    return represent


def _frozen_setter(cls: Any, names: list[str]) -> Method:
    def set_attribute(self: Any, name: str, value: Any) -> None:
        if type(self) is cls or name in names:
            raise dataclasses.FrozenInstanceError(f"cannot assign to field {name!r}")
        c.set_unhooked(self, name, value)

    return set_attribute


def _hasher(names: list[str]) -> Method:
    return lambda self: c.hash_value(_row(self, names))


@generates
def _dataclass_member(base: Any, name: str, member: Any) -> Method | None:
    code = getattr(inspect.unwrap(member), "__code__", None) if inspect.isfunction(member) else None
    if "__dataclass_fields__" not in vars(base) or not code or code.co_filename != "<string>":
        return None
    fields = dataclasses.fields(base)
    if name == "__init__":
        return _initialiser(base, member)
    if name == "__hash__":
        return _hasher([f.name for f in fields if (f.compare if f.hash is None else f.hash)])
    if name == "__repr__":
        return _representation([f.name for f in fields if f.repr])
    if name == "__setattr__":
        return _frozen_setter(base, [f.name for f in fields])
    return (
        _comparison([f.name for f in fields if f.compare], ORDERS[name]) if name in ORDERS else None
    )


def _tuple_maker(names: tuple[str, ...], defaults: dict[str, Any]) -> Method:
    def make(cls: Any, /, *given: Any, **named: Any) -> Any:
        if len(given) == len(names) and not named:
            return c.new_named_tuple(cls, list(given))
        bound = defaults | _bind(names, len(names), given, named)
        if len(bound) < len(names):
            raise TypeError
        return c.new_named_tuple(cls, [bound[name] for name in names])

    return make


def _item_getter(index: int) -> property:
    return property(lambda self: self[index])


@generates
def _named_tuple_member(base: Any, name: str, _: Any) -> Any:
    if not issubclass(base, tuple) or "_fields" not in vars(base):
        return None
    if name == "__new__":
        return staticmethod(_tuple_maker(base._fields, base._field_defaults))
    return _item_getter(base._fields.index(name)) if name in base._fields else None


@replaces(tuple.__new__)
def new_tuple(cls: Any, items: Any = (), /) -> Any:
    return tuple(items) if cls is tuple else c.new_named_tuple(cls, list(items))


def _field_names(cls: Any, of_init: bool) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(cls) if field.init or not of_init)


_fields_of = Pure(_field_names)


@replaces(dataclasses.replace)
def replace(record: Any, /, **changes: Any) -> Any:
    kept = [name for name in _fields_of(type(record), True) if name not in changes]
    return type(record)(**changes, **{name: getattr(record, name) for name in kept})
