"""Whether a game can read anything but its own objects. What is not known to be safe is not."""

import ast
from collections.abc import Iterator
from pathlib import Path

from planner.checking.reading.code import BY_NAME, Code, name_of

PURE_MODULES = frozenset(
    {"__future__", "abc", "arcengine", "array", "bisect", "builtins", "collections", "copy"}
    | {"dataclasses", "enum", "fractions", "functools", "heapq", "itertools", "math", "numpy"}
    | {"operator", "random", "re", "statistics", "string", "textwrap", "types", "typing"}
)
FILE_MODULES = frozenset({"csv", "json", "os", "pathlib", "sys", "tomllib"})
"""These are for loading levels, and harmless if play never touches them."""
REFLECTION = frozenset(
    {"eval", "exec", "globals", "locals", "vars", "__import__", "__builtins__", "id", "hash"}
    | {"attrgetter", "methodcaller"}
)
OUTSIDE = frozenset(
    {"open", "input", "load", "loadtxt", "genfromtxt", "fromfile", "memmap", "datetime64"}
)
PLAIN_DUNDERS = frozenset({"__init__", "__post_init__", "__name__", "__class__", "__future__"})
GENERATORS = frozenset({"Random", "RandomState", "default_rng", "Generator"})


def doubt_about(code: Code) -> str | None:
    """Why no search of this game's states is a proof, if there is a reason."""
    for what, node in [*_imports(code), *_names(code), *_attributes(code), *_unseeded(code)]:
        return f"the game {what} ({code.place(node)})"
    return None


def imported_modules(code: Code) -> list[str]:
    plain = [alias.name for node in code.all(ast.Import) for alias in node.names]
    return sorted({*plain, *(node.module or "" for node in code.all(ast.ImportFrom))})


def _imports(code: Code) -> Iterator[tuple[str, ast.stmt | ast.expr]]:
    folder = code.files[0].parent
    siblings = {Path(file.relative_to(folder).parts[0]).stem for file in code.files[1:]}
    imports: list[ast.Import | ast.ImportFrom] = [*code.all(ast.Import), *code.all(ast.ImportFrom)]
    for node in imports:
        for alias in node.names:
            origin = getattr(node, "module", None)
            path = f"{origin}.{alias.name}" if origin else alias.name
            root, bound = path.partition(".")[0], alias.asname or alias.name.partition(".")[0]
            if getattr(node, "level", 0) or root in siblings:
                continue
            if root in FILE_MODULES and alias.name != "*":
                uses = filter(code.in_play, code.names.get(bound, ()))
                yield from ((f"uses {path} in play", use) for use in uses)
            elif root not in PURE_MODULES or root == "builtins":
                yield f"imports {path}, which can read more than its state", node
            elif "random" in path.split(".") and not {bound} <= {"random", *GENERATORS}:
                yield "draws from a global random generator", node


def _names(code: Code) -> Iterator[tuple[str, ast.expr]]:
    variables = {arg.arg for arg in code.all(ast.arg)}
    variables |= {node.id for node in code.all(ast.Name) if isinstance(node.ctx, ast.Store)}
    for node in code.all(ast.Name):
        parent = code.parents[node]
        called = isinstance(parent, ast.Call) and parent.func is node
        if node.id in code.functions or (node.id in variables and not called):
            continue
        if node.id in REFLECTION or (node.id in OUTSIDE and code.in_play(node)):
            yield f"uses {node.id}()", node
        elif node.id in BY_NAME and not (called and _is_spelled_out(parent)):
            yield f"uses {node.id}() with a computed name", node
        elif node.id == "random" and name_of(parent) not in GENERATORS:
            yield "draws from a global random generator", node


def _attributes(code: Code) -> Iterator[tuple[str, ast.expr]]:
    numpy = {a.asname or a.name for a in code.all(ast.alias) if a.name == "numpy"}
    for node in code.all(ast.Attribute):
        name, from_numpy = node.attr, name_of(node.value) in numpy
        if name.startswith("__") and name.endswith("__") and name not in PLAIN_DUNDERS:
            yield f"uses {name}", node
        elif name in ("attrgetter", "methodcaller") or (from_numpy and name in OUTSIDE):
            yield f"uses {name}()", node
        elif from_numpy and name == "random" and name_of(code.parents[node]) not in GENERATORS:
            yield "draws from a global random generator", node


def _unseeded(code: Code) -> Iterator[tuple[str, ast.expr]]:
    for call in code.all(ast.Call):
        seeds = [*call.args, *(keyword.value for keyword in call.keywords)]
        if name_of(call.func) in {*GENERATORS, "seed"} and {*map(ast.unparse, seeds)} <= {"None"}:
            yield "has a random generator with no seed", call


def _is_spelled_out(call: ast.AST) -> bool:
    match call:
        case ast.Call(args=[_, ast.Constant(str()), *_]):
            return True
    return False
