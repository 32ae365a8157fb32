"""Displays made of constants alone, which are built once and then shared or copied."""

import ast

from planner.compiler.translation.nodes import Literal, expression, make

FOLDED_SET = 3
"""CPython builds a set of this many constants from a frozenset, which can change its order."""


def is_constant(node: ast.expr | None) -> bool:
    match node:
        case ast.Constant():
            return True
        case ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant(number)):
            return type(number) in (int, float)
        case ast.Tuple(items, ast.Load()):
            return all(map(is_constant, items))
    return False


def _is_nested_list(node: ast.expr) -> bool:
    match node:
        case ast.List(items, ast.Load()):
            return all(is_constant(item) or _is_nested_list(item) for item in items)
    return False


def as_literal(node: ast.expr) -> ast.expr | None:
    """A quicker way to the same value, if there is one."""
    match node:
        case ast.UnaryOp() | ast.Tuple() if is_constant(node):
            return ast.Constant(ast.literal_eval(node))
        case ast.List([_, *_]) if _is_nested_list(node):
            return expression("c.list_from_literal(X)", X=_literal(node))
        case ast.Set(items) if len(items) >= FOLDED_SET and all(map(is_constant, items)):
            return expression("c.set_clone(X)", X=_literal(node))
        case ast.Dict([_, *_] as keys, values) if all(map(is_constant, [*keys, *values])):
            return expression("c.dict_copy(X)", X=_literal(node))
    return None


def as_read_only(node: ast.expr, is_loop: bool) -> ast.expr:
    """For the display behind the `in` of a loop or a test, which nothing can change."""
    match node:
        case ast.List(items):
            return ast.Tuple(items, ast.Load())
        case ast.Set(items) if all(map(is_constant, items)):
            in_order = make(Literal, f"[item for item in {ast.unparse(node)}]")
            return in_order if is_loop else _literal(node)
    return node


def _literal(node: ast.expr) -> Literal:
    return make(Literal, ast.unparse(node))
