"""Lifts a condition out of its method, with the statements that compute its variables."""

import ast
import copy
import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

GROWERS = frozenset({"append", "add", "extend", "update", "insert", "remove", "discard", "sort"})
SETUP = ("__init__", "on_set_level")


class Condition(NamedTuple):
    test: ast.expr
    want: bool


class SyntaxTree:
    """The syntax trees of a game's files, with the way up from each node inside a function."""

    def __init__(self, *trees: ast.Module) -> None:
        self.parents: dict[ast.AST, ast.AST] = {}
        self._files: dict[ast.AST, int] = {}
        for number, tree in enumerate(trees):
            for top in tree.body:
                if isinstance(top, ast.ClassDef | ast.FunctionDef):  # The rest is sprite data.
                    self._files[top] = number
                    for node in ast.walk(top):
                        self.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
        self.functions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        self._uses: dict[str, list[ast.AST]] = defaultdict(list)
        for node in [*self._files, *self.parents]:
            if isinstance(node, ast.FunctionDef):
                self.functions[node.name].append(node)
            elif isinstance(node, ast.Attribute):
                self._uses[node.attr].append(node)
        self.function_names = set(self.functions)
        self._of_action = functools.cache(self._find_of_action)
        self._changes_game = functools.cache(self._finds_a_change)
        self.setting_up = {each.name for name in SETUP for each in self._reached_from(name)}
        """The functions that a level's set-up calls."""

    def file_of(self, node: ast.AST) -> int:
        return self._files[[node, *(parent for _, parent in self.ancestry(node))][-1]]

    def uses(self, name: str) -> list[ast.stmt]:
        """The statements that name an attribute."""
        return [self.statement(use) for use in self._uses.get(name, ())]

    def callees(self, node: ast.AST) -> list[ast.FunctionDef]:
        """The game's functions that have the name of what `node` calls."""
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                return self.functions.get(name, [])
        return []

    def handles_action(self, test: ast.expr) -> bool:
        """Whether it calls a function that changes the game by what the player did."""
        method = self.method(test)
        for call in ast.walk(test) if method else ():
            given = set().union(*map(_names, getattr(call, "args", ())))
            is_told = self.callees(call) and method and given & self._of_action(method)
            if is_told and self._changes_game(self.callees(call)[0].name):
                return True
        return False

    def is_settled(self, test: ast.expr) -> bool:
        """Whether it means the same between steps as within one."""
        method = self.method(test)
        return not (method and _names(test) & self._of_action(method))

    def _reached_from(self, name: str) -> list[ast.FunctionDef]:
        reached = list(self.functions.get(name, ()))
        for function in reached:
            called = (each for node in ast.walk(function) for each in self.callees(node))
            reached += [each for each in dict.fromkeys(called) if each not in reached]
        return reached

    def _finds_a_change(self, name: str) -> bool:
        return any(_is_a_change(n) for each in self._reached_from(name) for n in ast.walk(each))

    def _find_of_action(self, method: ast.FunctionDef) -> set[str]:
        """Its arguments, and the local variables that depend on those or on the action."""
        found = {each.arg for each in method.args.args[1:]}
        stores = [
            node for node in ast.walk(method) if isinstance(node, ast.stmt) and _written(node)
        ]
        read = functools.cache(lambda cause: (reads_action(cause), _names(cause)))
        for node in stores * 2:
            causes = [node, *(p.test for _, p in self.ancestry(node) if isinstance(p, ast.If))]
            if any(is_direct or names & found for is_direct, names in map(read, causes)):
                found |= _written(node)
        return found

    def ancestry(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each (child, parent) pair from `node` upwards."""
        while parent := self.parents.get(node):
            yield node, parent
            node = parent

    def statement(self, node: ast.AST) -> ast.stmt:
        nodes = [node, *(parent for _, parent in self.ancestry(node))]
        return next(each for each in nodes if isinstance(each, ast.stmt))

    def method(self, node: ast.AST) -> ast.FunctionDef | None:
        for child, parent in self.ancestry(node):
            if isinstance(parent, ast.ClassDef) and isinstance(child, ast.FunctionDef):
                return child if child.args.args else None
        return None

    def owner(self, method: ast.FunctionDef) -> str:
        owner = self.parents[method]
        assert isinstance(owner, ast.ClassDef)
        return owner.name


def reads_action(node: ast.AST) -> bool:
    attributes = {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}
    return "action" in attributes or "GameAction" in _names(node)


def stand_alone(
    source: SyntaxTree,
    method: ast.FunctionDef,
    trigger: ast.stmt,
    conditions: Sequence[Condition],
    exits: bool,
) -> ast.FunctionDef | None:
    """A function of `self` that says whether `conditions` let the game reach `trigger`.

    Whatever depends on the action is left undefined, and so counts as unmet. Arguments are 0, which
    makes a step's offset no step. With `exits`, a trigger without conditions is guarded by all the
    early returns before it.
    """
    receiver = method.args.args[0].arg
    tests = [c.test if c.want else ast.UnaryOp(ast.Not(), c.test) for c in conditions]
    slicer = _Slicer(receiver, tests)
    while True:
        needed = len(slicer.needed)
        body = slicer.lift(source, trigger, tests, exits and not tests)
        if len(slicer.needed) == needed:
            break
    if not tests and not slicer.exits:
        return None
    function = ast.parse(f"def check({receiver}): return False").body[0]
    assert isinstance(function, ast.FunctionDef)
    given = [each.arg for each in method.args.args[1:] if each.arg in slicer.needed]
    function.body[:0] = [
        *ast.parse("; ".join(f"{name} = 0" for name in given)).body,
        *copy.deepcopy(body),
    ]
    return ast.fix_missing_locations(function)


class _Slicer:
    def __init__(self, receiver: str, tests: Sequence[ast.expr]) -> None:
        self.receiver = receiver
        self.needed: set[str] = set()
        self.exits = False
        self._need(*tests)

    def lift(
        self, source: SyntaxTree, trigger: ast.stmt, tests: list[ast.expr], has_exits: bool
    ) -> list[ast.stmt]:
        body: list[ast.stmt] = [ast.Return(ast.Constant(True))]
        if tests:
            body = [ast.If(ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0], body, [])]
        for child, parent in source.ancestry(trigger):
            if isinstance(parent, ast.ClassDef):
                break
            for block in (getattr(parent, "body", []), getattr(parent, "orelse", [])):
                if child in block:
                    exits = child is trigger and has_exits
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


def _is_a_change(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(
            ast.Attribute() | ast.Subscript(), ctx=ast.Store()
        ):
            return True
    return isinstance(node, ast.Attribute) and node.attr in ("set_position", "move")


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
