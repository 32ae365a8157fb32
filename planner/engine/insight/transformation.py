"""Testability transformation: a function that answers yes or no comes to answer how far off.

The result does not stop at the first unmet condition, and never stands in for the game's own code.
It runs on `_branch` (`branch_distance`), `_transformer` (a `Transformer`) and `_tally` (a `Tally`).
"""

import ast
import copy
from typing import NamedTuple

from planner.engine.insight.branch_distance import FAR, off_by
from planner.engine.insight.checks import MORE, RESULT, Want
from planner.engine.insight.conditions import (
    Conditions,
    Names,
    Numbering,
    call,
    flag_key,
    flag_name,
    grown,
)

FRAME = """
def transformed():
    _tally = _transformer.tally()
    try:
        pass
    except Exception:
        return _tally.result(_branch.UNMET)
    return _tally.fall_through(WANT)
"""
OUT_OF_SIGHT = off_by(FAR)
"""The cost where a search for the answer had nothing to look at."""


class Effect(NamedTuple):
    """A statement that sets a flag to a constant, or returns one."""

    statement: ast.stmt
    key: ast.expr
    helps: bool


def rewrite(
    function: ast.FunctionDef, want: Want, names: Names, number: Numbering
) -> ast.FunctionDef:
    """A function that measures how far `function` is from returning `want`."""
    rewriter = _Rewriter(want, names, number, function)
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


class _Rewriter(Conditions):
    def __init__(
        self, want: Want, names: Names, number: Numbering, function: ast.FunctionDef
    ) -> None:
        super().__init__(names, number, function)
        self.want, self.is_counting = want is True, want == MORE
        self.depth = 0
        """How many `for` loops lie around the current statement."""
        self.loops: list[ast.expr] = []
        """The tests of the `while` loops around it."""
        self.has_searched = False
        """Whether a `while` loop has looked for the answer, as a flood fill does."""
        inner = (node for statement in function.body for node in ast.walk(statement))
        self.helpers = {node.name for node in inner if isinstance(node, ast.FunctionDef)}

    def block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [new for old in block for new in self._statement(old)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.If(ast.UnaryOp(ast.Not(), ast.Name() as flag), [ast.Continue()], []):
                return [ast.Expr(call("_tally.skip", self.cost(flag, True))), node]
            case ast.If(test, body, []) if self.depth and self.counts & grown(body):
                missed = call("_tally.count", self.cost(test, True))
                return [ast.If(missed, [ast.Pass()], self.block(body))]
            case ast.Return(value) if self.is_counting:
                return [
                    ast.Return(
                        ast.BinOp(call("_tally.next_item"), ast.Add(), self._shortfall(value))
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
                if (want := self.flags.get(flag_name(target))) is not None:
                    known = self.cost(value, want) if self._is_test(value) else 0
                    return [ast.Expr(call("_tally.set", flag_key(target), known)), node]
            case ast.While(test):
                self.loops.append(test)
                node.body = [ast.Expr(call("_tally.lap")), *self.block(node.body)]
                self.loops.pop()
                node.orelse = self.block(node.orelse)
            case ast.For():
                self.depth += 1
                is_counting = self.depth == 1 and self.counts & grown(list(ast.walk(node)))
                node.body, node.orelse = self.block(node.body), self.block(node.orelse)
                self.depth -= 1
                if is_counting:
                    node.body.insert(0, ast.Expr(call("_tally.next_item")))
                    return [node, ast.Expr(call("_tally.next_item"))]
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
        return call("_tally.give_up", rest, *[OUT_OF_SIGHT] * self.has_searched)

    def _branch(self, node: ast.If) -> list[ast.stmt]:
        taken = self._effect(node.body) is not None
        arm, other = (node.body, node.orelse) if taken else (node.orelse, node.body)
        # An inner function is not transformed, so each of its misses would seem the nearest.
        is_blind = getattr(getattr(node.test, "func", None), "id", None) in self.helpers
        if not (effect := self._effect(arm)) or (is_blind and effect.helps):
            return [ast.If(node.test, self.block(node.body), self.block(node.orelse))]
        cost = self.cost(node.test, taken == effect.helps)
        if effect.helps:
            self.has_searched |= bool(self.loops)
            missed = call("_tally.miss", effect.key, cost)
            return [ast.If(missed, self.block(other) or [ast.Pass()], self.block(arm))]
        rest: list[ast.stmt] = []
        for statement in arm:
            if statement is effect.statement:
                rest += [] if isinstance(statement, ast.Return) else [statement]
            elif not isinstance(statement, ast.Break):
                rest += self._statement(statement)
        failed = call("_tally.fail", effect.key, cost)
        return [ast.If(failed, rest or [ast.Pass()], self.block(other))]

    def _effect(self, arm: list[ast.stmt]) -> Effect | None:
        for node in arm:
            match node:
                case ast.Return(None | ast.Constant()):
                    return Effect(node, ast.Constant(RESULT), not self._hinders(node))
                case ast.Return(ast.Name()) if self.depth and self.want:  # It has found its item.
                    return Effect(node, ast.Constant(RESULT), True)
                case ast.Assign([target], ast.Name()) if self.depth and self.flags.get(
                    flag_name(target)
                ):
                    return Effect(node, flag_key(target), True)  # It keeps the item that it found.
                case ast.Assign([target], ast.Constant(value)) if flag_name(target) in self.flags:
                    return Effect(
                        node, flag_key(target), bool(value) == self.flags[flag_name(target)]
                    )
        return None


def _result(cost: ast.expr | int) -> ast.expr:
    return call("_tally.result", cost)
