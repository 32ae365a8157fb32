"""One Python file as one C file, with a manifest of what linking it needs."""

import ast
import re
from dataclasses import dataclass

from planner.compiler.layout import LINE_BITS, MOST_PARAMETERS
from planner.compiler.translation.lowering import Lowering, bound_names
from planner.compiler.translation.nodes import original_name
from planner.compiler.translation.scopes import Scope, parameter_names, resolve
from planner.compiler.translation.statements import Statements
from planner.compiler.translation.writer import Tables, Writer, identifier

DEFINES_A_FUNCTION = re.compile(rb"\b(def|lambda)\b")

FILE = """\
#include "runtime.h"

enum {{ NAMES = {names} }};
static Value constants[{constants}];
static Cell *globals[{globals}];
static Lookup sites[MOST_CLASSES * NAMES];
static Code codes[{count}];
static bool branches[{branches}];

{functions}
static Code codes[{count}] = {{
{codes}}};

EXPORT const Unit unit_{digest} = {{constants, globals, codes, branches, {branches}}};
"""


@dataclass
class Entry:
    """One function of a file."""

    name: str
    line: int
    span: list[int]
    constant: str
    """Its parameters and its result, if it only returns a constant. That leaves no span."""
    free: list[str]
    """Its free variables, in the order of its cells."""
    stores: list[str]
    """The attributes that it sets on `self`."""


@dataclass
class Manifest:
    constants: list[str]
    globals: list[str]
    attributes: list[str]
    assumed: list[str]
    """The names that must still mean the built-in functions."""
    entries: list[Entry]


def file_mark(digest: str) -> int:
    return (int(digest, 16) % 2047 + 1) << LINE_BITS


def translate(
    source: bytes, digest: str, is_library: bool, reports_lines: bool
) -> tuple[str, Manifest]:
    lowering = _lower(source, is_library)
    scopes, tables = resolve(lowering.functions), Tables()
    mark = file_mark(digest) if reports_lines else None
    functions = [_function(scope, scopes, tables, mark) for scope in scopes]
    codes = [_code(scope, tables, is_library) for scope in scopes]
    text = FILE.format(
        names=len(tables.attributes) or 1,
        constants=len(tables.constants) or 1,
        globals=len(tables.globals) or 1,
        branches=tables.branches or 1,
        count=len(codes) or 1,
        functions="\n".join(functions),
        codes="".join(codes),
        digest=digest,
    )
    listed = [list(table) for table in (tables.constants, tables.globals, tables.attributes)]
    return text, Manifest(
        listed[0], listed[1], listed[2], sorted(lowering.assumed), list(map(_entry, scopes))
    )


def _lower(source: bytes, is_library: bool) -> Lowering:
    """Statements that define no function are skipped: a game's sprites fill thousands of lines."""
    try:
        lines, body = source.splitlines(), ast.parse(source).body
    except (SyntaxError, ValueError):  # CPython cannot have run it either.
        lines, body = [], []
    lowering = Lowering(set(bound_names(_global_targets(body))), is_library)
    for node in body:
        if any(map(DEFINES_A_FUNCTION.search, lines[node.lineno - 1 : node.end_lineno])):
            lowering.visit(node)
    return lowering


def _global_targets(body: list[ast.stmt]) -> list[ast.AST]:
    found: list[ast.AST] = list(body)
    for node in body:
        found += getattr(node, "targets", []) + getattr(node, "names", [])
    return found


def _entry(scope: Scope) -> Entry:
    function, free = scope.function, list(map(original_name, scope.free))
    match function.body:
        case [ast.Return(ast.Constant(value))]:
            constant = repr((tuple(parameter_names(function)), value))
        case _:
            constant = ""
    return Entry(
        function.name, function.line, list(function.span), constant, free, scope.stored_attributes()
    )


def _c_name(scope: Scope) -> str:
    return f"{identifier(scope.function.name)}_at{scope.function.line}_{scope.function.index}"


def _function(scope: Scope, scopes: list[Scope], tables: Tables, mark: int | None) -> str:
    out = Writer(scope, tables)
    body = Statements(out, scopes, mark)
    body.run(scope.function.body, is_branch=mark is not None)
    name, count = _c_name(scope), len(parameter_names(scope.function))
    if count > MOST_PARAMETERS:
        raise SyntaxError(f"{scope.function.name} has over {MOST_PARAMETERS} parameters")
    if not scope.is_generator:
        return _definition(name, [*out.declarations, *out.lines, "    return NONE;"])
    resume = [
        "    Value point = arguments[0];",
        "    put(&arguments[0], INT(-1));",
        *[f"    if (point == INT({n})) goto resume{n};" for n in range(1, body.yields + 1)],
    ]
    start = f"    return new_generator(self, py_resume_{name}, {out.size}, {count}, arguments);"
    return _definition(f"resume_{name}", [*resume, *out.lines, "    return 0;"]) + _definition(
        name, [start]
    )


def _definition(name: str, lines: list[str]) -> str:
    return "\n".join(
        [f"static Value py_{name}(Function *self, Value *arguments) {{", *lines, "}\n"]
    )


def _code(scope: Scope, tables: Tables, is_library: bool) -> str:
    given = scope.function.parameters
    keywords = [original_name(parameter.arg) for parameter in [*given.args, *given.kwonlyargs]]
    names = tables.literal(repr((*[None] * len(given.posonlyargs), *keywords)))
    positional = len(given.posonlyargs) + len(given.args)
    arity = positional if positional == len(parameter_names(scope.function)) else -1
    counts = [arity, positional, positional + len(given.kwonlyargs)]
    flags = [int(bool(flag)) for flag in (given.vararg, given.kwarg, is_library)]
    return f"    {{py_{_c_name(scope)}, &{names}, {', '.join(map(str, counts + flags))}}},\n"
