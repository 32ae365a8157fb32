"""Finds a game's win checks: the conditions that lead to `next_level()` or `win()`.

The trail runs backwards from those calls, through the flags and animation counters that delay
them and the methods that wrap them.
"""

import ast
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeGuard

from planner.engine.insight.flags import Cause, Flags
from planner.engine.insight.slices import SETUP, Condition, SyntaxTree, reads_action, stand_alone

WINS = ("next_level", "win")
LONGEST_TRAIL = 6
MOST_CHECKS = 12
WHICH_LEVEL = re.compile(r"\b(is_last_level|level_index|_current_level_index|_levels)\b")
"""The engine's names by which a game asks whether to go on or to end."""


@dataclass(frozen=True)
class Check:
    """A win check, lifted out of the method that holds it."""

    function: ast.FunctionDef
    """Takes the method's `self` and returns whether the check passes."""
    method: ast.FunctionDef
    owner: str
    """The class of that `self`."""
    gates: tuple["Check", ...] = ()
    """The flags that it would set, one after another. It matters only while none is set."""


def find_checks(source: SyntaxTree) -> list[Check]:
    """The game's win checks, those nearest to the win first."""
    flags = Flags(source)
    trail: deque[tuple[Cause, tuple[Check, ...], int]] = deque(
        (Cause(call), (), 0) for name in WINS for call in source.uses(name)
    )
    seen: set[Cause] = set()
    checks: dict[str, Check] = {}
    while trail and len(checks) < MOST_CHECKS:
        cause, gates, depth = trail.popleft()
        trigger, method = cause.statement, source.method(cause.statement)
        if cause in seen or depth > LONGEST_TRAIL or method is None or method.name in SETUP:
            continue
        seen.add(cause)
        conditions, flagged, is_guarded = _sort_out(source, flags, cause)
        is_delayed = is_guarded or any(flag.want for flag, _ in flagged)
        function = stand_alone(source, method, trigger, conditions, exits=not is_delayed)
        if function:
            checks.setdefault(
                ast.dump(function), Check(function, method, source.owner(method), gates)
            )
        is_decisive = function and _is_decisive(source, function)
        for flag, causes in flagged:
            # Beside the win check itself, a timer or a phase only says when it is read.
            if not (is_decisive and (isinstance(flag.test, ast.Compare) or not flag.want)):
                gate = _gate(source, method, trigger, flag)
                trail.extend((each, gates + gate, depth + 1) for each in causes)
        if not (is_guarded or is_decisive or isinstance(trigger, ast.Return)):
            trail.extend((Cause(use), gates, depth + 1) for use in source.uses(method.name))
    return list(checks.values())


def guard_of(source: SyntaxTree, statement: ast.stmt) -> Check | None:
    """The conditions around a statement in its own method, if any of them can be measured."""
    method = source.method(statement)
    conditions = [
        condition
        for condition, is_exit in _conditions(source, statement)
        if not (reads_action(condition.test) or source.handles_action(condition.test))
        and (not is_exit or source.is_settled(condition.test))
    ]
    if all(_is_a_switch(each.test) for each in conditions):
        return None  # It is a timer, or its callers decide.
    function = method and stand_alone(source, method, statement, conditions, exits=False)
    return Check(function, method, source.owner(method)) if method and function else None


def _is_a_switch(test: ast.expr) -> bool:
    """Whether it only reads attributes, and compares them with nothing but constants."""
    match test:
        case ast.Compare(left, _, [ast.Constant() | ast.UnaryOp(_, ast.Constant())]):
            return _is_a_switch(left)
        case ast.BoolOp(_, values):
            return all(map(_is_a_switch, values))
        case ast.UnaryOp(_, value) | ast.BinOp(value, _, ast.Constant()):
            return _is_a_switch(value)
    return isinstance(test, ast.Attribute)


