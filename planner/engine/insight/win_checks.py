"""A game's win checks in their transformed form, as one more source file of the game."""

import ast
import builtins
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from arcengine import ARCBaseGame

from planner.compiler.build import Source
from planner.engine.insight import branch_distance
from planner.engine.insight.checks import Transformed, Transformer
from planner.engine.insight.guards import find_checks
from planner.engine.insight.slices import SyntaxTree
from planner.engine.insight.slots import instance_of
from planner.engine.insight.transformation import rewrite
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.traits import module_of

FILENAME = "<win checks>"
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
        self.source, self._file = SyntaxTree(ast.parse(game.read())), game.source.name
        self.found = find_checks(self.source)
        self._checks = self.found if wanted else []
        self._conditions: dict[tuple[str, int], int] = {}
        """What should hold, as source text, and its line."""
        self._factories: list[str] = []
        self._roots = [self._add(check.function, True) for check in self._checks]
        self._called: dict[tuple[str, int, bool], int] = {}
        self._add_callees()
        hidden = sorted(set(vars(builtins)) & self.source.function_names)
        head = ["from __future__ import annotations", *(f"{name} = None" for name in hidden)]
        text = "\n".join([*head, *self._factories])
        self.transformed = Source(FILENAME, text.encode(), is_own=False)
        self._code = compile(text, FILENAME, "exec", dont_inherit=True)

    def name(self, number: int, turn: int) -> str:
        text, line = list(self._conditions)[number]
        return f"{text} ({self._file}, line {line}, item {turn})"

    def bind(self, game: ARCBaseGame) -> tuple[Transformer, list[tuple[Transformed, object]]]:
        """For one running game: each check, with the object that it is a method of."""
        module, transformer, scope = module_of(game), Transformer(), dict[str, Any]()
        exec(self._code, module, scope)

        def build(number: int) -> Transformed:
            made: Transformed = scope[f"factory{number}"](branch_distance, transformer)
            return made

        for function in _functions(module, transformer):
            code = function.__code__
            for want in False, True:
                with suppress(KeyError, NameError):  # A default may name a class's variable.
                    number = self._called[code.co_name, code.co_firstlineno, want]
                    transformer.functions[want][function] = build(number)
        owners = [instance_of(game, check.owner) for check in self._checks]
        pairs = zip(self._roots, owners, strict=True)
        return transformer, [(build(number), owner) for number, owner in pairs if owner is not None]

    def _add(self, function: ast.FunctionDef, want: bool) -> int:
        rewritten = rewrite(function, want, self.source.function_names, self._number)
        body = textwrap.indent(ast.unparse(ast.fix_missing_locations(rewritten)), "    ")
        self._factories.append(FACTORY.format(number=len(self._factories), body=body))
        return len(self._factories) - 1

    def _add_callees(self) -> None:
        for factory in self._factories:
            for name, want in _requests(factory):
                for node in [each for each in self.source.functions if each.name == name]:
                    key = (
                        name,
                        min([node.lineno, *(each.lineno for each in node.decorator_list)]),
                        want,
                    )
                    is_free = not any(isinstance(part, ast.Nonlocal) for part in ast.walk(node))
                    if key not in self._called and is_free:
                        self._called[key] = self._add(node, want)

    def _number(self, node: ast.expr, want: bool) -> int:
        text = textwrap.shorten(ast.unparse(node), LONGEST_CONDITION, placeholder=" ...")
        condition = text if want else f"not ({text})", node.lineno
        return self._conditions.setdefault(condition, len(self._conditions))


def _requests(text: str) -> Iterator[tuple[str, bool]]:
    """The names that transformed code asks the transformer for, each with the wanted answer."""
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Call(
                ast.Attribute(ast.Name("_transformer")),
                [ast.Name(name) | ast.Attribute(attr=name), ast.Constant(bool(want)), *_]
                | [_, ast.Constant(str(name)), ast.Constant(bool(want))],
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
