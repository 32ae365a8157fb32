"""Which of the library's functions stand for which of CPython's objects."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

type Function = Callable[..., Any]
type StateReader = Callable[[Any], dict[str, Any]]

c: Any = None
"""The runtime's functions. The translator replaces each call, so this is never read."""
MISSING: Any = object()

replacements: dict[int, Function] = {}
shortcuts: dict[int, Function] = {}
"""Both are by the `id` of the original."""
helpers: dict[str, Function] = {}
"""What lowered code calls, beside Python's built-in functions."""
originals: dict[type, type] = {}
readers: dict[type, Function] = {}
"""Both are by the class of a stand-in."""
_converters: dict[type, Function] = {}
_states: dict[type, tuple[StateReader, tuple[str, ...]]] = {}
_generators: list[Callable[[type, str, Any], Any]] = []
_held: list[object] = []


@dataclass(frozen=True)
class Original:
    """Lets a replacement call what it replaces."""

    target: Function

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.target(*arguments, **named)


class Pure(Original):
    """A function that CPython runs for compiled code. It must depend on its arguments alone."""


def _registering[F: Function](
    table: dict[int, Function], originals: tuple[Any, ...]
) -> Callable[[F], F]:
    def register(function: F) -> F:
        _held.extend(originals)
        table.update(dict.fromkeys(map(id, originals), function))
        return function

    return register


def replaces[F: Function](*originals: Any) -> Callable[[F], F]:
    """For a class, the function is its constructor. For a descriptor, it is the getter."""
    return _registering(replacements, originals)


def shortcut[F: Function](*originals: Any) -> Callable[[F], F]:
    """CPython runs the original if the arguments do not fit, or the result is NotImplemented."""
    return _registering(shortcuts, originals)


def helper[F: Function](function: F) -> F:
    helpers[function.__name__] = function
    return function


def converts[F: Function](cls: type) -> Callable[[F], F]:
    """CPython calls the function on each instance of `cls`, and the result is copied instead."""

    def register(function: F) -> F:
        _converters[cls] = function
        return function

    return register


def stands_for[C: type](cls: type, read: Function | None = None) -> Callable[[C], C]:
    """For a class of the library. `read` makes CPython's object from an instance's attributes."""

    def register(stand_in: C) -> C:
        originals[stand_in] = cls
        readers.update({stand_in: read} if read else {})
        return stand_in

    return register


def reads_state[F: StateReader](cls: type, *names: str) -> Callable[[F], F]:
    """For a class written in C: the function gives an instance's state as attributes."""
    return lambda function: _states.setdefault(cls, (function, names)) and function


def generates[F: Callable[[type, str, Any], Any]](function: F) -> F:
    """For members that have no source file: the function gives one that has, or None."""
    _generators.append(function)
    return function


def stand_in(item: Any) -> Any:
    if converter := _converters.get(type(item)):
        return converter(item)
    return replacements.get(id(item), item)


@functools.lru_cache(maxsize=1024)
def state_reader(cls: Any) -> StateReader | None:
    return next((_states[base][0] for base in cls.__mro__ if base in _states), None)


def state_names(cls: type) -> tuple[str, ...]:
    return next((_states[base][1] for base in cls.__mro__ if base in _states), ())


def generated(base: type, name: str, member: Any) -> Any:
    return next(filter(None, (generate(base, name, member) for generate in _generators)), member)
