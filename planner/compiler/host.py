"""Computes in CPython what the runtime has no code for, if it is a pure operation on plain data."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from planner.compiler import layout, purity
from planner.compiler.builder import Builder, root_of
from planner.compiler.copier import Copier
from planner.compiler.errors import Refusal
from planner.compiler.layout import Kind, Value
from planner.compiler.library import registry
from planner.compiler.reader import Handle, Reader


def _scalar_type(dtype: Any) -> Any:
    found = np.dtype(dtype)
    cls = object if found.hasobject else found.type
    return cls if found.isnative and cls in layout.CELL_TYPES else None


def _is_subclass(cls: type, wanted: Any) -> bool:
    try:
        return issubclass(cls, wanted) or issubclass(registry.originals.get(cls, cls), wanted)
    except TypeError as error:  # `isinstance` may have an answer where this has none.
        raise Refusal(f"isinstance with {wanted}") from error


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{"issubclass": _is_subclass, "scalar type": _scalar_type, "constant": lambda item: item},
    **{"hash": hash, "str": str, "int": int, "float": float, "len": len, "tuple": tuple},
    **{"text": str.__str__, "next": next, "int64": np.int64, "astype": np.ndarray.astype},
}
"""Any other that the runtime names is in the `operator` module."""


class Host:
    def __init__(self, copier: Copier) -> None:
        self._copier, self._memory = copier, copier.builder.memory

    def call(self, callee: Value, arguments: list[Value], names: Value) -> tuple[Value, bool]:
        """The result, or the exception and True."""
        function = self._function(callee)
        builder = Builder(self._memory, lambda item: self._result(item, builder), permanent=False)
        reader = Reader(self._copier, builder)
        given = [self._argument(reader, argument) for argument in arguments]
        keywords = reader.read(names) if names else ()
        named = dict(zip(keywords, given[len(given) - len(keywords) :], strict=True))
        try:
            result = function(*given[: len(given) - len(keywords)], **named)
        except (Refusal, MemoryError, RecursionError):
            raise
        except Exception as error:
            if not reader.is_exact:
                raise Refusal(f"{purity.describe(function)} on such objects") from error
            return self._exception(error, builder), True
        if isinstance(result, np.ndarray) and any(
            root_of(result) is a for a in reader.copied_arrays
        ):
            raise Refusal(f"{purity.describe(function)} on an array of objects")
        return builder.copy(result), False

    def _function(self, callee: Value) -> Callable[..., Any]:
        if callee not in self._copier.objects:
            name = self._memory.text(callee)
            return OPERATIONS.get(name) or getattr(operator, name)
        function: Callable[..., Any] = self._copier.objects[callee]
        if not purity.is_pure(function):
            raise purity.refusal(function)
        return function

    def _argument(self, reader: Reader, value: Value) -> Any:
        if value & 7 or self._memory.header(value)[0] not in (Kind.ITERATOR, Kind.GENERATOR):
            return reader.read(value)
        return self._drained(reader, value)

    def _drained(self, reader: Reader, value: Value) -> Iterator[Any]:
        if not (items := self._memory.native.machine_drain(value)):
            raise Refusal("a generator that fails inside a library function")
        yield from reader.read(items)

    def _result(self, item: Any, builder: Builder) -> Value:
        if isinstance(item, Handle):
            return item.value
        if isinstance(item, tuple):
            return builder.container(item, Kind.TUPLE, self._class_id(type(item)))
        if type(item) is np.ndarray and (table := registry.stand_in(item)) is not item:
            return self._instance(type(table), vars(table), builder)
        if type(item) is np.ndarray:
            item.flags.writeable = False
        elif not purity.is_constant(item):
            raise Refusal(purity.describe(item))
        return self._copier.builder.copy(item)

    def _exception(self, error: Exception, builder: Builder) -> Value:
        is_plain = all(isinstance(argument, str | int) for argument in error.args)
        return self._instance(type(error), {"_args": error.args} if is_plain else {}, builder)

    def _instance(self, cls: type, fields: dict[str, Any], builder: Builder) -> Value:
        class_id = self._class_id(cls)
        slots = self._copier.shapes[class_id].slots
        words = [builder.copy(fields[name]) if name in fields else 0 for name in slots]
        return builder.new(Kind.INSTANCE, class_id, [0, 0, *words])

    def _class_id(self, cls: type) -> int:
        self._copier.builder.copy(cls)
        return self._copier.class_id(cls)
