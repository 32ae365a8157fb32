"""The nodes that lowering adds to Python's syntax tree, and templates that build such trees."""

import ast
import copy
import functools
from dataclasses import dataclass, field
from typing import Any

RENAMED = "·"
"""Marks a variable that lowering made. What comes before it is the name in the source."""


@dataclass(eq=False)
class Function:
    """A `def`, a `lambda` or a generator expression, with its body lowered."""

    name: str
    line: int
    span: tuple[int, int, int, int]
    """Where the body begins and ends, which tells two lambdas on one line apart."""
    parameters: ast.arguments
    parent: "Function | None"
    index: int
    body: list[ast.stmt] = field(default_factory=list)


class Primitive(ast.expr):
    """A call of one of the runtime's functions."""

    _fields = ("name", "args")
    name: str
    args: list[ast.expr]


class Literal(ast.expr):
    """A constant, as an expression that CPython evaluates once when the file is linked."""

    _fields = ("source",)
    source: str


class Imported(ast.expr):
    """What an import inside a function binds. `statement` imports it under the name `_`."""

    _fields = ("statement",)
    statement: str


class Closure(ast.expr):
    """Makes a function. There is a default, or None, for each parameter that has a name."""

    _fields = ("function", "defaults")
    function: Function
    defaults: list[ast.expr | None]


class Block(ast.expr):
    """Runs statements, and then gives a value. `fresh` names the variables that are its own."""

    _fields = ("body", "value", "fresh")
    body: list[ast.stmt]
    value: ast.expr
    fresh: list[str]


class Leave(ast.stmt):
    """Skips the rest of the statements of the innermost `Block`."""

    _fields = ()


class Inlined(ast.expr):
    """`range`, `enumerate` or `zip` at the head of a loop, which needs no iterator."""

    _fields = ("name", "args")
    name: str
    args: list[ast.expr]


def make[T: ast.AST](cls: type[T], *fields: Any) -> T:
    return cls(**dict(zip(cls._fields, fields, strict=True)))


def refusal(construct: str) -> ast.expr:
    return make(Primitive, "refuse_text", [ast.Constant(construct)])


def original_name(name: str) -> str:
    return name.partition(RENAMED)[0]


type Filling = ast.AST | list[ast.stmt] | str


def statements(template: str, **fillings: Filling) -> list[ast.stmt]:
    """In a template, `c.f(x)` is a primitive, `builtins.f` is a literal, and the names in
    `fillings` stand for a tree, a list of statements or a variable."""
    filled = _Filler(fillings).visit(copy.deepcopy(_parse(template)))
    return list(filled.body)


def expression(template: str, **fillings: Filling) -> ast.expr:
    (only,) = statements(f"({template},)", **fillings)
    assert isinstance(only, ast.Expr) and isinstance(only.value, ast.Tuple)
    return only.value.elts[0]


@functools.cache
def _parse(template: str) -> ast.Module:
    tree = ast.parse(template)
    for node in ast.walk(tree):
        vars(node).pop("lineno", None)
    return tree


class _Filler(ast.NodeTransformer):
    def __init__(self, fillings: dict[str, Filling]) -> None:
        self._fillings = fillings

    def visit_Name(self, node: ast.Name) -> Any:
        filling = self._fillings.get(node.id, node)
        return ast.Name(filling, node.ctx) if isinstance(filling, str) else filling

    def visit_Expr(self, node: ast.Expr) -> Any:
        value = self.visit(node.value)
        return value if isinstance(value, list) else ast.Expr(value)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        match node:
            case ast.Attribute(ast.Name("builtins"), name):
                return make(Literal, name)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        match node:
            case ast.Call(ast.Attribute(ast.Name("c"), name), args):
                return make(Primitive, name, [self.visit(arg) for arg in args])
        return self.generic_visit(node)
