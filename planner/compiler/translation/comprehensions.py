"""Comprehensions as loops in the function around them, with their variables renamed."""

import ast
from collections.abc import Callable

from planner.compiler.translation.nodes import Block, Leave, expression, make, statements

type Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
type Namer = Callable[[str], str]
"""Gives a new variable that stands for a name."""


def as_block(node: Comprehension, new_name: Namer) -> Block:
    """A generator expression is taken for a list comprehension."""
    made, fresh = new_name("made"), rename_targets(node, new_name)
    if isinstance(node, ast.DictComp):
        start = "R = {}"
        add = statements("c.dict_set(R, K, V)", R=made, K=node.key, V=node.value)
    elif isinstance(node, ast.SetComp):
        start, add = "R = c.new_set()", statements("c.set_add(R, X)", R=made, X=node.elt)
    else:
        start, add = "R = []", statements("c.list_append(R, X)", R=made, X=node.elt)
    body = [*statements(start, R=made), *loops(node, add)]
    return make(Block, body, ast.Name(made, ast.Load()), fresh)


def as_search(name: str, node: ast.GeneratorExp, rest: list[ast.expr], new_name: Namer) -> Block:
    """`any`, `all` or `next` of a generator expression, which stop at the first that decides."""
    found, fresh = new_name("found"), rename_targets(node, new_name)
    leave: list[ast.stmt] = [Leave()]
    inner, end = {
        "any": ("if X:\n R = True\n LEAVE", "R = False"),
        "all": ("if not X:\n R = False\n LEAVE", "R = True"),
        "next": ("R = X\nLEAVE", "pass" if rest else "raise builtins.StopIteration"),
    }[name]
    body = [
        *[line for default in rest for line in statements("R = X", R=found, X=default)],
        *loops(node, statements(inner, R=found, X=node.elt, LEAVE=leave)),
        *statements(end, R=found),
    ]
    return make(Block, body, expression("R", R=found), fresh)


def loops(node: Comprehension, body: list[ast.stmt]) -> list[ast.stmt]:
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = [ast.If(test, body, [])]
        body = [ast.For(clause.target, clause.iter, body, [], None)]
    return body


def rename_targets(node: Comprehension, new_name: Namer) -> list[str]:
    """The first iterable belongs to the scope outside, so it keeps its names."""
    targets = [part for clause in node.generators for part in ast.walk(clause.target)]
    stored = [n.id for n in targets if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    names = {name: new_name(name) for name in dict.fromkeys(stored)}
    outside = set(ast.walk(node.generators[0].iter))
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and part not in outside:
            part.id = names.get(part.id, part.id)
        elif isinstance(part, ast.arg) and part not in outside:
            part.arg = names.get(part.arg, part.arg)
    return list(names.values())
