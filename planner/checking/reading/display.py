"""Which values only ever reach the screen, so that the rules of the game cannot depend on them."""

import ast
from collections.abc import Iterable

from arcengine import ARCBaseGame

from planner.checking.reading.code import Code, is_own, name_of
from planner.checking.reading.overlays import Overlays

ENGINE_FIELDS = frozenset(ARCBaseGame.__annotations__)
PURE_BUILTINS = frozenset(
    {"abs", "bool", "divmod", "float", "int", "len", "max", "min", "round", "str", "sum"}
)
COMBINING = (
    *(ast.BinOp, ast.UnaryOp, ast.Compare, ast.Tuple, ast.List, ast.Starred),
    *(ast.JoinedStr, ast.FormattedValue),
)


class Display:
    """A `trail` holds what is being asked about already, so that a loop of uses ends."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.overlays = Overlays(code)
        self._holders = self.overlays.holders

    def mentions(self, attribute: str) -> list[ast.Attribute]:
        """Those in the rules: outside the overlays, and not on one."""
        nodes = self._code.attributes.get(attribute, ())
        return [
            n
            for n in nodes
            if not self.overlays.contain(n) and name_of(n.value) not in self._holders
        ]

    def is_unread(self, attribute: str, trail: frozenset[ast.AST] = frozenset()) -> bool:
        reads = [node for node in self.mentions(attribute) if self._code.is_read(node)]
        return self._all_shown(reads, trail)

    def only_shown(self, node: ast.AST, trail: frozenset[ast.AST] = frozenset()) -> bool:
        """Whether the value of this expression can affect nothing but the overlays."""
        if node in trail:
            return True
        trail |= {node}
        match parent := self._code.parents[node]:
            case ast.Expr():
                return True
            case ast.keyword():
                return self._argument_is_shown(self._code.parents[parent], parent, trail)
            case ast.Call() if parent.func is not node:
                return self._argument_is_shown(parent, node, trail)
            case ast.IfExp() | ast.BoolOp():
                return self._is_pure(parent) and self.only_shown(parent, trail)
            case ast.Assign(targets):
                return all(self._is_sink(target, trail) for target in targets)
            case ast.AugAssign(target) | ast.AnnAssign(target):
                return self._is_sink(target, trail)
            case ast.Return() if isinstance(f := self._code.function(node), ast.FunctionDef):
                uses = [*self._code.names.get(f.name, ()), *self._code.attributes.get(f.name, ())]
                calls = [self._code.parents[use] for use in uses]
                called = all(name_of(getattr(call, "func", call)) == f.name for call in calls)
                return bool(calls) and called and self._all_shown(calls, trail)
            case ast.If(_, body, orelse):
                return all(self.only_draws(statement, trail) for statement in body + orelse)
        return isinstance(parent, COMBINING) and self.only_shown(parent, trail)

    def only_draws(self, statement: ast.stmt, trail: frozenset[ast.AST] = frozenset()) -> bool:
        """Whether the rules would go the same way without this statement."""
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                return True
            case ast.Expr(ast.Call() as call) if self._tells_overlay(call):
                return all(self._is_pure(part) for part in [*call.args, *call.keywords])
            case ast.Expr(ast.Call(method, [], [])) if is_own(method) and statement not in trail:
                found = self._code.functions.get(name_of(method), [])
                inner = (step for function in found for step in function.body)
                return bool(found) and all(self.only_draws(s, trail | {statement}) for s in inner)
            case ast.Assign(targets, value):
                return self._is_pure(value) and all(self._is_sink(t, trail) for t in targets)
        return False

    def _all_shown(self, nodes: Iterable[ast.AST] | None, trail: frozenset[ast.AST]) -> bool:
        return nodes is not None and all(self.only_shown(node, trail) for node in nodes)

    def _argument_is_shown(self, call: ast.AST, node: ast.AST, trail: frozenset[ast.AST]) -> bool:
        if not isinstance(call, ast.Call):
            return False
        if self._tells_overlay(call):
            return True
        if self._is_pure_builtin(call):
            return self.only_shown(call, trail)
        return self._all_shown(self._code.parameter_reads(call, node), trail)

    def _is_sink(self, target: ast.expr, trail: frozenset[ast.AST]) -> bool:
        match target:
            case ast.Name(name):
                return self._all_shown(
                    self._code.reads_of(name, self._code.function(target)), trail
                )
            case ast.Tuple(items):
                return all(self._is_sink(item, trail) for item in items)
            case ast.Attribute(owner) if name_of(owner) in self._holders:
                return True
            case ast.Attribute(attr=name) if is_own(target) and name not in ENGINE_FIELDS:
                in_game = self._code.owner(target) in self._code.game_classes
                return in_game and name not in self._code.functions and self.is_unread(name, trail)
        return False

    def _is_pure(self, node: ast.AST) -> bool:
        return all(
            self._is_pure_builtin(inner) if isinstance(inner, ast.Call) else True
            for inner in ast.walk(node)
        ) and not any(isinstance(inner, ast.NamedExpr) for inner in ast.walk(node))

    def _is_pure_builtin(self, call: ast.Call) -> bool:
        name = getattr(call.func, "id", "")
        return name in PURE_BUILTINS and name not in self._code.functions and not call.keywords

    def _tells_overlay(self, call: ast.Call) -> bool:
        told = isinstance(call.func, ast.Attribute) and name_of(call.func.value) in self._holders
        return told or self.overlays.are_built_by(call) or getattr(call.func, "id", "") == "print"
