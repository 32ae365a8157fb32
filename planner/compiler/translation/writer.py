"""The text of one C function, its variables, and the tables that a file's functions share."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from planner.compiler.layout import NONE, as_word, tagged
from planner.compiler.translation.scopes import Scope, parameter_names

SPECIAL_WORDS = {NONE: "NONE", as_word(True): "TRUE", as_word(False): "FALSE"}


def identifier(name: str) -> str:
    """No other text of the game's is ever written into C."""
    return re.sub(r"[^A-Za-z0-9]", "_", name)[:40]


def array(items: list[str]) -> str:
    """A count and an array, as two arguments."""
    return f"{len(items)}, (Value[]){{{', '.join(items)}}}" if items else "0, NULL"


class Tables:
    """Each numbers its entries in the order of first use."""

    def __init__(self) -> None:
        self.constants: dict[str, int] = {}
        """As expressions, which CPython evaluates."""
        self.globals: dict[str, int] = {}
        """Names, and the import statements inside functions."""
        self.attributes: dict[str, int] = {}
        self.branches = 0

    def literal(self, source: str) -> str:
        return f"constants[{self.constants.setdefault(source, len(self.constants))}]"

    def constant(self, value: Any) -> str:
        word = as_word(value)
        if word is None:
            return self.literal(ast.unparse(ast.Constant(value)))
        if type(value) is int and word == tagged(value):
            return f"INT({value})"
        return SPECIAL_WORDS.get(word, f"(Value){word % (1 << 64):#x}u")

    def global_place(self, name: str) -> str:
        return f"globals[{self.globals.setdefault(name, len(self.globals))}]->value"

    def site(self, name: str) -> str:
        """The arguments that stand for an attribute's name."""
        column = self.attributes.setdefault(name, len(self.attributes))
        return f"sites + {column}, NAMES, &{self.constant(name)}"


class Writer:
    """A generator keeps its variables in the heap, and any other function on C's stack."""

    def __init__(self, scope: Scope, tables: Tables) -> None:
        self.scope, self.tables = scope, tables
        self.lines: list[str] = []
        self.declarations: list[str] = []
        self.size = 0
        """The number of variables."""
        self._depth, self._count = 1, 0
        parameters = parameter_names(scope.function)
        self._assigned = set(parameters)
        self._places = {name: self._declare(name, name in parameters) for name in scope.locals}
        for name in sorted(scope.cells):
            self.write(self._places[name], f"new_cell({self._places[name]})")

    def line(self, text: str) -> None:
        self.lines.append("    " * self._depth + text)

    def note_branch(self) -> None:
        self.line(f"note_branch(branches + {self.tables.branches});")
        self.tables.branches += 1

    def name(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def keep(self, expression: str, c_type: str = "Value") -> str:
        """Evaluates it now. The result does not outlast a `yield`."""
        name = self.name("t")
        self.line(f"{c_type} {name} = {expression};")
        return name

    def variable(self, start: str) -> str:
        """One that does outlast a `yield`. Change it with `write`."""
        place = self._declare("loop", is_parameter=False)
        self.write(place, start)
        return place

    def write(self, place: str, value: str) -> None:
        self.line(f"put(&{place}, {value});" if self.scope.is_generator else f"{place} = {value};")

    @contextmanager
    def block(self, head: str = "") -> Iterator[None]:
        """What is assigned in a block is not known to be assigned after it."""
        assigned = set(self._assigned)
        self.line(f"{head} {{".lstrip())
        self._depth += 1
        yield
        self._depth -= 1
        self.line("}")
        self._assigned = assigned

    def load(self, name: str) -> str:
        if name not in self._places or name in self.scope.cells:
            error = "UNBOUND_LOCAL" if name in self._places else "NAME"
            return self.keep(f"bound({self._shared_place(name)}, CLASS_{error}_ERROR)")
        place = self._places[name]
        if name not in self._assigned or name in self.scope.deleted:
            return self.keep(f"bound({place}, CLASS_UNBOUND_LOCAL_ERROR)")
        return self.keep(place) if name in self.scope.unsteady else place

    def store(self, name: str, value: str) -> None:
        if name not in self._places or name in self.scope.cells:
            self.line(f"put(&{self._shared_place(name)}, {value});")
        else:
            self.write(self._places[name], value)
            self._assigned.add(name)

    def renew(self, name: str) -> None:
        """Parts a variable from the functions that captured it earlier."""
        if name in self.scope.cells:
            self.write(self._places[name], "new_cell(0)")

    def cell(self, name: str) -> str:
        return self._places.get(name) or f"self->cells[{self.scope.free.index(name)}]"

    def _shared_place(self, name: str) -> str:
        if name in self._places or name in self.scope.free:
            return f"as_cell({self.cell(name)})->value"
        return self.tables.global_place(name)

    def _declare(self, name: str, is_parameter: bool) -> str:
        self.size += 1
        if self.scope.is_generator:
            return f"arguments[{self.size}]"
        place = f"v{self.size}_{identifier(name)}"
        start = f"arguments[{self.size - 1}]" if is_parameter else "0"
        qualifier = "volatile " * (name in self.scope.volatile)
        self.declarations.append(f"    {qualifier}Value {place} = {start};")
        return place
