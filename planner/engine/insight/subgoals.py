"""Finds what it takes to advance a count, so that a check of the count is not flat between gains.

A *tally* is an attribute that play only adds to, or only takes from. The conditions that guard
those statements are its subgoals.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from planner.engine.insight.guards import Check, guard_of
from planner.engine.insight.slices import SyntaxTree

DIRECTIONS = {"add": 1, "append": 1, "remove": -1, "discard": -1, "pop": -1}
MOST_WRITERS, MOST_CALLERS = 3, 2


class Subgoals(NamedTuple):
    grows: bool
    checks: list[Check]


def find_tallies(source: SyntaxTree) -> dict[str, Subgoals]:
    """Those that have subgoals, by name."""
    writers: dict[str, dict[ast.stmt, int]] = defaultdict(dict)
    for node in source.parents:
        method = (change := _change(node)) and source.method(node)
        if change and method and method.name not in source.setting_up:
            writers[change[0]][source.statement(node)] = change[1]
    found = {
        name: [check for each in statements for check in _guards(source, each, MOST_CALLERS)]
        for name, statements in writers.items()
        if len(set(statements.values())) == 1 and len(statements) <= MOST_WRITERS
    }
    return {
        name: Subgoals(1 in writers[name].values(), checks[:MOST_WRITERS])
        for name, checks in found.items()
        if checks
    }


def _change(node: ast.AST) -> tuple[str, int] | None:
    """The attribute that a statement moves, and which way."""
    match node:
        case ast.AugAssign(ast.Attribute(attr=name), ast.Add() | ast.Sub() as op, ast.Constant(1)):
            return name, 1 if isinstance(op, ast.Add) else -1
        case ast.Call(ast.Attribute(ast.Attribute(attr=name), method)) if method in DIRECTIONS:
            return name, DIRECTIONS[method]
        case ast.Delete([ast.Subscript(ast.Attribute(attr=name))]):
            return name, -1
    return None


def _guards(source: SyntaxTree, statement: ast.stmt, callers: int) -> Iterator[Check]:
    if check := guard_of(source, statement):
        yield check
    elif callers and (method := source.method(statement)):
        for use in source.uses(method.name):
            yield from _guards(source, use, callers - 1)
