"""Lifts a condition out of its method, with the statements that compute its variables."""

import ast
import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple

GROWERS = frozenset({"append", "add", "extend", "update", "insert", "remove", "discard", "sort"})
CHANGERS = GROWERS | {"pop", "popleft", "appendleft", "clear", "setdefault"}
SETUP = ("__init__", "on_set_level")


class Condition(NamedTuple):
    test: ast.expr
    want: bool


class SyntaxTree:
    """A game's syntax tree, with the way up from each node inside a function."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.parents: dict[ast.AST, ast.AST] = {}
        for top in tree.body:
            if isinstance(top, ast.ClassDef | ast.FunctionDef):  # The rest is sprite data.
                for node in ast.walk(top):
                    self.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
        nodes = [*tree.body, *self.parents]
        self.functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        self.function_names = {function.name for function in self.functions}

    def ancestry(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each (child, parent) pair from `node` upwards."""
        while parent := self.parents.get(node):
            yield node, parent
            node = parent

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(parent for _, parent in self.ancestry(node) if isinstance(parent, ast.stmt))

    def method(self, node: ast.AST) -> ast.FunctionDef | None:
        for child, parent in self.ancestry(node):
            if isinstance(parent, ast.ClassDef) and isinstance(child, ast.FunctionDef):
                return child if child.args.args else None
        return None

    def owner(self, method: ast.FunctionDef) -> str:
        owner = self.parents[method]
        assert isinstance(owner, ast.ClassDef)
        return owner.name

    def changing(self) -> set[str]:
        """The names of the attributes that are assigned or filled outside of set-up."""
        found = set()
        for function in self.functions:
            for node in ast.walk(function) if function.name not in SETUP else ():
                match node:
                    case ast.Attribute(attr=name, ctx=ast.Store()) | ast.Subscript(
                        ast.Attribute(attr=name), ctx=ast.Store() | ast.Del()
                    ):
                        found.add(name)
                    case ast.Attribute(ast.Attribute(attr=name), method) if method in CHANGERS:
                        found.add(name)
        return found


def reads_action(node: ast.AST) -> bool:
    return any(isinstance(n, ast.Attribute) and n.attr == "action" for n in ast.walk(node))


def stand_alone(
    source: SyntaxTree, method: ast.FunctionDef, trigger: ast.stmt, conditions: Sequence[Condition]
) -> ast.FunctionDef | None:
    """A function of `self` that says whether `conditions` let the game reach `trigger`.

    Whatever depends on the action or on an argument is left undefined, and so counts as unmet.
    """
    receiver = method.args.args[0].arg
    tests = [c.test if c.want else ast.UnaryOp(ast.Not(), c.test) for c in conditions]
    slicer = _Slicer(receiver, tests)
    while True:
        needed = len(slicer.needed)
        body = slicer.lift(source, trigger, tests)
        if len(slicer.needed) == needed:
            break
    if not tests and not slicer.exits:
        return None
    function = ast.parse(f"def check({receiver}): return False").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body[:0] = copy.deepcopy(body)
    return ast.fix_missing_locations(function)


class _Slicer:
    def __init__(self, receiver: str, tests: Sequence[ast.expr]) -> None:
        self.receiver = receiver
        self.needed: set[str] = set()
        self.exits = False
        self._need(*tests)

    def lift(self, source: SyntaxTree, trigger: ast.stmt, tests: list[ast.expr]) -> list[ast.stmt]:
        body: list[ast.stmt] = [ast.Return(ast.Constant(True))]
        if tests:
            body = [ast.If(ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0], body, [])]
        for child, parent in source.ancestry(trigger):
            if isinstance(parent, ast.ClassDef):
                break
            for block in (getattr(parent, "body", []), getattr(parent, "orelse", [])):
                if child in block:
                    # An unguarded win is guarded by the early returns before it.
                    exits = child is trigger and not tests
                    kept = self._prune(block[: block.index(child)], exits=exits, jumps=False)
                    body[:0] = map(_forgiving, kept)
            if isinstance(parent, ast.For) and _names(parent.target) & self.needed:
                self._need(parent.iter)
                body = [ast.For(parent.target, parent.iter, body, [])]
        return body

    def _need(self, *nodes: ast.AST) -> None:
        for node in nodes:
            self.needed |= _names(node) - {self.receiver}

    def _prune(self, block: list[ast.stmt], exits: bool, jumps: bool) -> list[ast.stmt]:
        return [kept for node in block if (kept := self._keep(node, exits, jumps))]

    def _keep(self, node: ast.stmt, exits: bool, jumps: bool) -> ast.stmt | None:
        match node:
            case ast.If(test, body, orelse) if not reads_action(test):
                body, orelse = self._prune(body, exits, jumps), self._prune(orelse, exits, jumps)
                if body or orelse:
                    self._need(test)
                    return ast.If(test, body or [ast.Pass()], orelse)
            case ast.For(iter=head, body=body) | ast.While(test=head, body=body):
                if self._prune(body, exits, jumps=False):
                    self._need(head)
                    loop = copy.copy(node)
                    loop.body = self._prune(body, exits, jumps=True)
                    loop.orelse = self._prune(node.orelse, exits, jumps)
                    return loop
            case ast.Break() | ast.Continue() if jumps:
                return node
            case ast.Return() if exits:
                self.exits = True
                return ast.Return(ast.Constant(False))
            case _ if _written(node) & self.needed and not reads_action(node):
                self._need(node)
                return node
        return None


def _names(node: ast.AST) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}


def _written(node: ast.AST) -> set[str]:
    """The local variables that a simple statement sets or fills."""
    match node:
        case ast.Name(name) | ast.FunctionDef(name):
            return {name}
        case ast.Assign(targets) | ast.Tuple(targets):
            return set().union(*map(_written, targets))
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.Subscript(target):
            return _written(target)
        case ast.Expr(ast.Call(ast.Attribute(target, method))) if method in GROWERS:
            return _written(target)
    return set()


def _forgiving(node: ast.stmt) -> ast.stmt:
    handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
    return ast.Try([node], [handler], [], [])
