"""The source of a game's own modules, indexed by name."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from planner.worlds.catalog.files import own_files
from planner.worlds.catalog.source import Game

type Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class Code:
    def __init__(self, game: Game) -> None:
        self.files = own_files(game)
        self.trees = {_parse(file): file for file in self.files}
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_kind: dict[type, list[Any]] = {}
        for tree in self.trees:
            self._index(tree)
        self.attributes = _by(self.all(ast.Attribute), "attr")
        self.names = _by(self.all(ast.Name), "id")
        self.functions = _by(self.all(ast.FunctionDef), "name")

    def all[Node: ast.AST](self, kind: type[Node]) -> list[Node]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [node for node in self.parents if isinstance(node, kind)]
        return self._by_kind[kind]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self.parents.get(node):
            yield (node := parent)

    def function(self, node: ast.AST) -> Function | None:
        return next((up for up in self.ancestors(node) if isinstance(up, FUNCTIONS)), None)

    def file(self, node: ast.AST) -> Path:
        return next(self.trees[up] for up in self.ancestors(node) if isinstance(up, ast.Module))

    def place(self, node: ast.expr | ast.stmt) -> str:
        return f"{self.file(node).name}, line {node.lineno}"

    def uses(self, name: str) -> list[ast.expr]:
        """Of a variable or an attribute with that name, inside functions."""
        found = [*self.attributes.get(name, ()), *self.names.get(name, ())]
        return [node for node in found if self.function(node)]

    def reach(self, names: Iterable[str]) -> list[ast.AST]:
        """All nodes of the functions with these names, and of those that they name in turn."""
        pending, nodes = list(dict.fromkeys(names)), []
        for name in pending:
            inner = [node for f in self.functions.get(name, ()) for node in ast.walk(f)]
            pending += (set(map(name_of, inner)) & self.functions.keys()).difference(pending)
            nodes += inner
        return nodes

    def _index(self, tree: ast.Module) -> None:
        pending: list[ast.AST] = [tree]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.List) and all(map(_is_number, node.elts)):
                continue  # Sprite data, which is most of a large game.
            children = list(ast.iter_child_nodes(node))
            self.parents.update(dict.fromkeys(children, node))
            pending += reversed(children)


def _parse(file: Path) -> ast.Module:
    """A module that is never imported may be broken."""
    try:
        return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def name_of(node: ast.AST) -> str:
    """The last word of `name` or `thing.name`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _is_number(node: ast.AST) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _by[Node](nodes: Iterable[Node], field: str) -> dict[str, list[Node]]:
    found = defaultdict(list)
    for node in nodes:
        found[getattr(node, field)].append(node)
    return dict(found)