def _sort_out(
    source: SyntaxTree, flags: Flags, cause: Cause
) -> tuple[list[Condition], list[tuple[Condition, list[Cause]]], bool]:
    """The conditions worth measuring, and those that test a flag, each with what would set it.

    The last says whether any of them is that of an `if` around the cause.
    """
    conditions, flagged, tested, is_guarded = [], [], set[str](), False
    own = _split(*cause.condition) if cause.condition else ()
    for condition, is_exit in [*_conditions(source, cause.statement), *((c, False) for c in own)]:
        test = condition.test
        # A flag that is tested a second time is counting the frames of an animation.
        if reads_action(test) or tested & _attributes(test) or _asks_which_level(test):
            continue
        if is_exit and not condition.want and flags.causes(condition):
            continue  # It keeps the player out while something else goes on.
        if flags.is_mode(condition):
            continue
        if causes := flags.causes(condition):
            flagged.append((condition, causes))
            tested |= _attributes(test)
            conditions += [condition] * (flags.is_count(test) or not condition.want)
        elif not source.handles_action(test) and (not is_exit or source.is_settled(test)):
            conditions.append(condition)
        else:
            continue
        is_guarded |= not is_exit
    return conditions, _not_implied(source, flagged), is_guarded


def _not_implied(
    source: SyntaxTree, flagged: list[tuple[Condition, list[Cause]]]
) -> list[tuple[Condition, list[Cause]]]:
    """A flag that is set wherever a rarer one is says nothing more, as "animating" does."""
    blocks = [{source.parents[cause.statement] for cause in causes} for _, causes in flagged]
    pairs = zip(flagged, blocks, strict=True)
    return [flag for flag, own in pairs if not any(other < own for other in blocks)]


def _asks_which_level(test: ast.expr) -> bool:
    return (
        isinstance(test, ast.Compare | ast.Call)
        and bool(WHICH_LEVEL.search(ast.unparse(test)))
        and not any(isinstance(n, ast.Subscript) for n in ast.walk(test))
    )


def _gate(
    source: SyntaxTree, method: ast.FunctionDef, trigger: ast.stmt, flag: Condition
) -> tuple[Check, ...]:
    """Only an attribute of `self` can be read between steps."""
    names = {node.id for node in ast.walk(flag.test) if isinstance(node, ast.Name)}
    is_called = any(isinstance(node, ast.Call) for node in ast.walk(flag.test))
    if is_called or names != {method.args.args[0].arg}:
        return ()
    function = stand_alone(source, method, method.body[0], [flag], exits=False)
    return (Check(function, method, source.owner(method)),) if function else ()


def _attributes(test: ast.expr) -> set[str]:
    return {ast.unparse(node) for node in ast.walk(test) if isinstance(node, ast.Attribute)}


def _conditions(source: SyntaxTree, trigger: ast.stmt) -> list[tuple[Condition, bool]]:
    """What the `if` statements around and before `trigger` ask for, outermost first.

    Each comes with whether it is that of an early return.
    """
    found: list[tuple[Condition, bool]] = []
    for child, parent in source.ancestry(trigger):
        if isinstance(parent, ast.ClassDef):
            break
        block = next(
            (b for b in (getattr(parent, n, []) for n in ("body", "orelse")) if child in b), []
        )
        exits = [node for node in block[: block.index(child) if block else 0] if _is_exit(node)]
        found[:0] = [(each, True) for node in exits for each in _split(node.test, False)]
        if isinstance(parent, ast.If) and not (_wins(parent.body) and _wins(parent.orelse)):
            taken = child in parent.body
            # The earlier arms of an elif chain are other business.
            if taken or child is trigger:
                found[:0] = [(each, False) for each in _split(parent.test, taken)]
    return found


def _is_exit(node: ast.stmt) -> TypeGuard[ast.If]:
    """One that does more than complete the action is other business, such as a loss or an undo."""
    match node:
        case ast.If(_, [*before, ast.Return()], []):
            return all(ast.unparse(each).endswith(".complete_action()") for each in before)
    return False


def _wins(block: list[ast.stmt]) -> bool:
    calls = [node.value for node in block if isinstance(node, ast.Expr)]
    return any(getattr(getattr(call, "func", None), "attr", None) in WINS for call in calls)


def _split(test: ast.expr, want: bool) -> Iterator[Condition]:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            yield from _split(operand, not want)
        case ast.BoolOp(op, values) if isinstance(op, ast.And) == want:
            for value in values:
                yield from _split(value, want)
        case _:
            yield Condition(test, want)


def _is_decisive(source: SyntaxTree, function: ast.FunctionDef) -> bool:
    """Whether this looks like the win check itself, so that the trail may end."""
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Name("all")):
                return True
            case ast.Call(ast.Attribute(attr=name)) if name in source.function_names:
                return True
    return False
