"""Testability transformation: a function that answers yes or no comes to answer how far off.

The result does not stop at the first unmet condition, and never stands in for the game's own code.
It runs on `_branch` (`branch_distance`), `_transformer` (a `Transformer`) and `_tally` (a `Tally`).
"""

import ast
import copy
from collections.abc import Callable
from typing import NamedTuple

from planner.engine.insight.checks import RESULT

type Numbering = Callable[[ast.expr, bool], int]
"""Gives a condition, with the value that it should have, the number that its notes carry."""

ELEMENTARY = {
    f"_branch.{name}"
    for name in ("truth", "compare", "cells", "equal_arrays", "collision", "sprite_at")
}
"""The conditions that are made of no others. Each is a part of the goal."""

FRAME = """
def transformed():
    _tally = _transformer.tally()
    try:
        pass
    except Exception:
        return _tally.result(_branch.UNMET)
    return _tally.fall_through(WANT)
"""


class Effect(NamedTuple):
    """A statement that sets a flag to a constant, or returns one."""

    statement: ast.stmt
    key: ast.expr
    helps: bool


def rewrite(
    function: ast.FunctionDef, want: bool, own: set[str], number: Numbering
) -> ast.FunctionDef:
    """A function that measures how far `function` is from returning `want`.

    `own` names the game's functions and properties, which are transformed too.
    """
    rewriter = _Rewriter(want, own, number)
    while True:  # Measuring one flag can show that another matters.
        flags = len(rewriter.flags)
        body = rewriter.block(copy.deepcopy(function.body))
        if len(rewriter.flags) == flags:
            break
    transformed = ast.parse(FRAME.replace("WANT", str(want))).body[0]
    assert isinstance(transformed, ast.FunctionDef) and isinstance(transformed.body[1], ast.Try)
    transformed.args = copy.deepcopy(function.args)
    transformed.body[1].body = body
    return transformed


