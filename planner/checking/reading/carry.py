"""Finds what can outlast a level: whatever play may change and `on_set_level` does not set anew."""

import ast
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np
from arcengine import ARCBaseGame

from planner.checking.reading.code import Code, is_own, name_of, root_of
from planner.checking.reading.display import ENGINE_FIELDS, Display
from planner.worlds.simulator.traits import module_of

FIXED = (int, float, str, bytes, range, type(None), Enum, Fraction, np.generic)
CODE = (type, FunctionType, BuiltinFunctionType, ModuleType)
CONTAINERS = (list, tuple, set, frozenset, deque)
LASTING_FIELDS = frozenset({"_available_actions", "_camera", "camera", "_placeable_sprite"})
LEVEL_LISTS = ("_levels", "_clean_levels")
LEVEL_JUMPS = ("set_level", "set_level_by_name", "full_reset")
ANSWERS = frozenset({"clone", "display_to_grid", "count", "index", "len", "isinstance"})
"""Calls that change nothing, and give away no part of what they are asked about."""
VIEWS = frozenset(
    {"items", "keys", "values", "copy", "list", "tuple", "set", "frozenset", "dict", "sorted"}
    | {"enumerate", "zip", "reversed", "sum", "min", "max", "any", "all"}
)


def namespaces(game: ARCBaseGame) -> list[dict[str, Any]]:
    """The globals of the game and of its siblings."""
    module = module_of(game)
    return [module, *module.get("__siblings__", ())]


def is_fixed(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(is_fixed, value))
    return isinstance(value, FIXED + CODE) or type(value).__module__ in ("typing", "__future__")


