"""A game's source and its siblings', indexed by name.

Analyses go by names alone: two attributes with one name count as one, which errs on the safe side.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from planner.worlds.catalog.siblings import sibling_files
from planner.worlds.catalog.source import Game

type Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
BY_NAME = {"getattr": ast.Load, "hasattr": ast.Load, "setattr": ast.Store, "delattr": ast.Del}


class Code:
    def __init__(self, game: Game) -> None:
        self.files = [game.source, *sibling_files(game.source)]
        self.trees = {ast.parse(file.read_bytes()): file for file in self.files}
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_kind: dict[type, list[Any]] = {}
        for tree in self.trees:
            self._index(tree)
        self.attributes = _by(self.all(ast.Attribute), "attr")
        self.names = _by(self.all(ast.Name), "id")
        self.functions = _by(self.all(ast.FunctionDef), "name")
        self.classes = _by(self.all(ast.ClassDef), "name")
        self.rebound = {
            name for node in self.parents if isinstance(node, ast.Global) for name in node.names
        }
        self.game_classes = self._lineage(game.class_name)
        self._setup = self._setup_functions()

    def all[Node: ast.AST](self, kind: type[Node]) -> list[Node]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [node for node in self.parents if isinstance(node, kind)]
        return self._by_kind[kind]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self.parents.get(node):
            yield (node := parent)

    def function(self, node: ast.AST) -> Function | None:
        return next((up for up in self.ancestors(node) if isinstance(up, FUNCTIONS)), None)

    def owner(self, node: ast.AST) -> ast.ClassDef | None:
        return next((up for up in self.ancestors(node) if isinstance(up, ast.ClassDef)), None)

    def file(self, node: ast.AST) -> Path:
        return next(self.trees[up] for up in self.ancestors(node) if isinstance(up, ast.Module))

    def place(self, node: ast.expr | ast.stmt) -> str:
        return f"{self.file(node).name}, line {node.lineno}"

    def in_play(self, node: ast.AST) -> bool:
        """Whether it can run once the game has been built."""
        function = self.function(node)
        return function is not None and function not in self._setup

    def played(self, attribute: str) -> list[ast.Attribute]:
        return [node for node in self.attributes.get(attribute, ()) if self.in_play(node)]

    def reach(self, names: Iterable[str]) -> list[ast.AST]:
        """All nodes of the functions with these names, and of those that they name in turn."""
        pending, nodes = list(dict.fromkeys(names)), []
        for name in pending:
            inner = [node for f in self.functions.get(name, ()) for node in ast.walk(f)]
            pending += (set(map(name_of, inner)) & self.functions.keys()).difference(pending)
            nodes += inner
        return nodes

    def reads_of(self, name: str, function: Function | None) -> list[ast.expr] | None:
        """Where a local variable is read, `+=` included. None if it is not local."""
        nodes = list(ast.walk(function)) if function else []
        if not nodes or any(isinstance(node, ast.Global | ast.Nonlocal) for node in nodes):
            return None
        return [n for n in nodes if isinstance(n, ast.Name) and n.id == name and self.is_read(n)]

    def is_read(self, node: ast.Name | ast.Attribute) -> bool:
        return isinstance(node.ctx, ast.Load) or isinstance(self.parents[node], ast.AugAssign)

    def parameter_reads(self, call: ast.Call, argument: ast.AST) -> list[ast.expr] | None:
        """Where the function that is called reads this argument. None if it is not known."""
        found = self.functions.get(name_of(call.func), [])
        direct = isinstance(call.func, ast.Name) or is_own(call.func)
        if len(found) != 1 or not direct or any(isinstance(a, ast.Starred) for a in call.args):
            return None
        [function] = found
        if {ast.unparse(d) for d in function.decorator_list} - {"staticmethod"}:
            return None
        names = [arg.arg for arg in function.args.posonlyargs + function.args.args]
        names = names[is_own(call.func) and not function.decorator_list :]
        if isinstance(argument, ast.keyword):
            known = argument.arg in names + [arg.arg for arg in function.args.kwonlyargs]
            return self.reads_of(str(argument.arg), function) if known else None
        name = dict(zip(map(id, call.args), names, strict=False)).get(id(argument))
        return self.reads_of(name, function) if name else None

    def _index(self, tree: ast.Module) -> None:
        pending: list[ast.AST] = [tree]
        while pending:
            match node := pending.pop():
                case ast.Call(ast.Name(how), [owner, ast.Constant(str(name)), *_]) if (
                    how in BY_NAME
                ):
                    spelled = ast.Attribute(owner, name, BY_NAME[how]())
                    node.args[0] = ast.copy_location(spelled, node)
                case ast.List(items) if all(map(_is_number, items)):
                    continue  # Sprite data, which is most of a large game.
            children = list(ast.iter_child_nodes(node))
            self.parents.update(dict.fromkeys(children, node))
            pending += reversed(children)

    def _lineage(self, name: str) -> list[ast.ClassDef]:
        found = list(self.classes.get(name, ()))
        for cls in found:
            bases = (c for base in cls.bases for c in self.classes.get(name_of(base), ()))
            found += [base for base in bases if base not in found]
        return found

    def _setup_functions(self) -> set[ast.AST]:
        """The game's constructor, and the plain functions that only set-up calls."""
        built = [
            f for f in self.functions.get("__init__", ()) if self.owner(f) in self.game_classes
        ]
        if any(self.function(use) not in built and is_own(use) for use in self._uses("__init__")):
            built = []
        helpers = {
            function
            for function in self.all(ast.FunctionDef)
            if isinstance(self.parents[function], ast.Module) and not function.decorator_list
        }
        while used := {f for f in helpers if not self._only_called_in(f, {None, *built, *helpers})}:
            helpers -= used
        return {*built, *helpers}

    def _only_called_in(self, function: ast.FunctionDef, callers: set[Function | None]) -> bool:
        renamed = any(a.name == function.name and a.asname for a in self.all(ast.alias))
        return not renamed and all(
            getattr(self.parents[use], "func", None) is use and self.function(use) in callers
            for use in self._uses(function.name)
        )

    def _uses(self, name: str) -> list[ast.expr]:
        return [*self.names.get(name, ()), *self.attributes.get(name, ())]


def name_of(node: ast.AST) -> str:
    """The last word of `name` or `thing.name`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def is_own(node: ast.AST) -> bool:
    """Whether it is `self.something`."""
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def root_of(node: ast.AST) -> ast.AST:
    """The `a` of `a.b[c].d`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node


def _is_number(node: ast.AST) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _by[Node](nodes: Iterable[Node], field: str) -> dict[str, list[Node]]:
    found = defaultdict(list)
    for node in nodes:
        found[getattr(node, field)].append(node)
    return dict(found)
