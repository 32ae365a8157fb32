"""Copies a live Python object, with all that it reaches, into a machine's permanent memory."""

import enum
import inspect
from collections.abc import Hashable
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from planner.compiler import layout, purity
from planner.compiler.build import Program
from planner.compiler.builder import NO_CLASS, Builder
from planner.compiler.classes import ABSENT, Shape, declared_slots, find_member, shape_of
from planner.compiler.errors import Refusal
from planner.compiler.layout import CLASS_IDS, Kind, Trait, Value, tagged
from planner.compiler.library import registry
from planner.compiler.linker import Linker
from planner.compiler.memory import Memory


class Copier:
    """What cannot be copied stays in CPython as a *foreign* object, and using it is refused."""

    def __init__(self, program: Program, memory: Memory, modules: set[str]) -> None:
        self.builder = Builder(memory, self.other, permanent=True)
        self.linker = Linker(program, self.builder, modules)
        self.shapes: list[Shape] = []
        """By the id of the class."""
        self.objects: dict[Value, Any] = {}
        """The classes, members of enums and foreign objects, by their values."""
        self._ids: dict[type, int] = {}
        self._constants: dict[Hashable, Value] = {}
        for cls in layout.BUILT_IN_CLASSES:
            self._number(cls)
        for cls in layout.BUILT_IN_CLASSES:
            self.builder.refer(cls)

    def other(self, item: Any) -> Value:
        """The value of anything that is not plain data."""
        if isinstance(item, type):
            return self._class(item)
        if type(item) is registry.Original:
            return self._object(item.target)
        if (stand_in := registry.stand_in(item)) is not item:
            return self.builder.refer(stand_in)
        return self._object(item)

    def class_id(self, cls: type) -> int:
        self.builder.refer(cls)
        return self._ids[cls]

    def class_cell(self, base: type, name: str) -> Value:
        member = vars(base)[name]
        return self.linker.cell(base, name, lambda: self.builder.refer(member))

    def foreign(self, item: Any, shortcut: Any = None) -> Value:
        key = purity.constant_key(item)
        if key in self._constants:
            return self._constants[key]
        if isinstance(item, np.ndarray):
            item = item.view()
            item.flags.writeable = False
        shortcut = shortcut or registry.shortcuts.get(id(item))
        words = [tagged(id(item)), self.builder.refer(shortcut) if shortcut else 0]
        made = self.builder.new(Kind.FOREIGN, self.class_id(type(item)), words)
        self.objects[made] = item
        if key is not None:
            self._constants[key] = made
        return made

    def _object(self, item: Any) -> Value:
        if isinstance(item, FunctionType):
            return self._function(item)
        if isinstance(item, MethodType | BuiltinMethodType):
            return self._method(item)
        if isinstance(item, ModuleType):
            return self._module(item)
        class_id = self.class_id(type(item))
        shape = self.shapes[class_id]
        if shape.kind is Kind.INSTANCE:
            return self._instance(item, shape, class_id)
        if shape.kind is Kind.FOREIGN or getattr(item, "__dict__", None):
            return self.foreign(item)
        return self.builder.container(item, shape.kind, class_id)

    def _number(self, cls: type) -> int:
        if cls not in self._ids:
            if len(self.shapes) == layout.UNKNOWN_CLASS:
                raise Refusal(f"a game with over {layout.UNKNOWN_CLASS} classes")
            self._ids[cls] = len(self.shapes)
            self.shapes.append(shape_of(cls, self.linker))
        return self._ids[cls]

    def _class(self, cls: type) -> Value:
        if made := self.builder.values.get(id(cls)):
            return made
        number = self._number(cls)
        shape = self.shapes[number]

        def fill() -> list[Value]:
            self.builder.refer(type(cls))
            self._copy_members(cls)
            counts = id(cls), number, shape.kind, len(shape.slots)
            return [*map(tagged, counts), self.builder.store(shape.slots)]

        made = self.builder.remember(
            cls, self.builder.later(Kind.CLASS, self._number(type(cls)), 5, fill)
        )
        self.builder.memory.native.machine_define(number, made, shape.traits)
        self.objects[made] = cls
        return made

    def _copy_members(self, cls: type) -> None:
        """The user's are copied now, since CPython may play on. Any other is copied when needed."""
        for base in filter(self.linker.is_own_class, cls.__mro__):
            for name, member in vars(base).items():
                function = getattr(
                    member, "fget" if isinstance(member, property) else "__func__", member
                )
                if isinstance(function, FunctionType):
                    self.builder.refer(function)
                elif not (name.startswith("_") and name.endswith("_")) and not hasattr(
                    member, "__get__"
                ):
                    self.class_cell(base, name)

    def _module(self, module: ModuleType) -> Value:
        if self.linker.is_own_module(module.__name__):
            for name in vars(module):
                if not name.startswith("__"):
                    self.linker.global_cell(vars(module), name)
        return self.foreign(module)

    def _instance(self, item: Any, shape: Shape, class_id: int) -> Value:
        refer = self.builder.refer

        def fill() -> list[Value]:
            found = attributes_of(item)
            slots = [refer(found.pop(name)) if name in found else 0 for name in shape.slots]
            if any(isinstance(find_member(shape.cls, name)[1], FunctionType) for name in found):
                raise Refusal("replacing a method of one object")
            extra = (
                refer(vars(item)) if shape.traits & Trait.ALL_IN_DICT else found and refer(found)
            )
            return [tagged(id(item)), extra or 0, *slots]

        made = self.builder.later(Kind.INSTANCE, class_id, 2 + len(shape.slots), fill)
        if isinstance(item, enum.Enum):
            self.objects[made] = item
        return made

    def _function(self, function: FunctionType) -> Value:
        entry = self.linker.entry_of(function)
        if not entry or not (code := self.linker.code_of(function)):
            return self.foreign(function)
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))

        def fill() -> list[Value]:
            given = [
                0 if item is ABSENT else self.builder.refer(item) for item in _defaults(function)
            ]
            defaults = self.builder.new(Kind.STORE, NO_CLASS, given) if any(given) else 0
            return [
                tagged(id(function)),
                code,
                defaults,
                *(self._cell(cells[n]) for n in entry.free),
            ]

        return self.builder.later(Kind.FUNCTION, CLASS_IDS[FunctionType], 3 + len(entry.free), fill)

    def _cell(self, cell: CellType) -> Value:
        def fill() -> list[Value]:
            return [0 if cell == CellType() else self.builder.refer(cell.cell_contents)]

        known = self.builder.values.get(id(cell))
        return known or self.builder.remember(
            cell, self.builder.later(Kind.CELL, NO_CLASS, 1, fill)
        )

    def _method(self, method: Any) -> Value:
        owner = method.__self__
        function = getattr(method, "__func__", None) or find_member(type(owner), method.__name__)[1]
        if function is ABSENT or isinstance(owner, ModuleType) or not inspect.isroutine(function):
            return self.foreign(method)
        words = [self.builder.refer(function), self.builder.refer(owner)]
        return self.builder.new(Kind.METHOD, CLASS_IDS[MethodType], words)


def attributes_of(item: Any) -> dict[str, Any]:
    found, cls = dict(getattr(item, "__dict__", {})), item.__class__
    if read_state := registry.state_reader(cls):
        return found | read_state(item)
    for name in declared_slots(cls):
        if (value := getattr(item, name, ABSENT)) is not ABSENT:
            found[name] = value
    return found


def _defaults(function: FunctionType) -> list[Any]:
    code, given, named = (
        function.__code__,
        function.__defaults__ or (),
        function.__kwdefaults__ or {},
    )
    keyword_only = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    return [
        *[ABSENT] * (code.co_argcount - len(given)),
        *given,
        *(named.get(n, ABSENT) for n in keyword_only),
    ]