def held_by(function: FunctionType) -> list[Any]:
    """What a function keeps between calls."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    closure = [cell for name, cell in cells if name != "__class__"]
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    return [*closure, *defaults, *vars(function).values()]


class Carry:
    def __init__(self, code: Code, display: Display, game: ARCBaseGame) -> None:
        self._code, self._display, self._game = code, display, game
        self._aliasing: set[ast.AST] = set()
        self.other_levels = any(map(code.played, LEVEL_JUMPS)) or any(
            self._may_change(code.played(name), getattr(game, name)) for name in LEVEL_LISTS
        )
        """Whether play can touch a level other than the current one."""
        self.globals = [
            (index, name)
            for index, scope in enumerate(namespaces(game))
            for name in sorted({*scope, *code.rebound})
            if not name.startswith("__") and self._global_matters(name, scope.get(name))
        ]
        """Those that may hold state, by the index of their namespace."""
        lasting = [*self._attributes(), *self._globals(), *self._stores_on_code()]
        self.names = tuple(dict.fromkeys(lasting + ["other levels"] * self.other_levels))

    def _global_matters(self, name: str, value: object) -> bool:
        code = self._code
        uses: list[ast.expr] = [*filter(code.in_play, code.names.get(name, ()))]
        uses += code.played(name) if code.files[1:] else []
        renamed = any(alias.asname and alias.name == name for alias in code.all(ast.alias))
        is_code = bool(uses or renamed) and isinstance(value, CODE)
        return is_code or name in code.rebound or self._may_change(uses, value)

    def _attributes(self) -> Iterator[str]:
        code, display, game = self._code, self._display, self._game
        own = [n for n in code.all(ast.Attribute) if code.owner(n) in code.game_classes]
        names = {*vars(game), *(node.attr for node in own if is_own(node))} - ENGINE_FIELDS
        names -= {*code.functions, *dir(ARCBaseGame), *display.overlays.holders, *self._renewed()}
        for name in sorted(names | LASTING_FIELDS):
            uses, value = filter(code.in_play, display.mentions(name)), getattr(game, name, None)
            unread = name not in LASTING_FIELDS and is_fixed(value) and display.is_unread(name)
            if not unread and self._may_change(uses, value):
                yield name

    def _globals(self) -> Iterator[str]:
        scopes = namespaces(self._game)
        values = [(name, scopes[index].get(name)) for index, name in self.globals]
        yield from (n for n, v in values if n in self._code.rebound or not isinstance(v, CODE))
        for _, value in [*values, ("", type(self._game))]:
            classes = value.__mro__ if isinstance(value, type) else ()
            ours = [cls for cls in classes if cls.__name__ in self._code.classes]
            for name, member in [("", value), *(m for cls in ours for m in vars(cls).items())]:
                member = getattr(member, "__func__", member)
                if isinstance(member, FunctionType):
                    if member.__name__ in self._code.functions and not is_fixed(
                        (*held_by(member),)
                    ):
                        yield member.__name__
                elif (
                    name and not name.startswith(("__", "_abc")) and not hasattr(member, "__get__")
                ):
                    loads = filter(self._code.is_read, self._code.played(name))
                    if not is_fixed(member) and self._may_change(loads, member):
                        yield name

    def _stores_on_code(self) -> Iterator[str]:
        """Attributes that play sets on a class, a function or a module."""
        code = self._code
        scopes = {name for scope in namespaces(self._game) for name in scope}
        scopes |= {"cls", *(alias.asname or alias.name for alias in code.all(ast.alias))}
        for node in code.all(ast.Attribute):
            if not isinstance(node.ctx, ast.Load) and code.in_play(node):
                text = ast.unparse(node)
                if name_of(root_of(node)) in scopes or "__class__" in text or "type(" in text:
                    yield node.attr

    def _renewed(self) -> set[str]:
        """The attributes that `on_set_level` always assigns before it reads them."""
        assigned: set[str] = set()
        stale: set[str] = set()
        pending = deque(self._body("on_set_level"))
        expanded = {"on_set_level"}
        while pending:
            match statement := pending.popleft():
                case ast.Expr(ast.Call(f, [], [])) if is_own(f) and name_of(f) not in expanded:
                    body = self._body(name_of(f))
                    if body and not any(map(_returns, body)):
                        expanded.add(name_of(f))
                        pending.extendleft(reversed(body))
                        continue
            stale |= self._reads(statement) - assigned
            if _returns(statement):
                break
            assigned |= _always_assigned(statement) - stale
        return assigned

    def _body(self, method: str) -> list[ast.stmt]:
        found = self._code.functions.get(method, [])
        return found[0].body if len(found) == 1 else []

    def _reads(self, statement: ast.stmt) -> set[str]:
        nodes = list(ast.walk(statement))
        nodes += self._code.reach(map(name_of, nodes))
        return {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute)
            and self._code.is_read(node)
            and not (self._display.overlays.contain(node) or self._display.only_shown(node))
        }

    def _may_change(self, uses: Iterable[ast.expr], value: object) -> bool:
        return any(self._escapes(use, [value]) for use in uses)

    def _escapes(self, node: ast.AST, values: list[Any]) -> bool:
        """Whether this use of one of `values` could change it, now or through another name."""
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return True
        values = [value for value in values if not is_fixed(value)]
        if not values or self._display.overlays.contain(node):
            return False
        parent, above, *_ = *self._code.ancestors(node), node
        parts = [part for value in values for part in _parts(value)]
        called = name_of(parent) if getattr(above, "func", None) is parent else ""
        if isinstance(parent, ast.Call) and isinstance(parent.func, ast.Name):
            called = parent.func.id
        if called and called not in self._code.functions:
            if called == "get":
                return self._escapes(above, parts)
            return called not in ANSWERS and not (called in VIEWS and is_fixed((*parts,)))
        match parent:
            case ast.Subscript(slice=ast.Slice()) | ast.For() | ast.comprehension():
                return not is_fixed((*parts,)) or isinstance(getattr(parent, "ctx", 0), ast.Store)
            case ast.Subscript():
                return self._escapes(parent, parts)
            case ast.Attribute(attr=name) if not called:
                return self._escapes(parent, [getattr(value, name, value) for value in values])
            case ast.Assign([ast.Name(name)]) if parent not in self._aliasing:
                return self._alias_escapes(parent, name, values)
        return not isinstance(parent, ast.Compare | ast.If)

    def _alias_escapes(self, binding: ast.AST, name: str, values: list[Any]) -> bool:
        reads = self._code.reads_of(name, self._code.function(binding))
        self._aliasing.add(binding)
        escapes = reads is None or any(self._escapes(read, values) for read in reads)
        self._aliasing.remove(binding)
        return escapes


def _parts(value: Any) -> list[Any]:
    """What indexing or iterating can give. Part of an array is still the array."""
    if isinstance(value, dict):
        return [*value, *value.values()] if type(value) is dict else [value]
    return list(value) if isinstance(value, CONTAINERS) else [value]


def _returns(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Return) for node in ast.walk(statement))


def _always_assigned(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Assign(targets):
            flat = [t for target in targets for t in getattr(target, "elts", [target])]
            return {name_of(target) for target in flat if is_own(target)}
        case ast.AnnAssign(target, value=ast.expr()) if is_own(target):
            return {name_of(target)}
        case ast.If(_, body, orelse):
            arms = [set[str]().union(*map(_always_assigned, arm)) for arm in (body, orelse)]
            return arms[0] & arms[1]
    return set()
