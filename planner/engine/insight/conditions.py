"""Turns a condition into an expression for how far it is from holding, by its shape."""

import ast
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from planner.engine.insight.checks import MORE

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


class Names(NamedTuple):
    functions: Set[str]
    """The game's functions and properties, which are transformed too."""
    tallies: Mapping[str, bool]
    """The attributes that have subgoals, and whether each grows."""


class Conditions:
    """Those of one function."""

    def __init__(self, names: Names, number: Numbering, function: ast.FunctionDef) -> None:
        self.own, self.tallies = names
        self.number, self.values = number, _only_values(function)
        self.flags: dict[str, bool] = {}
        """The variables that the answer depends on, and the value that each should have."""
        self.counts: set[str] = set()
        """The local variables that count or collect what the answer needs more of."""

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
        cost = call("_transformer.note", self.number(node, want), cost) if elementary else cost
        return call("_transformer.advance", name, cost) if (name := self._tally(node)) else cost

    def _tally(self, node: ast.expr) -> str:
        """The tally that a condition is about, if play moves it the way that is asked for."""
        limit = node.comparators[0] if isinstance(node, ast.Compare) else ast.Constant(0)
        must_grow = getattr(limit, "value", None) != 0
        match node.left if isinstance(node, ast.Compare) else node:
            case ast.Attribute(attr=name) | ast.Call(ast.Name("len"), [ast.Attribute(attr=name)]):
                return name if self.tallies.get(name) == must_grow else ""
        return ""

    def _cost(self, node: ast.expr, want: bool) -> ast.expr:
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            return call("_branch.truth", node, want)  # A lambda would hide the assignment.
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.cost(operand, not want)
            case ast.BoolOp(op, values):
                name = "_branch.every" if isinstance(op, ast.And) == want else "_branch.some"
                return call(name, *(_later(self.cost(value, want)) for value in values))
            case ast.IfExp(test, body, orelse):
                return ast.IfExp(test, self.cost(body, want), self.cost(orelse, want))
            case ast.Compare():
                return self._comparison(node, want)
            case ast.BinOp(left, ast.BitAnd(), right) if want:
                return call("_branch.overlap", left, right)
            case ast.Call() if special := self._call(node, want):
                return special
            case ast.Attribute(value, name) if name in self.own:
                return call("_transformer.attribute", value, name, want)
            case ast.Name() | ast.Attribute() | ast.Subscript() if flag_name(node):
                if self.flags.setdefault(flag_name(node), want) == want:
                    return call("_tally.flag", flag_key(node), node, want)
        return call("_branch.truth", node, want)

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
                return call("_branch.all_alike", members, name == "Eq")
            case ast.Call(ast.Name("max"), [low], []), "Lt" | "LtE", ast.Call(
                ast.Name("min"), [high], []
            ):
                return call("_branch.in_order", name, low, high)
            case ast.Call(ast.Name("min"), [high], []), "Gt" | "GtE", ast.Call(
                ast.Name("max"), [low], []
            ):
                return call("_branch.in_order", name.replace("G", "L"), low, high)
        if name in ("Eq", "Gt", "GtE") and not isinstance(
            missed := self._shortfall(left), ast.Constant
        ):
            return call("_branch.count", name, left, right, _later(missed))
        if name in ("Eq", "NotEq"):
            return call("_branch.equal" if name == "Eq" else "_branch.unequal", left, right)
        return call("_branch.compare", type(op).__name__, left, right, want)

    def _shortfall(self, node: ast.expr | None) -> ast.expr:
        """An expression for the gaps by which things missed being counted in `node`, or else 0."""
        match node and self._value(node):
            case ast.Call(ast.Name("len"), [items]):
                return self._shortfall(items)
            case ast.Call(
                ast.Name("sum"), [ast.GeneratorExp(test, [ast.comprehension(ifs=[]) as loop])]
            ) if self._is_test(test):
                return call("_branch.gaps", ast.GeneratorExp(self.cost(test, True), [loop]))
            case ast.Call(ast.Name("sum"), [items]):
                return self._shortfall(items)
            case ast.GeneratorExp(_, [loop]) | ast.ListComp(_, [loop]) | ast.SetComp(_, [loop]) if (
                loop.ifs
            ):
                wider = ast.comprehension(loop.target, loop.iter, loop.ifs[:-1], 0)
                return call(
                    "_branch.gaps", ast.GeneratorExp(self.cost(loop.ifs[-1], True), [wider])
                )
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) as counter if name in self.own:
                return call(
                    "_transformer.shortfall",
                    counter.func,
                    MORE,
                    *counter.args,
                    named=counter.keywords,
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
                    each = call("_branch.every", _later(self.cost(items.elt, want)))
                    return call(gather, ast.GeneratorExp(each, items.generators))
                return call(gather, call("_branch.truths", items, want))
            case ast.Call(ast.Attribute(_, "all" | "any" as name), [array], []) | ast.Call(
                ast.Attribute(array, "all" | "any" as name), [], []
            ) if (name == "all") == want:
                return call("_branch.cells", array, want)
            case ast.Call(ast.Attribute(_, "array_equal"), [left, right]) if want:
                return call("_branch.equal_arrays", left, right)
            case ast.Call(ast.Attribute(left, "issubset" | "issuperset" as name), [right]):
                order = "LtE" if name == "issubset" else "GtE"
                return call("_branch.compare", order, left, call("set", right), want)
            case ast.Call(ast.Attribute(owner, "collides_with"), args, named) if want:
                return call("_branch.collision", owner, *args, named=named)
            case ast.Call(ast.Attribute(owner, "get_sprite_at"), args, named) if want:
                return call("_branch.sprite_at", owner, *args, named=named)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), args, named):
                if name in self.own:
                    return call("_transformer.call", node.func, want, *args, named=named)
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
    return {name: value for name, value in found.items() if name not in grown(nodes)}


def grown(nodes: Sequence[ast.AST]) -> set[str]:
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
            return call("list", items)
        case ast.SetComp(item, loops):
            return ast.ListComp(item, loops)
    return None


def flag_name(node: ast.expr) -> str:
    """The name of the variable that `node` reads or sets; all items of a list share one."""
    match node:
        case ast.Name() | ast.Attribute():
            return ast.unparse(node)
        case ast.Subscript(value, ast.Name() | ast.Constant()):
            return f"{ast.unparse(value)}[]"
    return ""


def flag_key(node: ast.expr) -> ast.expr:
    name = ast.Constant(flag_name(node))
    return ast.Tuple([name, node.slice], ast.Load()) if isinstance(node, ast.Subscript) else name


def call(
    name: str, *args: ast.expr | str | int, named: list[ast.keyword] | None = None
) -> ast.expr:
    values = [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args]
    return ast.Call(ast.parse(name, mode="eval").body, values, named or [])


def _later(node: ast.expr) -> ast.expr:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), node)
