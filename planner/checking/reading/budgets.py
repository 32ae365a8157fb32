"""Finds step budgets: counters that can do nothing but lose the level when they run out.

More of such a budget is never worse, so a state need not be searched again with less of it.
"""

import ast
from collections.abc import Iterator

from planner.checking.reading.code import Code, is_own, name_of
from planner.checking.reading.display import ENGINE_FIELDS, Display

SIGNS = {ast.Lt: 1, ast.LtE: 1, ast.Gt: -1, ast.GtE: -1}
"""By the test that loses: 1 if a higher count is better."""


def find_budgets(code: Code, display: Display) -> dict[str, int]:
    """Attributes of the game, each with its sign."""
    budgets = {}
    for name in sorted(code.attributes.keys() - (ENGINE_FIELDS - {"_action_count"})):
        uses = display.mentions(name)
        if name in code.functions or not all(
            is_own(use) and code.owner(use) in code.game_classes for use in uses
        ):
            continue
        tests = [
            use
            for use in uses
            if isinstance(use.ctx, ast.Load)
            and not (_feeds_itself(code, use) or display.only_shown(use))
        ]
        counted = name == "_action_count" or any(not isinstance(u.ctx, ast.Load) for u in uses)
        signs = {_sign(code, display, test, uses) for test in tests}
        if counted and signs in ({1}, {-1}) and all(_keeps_order(code, use) for use in uses):
            budgets[name] = signs.pop()
    limits = {name_of(n) for name in budgets for n in _compared_with(code, display, name)}
    return {name: sign for name, sign in budgets.items() if name not in limits}


def _compared_with(code: Code, display: Display, name: str) -> Iterator[ast.AST]:
    for use in display.mentions(name):
        if isinstance(test := code.parents[use], ast.Compare):
            yield from (node for node in ast.walk(test) if node is not use)


def _keeps_order(code: Code, use: ast.Attribute) -> bool:
    parent = code.parents[use]
    return not isinstance(parent, ast.AugAssign) or isinstance(parent.op, ast.Add | ast.Sub)


def _feeds_itself(code: Code, use: ast.Attribute) -> bool:
    """As in `self.left = max(0, self.left - 1)`, where more before is no less after."""
    node: ast.AST = use
    for parent in code.ancestors(use):
        match parent:
            case ast.Assign([target]):
                return is_own(target) and name_of(target) == use.attr
            case ast.BinOp(op=ast.Add()) | ast.Call(ast.Name("max" | "min")):
                node = parent
            case ast.BinOp(left, ast.Sub()) if left is node:
                node = parent
            case _:
                break
    return False


def _sign(code: Code, display: Display, use: ast.Attribute, uses: list[ast.Attribute]) -> int:
    """0 unless `use` is compared in the test of an `if` that only loses."""
    test = code.parents[use]
    guard = next(up for up in code.ancestors(test) if not isinstance(up, ast.BoolOp))
    if not (isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(guard, ast.If)):
        return 0
    if not _only_loses(guard.body, display) or any(
        isinstance(node, ast.Call) for node in ast.walk(guard.test)
    ):
        return 0
    if isinstance(test.ops[0], ast.Eq):
        return _sign_of_countdown(code, guard, uses) if guard.test is test else 0
    return SIGNS.get(type(test.ops[0]), 0) * (1 if test.left is use else -1)


def _only_loses(body: list[ast.stmt], display: Display) -> bool:
    calls = [ast.unparse(statement) for statement in body]
    return "self.lose()" in calls and all(
        call in ("self.lose()", "self.complete_action()", "return", "return True", "return False")
        or display.only_draws(statement)
        for call, statement in zip(calls, body, strict=True)
    )


def _sign_of_countdown(code: Code, guard: ast.If, uses: list[ast.Attribute]) -> int:
    """`== 0` is as good as `<= 0` if the counter moves by ones and is tested after each."""
    changes = [
        code.parents[use]
        for use in uses
        if not isinstance(use.ctx, ast.Load)
        and getattr(code.function(use), "name", "") not in ("__init__", "on_set_level")
    ]
    fixed = isinstance(guard.test, ast.Compare) and any(
        isinstance(side, ast.Constant) for side in [guard.test.left, *guard.test.comparators]
    )
    while isinstance(before := code.parents[guard], ast.If) and before.orelse == [guard]:
        if "self.next_level()" not in map(ast.unparse, before.body):
            return 0
        guard = before
    block = getattr(code.parents[guard], "body", [])
    match changes:
        case [ast.AugAssign(op=op, value=ast.Constant(1)) as change] if fixed and change in block:
            between = block[block.index(change) : block.index(guard)] if guard in block else []
            leaves = (ast.Return, ast.Break, ast.Continue)
            if between and not any(isinstance(n, leaves) for s in between for n in ast.walk(s)):
                return 1 if isinstance(op, ast.Sub) else -1
    return 0
