"""A game's win checks in their transformed form, as more source files of the game."""

import ast
import builtins
import functools
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

from arcengine import ARCBaseGame

from planner.compiler.build import Source
from planner.engine.insight import branch_distance
from planner.engine.insight.checks import Bound, Transformed, Transformer, Want
from planner.engine.insight.conditions import Names
from planner.engine.insight.guards import Check, find_checks
from planner.engine.insight.objects import instance_of
from planner.engine.insight.slices import SyntaxTree
from planner.engine.insight.subgoals import find_tallies
from planner.engine.insight.transformation import rewrite
from planner.worlds.catalog.files import own_files
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.traits import modules_of

LONGEST_CONDITION = 160
"""The characters of a condition that go into the name of its part."""

FACTORY = """\
def factory{number}(_branch, _transformer):
{body}
    return transformed
"""
"""A factory gives a function its helpers without adding to the game's globals."""


class WinChecks:
    """They, and all of the game's functions that they call, are transformed ahead of time."""

    def __init__(self, game: Game, wanted: bool = True) -> None:
        self._files = own_files(game)
        texts = [game.read(), *(path.read_bytes() for path in self._files[1:])]
        self._source = SyntaxTree(*map(ast.parse, texts))
        self.found = find_checks(self._source)
        self._checks = self.found if wanted else []
        self._tallies = find_tallies(self._source) if self._checks else {}
        self._conditions: dict[tuple[str, int, int], int] = {}
        """What should hold, as source text, and its file and line."""
        self._factories: list[tuple[int, str]] = []
        """Each with the file whose globals it needs."""
        self._roots = {
            check: self._add(check.function, check.method, True) for check in self._checks
        }
        gates = {gate: None for check in self._checks for gate in check.gates}
        self._roots |= {gate: self._add(gate.function, gate.method, True) for gate in gates}
        self._called: dict[tuple[str, str, int, Want], int] = {}
        self._add_callees()
        self.transformed = {file: self._module(file) for file, _ in self._factories}

    @property
    def has_subgoals(self) -> bool:
        return any(check in self._roots for _, checks in self._tallies.values() for check in checks)

    def name(self, number: int, turn: int) -> str:
        text, file, line = list(self._conditions)[number]
        return f"{text} ({self._files[file].name}, line {line}, item {turn})"

    def bind(
        self, game: ARCBaseGame, with_subgoals: bool = False
    ) -> tuple[Transformer, list[Bound]]:
        """For one running game."""
        modules = {module["__file__"]: module for module in modules_of(game)}
        transformer, scope = Transformer(), dict[str, Any]()
        for file, source in self.transformed.items():
            if module := modules.get(str(self._files[file])):
                exec(_compiled(source.text, source.filename), module, scope)

        def build(number: int) -> Transformed:
            made: Transformed = scope[f"factory{number}"](branch_distance, transformer)
            return made

        def bound(check: Check) -> list[Bound]:
            owner, gates = (
                instance_of(game, check.owner),
                [b for g in check.gates for b in bound(g)],
            )
            is_there = owner is not None and f"factory{self._roots[check]}" in scope
            return [(build(self._roots[check]), owner, gates)] if is_there else []

        for function in (f for module in modules.values() for f in _functions(module, transformer)):
            code = function.__code__
            for want, functions in transformer.functions.items():
                with suppress(KeyError, NameError):  # A default may name a class's variable.
                    key = code.co_filename, code.co_name, code.co_firstlineno, want
                    functions[function] = build(self._called[key])
        for name, (_, checks) in self._tallies.items() if with_subgoals else ():
            transformer.subgoals[name] = [b for c in checks if c in self._roots for b in bound(c)]
        return transformer, [each for check in self._checks for each in bound(check)]

    def _module(self, file: int) -> Source:
        hidden = sorted(set(vars(builtins)) & self._source.function_names)
        head = ["from __future__ import annotations", *(f"{name} = None" for name in hidden)]
        text = "\n".join([*head, *(factory for at, factory in self._factories if at == file)])
        return Source(f"<win checks {file}>", text.encode(), is_own=False)

    def _add(self, function: ast.FunctionDef, origin: ast.FunctionDef, want: Want) -> int:
        file = self._source.file_of(origin)
        number = functools.partial(self._number, file)
        names = Names(
            self._source.function_names,
            {name: tally.grows for name, tally in self._tallies.items()},
        )
        rewritten = rewrite(function, want, names, number)
        body = textwrap.indent(ast.unparse(ast.fix_missing_locations(rewritten)), "    ")
        self._factories.append((file, FACTORY.format(number=len(self._factories), body=body)))
        return len(self._factories) - 1

    def _add_callees(self) -> None:
        for _, factory in self._factories:
            for name in re.findall(r"_transformer\.advance\('(\w+)'", factory):
                for check in (
                    each for each in self._tallies[name].checks if each not in self._roots
                ):
                    self._roots[check] = self._add(check.function, check.method, True)
            for name, want in _requests(factory):
                for node in self._source.functions.get(name, ()):
                    line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                    key = str(self._files[self._source.file_of(node)]), name, line, want
                    is_free = not any(isinstance(part, ast.Nonlocal) for part in ast.walk(node))
                    if key not in self._called and is_free:
                        self._called[key] = self._add(node, node, want)

    def _number(self, file: int, node: ast.expr, want: bool) -> int:
        text = textwrap.shorten(ast.unparse(node), LONGEST_CONDITION, placeholder=" ...")
        condition = text if want else f"not ({text})", file, node.lineno
        return self._conditions.setdefault(condition, len(self._conditions))


@functools.lru_cache(maxsize=16)
def _compiled(text: bytes, filename: str) -> CodeType:
    return compile(text, filename, "exec", dont_inherit=True)


def _requests(text: str) -> Iterator[tuple[str, Want]]:
    """The names that transformed code asks the transformer for, each with the wanted answer."""
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Call(
                ast.Attribute(ast.Name("_transformer"), "call" | "shortfall"),
                [
                    ast.Name(name) | ast.Attribute(attr=name),
                    ast.Constant(bool(want) | str(want)),
                    *_,
                ],
            ) | ast.Call(
                ast.Attribute(ast.Name("_transformer"), "attribute"),
                [_, ast.Constant(str(name)), ast.Constant(bool(want))],
            ):
                yield name, want


def _functions(module: dict[str, Any], transformer: Transformer) -> Iterator[FunctionType]:
    """The game's functions that have no closure. Its properties are noted on the way."""
    members = list(module.values())
    for cls in [item for item in members if isinstance(item, type)]:
        for base in reversed(cls.__mro__) if cls.__module__ == module["__name__"] else ():
            for name, member in vars(base).items():
                transformer.properties.pop((cls, name), None)
                if isinstance(member, property):
                    member = transformer.properties[cls, name] = member.fget
                members.append(getattr(member, "__func__", member))
    for item in members:
        if isinstance(item, FunctionType) and item.__globals__ is module and not item.__closure__:
            yield item
