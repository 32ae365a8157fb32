"""What the lines that ran say: which win condition was never met, and which code never ran."""

import ast
from collections.abc import Collection, Iterator

from planner.checking.code import Code, name_of

WINS = ("next_level", "win")


class Coverage:
    def __init__(self, code: Code, lines: Collection[tuple[str, int]]) -> None:
        self._code, self._lines = code, lines

    def unmet(self) -> list[str]:
        """For each way to win, the first condition on it that no play got past."""
        calls = [call for name in WINS for call in self._code.uses(name)]
        asked: set[ast.AST] = set()
        return list(dict.fromkeys(line for call in calls for line in self._barriers(call, asked)))

    def unreached(self) -> list[str]:
        """Ranges of lines inside functions, as `file.py:3-5`."""
        spans: list[tuple[str, int, int]] = []
        last = None
        for statement in self._never_run():
            joined = last is not None and last is self._before(statement)
            first = spans.pop()[1] if joined else statement.lineno
            spans.append((self._code.file(statement).name, first, statement.end_lineno or 0))
            last = statement
        return [f"{f}:{a}" + (f"-{b}" if b > a else "") for f, a, b in sorted(spans)]

    def deciding_line(self, names: Collection[str]) -> str | None:
        """Where a function that ran has a line that never did, and that leads to `names`."""
        for statement in self._never_run():
            function = self._code.function(statement)
            assert isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
            named = {*map(name_of, ast.walk(statement))}
            named |= {*map(name_of, self._code.reach(named))}
            if any(map(self._ran, function.body)) and not named.isdisjoint(names):
                return self._code.place(statement)
        return None

    def _never_run(self) -> Iterator[ast.stmt]:
        """The outermost such statements inside functions."""
        for statement in self._code.all(ast.stmt):
            parent = self._code.parents[statement]
            if self._code.function(statement) and not _does_nothing(statement):
                outermost = isinstance(parent, ast.FunctionDef) or self._ran(parent)
                yield from [statement] * (outermost and not self._ran(statement))

    def _barriers(self, node: ast.AST, asked: set[ast.AST]) -> Iterator[str]:
        """Why `node` never ran."""
        code, function = self._code, self._code.function(node)
        inside = [up for up in code.ancestors(node) if code.function(up) is function]
        missed = [up for up in inside if isinstance(up, ast.stmt) and not self._ran(up)]
        if node in asked or not missed or not isinstance(function, ast.FunctionDef):
            return
        asked.add(node)
        if not any(map(self._ran, function.body)):
            for caller in code.uses(function.name):
                yield from self._barriers(caller, asked)
        elif guard := self._guard(missed[-1]):
            test, wanted = guard
            causes = [line for flag in self._setters(test) for line in self._barriers(flag, asked)]
            said = _say(self._meaning(test, function), wanted)
            yield from causes if wanted and causes else [f"{said} ({code.place(test)})"]

    def _meaning(self, test: ast.expr, function: ast.FunctionDef) -> ast.expr:
        """Of a local flag that is assigned once."""
        assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
        values = [a.value for a in assignments if ast.unparse(a.targets[0]) == ast.unparse(test)]
        return values[0] if isinstance(test, ast.Name) and len(values) == 1 else test

    def _guard(self, statement: ast.stmt) -> tuple[ast.expr, bool] | None:
        """The last test before `statement` that ran, and the result that would have led on."""
        before = self._before(statement)
        while before and not (self._ran(before) and not _does_nothing(before)):
            before = self._before(before)
        if before:
            tests = [n for n in ast.walk(before) if isinstance(n, ast.If) and self._leaves(n)]
            return (tests[-1].test, False) if tests else None
        match parent := self._code.parents[statement]:
            case ast.If(test, body) | ast.While(test, body):
                return test, statement in body
        return self._guard(parent) if isinstance(parent, ast.stmt) else None

    def _leaves(self, guard: ast.If) -> bool:
        exits = ast.Return | ast.Break | ast.Continue
        return isinstance(guard.body[-1], exits) and self._ran(guard.body[-1])

    def _setters(self, test: ast.expr) -> list[ast.expr]:
        """If the test is a flag, the places that raise it."""
        uses = self._code.uses(name_of(test)) if isinstance(test, ast.Attribute) else []
        values = [(use, getattr(self._code.parents[use], "value", None)) for use in uses]
        return [use for use, value in values if isinstance(value, ast.Constant) and value.value]

    def _before(self, statement: ast.stmt) -> ast.stmt | None:
        for _, block in ast.iter_fields(self._code.parents[statement]):
            if isinstance(block, list) and statement in block[1:]:
                before: ast.stmt = block[block.index(statement) - 1]
                return before
        return None

    def _ran(self, node: ast.AST) -> bool:
        if isinstance(node, ast.match_case):
            node = self._code.parents[node]
        assert isinstance(node, ast.stmt | ast.ExceptHandler)
        file, lines = str(self._code.file(node)), range(node.lineno, (node.end_lineno or 0) + 1)
        return any((file, line) in self._lines for line in lines)


def _say(test: ast.expr, wanted: bool) -> str:
    if not wanted:
        negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
        test = test.operand if negated else ast.UnaryOp(ast.Not(), test)  # type: ignore[attr-defined]
    return ast.unparse(test)


def _does_nothing(statement: ast.stmt) -> bool:
    """Such a statement leaves no line in the compiled code."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.Global() | ast.Nonlocal() | ast.AnnAssign(value=None):
            return True
    return False
