"""Strings, and turning values into them. Printing and logging show nothing."""

import logging
import traceback
import warnings
from enum import Enum
from io import TextIOWrapper
from typing import Any

from planner.compiler.library.registry import Original, Pure, c, replaces, shortcut

_str, _repr, _format = Pure(str), Original(repr), Original(format)


@replaces(print, logging.debug, logging.info, logging.warning, logging.error, warnings.warn)
@replaces(logging.Logger.debug, logging.Logger.info, logging.Logger.warning, logging.Logger.error)
@replaces(logging.Logger.critical, logging.Logger.exception, logging.Logger.log)
@replaces(logging.critical, logging.exception, traceback.print_exc, TextIOWrapper.flush)
def say_nothing(*_: Any, **__: Any) -> None:
    pass


@replaces(TextIOWrapper.write)
def write_nothing(_: Any, text: Any, /) -> int:
    return len(text)


_LOGGER = logging.getLogger(__name__)


@replaces(logging.getLogger)
def get_logger(name: Any = None) -> Any:
    return _LOGGER


@replaces(repr)
def represent(value: Any, /) -> Any:
    if method := c.own_method(value, "__repr__"):
        return method(value)
    cls = type(value)
    if cls is list:
        return f"[{_listed(value)}]"
    if cls is tuple:
        return f"({_listed(value)}{',' * (len(value) == 1)})"
    if cls is dict:
        return "{" + ", ".join([f"{key!r}: {item!r}" for key, item in value.items()]) + "}"
    if cls is set:
        return "{" + _listed(value) + "}" if value else "set()"
    if isinstance(value, BaseException):
        return f"{cls.__name__}({_listed(value.args)})"
    if c.is_plain_instance(value):
        return f"<{cls.__module__}.{cls.__qualname__} object at {id(value):#x}>"
    return _repr(value)


def _listed(items: Any) -> str:
    return ", ".join([repr(item) for item in items])


@replaces(str)
def to_text(object: Any = "", *encoding: Any) -> Any:
    cls = type(object)
    if encoding:
        return _str(object, *encoding)
    if cls is str or cls is int:
        return object if cls is str else c.string_of_int(object)
    if method := c.own_method(object, "__str__"):
        return method(object)
    if isinstance(object, BaseException):
        return _message(object)
    if isinstance(object, (list, tuple, dict, set)) or c.is_plain_instance(object):
        return repr(object)
    return _str(object)


def _message(error: BaseException) -> str:
    if len(error.args) != 1:
        return str(error.args) if error.args else ""
    return repr(error.args[0]) if isinstance(error, KeyError) else str(error.args[0])


@replaces(format)
def formatted(value: Any, spec: Any = "", /) -> Any:
    if method := c.own_method(value, "__format__"):
        return method(value, spec)
    return _format(value, spec) if spec or isinstance(value, Enum) else str(value)


@replaces(str.join)
def join(separator: Any, parts: Any, /) -> Any:
    return c.string_join(separator, list(parts))


@shortcut(str.format)
def fill_blanks(text: Any, /, *values: Any) -> Any:
    """Only for plain blanks, ints and strings."""
    parts = c.string_split(text, "{}")
    if parts is NotImplemented or len(parts) != len(values) + 1:
        return NotImplemented
    pieces: list[str] = []
    for part, value in zip(parts, (*values, ""), strict=False):
        if "{" in part or "}" in part or not (type(value) is int or type(value) is str):
            return NotImplemented
        pieces += part, str(value)
    return c.string_join("", pieces)


@shortcut(str.startswith)
def starts_with(text: Any, start: Any, /) -> Any:
    return c.string_has_affix(text, start, False)


@shortcut(str.endswith)
def ends_with(text: Any, end: Any, /) -> Any:
    return c.string_has_affix(text, end, True)


@shortcut(str.split)
def split(text: Any, separator: Any, /) -> Any:
    return c.string_split(text, separator)
