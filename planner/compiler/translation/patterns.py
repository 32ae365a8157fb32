"""`match` as a chain of `if`s."""

import ast

from planner.compiler.translation.comprehensions import Namer
from planner.compiler.translation.nodes import Block, expression, make, refusal, statements


def as_ifs(node: ast.Match, new_name: Namer) -> list[ast.stmt]:
    subject, chain = new_name("subject"), list[ast.stmt]()
    for case in reversed(node.cases):
        test = _Patterns(new_name).test(case.pattern, subject)
        chain = [ast.If(_every([test, case.guard]) if case.guard else test, case.body, chain)]
    return [*statements("S = X", S=subject, X=node.subject), *chain]


def instance_of_any(value: ast.expr, classes: ast.expr, new_name: Namer) -> ast.expr:
    """`isinstance` with a tuple or a union of classes, neither of which need be made."""
    subject = new_name("subject")
    tests = [expression("c.is_instance(S, C)", S=subject, C=each) for each in _choices(classes)]
    either = ast.BoolOp(ast.Or(), [ast.Constant(False), *tests])
    return _after(statements("S = X", S=subject, X=value), either)


def _choices(classes: ast.expr) -> list[ast.expr]:
    match classes:
        case ast.BinOp(left, ast.BitOr(), right):
            return [*_choices(left), *_choices(right)]
        case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
            return [choice for item in items for choice in _choices(item)]
        case ast.Constant(None):
            return [expression("c.type_of(None)")]
    return [classes]


def _every(tests: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(ast.And(), [ast.Constant(True), *tests])


def _after(body: list[ast.stmt], test: ast.expr) -> ast.expr:
    return make(Block, body, test, [])


class _Patterns:
    def __init__(self, new_name: Namer) -> None:
        self._new_name = new_name
        self._captures: list[ast.stmt] = []

    def test(self, pattern: ast.pattern, subject: str) -> ast.expr:
        """Names are bound only once the whole pattern has matched."""
        matches = self._test(pattern, subject)
        return _every([matches, _after(self._captures, ast.Constant(True))])

    def _test(self, pattern: ast.pattern | None, subject: str) -> ast.expr:
        match pattern:
            case None:
                return ast.Constant(True)
            case ast.MatchValue(value):
                return expression("S == X", S=subject, X=value)
            case ast.MatchSingleton(value):
                return expression("S is X", S=subject, X=ast.Constant(value))
            case ast.MatchAs(inner, name):
                self._captures += statements("N = S", N=name, S=subject) if name else []
                return self._test(inner, subject)
            case ast.MatchStar(name):
                return self._test(ast.MatchAs(None, name), subject)
            case ast.MatchOr(choices) if not _binds(pattern):
                return ast.BoolOp(ast.Or(), [self._test(each, subject) for each in choices])
            case ast.MatchSequence(items):
                return self._sequence(items, subject)
            case ast.MatchClass():
                return self._instance(pattern, subject)
            case ast.MatchMapping(keys, values, None):
                tests = [expression("c.is_instance(S, builtins.dict)", S=subject)]
                for key, inner in zip(keys, values, strict=True):
                    tests.append(expression("K in S", K=key, S=subject))
                    tests.append(self._part(inner, expression("S[K]", K=key, S=subject)))
                return _every(tests)
        return refusal("such a pattern in a match statement")

    def _part(self, pattern: ast.pattern, value: ast.expr) -> ast.expr:
        part = self._new_name("part")
        return _after(statements("P = X", P=part, X=value), self._test(pattern, part))

    def _sequence(self, items: list[ast.pattern], subject: str) -> ast.expr:
        stars = [isinstance(item, ast.MatchStar) for item in items]
        fits = f"c.length_value(S) {'>=' if any(stars) else '=='} {stars.count(False)}"
        tests = [expression(f"builtins.is_sequence(S) and {fits}", S=subject)]
        for index, item in enumerate(items):
            part = f"S[{index - len(items) * any(stars[:index])}]"
            if stars[index]:
                part = f"c.list_from(S)[{index}:{index + 1 - len(items) or ''}]"
            tests.append(self._part(item, expression(part, S=subject)))
        return _every(tests)

    def _instance(self, pattern: ast.MatchClass, subject: str) -> ast.expr:
        tests = [expression("c.is_instance(S, C)", S=subject, C=pattern.cls)]
        for index, inner in enumerate(pattern.patterns):
            part = expression(f"builtins.match_argument(S, C, {index})", S=subject, C=pattern.cls)
            tests.append(self._part(inner, part))
        for name, inner in zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True):
            tests.append(expression("builtins.hasattr(S, N)", S=subject, N=ast.Constant(name)))
            tests.append(
                self._part(inner, ast.Attribute(ast.Name(subject, ast.Load()), name, ast.Load()))
            )
        return _every(tests)


def _binds(pattern: ast.pattern) -> bool:
    return any(getattr(part, "name", None) for part in ast.walk(pattern))
