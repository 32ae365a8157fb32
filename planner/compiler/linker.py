"""Finds the compiled code of CPython's functions, and gives each file its constants and globals."""

import builtins
import ctypes
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from planner.compiler import layout, purity
from planner.compiler.build import Program
from planner.compiler.builder import NO_CLASS, Builder
from planner.compiler.errors import Refusal
from planner.compiler.layout import Kind, Value
from planner.compiler.library import registry
from planner.compiler.translation.unit import Entry, Manifest, file_mark

type Namespace = dict[str, Any]


class Linker:
    """`modules` are the names of the user's own modules."""

    def __init__(self, program: Program, builder: Builder, modules: set[str]) -> None:
        self._program, self._builder, self._own_modules = program, builder, modules
        own = [source for source in program.sources.values() if source.is_own]
        self.reads_dicts = any(b"__dict__" in s.text or b"vars(" in s.text for s in own)
        self._cells: dict[int, dict[str, Value]] = {}
        self._namespaces: dict[str, Namespace] = {}
        self._units: dict[str, tuple[int, Namespace]] = {}
        self._entries: dict[str, dict[tuple[str, int], list[tuple[int, Entry]]]] = {}

    def is_own_module(self, name: str) -> bool:
        return name in self._own_modules

    def is_own_class(self, cls: type) -> bool:
        return self.is_own_module(cls.__module__)

    def has_class(self, cls: type) -> bool:
        filename = getattr(sys.modules.get(cls.__module__), "__file__", None)
        files = [filename] if filename else purity.files_of(cls)
        return self.is_own_class(cls) or any(file in self._program.sources for file in files)

    def has_variable(self, module: ModuleType, name: str) -> bool:
        """Whether compiled code may change it."""
        is_compiled = vars(module).get("__file__") in self._program.sources
        return self.is_own_module(module.__name__) or (is_compiled and name in vars(module))

    def entry_of(self, function: FunctionType) -> Entry | None:
        found = self._find(function.__code__)
        return found[1] if found else None

    def code_of(self, function: FunctionType) -> int | None:
        """The address of its `Code`."""
        filename, found = function.__code__.co_filename, self._find(function.__code__)
        if not found or not set(found[1].free) <= set(function.__code__.co_freevars):
            return None
        if filename not in self._units:
            self._link(filename, function.__globals__)
        codes, namespace = self._units[filename]
        return codes + found[0] * layout.CODE_SIZE if namespace is function.__globals__ else None

    def codes_of(self, filename: str) -> tuple[int, int]:
        """The address and the length of a file's table of `Code`."""
        return self._unit(filename).codes, len(self._program.manifest(filename).entries)

    def forget_branches(self) -> None:
        for unit in map(self._unit, self._program.sources):
            ctypes.memset(unit.branches, 0, unit.branch_count)

    def variables_of(self, owner: object) -> dict[str, Value]:
        """The cells of those variables of a class, or of a module's globals, that were copied."""
        return self._cells.get(id(owner), {})

    def globals_of(self, filename: str) -> dict[str, Value]:
        return self.variables_of(self._namespaces.get(filename))

    def cell(self, owner: object, name: str, read: Callable[[], Value]) -> Value:
        """The one cell of a variable of a module or a class."""
        if name not in (cells := self._cells.setdefault(id(owner), {})):
            cells[name] = self._builder.later(Kind.CELL, NO_CLASS, 1, lambda: [read()])
        return cells[name]

    def global_cell(self, namespace: Namespace, name: str) -> Value:
        def read() -> Value:
            scope = _run_import(name, namespace) if " " in name else namespace
            found = scope if name in scope else vars(builtins)
            return self._builder.refer(found[name]) if name in found else 0

        self._namespaces[namespace.get("__file__", "")] = namespace
        return self.cell(namespace, name, read)

    def place(self, line: int) -> str:
        """Where the line that the runtime reports is, in words."""
        mark, number = divmod(line, 1 << layout.LINE_BITS)
        for source in self._program.sources.values():
            if source.is_own and file_mark(source.digest) == mark << layout.LINE_BITS:
                return f"{Path(source.filename).name}, line {number}"
        return ""

    def _unit(self, filename: str) -> layout.Unit:
        symbol = f"unit_{self._program.sources[filename].digest}"
        return layout.Unit.in_dll(self._builder.memory.native, symbol)

    def _find(self, code: CodeType) -> tuple[int, Entry] | None:
        filename = code.co_filename
        if filename not in self._program.sources:
            return None
        if filename not in self._entries:
            self._entries[filename] = _index(self._program.manifest(filename))
        found = self._entries[filename].get((code.co_name, code.co_firstlineno), [])
        if len(found) > 1:
            found = [pair for pair in found if _fits(code, pair[1])][-1:]
        return found[0] if found else None

    def _link(self, filename: str, namespace: Namespace) -> None:
        manifest, unit = self._program.manifest(filename), self._unit(filename)
        for name in manifest.assumed:
            if namespace.get(name, getattr(builtins, name)) is not getattr(builtins, name):
                raise Refusal(f"a global that hides the built-in {name}")
        self._units[filename] = unit.codes, namespace
        constants = eval(_constants(*manifest.constants), dict(registry.helpers))
        _fill(unit.constants, [*map(self._builder.refer, constants)])
        _fill(unit.globals, [self.global_cell(namespace, name) for name in manifest.globals])


def read_ahead(program: Program) -> None:
    """What linking its files takes, so that no process forked from this one has to read it."""
    for filename in program.sources:
        _constants(*program.manifest(filename).constants)


def _fill(table: Any, values: list[Value]) -> None:
    ctypes.memmove(table, (ctypes.c_int64 * len(values))(*values), 8 * len(values))


def _index(manifest: Manifest) -> dict[tuple[str, int], list[tuple[int, Entry]]]:
    found: dict[tuple[str, int], list[tuple[int, Entry]]] = {}
    for index, entry in enumerate(manifest.entries):
        found.setdefault((entry.name, entry.line), []).append((index, entry))
    return found


def _fits(code: CodeType, entry: Entry) -> bool:
    """Tells lambdas on one line apart. Of those that fit, the last is the innermost."""
    places = [place for place in code.co_positions() if place[3]]
    if not places:
        return entry.constant == repr((code.co_varnames, code.co_consts[-1]))
    start, end = tuple(entry.span[:2]), tuple(entry.span[2:])
    inside = [
        start <= (line, column) and (last, stop) <= end for line, last, column, stop in places
    ]
    return all(inside)


@functools.lru_cache(maxsize=64)
def _constants(*texts: str) -> CodeType:
    """The translator wrote each text, from a literal or the name of a built-in."""
    return compile(f"[{', '.join(texts)}]", "<constants>", "eval")


def _run_import(statement: str, namespace: Namespace) -> Namespace:
    """An import inside a function runs ahead of time only if it loads nothing foreign."""
    scope, module = dict(namespace), statement.split()[1]
    importer = scope.get("__builtins__", {}).get("__import__")
    is_own = module.startswith(".") or (hasattr(importer, "owns") and importer.owns(module))
    try:
        if is_own or module in sys.modules or purity.is_harmless(module):
            exec(statement, scope)
            return {statement: scope["_"]}
    except Exception:  # The step that reaches the line is refused, and CPython raises it there.
        pass
    return {}
