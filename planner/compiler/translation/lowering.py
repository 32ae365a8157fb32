"""Rewrites a file's functions into the small core of Python that the C writer knows.

What has no exact form becomes a refusal in its place, so it costs nothing unless it runs.
"""

import ast
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from planner.compiler.translation import comprehensions, literals, patterns
from planner.compiler.translation.nodes import (
    RENAMED,
    Closure,
    Function,
    Imported,
    Inlined,
    Primitive,
    expression,
    make,
    original_name,
    refusal,
    statements,
)

PRIMITIVES = {
    ("len", 1): "length_value",
    ("isinstance", 2): "is_instance",
    ("abs", 1): "absolute",
    ("int", 1): "to_int",
    ("float", 1): "to_float",
    ("min", 2): "lesser",
    ("max", 2): "greater",
    ("list", 1): "list_from",
    ("tuple", 1): "tuple_from",
    ("set", 1): "set_from",
    ("type", 1): "type_of_known",
    ("getattr", 2): "get_named",
    ("getattr", 3): "get_or",
}
"""The built-in functions that the runtime has, by their name and their count of arguments."""
LOOP_HEADS = {"range": (1, 2, 3), "enumerate": (1,), "zip": (2, 3, 4)}
EXHAUSTING = frozenset({"list", "tuple", "set", "frozenset", "sorted", "sum", "min", "max"})
"""These read all of a generator before anything else can happen."""
CONVERSIONS = {-1: "X", 115: "builtins.str(X)", 114: "builtins.repr(X)", 97: "builtins.ascii(X)"}

WITH = """\
MANAGER = X
ENTERED = MANAGER.__enter__()
PENDING = True
try:
    try:
        BODY
    except builtins.BaseException as error:
        PENDING = False
        if not MANAGER.__exit__(c.type_of(ERROR), ERROR, None):
            raise
finally:
    if PENDING:
        MANAGER.__exit__(None, None, None)
"""


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                yield name
            case ast.ClassDef(name) | ast.MatchAs(name=str(name)) | ast.alias(asname=str(name)):
                yield name
            case ast.alias(name):
                yield name.partition(".")[0]


