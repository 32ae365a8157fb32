"""Testability transformation: a function that answers yes or no comes to answer how far off.

The result does not stop at the first unmet condition, and never stands in for the game's own code.
It runs on `_branch` (`branch_distance`), `_transformer` (a `Transformer`) and `_tally` (a `Tally`).
"""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from planner.engine.insight.checks import MORE, RESULT, Want

type Numbering = Callable[[ast.expr, bool], int]
"""Gives a condition, with the value that it should have, the number that its notes carry."""

ELEMENTARY = {
    f"_branch.{name}"
    for name in (
        "truth",
        "compare",
        "equal",
        "unequal",
        "all_alike",
        "in_order",
        "overlap",
        "count",
        "cells",
        "equal_arrays",
        "collision",
        "sprite_at",
    )
}
"""The conditions that are made of no others. Each is a part of the goal."""

OPPOSITES = {"Eq": "NotEq", "Lt": "GtE", "Gt": "LtE", "Is": "IsNot", "In": "NotIn"}
OPPOSITES |= {opposite: name for name, opposite in OPPOSITES.items()}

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
    function: ast.FunctionDef, want: Want, own: set[str], number: Numbering
) -> ast.FunctionDef:
    """A function that measures how far `function` is from returning `want`.

    `own` names the game's functions and properties, which are transformed too.
    """
    rewriter = _Rewriter(want, own, number, function)
    while True:  # Measuring one flag can show that another matters.
        flags = len(rewriter.flags) + len(rewriter.counts)
        body = rewriter.block(copy.deepcopy(function.body))
        if len(rewriter.flags) + len(rewriter.counts) == flags:
            break
    transformed = ast.parse(FRAME.replace("WANT", str(want is True))).body[0]
    assert isinstance(transformed, ast.FunctionDef) and isinstance(transformed.body[1], ast.Try)
    transformed.args = copy.deepcopy(function.args)
    transformed.body[1].body = body
    return transformed


