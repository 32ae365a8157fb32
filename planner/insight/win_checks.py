"""Runs a game's win checks in their transformed form."""

import __future__

import ast
import functools
import textwrap
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

from arcengine import ARCBaseGame

from planner.insight import branch_distance
from planner.insight.guards import Check
from planner.insight.slices import SyntaxTree
from planner.insight.state import globals_of, instance_of
from planner.insight.transformation import RESULT, rewrite
from planner.variables import variable

type Transformed = Callable[..., int]

MOST_LAPS = 5000
"""A `while` loop may rely on the very return that its transformation steps over."""
MOST_PARTS = 64
LONGEST_CONDITION = 160
"""The characters of a condition that go into the name of its part."""


class Measurement(NamedTuple):
    cost: int
    """Packed as in `branch_distance`."""
    unmet: tuple[tuple[int, int], ...]
    """Each condition that does not hold, as a variable, with its gap."""


class Tally:
    """What one call of a transformed function has found wanting, by flag."""

    __slots__ = ("laps", "missed", "owed", "skipped")

    def __init__(self) -> None:
        self.owed: dict[Hashable, int] = {}
        """The sum over the conditions that spoiled the flag."""
        self.missed: dict[Hashable, int] = {}
        """The nearest of the conditions that would have set it."""
        self.skipped = 0
        """The gaps by which items missed being counted at all."""
        self.laps = 0

    def set(self, key: Hashable, cost: int) -> None:
        self.owed[key] = cost
        self.missed.pop(key, None)

    def fail(self, key: Hashable, cost: int) -> int:
        if cost:
            self.owed[key] = self.owed.get(key, 0) + cost + branch_distance.PART
        return cost

    def miss(self, key: Hashable, cost: int) -> int:
        if cost and cost <= self.missed.get(key, cost):
            self.missed[key] = cost
        return cost

    def flag(self, key: Hashable, value: Any, want: bool) -> int:
        plain = branch_distance.truth(value, want)
        return plain and (self.owed.get(key) or self.missed.get(key) or plain)

    def skip(self, cost: int) -> None:
        self.skipped += cost % branch_distance.CONDITION

    def lap(self) -> None:
        self.laps += 1
        if self.laps > MOST_LAPS:
            raise TimeoutError

    def result(self, cost: int) -> int:
        total = self.owed.get(RESULT, 0) + min(cost, self.missed.get(RESULT, cost))
        return total and total + self.skipped

    def give_up(self, rest: int) -> int:
        unfinished = (
            branch_distance.unpack(rest)[2] * 4 * (branch_distance.PART + branch_distance.UNMET)
        )
        return (
            self.owed.get(RESULT, 0) + self.missed.get(RESULT, branch_distance.UNMET) + unfinished
        )

    def fall_through(self, want: bool) -> int:
        return self.give_up(0) if want else self.result(0)


class Transformer:
    """Transforms one running game's functions, each when it is first called."""

    tally = Tally

    def __init__(self, source: SyntaxTree, module: dict[str, Any]) -> None:
        self._names = source.function_names
        self._module = module
        self._definitions = {
            (node.name, min([node.lineno, *(part.lineno for part in node.decorator_list)])): node
            for node in source.functions
        }
        self._built: dict[tuple[CodeType, bool], Transformed | None] = {}
        self.notes: list[tuple[int, int]] = []
        """The number and the cost of each elementary condition, in the order of their testing."""
        self.conditions: list[tuple[str, int]] = []
        """By number: what should hold, as source text, and its line."""

    def note(self, number: int, cost: int) -> int:
        self.notes.append((number, cost))
        return cost

    def _number(self, node: ast.expr, want: bool) -> int:
        text = textwrap.shorten(ast.unparse(node), LONGEST_CONDITION, placeholder=" ...")
        condition = text if want else f"not ({text})", node.lineno
        if condition not in self.conditions:
            self.conditions.append(condition)
        return self.conditions.index(condition)

    def build(self, function: ast.FunctionDef, want: bool = True) -> Transformed:
        # A factory gives the function its helpers without adding to the game's globals.
        rewritten = rewrite(function, want, self._names, self._number)
        text = ast.unparse(ast.fix_missing_locations(rewritten))
        factory = ast.parse("def factory(_branch, _transformer): return transformed")
        assert isinstance(factory.body[0], ast.FunctionDef)
        factory.body[0].body[:0] = ast.parse(text).body
        scope: dict[str, Any] = {}
        exec(
            compile(factory, "<transformed>", "exec", __future__.annotations.compiler_flag),
            self._module,
            scope,
        )
        built: Transformed = scope["factory"](branch_distance, self)
        return built

    def call(self, target: Any, want: bool, /, *args: Any, **named: Any) -> int:
        function = target.__func__ if type(target) is MethodType else target
        transformed = self._transformed(function, want) if type(function) is FunctionType else None
        if transformed is None:
            return branch_distance.truth(target(*args, **named), want)
        if function is target:
            return transformed(*args, **named)
        return transformed(target.__self__, *args, **named)

    def attribute(self, owner: Any, name: str, want: bool) -> int:
        found = getattr(type(owner), name, None)
        if isinstance(found, property):
            return self.call(found.fget, want, owner)
        return branch_distance.truth(getattr(owner, name), want)

    def _transformed(self, function: FunctionType, want: bool) -> Transformed | None:
        code = function.__code__
        if (code, want) not in self._built:
            node = self._definitions.get((code.co_name, code.co_firstlineno))
            usable = function.__globals__ is self._module and not function.__closure__
            self._built[code, want] = self.build(node, want) if node and usable else None
        return self._built[code, want]


class WinChecks:
    """Those of one running game. Measuring runs game code, so restore the game after."""

    def __init__(self, game: ARCBaseGame, source: SyntaxTree, checks: Sequence[Check]) -> None:
        self._transformer = Transformer(source, globals_of(game))
        self._file = Path(globals_of(game)["__file__"]).name
        self._checks = [
            (self._transformer.build(check.function), owner)
            for check in checks
            if (owner := instance_of(game, check.owner)) is not None
        ]

    def __bool__(self) -> bool:
        return bool(self._checks)

    def measure(self) -> Measurement:
        self._transformer.notes.clear()
        cost = sum([transformed(owner) for transformed, owner in self._checks])
        turns, unmet = dict[int, int](), []
        for number, found in self._transformer.notes:
            turn = turns[number] = turns.get(number, 0) + 1
            if found:
                part = _part(self._file, self._transformer.conditions[number], turn)
                unmet.append((part, found % branch_distance.CONDITION))
        return Measurement(cost, tuple(unmet[:MOST_PARTS]))


@functools.cache
def _part(file: str, condition: tuple[str, int], turn: int) -> int:
    text, line = condition
    return variable(f"{text} ({file}, line {line}, item {turn})")