class Lowering(ast.NodeTransformer):
    """`shadowed` has the file's global names. Only the library may call primitives."""

    def __init__(self, shadowed: set[str], is_library: bool) -> None:
        self.functions: list[Function] = []
        self.assumed: set[str] = set()
        """The names that were taken for built-in functions."""
        self._shadowed, self._is_library = shadowed, is_library
        self._function: Function | None = None
        self._class = ""
        self._numbers = itertools.count()

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr) and (literal := literals.as_literal(node)):
            return literal
        lowered = super().visit(node)
        if isinstance(node, ast.stmt) and hasattr(node, "lineno"):
            for each in lowered[:1] if isinstance(lowered, list) else [lowered]:
                each.lineno = node.lineno
        return lowered

    def _all(self, body: list[ast.stmt]) -> list[ast.stmt]:
        module = ast.Module(body, [])
        self.generic_visit(module)
        return module.body

    def _new_name(self, name: str) -> str:
        return f"{self._mangled(original_name(name))}{RENAMED}{next(self._numbers)}"

    def _mangled(self, name: str) -> str:
        is_private = name.startswith("__") and not name.endswith("__") and RENAMED not in name
        return f"_{self._class}{name}" if is_private and self._class else name

    def _builtin(self, node: ast.expr) -> str:
        """The name of the built-in function that `node` calls with plain arguments, if any."""
        match node:
            case ast.Call(ast.Name(name), args, []) if name not in self._shadowed:
                return "" if any(isinstance(arg, ast.Starred) for arg in args) else name
        return ""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Name(self._mangled(node.id), node.ctx)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        name = self._mangled(node.attr)
        if self._builtin(node.value) == "super" and isinstance(node.ctx, ast.Load):
            assert isinstance(node.value, ast.Call)
            if given := node.value.args or self._implicit_super():
                args = [*map(self.visit, given), ast.Constant(name)]
                return make(Primitive, "get_inherited", args)
        return ast.Attribute(self.visit(node.value), name, node.ctx)

    def _implicit_super(self) -> list[ast.expr]:
        signature = self._function.parameters if self._function else None
        first = [*signature.posonlyargs, *signature.args][:1] if signature else []
        return [ast.Name(name, ast.Load()) for arg in first for name in ("__class__", arg.arg)]

    def visit_Call(self, node: ast.Call) -> Any:
        name = self._builtin(node)
        match node:
            case ast.Call(ast.Attribute(ast.Name("c"), primitive), args) if self._is_library:
                return make(Primitive, primitive, list(map(self.visit, args)))
            case ast.Call(_, [ast.GeneratorExp() as items, *rest]) if name in (
                "any",
                "all",
                "next",
            ):
                self.assumed.add(name)
                return self.visit(comprehensions.as_search(name, items, rest, self._new_name))
            case ast.Call(_, [ast.GeneratorExp() as items]) if name in EXHAUSTING:
                self.assumed.add(name)
                node.args[0] = comprehensions.as_block(items, self._new_name)
            case ast.Call(ast.Name("cast") as cast, [ast.Subscript() as hint, _], []):
                # Making the type would take a call to CPython, and nothing reads it.
                node.args[0] = expression("None if F is builtins.cast else H", F=cast, H=hint)
            case ast.Call(_, [value, ast.Tuple() | ast.BinOp() as wanted]) if name == "isinstance":
                self.assumed.add(name)
                return self.visit(patterns.instance_of_any(value, wanted, self._new_name))
        if primitive_name := PRIMITIVES.get((name, len(node.args))):
            self.assumed.add(name)
            return make(Primitive, primitive_name, list(map(self.visit, node.args)))
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = literals.as_read_only(node.comparators[-1], is_loop=False)
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        return make(Primitive, "string_concatenate", list(map(self.visit, node.values)))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        template = f"builtins.format({CONVERSIONS[node.conversion]}, SPEC)"
        spec = node.format_spec or ast.Constant("")
        return self.visit(expression(template, X=node.value, SPEC=spec))

    def visit_ListComp(self, node: comprehensions.Comprehension) -> Any:
        return self.visit(comprehensions.as_block(node, self._new_name))

    visit_SetComp = visit_DictComp = visit_ListComp

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            return refusal(":= in a generator expression")
        source, first = self._new_name("source"), node.generators[0]
        iterator = self.visit(expression("c.new_iterator(X)", X=first.iter))
        first.iter = ast.Name(source, ast.Load())
        body = comprehensions.loops(node, [ast.Expr(ast.Yield(node.elt))])
        parameters = ast.arguments([], [ast.arg(source)], None, [], [], None, [])
        return ast.Call(self._closure("<genexpr>", 0, parameters, body), [iterator], [])

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        body = ast.copy_location(ast.Return(node.body), node.body)
        return self._closure("<lambda>", getattr(node, "lineno", 0), node.args, [body])

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
        made: ast.expr = self._closure(node.name, line, node.args, node.body)
        for decorator in reversed(node.decorator_list):
            made = ast.Call(self.visit(decorator), [made], [])
        return statements("N = X", N=self._mangled(node.name), X=made)

    def _closure(self, name: str, line: int, given: ast.arguments, body: list[ast.stmt]) -> Closure:
        missing = len(given.posonlyargs) + len(given.args) - len(given.defaults)
        defaults = [*[None] * missing, *given.defaults, *given.kw_defaults]
        lowered = [default and self.visit(default) for default in defaults]
        function = Function(name, line, _span(body[0]), given, self._function, len(self.functions))
        self.functions.append(function)
        for parameter in ast.walk(given):
            if isinstance(parameter, ast.arg):
                parameter.arg = self._mangled(parameter.arg)
        outer = self._function, self._shadowed
        local = bound_names(part for root in [given, *body] for part in ast.walk(root))
        self._function, self._shadowed = function, self._shadowed.union(local)
        function.body = self._all(body)
        self._function, self._shadowed = outer
        return make(Closure, function, lowered)

    def visit_ClassDef(self, node: ast.ClassDef) -> list[ast.stmt]:
        outer, self._class = self._class, node.name.lstrip("_")
        self._all(node.body)  # Its methods are compiled, for when CPython has made the class.
        self._class = outer
        return statements("N = X", N=node.name, X=refusal("a class defined during a step"))

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> list[ast.stmt]:
        return statements("N = X", N=node.name, X=refusal("async def"))

    def visit_For(self, node: ast.For) -> Any:
        node.iter = self._loop_head(literals.as_read_only(node.iter, is_loop=True))
        return self.generic_visit(node)

    def _loop_head(self, node: ast.expr) -> ast.expr:
        name = self._builtin(node)
        if not isinstance(node, ast.Call) or len(node.args) not in LOOP_HEADS.get(name, ()):
            return node
        self.assumed.add(name)
        return make(Inlined, name, node.args)

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Constant():
                return ast.Pass()
            case ast.YieldFrom(items):
                loop = statements("for I in X: yield I", I=self._new_name("item"), X=items)
                return self._all(loop)
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node:
            case ast.Assign(
                [ast.Subscript(target, ast.Name(mask))],
                ast.Subscript(ast.Name() as source, ast.Name(same)),
            ) if mask == same:
                copy = "S = SOURCE\nc.copy_masked(TARGET, S, MASK)"
                fillings = {"SOURCE": source, "TARGET": target}
                if _is_plain(target):
                    return self._all(statements(copy, S=self._new_name("s"), MASK=mask, **fillings))
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if node.value:
            return self.visit_Assign(ast.Assign([node.target], node.value))
        declares = ast.If(ast.Constant(False), [ast.Assign([node.target], ast.Constant(0))], [])
        return self.generic_visit(declares)

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        error = expression("builtins.AssertionError()")
        assert isinstance(error, ast.Call)
        error.args = [node.msg] if node.msg else []
        return self._all(statements("if not X: raise E", X=node.test, E=error))

    def visit_With(self, node: ast.With) -> list[ast.stmt]:
        body = node.body
        for item in reversed(node.items):
            names = {
                role: self._new_name("with") for role in ("MANAGER", "ENTERED", "PENDING", "ERROR")
            }
            if item.optional_vars:
                body = [*statements("T = E", T=item.optional_vars, E=names["ENTERED"]), *body]
            body = statements(WITH, X=item.context_expr, BODY=body, **names)
            body[-1].body[0].handlers[0].name = names["ERROR"]  # type: ignore[attr-defined]
        return self._all(body)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> Any:
        if node.name:
            node.name = self._mangled(node.name)
            node.body = [*node.body, ast.Delete([ast.Name(node.name, ast.Del())])]
        return self.generic_visit(node)

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        return self._all(patterns.as_ifs(node, self._new_name))

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        names = [(alias, alias.name.partition(".")[0]) for alias in node.names]
        return [
            _bind_import(alias.asname or top, f"import {alias.name if alias.asname else top} as _")
            for alias, top in names
        ]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        origin = "." * node.level + (node.module or "")
        return [
            _bind_import(alias.asname or alias.name, f"from {origin} import {alias.name} as _")
            for alias in node.names
        ]


def _bind_import(name: str, statement: str) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], make(Imported, statement))


def _is_plain(node: ast.expr) -> bool:
    """Whether it calls nothing, so that it may be evaluated out of turn."""
    return not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node))


def _span(node: ast.stmt) -> tuple[int, int, int, int]:
    place = vars(node).get
    return (
        place("lineno", 0),
        place("col_offset", 0),
        place("end_lineno", 0),
        place("end_col_offset", 0),
    )
