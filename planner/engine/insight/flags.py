"""Finds where a flag gets its value, so that a test of the flag can be traced to a real condition.

A flag is an attribute, a key of a dict that a function gives back, or a function's verdict.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from planner.engine.insight.branch_distance import OPERATORS
from planner.engine.insight.slices import SETUP, Condition, SyntaxTree

BUILT_IN_TESTS = "all", "any", "bool", "array_equal", "collides_with", "issubset", "issuperset"


class Cause(NamedTuple):
    """A statement that gives a flag the wanted value."""

    statement: ast.stmt
    condition: Condition | None = None
    """What it takes, if the value is computed."""


class Flags:
    def __init__(self, source: SyntaxTree) -> None:
        self._source = source
        self._values: dict[str, list[tuple[ast.stmt, ast.expr]]] = defaultdict(list)
        """By the name of an attribute or a key, what is stored under it."""
        self._counted: set[str] = set()
        self._at_start: dict[str, bool] = {}
        for node in source.parents:
            self._note(node)

    def causes(self, condition: Condition) -> list[Cause]:
        """Empty unless the condition tests a flag."""
        match condition.test:
            case ast.Compare(flag, [op], [ast.Constant(other)]):
                operator = type(op).__name__
            case flag:
                operator, other = "NotEq", False
        is_truth = flag is condition.test
        found = []
        for statement, value in self._sources(flag, is_truth):
            if isinstance(value, ast.Constant):
                if _meets(value.value, operator, other, is_truth) == condition.want:
                    found += [Cause(statement)] * (not self._only_sets_up(statement))
            elif is_truth and self._is_test(value):
                found.append(Cause(statement, Condition(value, condition.want)))
        return found

    def is_mode(self, condition: Condition) -> bool:
        """Whether it holds at the start and play switches it both ways, so it is no achievement."""
        test, want = condition
        both = self.causes(Condition(test, True)), self.causes(Condition(test, False))
        holds = self._at_start.get(test.attr) == want if isinstance(test, ast.Attribute) else False
        is_switched = all(any(cause.condition is None for cause in causes) for causes in both)
        return is_switched and (holds or not want)

    def is_count(self, test: ast.expr) -> bool:
        """Whether the test is of how far something has been counted, and not only of a start."""
        match test:
            case ast.Compare(ast.Attribute(attr=name), [op], [ast.Constant(int(limit))]):
                is_start = isinstance(op, ast.Gt | ast.GtE | ast.NotEq) and limit <= 1
                return name in self._counted and not is_start
        return False

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._note_store(node, target, value)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._note_store(node, target, value)
            case ast.AugAssign(ast.Attribute(attr=name)):
                self._counted.add(name)
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant) and isinstance(key.value, str):
                        self._add(f"[{key.value}]", node, value)
            case ast.keyword(str(name), value):
                self._add(f"[{name}]", node, value)

    def _note_store(self, statement: ast.stmt, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case ast.Attribute(attr=name), _:
                self._add(name, statement, value)
            case ast.Subscript(_, ast.Constant(str(key))), _:
                self._add(f"[{key}]", statement, value)
            case ast.Tuple(targets), ast.Tuple(values):
                for pair in zip(targets, values, strict=False):
                    self._note_store(statement, *pair)

    def _add(self, name: str, node: ast.AST, value: ast.expr) -> None:
        method = self._source.method(node)
        if method and method.name not in SETUP:
            self._values[name].append((self._source.statement(node), value))
        elif method and isinstance(value, ast.Constant):
            self._at_start[name] = bool(value.value)

    def _sources(self, flag: ast.expr, is_truth: bool) -> Iterator[tuple[ast.stmt, ast.expr]]:
        """Each statement that may decide the flag, with the value that it gives."""
        match flag:
            case ast.Subscript(holder, ast.Constant(str(key))) | ast.Call(
                ast.Attribute(holder, "get"), [ast.Constant(str(key)), *_]
            ) if isinstance(holder, ast.Attribute) or self._is_result(holder):
                yield from self._values[f"[{key}]"]
            case ast.Attribute(holder, name):
                yield from self._values[name] + self._values[f"[{name}]"] * self._is_result(holder)
            case ast.Call() if not is_truth:
                yield from self._results(flag)
            case ast.Name():
                for value, item in self._assigned(flag):
                    if item is not None:
                        yield from self._results(value, item)
                    elif not isinstance(value, ast.Name):
                        yield from self._sources(value, is_truth)

    def _assigned(self, local: ast.Name) -> Iterator[tuple[ast.expr, int | None]]:
        """The values that a local variable gets, and its place in one that is unpacked."""
        for node in ast.walk(self._source.method(local) or local):
            match node:
                case ast.Assign([ast.Name(local.id)], value):
                    yield value, None
                case ast.Assign([ast.Tuple(targets)], value):
                    names = [getattr(target, "id", None) for target in targets]
                    yield from [(value, names.index(local.id))] if local.id in names else ()

    def _is_result(self, node: ast.expr) -> bool:
        values = (
            [value for value, _ in self._assigned(node)] if isinstance(node, ast.Name) else [node]
        )
        return any(map(self._source.callees, values))

    def _results(
        self, call: ast.expr, item: int | None = None
    ) -> Iterator[tuple[ast.stmt, ast.expr]]:
        for node in (node for callee in self._source.callees(call) for node in ast.walk(callee)):
            match node:
                case ast.Return(ast.Tuple(values)) if item is not None and item < len(values):
                    yield node, values[item]
                case ast.Return(ast.Constant(str()) as value) if item is None:
                    yield node, value

    def _is_test(self, value: ast.expr) -> bool:
        match value:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                return name in BUILT_IN_TESTS or name in self._source.function_names
            case ast.Name():
                return any(
                    self._is_test(v) or isinstance(v, ast.Constant)
                    for v, _ in self._assigned(value)
                    if not isinstance(v, ast.Name)
                )
        return isinstance(value, ast.Compare | ast.BoolOp | ast.UnaryOp)

    def _only_sets_up(self, statement: ast.stmt) -> bool:
        method = self._source.parents[statement]
        is_store = isinstance(method, ast.FunctionDef) and not isinstance(statement, ast.Return)
        return is_store and getattr(method, "name", "") in self._source.setting_up


def _meets(value: object, operator: str, other: object, is_truth: bool) -> bool | None:
    if is_truth:
        return bool(value)
    if type(value) is not type(other) and operator not in ("Eq", "NotEq", "Is", "IsNot"):
        return None
    return None if operator.endswith("In") else bool(OPERATORS[operator](value, other))
