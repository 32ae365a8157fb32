"""Finds a game's win checks: the conditions that lead to `next_level()` or `win()`.

The trail runs backwards from those calls, through the flags and animation counters that delay
them and the methods that wrap them.
"""

import ast
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from planner.engine.insight.branch_distance import OPERATORS
from planner.engine.insight.slices import SETUP, Condition, SyntaxTree, reads_action, stand_alone

WINS = ("next_level", "win")
LONGEST_TRAIL = 4
MOST_CHECKS = 12

type Mentions = dict[str, list[ast.Attribute]]


@dataclass(frozen=True)
class Check:
    """A win check, lifted out of the method that holds it."""

    function: ast.FunctionDef
    """Takes the method's `self` and returns whether the check passes."""
    owner: str
    """The class of that `self`."""


def find_checks(source: SyntaxTree) -> list[Check]:
    """The game's win checks, those nearest to the win first."""
    mentions: Mentions = defaultdict(list)
    for node in source.parents:
        if isinstance(node, ast.Attribute):
            mentions[node.attr].append(node)
    trail = deque((source.statement(use), 0) for name in WINS for use in mentions[name])
    seen: set[ast.stmt] = set()
    checks: dict[str, Check] = {}
    while trail and len(checks) < MOST_CHECKS:
        trigger, depth = trail.popleft()
        method = source.method(trigger)
        if trigger in seen or depth > LONGEST_TRAIL or method is None or method.name in SETUP:
            continue
        seen.add(trigger)
        conditions, causes = _sort_out(source, trigger, mentions)
        delayed = [] if conditions or causes else _delayed_by(source, trigger, mentions)
        function = None if delayed else stand_alone(source, method, trigger, conditions)
        if function:
            checks.setdefault(ast.dump(function), Check(function, source.owner(method)))
        if not (conditions or causes):
            causes = delayed or [source.statement(use) for use in mentions[method.name]]
        if not (function and _is_decisive(source, function)):
            trail.extend((cause, depth + 1) for cause in causes)
    return list(checks.values())


def _sort_out(
    source: SyntaxTree, trigger: ast.stmt, mentions: Mentions
) -> tuple[list[Condition], list[ast.stmt]]:
    """The conditions on `trigger` worth measuring, and what sets the innermost flag on it."""
    conditions: list[Condition] = []
    causes: list[ast.stmt] = []
    flags: set[str] = set()
    for condition in _conditions(source, trigger):
        if setters := _setters(source, condition, mentions):
            causes = setters
            flags |= _attributes(condition.test)
        # A flag that is tested a second time is counting the frames of an animation.
        elif not reads_action(condition.test) and not flags & _attributes(condition.test):
            conditions.append(condition)
    return conditions, causes


def _delayed_by(source: SyntaxTree, trigger: ast.stmt, mentions: Mentions) -> list[ast.stmt]:
    """What sets the flag without which the method returns before it comes to `trigger`."""
    block = getattr(source.parents[trigger], "body", [])
    for statement in block[: block.index(trigger)] if trigger in block else ():
        match statement:
            case ast.If(ast.UnaryOp(ast.Not(), flag), [ast.Return()], []):
                if setters := _setters(source, Condition(flag, True), mentions):
                    return setters
    return []


def _attributes(test: ast.expr) -> set[str]:
    return {ast.unparse(node) for node in ast.walk(test) if isinstance(node, ast.Attribute)}


def _conditions(source: SyntaxTree, trigger: ast.stmt) -> list[Condition]:
    """What the `if` statements around `trigger` ask for, outermost first."""
    found: list[Condition] = []
    for child, parent in source.ancestry(trigger):
        if isinstance(parent, ast.If):
            taken = child in parent.body
            # The earlier arms of an elif chain are other business.
            if taken or child is trigger:
                found[:0] = _split(parent.test, taken)
    return found


def _split(test: ast.expr, want: bool) -> Iterator[Condition]:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            yield from _split(operand, not want)
        case ast.BoolOp(op, values) if isinstance(op, ast.And) == want:
            for value in values:
                yield from _split(value, want)
        case _:
            yield Condition(test, want)


def _setters(source: SyntaxTree, condition: Condition, mentions: Mentions) -> list[ast.stmt]:
    """If the condition tests a flag, the assignments of a constant that meet it."""
    match condition.test:
        case ast.Attribute(attr=name) if condition.want:
            operator, other = "NotEq", False
        case ast.Compare(ast.Attribute(attr=name), [op], [ast.Constant(value)]):
            operator, other = type(op).__name__, value  # type: ignore[assignment]
        case _:
            return []
    setters: list[ast.stmt] = []
    for use in mentions[name]:
        match source.parents[use]:
            case ast.Assign(value=ast.Constant(value)) as assignment if value is not None:
                method = source.method(assignment)
                if not method or method.name in SETUP:
                    continue
                comparable = type(value) is type(other) or operator in ("Eq", "NotEq")
                if comparable and OPERATORS[operator](value, other) == condition.want:
                    setters.append(assignment)
    return setters


def _is_decisive(source: SyntaxTree, function: ast.FunctionDef) -> bool:
    """Whether this looks like the win check itself, so that the trail may end."""
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Name("all")):
                return True
            case ast.Call(ast.Attribute(attr=name)) if name in source.function_names:
                return True
    return False
