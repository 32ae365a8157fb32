"""C for expressions. Each is written as statements, so that it runs in Python's order."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from planner.compiler.translation.nodes import Block, Closure, Imported, Literal, Primitive, refusal
from planner.compiler.translation.primitives import primitive_call
from planner.compiler.translation.scopes import Scope
from planner.compiler.translation.writer import Writer, array

OPERATORS: dict[type, str] = {
    **{ast.Add: "OP_ADD", ast.Sub: "OP_SUB", ast.Mult: "OP_MUL", ast.Div: "OP_TRUEDIV"},
    **{ast.FloorDiv: "OP_FLOORDIV", ast.Mod: "OP_MOD", ast.Pow: "OP_POW"},
    **{ast.LShift: "OP_LSHIFT", ast.RShift: "OP_RSHIFT", ast.MatMult: "OP_MATMUL"},
    **{ast.BitAnd: "OP_AND", ast.BitOr: "OP_OR", ast.BitXor: "OP_XOR"},
    **{ast.Lt: "OP_LT", ast.LtE: "OP_LE", ast.Gt: "OP_GT", ast.GtE: "OP_GE"},
    **{ast.Eq: "OP_EQ", ast.NotEq: "OP_NE"},
}
UNARY: dict[type, str] = {ast.USub: "negative", ast.UAdd: "positive", ast.Invert: "inverted"}
SINGLETONS = frozenset({"NONE", "TRUE", "FALSE"})


class Expressions(ABC):
    def __init__(self, out: Writer, scopes: Sequence[Scope]) -> None:
        self.out, self._tables, self._scopes = out, out.tables, scopes

    @abstractmethod
    def block_value(self, node: Block) -> str: ...

    def value(self, node: ast.expr | None) -> str:
        """A C expression that has no effects, and costs nothing to repeat."""
        match node:
            case None:
                return "NONE"
            case ast.Constant(value):
                return self._tables.constant(value)
            case Literal():
                return self._tables.literal(node.source)
            case ast.Name(name):
                return self.out.load(name)
            case ast.NamedExpr(ast.Name(name), given):
                result = self.out.keep(self.value(given))
                self.out.store(name, result)
                return result
            case ast.BoolOp(op, operands):
                return self._first_deciding(op, operands, self.value, "Value", "truth({})")
            case ast.IfExp():
                return self._choice(node)
            case ast.Compare():
                return self._chain(node, _comparison, "Value", "truth({})")
            case Block():
                return self.block_value(node)
        return self.out.keep(self._computation(node))

    def values(self, nodes: Sequence[ast.expr | None]) -> list[str]:
        return [self.value(node) for node in nodes]

    def test(self, node: ast.expr) -> str:
        """The truth of it, as a C variable."""
        match node:
            case ast.Constant(value):
                return "true" if value else "false"
            case ast.UnaryOp(ast.Not(), operand):
                return f"!{self.test(operand)}"
            case ast.BoolOp(op, operands):
                return self._first_deciding(op, operands, self.test, "bool", "{}")
            case ast.Compare():
                return self._chain(node, _comparison_test, "bool", "{}")
        return self.out.keep(f"truth({self.value(node)})", "bool")

    def _computation(self, node: ast.expr) -> str:
        match node:
            case ast.BinOp(left, op, right):
                return f"binary({OPERATORS[type(op)]}, {self.value(left)}, {self.value(right)})"
            case ast.UnaryOp(ast.Not()):
                return f"BOOL({self.test(node)})"
            case ast.UnaryOp(op, operand):
                return f"{UNARY[type(op)]}({self.value(operand)})"
            case ast.Attribute(owner, name):
                return f"get_attribute({self.value(owner)}, {self._tables.site(name)})"
            case ast.Subscript(owner, index):
                return f"get_item({self.value(owner)}, {self.value(index)})"
            case ast.Slice(start, stop, step):
                return f"new_slice({', '.join(self.values([start, stop, step]))})"
            case ast.Call():
                return self._call(node)
            case Primitive():
                return primitive_call(node.name, self.values(node.args))
            case Closure():
                return self._closure(node)
            case Imported():
                place = self._tables.global_place(node.statement)
                reason = self._tables.constant(node.statement.removesuffix(" as _"))
                return f"{place} ? {place} : refuse_text({reason})"
            case ast.Tuple() | ast.List() | ast.Set() | ast.Dict():
                return self._display(node)
        return self._computation(refusal(f"a {type(node).__name__} expression here"))

    def _display(self, node: ast.Tuple | ast.List | ast.Set | ast.Dict) -> str:
        match node:
            case ast.Dict(keys, values):
                return self._dict(keys, values, "dict_merge")
            case ast.Set(items):
                return self._gather(items, "new_set()", "set_add", "set_update")
            case ast.List(items):
                return self._list(items)
        if has_star(node.elts):
            return f"tuple_from({self._list(node.elts)})"
        return new_tuple(self.values(node.elts))

    def _list(self, items: list[ast.expr]) -> str:
        if has_star(items):
            return self._gather(items, "new_list(0, NULL)", "list_append", "list_extend")
        return self.out.keep(f"new_list({array(self.values(items))})")

    def _gather(self, items: list[ast.expr], empty: str, add: str, extend: str) -> str:
        made = self.out.keep(empty)
        for item in items:
            function, given = (extend, item.value) if isinstance(item, ast.Starred) else (add, item)
            self.out.line(f"{function}({made}, {self.value(given)});")
        return made

    def _dict(self, keys: Sequence[ast.expr | None], values: list[ast.expr], merge: str) -> str:
        made = self.out.keep("new_dict()")
        for key, value in zip(keys, values, strict=True):
            head = f"dict_set({made}, {self.value(key)}" if key else f"{merge}({made}"
            self.out.line(f"{head}, {self.value(value)});")
        return made

    def _call(self, node: ast.Call) -> str:
        names, named = [each.arg for each in node.keywords], [each.value for each in node.keywords]
        if has_star(node.args) or None in names:
            callee, positional = self.value(node.func), self._list(node.args)
            keys = [ast.Constant(name) if name else None for name in names]
            keywords = self._dict(keys, named, "dict_merge_keywords")
            return f"call_spread({callee}, {positional}, {keywords})"
        if isinstance(node.func, ast.Attribute):
            function, first = "call_method", [self.value(node.func.value)]
            callee = self.out.keep(f"get_method({first[0]}, {self._tables.site(node.func.attr)})")
        else:
            function, first, callee = "call", [], self.value(node.func)
        arguments = array(first + self.values([*node.args, *named]))
        if names:
            keywords = self._tables.constant(tuple(names))
            return f"{function}_with_keywords({callee}, {arguments}, {keywords})"
        return f"{function}({callee}, {arguments})"

    def _closure(self, node: Closure) -> str:
        index = node.function.index
        given = [self.value(default) if default else "0" for default in node.defaults]
        defaults = f"new_store({array(given)})" if any(node.defaults) else "0"
        cells = [self.out.cell(name) for name in self._scopes[index].free]
        return f"new_function(&codes[{index}], {defaults}, {array(cells)})"

    def _choice(self, node: ast.IfExp) -> str:
        result = self.out.keep("0")
        for head, branch in (f"if ({self.test(node.test)})", node.body), ("else", node.orelse):
            with self.out.block(head):
                self.out.note_branch()
                self.out.line(f"{result} = {self.value(branch)};")
        return result

    def _first_deciding(
        self,
        op: ast.boolop,
        operands: list[ast.expr],
        evaluate: Callable[[ast.expr], str],
        c_type: str,
        truth: str,
    ) -> str:
        result = self.out.keep(evaluate(operands[0]), c_type)
        decided = "!" * isinstance(op, ast.And) + truth.format(result)
        with self.out.block("do"):
            for operand in operands[1:]:
                self.out.line(f"if ({decided}) break;")
                self.out.note_branch()
                self.out.line(f"{result} = {evaluate(operand)};")
        self.out.line("while (false);")
        return result

    def _chain(
        self,
        node: ast.Compare,
        compare: Callable[[ast.cmpop, str, str], str],
        c_type: str,
        truth: str,
    ) -> str:
        left, right = self.value(node.left), self.value(node.comparators[0])
        result = self.out.keep(compare(node.ops[0], left, right), c_type)
        if len(node.ops) > 1:
            with self.out.block("do"):
                for op, operand in zip(node.ops[1:], node.comparators[1:], strict=True):
                    self.out.line(f"if (!{truth.format(result)}) break;")
                    left, right = right, self.value(operand)
                    self.out.line(f"{result} = {compare(op, left, right)};")
            self.out.line("while (false);")
        return result


def has_star(items: list[ast.expr]) -> bool:
    return any(isinstance(item, ast.Starred) for item in items)


def new_tuple(items: list[str]) -> str:
    return f"new_pair({', '.join(items)})" if len(items) == 2 else f"new_tuple({array(items)})"


def _comparison_test(op: ast.cmpop, left: str, right: str) -> str:
    negation = "!" * isinstance(op, ast.IsNot | ast.NotIn)
    if isinstance(op, ast.In | ast.NotIn):
        return f"{negation}contains({right}, {left})"
    if isinstance(op, ast.Is | ast.IsNot):
        is_plain = left in SINGLETONS or right in SINGLETONS
        return negation + (f"({left} == {right})" if is_plain else f"is_identical({left}, {right})")
    return f"test_compare({OPERATORS[type(op)]}, {left}, {right})"


def _comparison(op: ast.cmpop, left: str, right: str) -> str:
    if type(op) in OPERATORS:
        return f"compare({OPERATORS[type(op)]}, {left}, {right})"
    return f"BOOL({_comparison_test(op, left, right)})"
