"""Runs the twins of a game's win checks."""

import __future__

import ast
import functools
from collections.abc import Callable, Hashable, Sequence
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

from arcengine import ARCBaseGame

from planner.insight import gaps
from planner.insight.guards import Check
from planner.insight.slices import Source
from planner.insight.state import globals_of, instance_of
from planner.insight.twin import RESULT, rewrite
from planner.variables import variable

type Twin = Callable[..., int]

MOST_LAPS = 5000
"""A `while` loop may rely on the very return that its twin steps over."""
MOST_PARTS = 64


class Verdict(NamedTuple):
    cost: int
    """Packed as in `gaps`."""
    unmet: tuple[tuple[int, int], ...]
    """Each condition that does not hold, as a variable, with its gap."""


class Tally:
    """What one call of a twin has found wanting, by flag."""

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
            self.owed[key] = self.owed.get(key, 0) + cost + gaps.PART
        return cost

    def miss(self, key: Hashable, cost: int) -> int:
        if cost and cost <= self.missed.get(key, cost):
            self.missed[key] = cost
        return cost

    def flag(self, key: Hashable, value: Any, want: bool) -> int:
        plain = gaps.truth(value, want)
        return plain and (self.owed.get(key) or self.missed.get(key) or plain)

    def skip(self, cost: int) -> None:
        self.skipped += cost % gaps.CONDITION

    def lap(self) -> None:
        self.laps += 1
        if self.laps > MOST_LAPS:
            raise TimeoutError

    def result(self, cost: int) -> int:
        total = self.owed.get(RESULT, 0) + min(cost, self.missed.get(RESULT, cost))
        return total and total + self.skipped

    def give_up(self, rest: int) -> int:
        unfinished = gaps.unpack(rest)[2] * 4 * (gaps.PART + gaps.UNMET)
        return self.owed.get(RESULT, 0) + self.missed.get(RESULT, gaps.UNMET) + unfinished

    def fall_through(self, want: bool) -> int:
        return self.give_up(0) if want else self.result(0)


class Twins:
    """The twins of one running game's functions, each built when it is first called."""

    tally = Tally

    def __init__(self, source: Source, module: dict[str, Any]) -> None:
        self._names = source.function_names
        self._module = module
        self._definitions = {
            (node.name, min([node.lineno, *(part.lineno for part in node.decorator_list)])): node
            for node in source.functions
        }
        self._built: dict[tuple[CodeType, bool], Twin | None] = {}
        self.notes: list[tuple[int, int]] = []
        """The line and the cost of each elementary condition, in the order of their testing."""

    def note(self, line: int, cost: int) -> int:
        self.notes.append((line, cost))
        return cost

    def build(self, function: ast.FunctionDef, want: bool = True) -> Twin:
        # A factory gives the twin its helpers without adding to the game's globals.
        twin = ast.unparse(ast.fix_missing_locations(rewrite(function, want, self._names)))
        factory = ast.parse("def factory(_gaps, _twins): return twin")
        assert isinstance(factory.body[0], ast.FunctionDef)
        factory.body[0].body[:0] = ast.parse(twin).body
        scope: dict[str, Any] = {}
        exec(
            compile(factory, "<twin>", "exec", __future__.annotations.compiler_flag),
            self._module,
            scope,
        )
        built: Twin = scope["factory"](gaps, self)
        return built

    def call(self, target: Any, want: bool, /, *args: Any, **named: Any) -> int:
        function = target.__func__ if type(target) is MethodType else target
        twin = self._twin(function, want) if type(function) is FunctionType else None
        if twin is None:
            return gaps.truth(target(*args, **named), want)
        if function is target:
            return twin(*args, **named)
        return twin(target.__self__, *args, **named)

    def attribute(self, owner: Any, name: str, want: bool) -> int:
        found = getattr(type(owner), name, None)
        if isinstance(found, property):
            return self.call(found.fget, want, owner)
        return gaps.truth(getattr(owner, name), want)

    def _twin(self, function: FunctionType, want: bool) -> Twin | None:
        code = function.__code__
        if (code, want) not in self._built:
            node = self._definitions.get((code.co_name, code.co_firstlineno))
            usable = function.__globals__ is self._module and not function.__closure__
            self._built[code, want] = self.build(node, want) if node and usable else None
        return self._built[code, want]


class WinChecks:
    """Those of one running game. Measuring runs game code, so restore the game after."""

    def __init__(self, game: ARCBaseGame, source: Source, checks: Sequence[Check]) -> None:
        self._twins = Twins(source, globals_of(game))
        self._checks = [
            (self._twins.build(check.function), owner)
            for check in checks
            if (owner := instance_of(game, check.owner)) is not None
        ]

    def __bool__(self) -> bool:
        return bool(self._checks)

    def measure(self) -> Verdict:
        self._twins.notes.clear()
        cost = sum([twin(owner) for twin, owner in self._checks])
        turns, unmet = dict[int, int](), []
        for line, found in self._twins.notes:
            turn = turns[line] = turns.get(line, 0) + 1
            if found:
                unmet.append((_part(line, turn), found % gaps.CONDITION))
        return Verdict(cost, tuple(unmet[:MOST_PARTS]))


@functools.cache
def _part(line: int, turn: int) -> int:
    return variable(f"win check, line {line}, item {turn}")
