"""Which variables of each function are its own, shared with inner functions, or global."""

import ast
from collections.abc import Iterator, Sequence

from planner.compiler.translation.nodes import RENAMED, Function


def walk(roots: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """A lowered function holds its inner functions as plain data, so this stays out of them."""
    return (node for root in roots for node in ast.walk(root))


def parameter_names(function: Function) -> list[str]:
    """In the order in which the runtime passes them."""
    given = function.parameters
    named = [*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg]
    return [parameter.arg for parameter in named if parameter]


def _stored(nodes: Iterator[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.ExceptHandler(name=str(name)):
                yield name


class Scope:
    def __init__(self, function: Function, parent: "Scope | None") -> None:
        self.function, self._parent = function, parent
        self.nodes = nodes = list(walk(function.body))
        self._globals = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        outer = {name for n in nodes if isinstance(n, ast.Nonlocal) for name in n.names}
        own = dict.fromkeys([*parameter_names(function), *_stored(iter(nodes))])
        self.locals = [name for name in own if name not in outer | self._globals]
        self.cells: set[str] = set()
        """The locals that inner functions use."""
        self.free: list[str] = []
        """The variables of outer functions that this one, or one inside it, uses."""
        self.is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        self.deleted = {
            n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Del)
        }
        self.volatile = set(_stored(walk([node for node in nodes if isinstance(node, ast.Try)])))
        """Those that must keep their value across a `longjmp`."""
        self.unsteady = {node.target.id for node in nodes if isinstance(node, ast.NamedExpr)}
        """Those that may change in the middle of an expression."""
        for node in nodes:
            if isinstance(node, ast.Name) and node.id not in self.locals:
                self._capture(node.id)

    def _capture(self, name: str) -> bool:
        """Whether `name` belongs to an outer function, a class or a comprehension."""
        if name in self._globals:
            return False
        parent = self._parent
        if parent and name in parent.locals:
            parent.cells.add(name)
        elif not (parent._capture(name) if parent else name == "__class__" or RENAMED in name):
            return False
        if name not in self.free:
            self.free.append(name)
        return True

    def stored_attributes(self) -> list[str]:
        """Those that it sets on its first parameter, which is usually `self`."""
        first = parameter_names(self.function)[:1]
        targets = [
            n for n in self.nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
        ]
        names = [n.attr for n in targets if isinstance(n.value, ast.Name) and n.value.id in first]
        return list(dict.fromkeys(names))


def resolve(functions: Sequence[Function]) -> list[Scope]:
    """Each function must come after the one around it."""
    scopes: list[Scope] = []
    for function in functions:
        scopes.append(Scope(function, scopes[function.parent.index] if function.parent else None))
    return scopes