class _Rewriter:
    def __init__(
        self, want: Want, own: set[str], number: Numbering, function: ast.FunctionDef
    ) -> None:
        self.want, self.is_counting = want is True, want == MORE
        self.values = _only_values(function)
        self.counts: set[str] = set()
        """The local variables that count or collect what the answer needs more of."""
        self.depth = 0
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
            case ast.If(test, body, []) if self.depth and self.counts & _grown(body):
                missed = _call("_tally.count", self.cost(test, True))
                return [ast.If(missed, [ast.Pass()], self.block(body))]
            case ast.Return(value) if self.is_counting:
                return [
                    ast.Return(
                        ast.BinOp(_call("_tally.next_item"), ast.Add(), self._shortfall(value))
                    )
                ]
            case ast.If(test, body, orelse) if self.is_counting:
                return [ast.If(test, self.block(body), self.block(orelse))]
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
            case ast.For():
                self.depth += 1
                is_counting = self.depth == 1 and self.counts & _grown(list(ast.walk(node)))
                node.body, node.orelse = self.block(node.body), self.block(node.orelse)
                self.depth -= 1
                if is_counting:
                    node.body.insert(0, ast.Expr(_call("_tally.next_item")))
                    return [node, ast.Expr(_call("_tally.next_item"))]
            case ast.Try():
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
                case ast.Return(ast.Name()) if self.depth and self.want:  # It has found its item.
                    return Effect(node, ast.Constant(RESULT), True)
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
            case ast.BinOp(left, ast.BitAnd(), right) if want:
                return _call("_branch.overlap", left, right)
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
                ast.Call() | ast.Name() as found,
                [ast.Is() | ast.IsNot() as op],
                [ast.Constant(None)],
            ) if self._is_search(self._value(found)):
                return self._cost(self._value(found), want == isinstance(op, ast.IsNot))
            case ast.Compare(left, [only], [right]):
                return self._relation(left, only, right, want)
        links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        chain: list[ast.expr] = [
            ast.copy_location(ast.Compare(left, [op], [right]), node) for left, op, right in links
        ]
        return self.cost(ast.BoolOp(ast.And(), chain), want)

    def _value(self, node: ast.expr) -> ast.expr:
        """What a local variable stands for, if it is set only once."""
        return self.values.get(node.id, node) if isinstance(node, ast.Name) else node

    def _is_search(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                return name == "get_sprite_at" or name in self.own
        return False

    def _relation(self, left: ast.expr, op: ast.cmpop, right: ast.expr, want: bool) -> ast.expr:
        name = type(op).__name__
        name = name if want else OPPOSITES[name]
        match self._value(left), name, self._value(right):
            case ast.Call(ast.Name("len"), [items]), "Eq" | "LtE", ast.Constant(1) if (
                members := _members(self._value(items))
            ):
                return _call("_branch.all_alike", members, name == "Eq")
            case ast.Call(ast.Name("max"), [low], []), "Lt" | "LtE", ast.Call(
                ast.Name("min"), [high], []
            ):
                return _call("_branch.in_order", name, low, high)
            case ast.Call(ast.Name("min"), [high], []), "Gt" | "GtE", ast.Call(
                ast.Name("max"), [low], []
            ):
                return _call("_branch.in_order", name.replace("G", "L"), low, high)
        if name in ("Eq", "Gt", "GtE") and not isinstance(
            missed := self._shortfall(left), ast.Constant
        ):
            return _call("_branch.count", name, left, right, _later(missed))
        if name in ("Eq", "NotEq"):
            return _call("_branch.equal" if name == "Eq" else "_branch.unequal", left, right)
        return _call("_branch.compare", type(op).__name__, left, right, want)

    def _shortfall(self, node: ast.expr | None) -> ast.expr:
        """An expression for the gaps by which things missed being counted in `node`, or else 0."""
        match node and self._value(node):
            case ast.Call(ast.Name("len"), [items]):
                return self._shortfall(items)
            case ast.Call(
                ast.Name("sum"), [ast.GeneratorExp(test, [ast.comprehension(ifs=[]) as loop])]
            ) if self._is_test(test):
                return _call("_branch.gaps", ast.GeneratorExp(self.cost(test, True), [loop]))
            case ast.Call(ast.Name("sum"), [items]):
                return self._shortfall(items)
            case ast.GeneratorExp(_, [loop]) | ast.ListComp(_, [loop]) | ast.SetComp(_, [loop]) if (
                loop.ifs
            ):
                wider = ast.comprehension(loop.target, loop.iter, loop.ifs[:-1], 0)
                return _call(
                    "_branch.gaps", ast.GeneratorExp(self.cost(loop.ifs[-1], True), [wider])
                )
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) as call if name in self.own:
                return _call(
                    "_transformer.shortfall", call.func, MORE, *call.args, named=call.keywords
                )
        if isinstance(node, ast.Name):
            self.counts.add(node.id)
        return ast.Constant(0)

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


def _only_values(function: ast.FunctionDef) -> dict[str, ast.expr]:
    """The local variables that are set once, to the result of a call or a comprehension."""
    nodes = list(ast.walk(function))
    stores = Counter(
        n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    )
    found: dict[str, ast.expr] = {}
    for node in nodes:
        match node:
            case ast.Assign(
                [ast.Name(name)],
                ast.Call(args=[_, *_])
                | ast.Call(ast.Attribute())
                | ast.ListComp()
                | ast.SetComp() as value,
            ):
                found |= {name: value} if stores[name] == 1 else {}
    return {name: value for name, value in found.items() if name not in _grown(nodes)}


def _grown(nodes: Sequence[ast.AST]) -> set[str]:
    """The local variables that these statements add to."""
    found = set()
    for node in nodes:
        match node:
            case ast.AugAssign(ast.Name(name), ast.Add()) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name), "append" | "add"))
            ):
                found.add(name)
    return found


def _members(node: ast.expr) -> ast.expr | None:
    """What a set is made from, with its repeats."""
    match node:
        case ast.Call(ast.Name("set"), [items]):
            return _call("list", items)
        case ast.SetComp(item, loops):
            return ast.ListComp(item, loops)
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