class _Rewriter:
    def __init__(self, want: bool, own: set[str], number: Numbering) -> None:
        self.want = want
        self.own = own
        self.number = number
        self.flags: dict[str, bool] = {}
        """The variables that the answer depends on, and the value that each should have."""
        self.loops: list[ast.expr] = []
        """The tests of the `while` loops around the current statement."""

    def block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [new for old in block for new in self._statement(old)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.If(ast.UnaryOp(ast.Not(), ast.Name() as flag), [ast.Continue()], []):
                return [ast.Expr(_call("_tally.skip", self.cost(flag, True))), node]
            case ast.If():
                return self._branch(node)
            case ast.Return(None | ast.Constant()):
                return [ast.Return(self._give_up() if self._hinders(node) else _result(0))]
            case ast.Return(ast.expr() as value):
                return [ast.Return(_result(self.cost(value, self.want)))]
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                if (want := self.flags.get(_flag(target))) is not None:
                    known = self.cost(value, want) if self._is_test(value) else 0
                    return [ast.Expr(_call("_tally.set", _key(target), known)), node]
            case ast.While(test):
                self.loops.append(test)
                node.body = [ast.Expr(_call("_tally.lap")), *self.block(node.body)]
                self.loops.pop()
                node.orelse = self.block(node.orelse)
            case ast.For() | ast.Try():
                node.body, node.orelse = self.block(node.body), self.block(node.orelse)
            case ast.With():
                node.body = self.block(node.body)
        return [node]

    def _hinders(self, node: ast.Return) -> bool:
        return bool(getattr(node.value, "value", None)) != self.want

    def _give_up(self) -> ast.expr:
        """A failure that cannot be stepped over. The rest of an unfinished loop is owed too."""
        rest = self.cost(self.loops[-1], False) if self.loops else 0
        return _call("_tally.give_up", rest)

    def _branch(self, node: ast.If) -> list[ast.stmt]:
        taken = self._effect(node.body) is not None
        arm, other = (node.body, node.orelse) if taken else (node.orelse, node.body)
        if not (effect := self._effect(arm)):
            return [ast.If(node.test, self.block(node.body), self.block(node.orelse))]
        cost = self.cost(node.test, taken == effect.helps)
        if effect.helps:
            missed = _call("_tally.miss", effect.key, cost)
            return [ast.If(missed, self.block(other) or [ast.Pass()], self.block(arm))]
        rest: list[ast.stmt] = []
        for statement in arm:
            if statement is effect.statement:
                rest += [] if isinstance(statement, ast.Return) else [statement]
            elif not isinstance(statement, ast.Break):
                rest += self._statement(statement)
        failed = _call("_tally.fail", effect.key, cost)
        return [ast.If(failed, rest or [ast.Pass()], self.block(other))]

    def _effect(self, arm: list[ast.stmt]) -> Effect | None:
        for node in arm:
            match node:
                case ast.Return(None | ast.Constant()):
                    return Effect(node, ast.Constant(RESULT), not self._hinders(node))
                case ast.Assign([target], ast.Constant(value)) if _flag(target) in self.flags:
                    return Effect(node, _key(target), bool(value) == self.flags[_flag(target)])
        return None

    def _is_test(self, node: ast.expr) -> bool:
        """Whether an assigned value is worth working out a second time, as a cost."""
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                return name in self.own or name in ("all", "any", "array_equal", "collides_with")
        return isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.IfExp)

    def cost(self, node: ast.expr, want: bool) -> ast.expr:
        """An expression for how far `node` is from being `want`."""
        cost = self._cost(node, want)
        elementary = isinstance(cost, ast.Call) and ast.unparse(cost.func) in ELEMENTARY
        return _call("_transformer.note", self.number(node, want), cost) if elementary else cost

    def _cost(self, node: ast.expr, want: bool) -> ast.expr:
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            return _call("_branch.truth", node, want)  # A lambda would hide the assignment.
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.cost(operand, not want)
            case ast.BoolOp(op, values):
                name = "_branch.every" if isinstance(op, ast.And) == want else "_branch.some"
                return _call(name, *(_later(self.cost(value, want)) for value in values))
            case ast.IfExp(test, body, orelse):
                return ast.IfExp(test, self.cost(body, want), self.cost(orelse, want))
            case ast.Compare():
                return self._comparison(node, want)
            case ast.Call() if special := self._call(node, want):
                return special
            case ast.Attribute(value, name) if name in self.own:
                return _call("_transformer.attribute", value, name, want)
            case ast.Name() | ast.Attribute() | ast.Subscript() if _flag(node):
                if self.flags.setdefault(_flag(node), want) == want:
                    return _call("_tally.flag", _key(node), node, want)
        return _call("_branch.truth", node, want)

    def _comparison(self, node: ast.Compare, want: bool) -> ast.expr:
        match node:
            case ast.Compare(
                ast.Call(ast.Attribute(attr="get_sprite_at")) as call,
                [ast.Is() | ast.IsNot() as op],
                [ast.Constant(None)],
            ):
                return self.cost(call, want == isinstance(op, ast.IsNot))
            case ast.Compare(left, [only], [right]):
                return _call("_branch.compare", type(only).__name__, left, right, want)
        links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        chain: list[ast.expr] = [
            ast.copy_location(ast.Compare(left, [op], [right]), node) for left, op, right in links
        ]
        return self.cost(ast.BoolOp(ast.And(), chain), want)

    def _call(self, node: ast.Call, want: bool) -> ast.expr | None:
        match node:
            case ast.Call(ast.Name("bool"), [value]):
                return self.cost(value, want)
            case ast.Call(ast.Name("all" | "any" as name), [items]):
                gather = "_branch.sum_of" if (name == "all") == want else "_branch.nearest_of"
                if isinstance(items, ast.GeneratorExp | ast.ListComp):
                    each = _call("_branch.every", _later(self.cost(items.elt, want)))
                    return _call(gather, ast.GeneratorExp(each, items.generators))
                return _call(gather, _call("_branch.truths", items, want))
            case ast.Call(ast.Attribute(_, "all" | "any" as name), [array], []) | ast.Call(
                ast.Attribute(array, "all" | "any" as name), [], []
            ) if (name == "all") == want:
                return _call("_branch.cells", array, want)
            case ast.Call(ast.Attribute(_, "array_equal"), [left, right]) if want:
                return _call("_branch.equal_arrays", left, right)
            case ast.Call(ast.Attribute(left, "issubset" | "issuperset" as name), [right]):
                order = "LtE" if name == "issubset" else "GtE"
                return _call("_branch.compare", order, left, _call("set", right), want)
            case ast.Call(ast.Attribute(owner, "collides_with"), args, named) if want:
                return _call("_branch.collision", owner, *args, named=named)
            case ast.Call(ast.Attribute(owner, "get_sprite_at"), args, named) if want:
                return _call("_branch.sprite_at", owner, *args, named=named)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), args, named):
                if name in self.own:
                    return _call("_transformer.call", node.func, want, *args, named=named)
        return None


def _flag(node: ast.expr) -> str:
    """The name of the variable that `node` reads or sets; all items of a list share one."""
    match node:
        case ast.Name() | ast.Attribute():
            return ast.unparse(node)
        case ast.Subscript(value, ast.Name() | ast.Constant()):
            return f"{ast.unparse(value)}[]"
    return ""


def _key(node: ast.expr) -> ast.expr:
    name = ast.Constant(_flag(node))
    return ast.Tuple([name, node.slice], ast.Load()) if isinstance(node, ast.Subscript) else name


def _call(
    name: str, *args: ast.expr | str | int, named: list[ast.keyword] | None = None
) -> ast.expr:
    values = [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args]
    return ast.Call(ast.parse(name, mode="eval").body, values, named or [])


def _result(cost: ast.expr | int) -> ast.expr:
    return _call("_tally.result", cost)


def _later(node: ast.expr) -> ast.expr:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), node)
