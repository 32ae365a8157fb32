"""C for statements."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from planner.compiler.translation.expressions import OPERATORS, Expressions, has_star, new_tuple
from planner.compiler.translation.nodes import Block, Inlined, Leave, refusal
from planner.compiler.translation.scopes import Scope
from planner.compiler.translation.writer import Writer

type Item = str | list[str]
"""A value, or the items of a tuple that need not be made."""


@dataclass
class Loop:
    again: str
    end: str


@dataclass
class Guard:
    """The inside of a `try`."""

    handler: str
    finally_body: list[ast.stmt]


@dataclass
class Label:
    """The end of a `Block`."""

    end: str


class Statements(Expressions):
    """`mark` is added to each line's number, and is None where lines are not worth reporting."""

    def __init__(self, out: Writer, scopes: Sequence[Scope], mark: int | None) -> None:
        super().__init__(out, scopes)
        self.yields = 0
        self._mark = mark
        self._around: list[Loop | Guard | Label] = []
        self._handling: list[str] = []

    def run(self, body: list[ast.stmt], is_branch: bool = False) -> None:
        for index, node in enumerate(body):
            if self._mark is not None and getattr(node, "lineno", None):
                self.out.line(f"failure.line = {self._mark + node.lineno};")
            if is_branch and not index:
                self.out.note_branch()
            self._statement(node)

    def block_value(self, node: Block) -> str:
        label = Label(self.out.name("end"))
        for name in node.fresh:
            self.out.renew(name)
        with self._inside(label), self.out.block():
            self.run(node.body)
        self.out.line(f"{label.end}:;")
        return self.out.keep(self.value(node.value))

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Global() | ast.Nonlocal():
                pass
            case ast.Expr(ast.Yield(value)):
                self._yield(value)
            case ast.Expr(value):
                self.value(value)
            case ast.Assign(targets, value):
                item = self._item(value) if len(targets) == 1 else self.out.keep(self.value(value))
                for target in targets:
                    self._assign(target, item)
            case ast.AugAssign():
                self._update(node)
            case ast.Delete(targets):
                for target in targets:
                    self._delete(target)
            case ast.If(test, body, orelse):
                self._branch(f"if ({self.test(test)})", body)
                self._branch("else", orelse or [ast.Pass()])
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Break() | ast.Continue() | Leave() | ast.Return():
                self._jump(node)
            case ast.Try():
                self._try(node)
            case ast.Raise(error) if error or self._handling:
                self.out.line(
                    f"raise_exception({self.value(error) if error else self._handling[-1]});"
                )
            case _:
                self.value(refusal(f"a {type(node).__name__} statement here"))

    def _branch(self, head: str, body: list[ast.stmt]) -> None:
        with self.out.block(head):
            self.run(body, is_branch=True)

    def _item(self, node: ast.expr) -> Item:
        if isinstance(node, ast.Tuple) and not has_star(node.elts):
            return [self.out.keep(self.value(item)) for item in node.elts]
        return self.value(node)

    def _assign(self, target: ast.expr, item: Item) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for inner, part in zip(target.elts, self._unpack(target.elts, item), strict=True):
                self._assign(inner.value if isinstance(inner, ast.Starred) else inner, part)
            return
        value = self._whole(item)
        match target:
            case ast.Name(name):
                self.out.store(name, value)
            case ast.Attribute(owner, name):
                site = self.out.tables.site(name)
                self.out.line(f"set_attribute({self.value(owner)}, {site}, {value});")
            case ast.Subscript(owner, ast.Tuple([row, column])) if _is_cell(row, column):
                self.out.line(
                    f"set_item_at({', '.join(self.values([owner, row, column]))}, {value});"
                )
            case ast.Subscript(owner, index):
                self.out.line(f"set_item({self.value(owner)}, {self.value(index)}, {value});")

    def _whole(self, item: Item) -> str:
        return item if isinstance(item, str) else self.out.keep(new_tuple(item))

    def _unpack(self, targets: list[ast.expr], item: Item) -> list[str]:
        count, keep = len(targets), self.out.keep
        if has_star(targets):
            before = [isinstance(target, ast.Starred) for target in targets].index(True)
            parts = keep(
                f"unpack_starred({self._whole(item)}, INT({before}), INT({count - before - 1}))"
            )
            return [keep(f"list_items({parts})[{index}]") for index in range(count)]
        if isinstance(item, list) and len(item) == count:
            return item
        parts = keep(f"unpack({self._whole(item)}, {count})")
        return [keep(f"unpacked_item({parts}, {count}, {index})") for index in range(count)]

    def _update(self, node: ast.AugAssign) -> None:
        def updated(old: str) -> str:
            op = OPERATORS[type(node.op)]
            return self.out.keep(f"in_place({op}, {old}, {self.value(node.value)})")

        match node.target:
            case ast.Name(name):
                self.out.store(name, updated(self.out.load(name)))
            case ast.Attribute(owner, name):
                place = f"{self.value(owner)}, {self.out.tables.site(name)}"
                new = updated(self.out.keep(f"get_attribute({place})"))
                self.out.line(f"set_attribute({place}, {new});")
            case ast.Subscript(owner, index):
                place = f"{self.value(owner)}, {self.value(index)}"
                self.out.line(f"set_item({place}, {updated(self.out.keep(f'get_item({place})'))});")

    def _delete(self, target: ast.expr) -> None:
        match target:
            case ast.Name(name):
                self.out.load(name)
                self.out.store(name, "0")
            case ast.Attribute(owner, name):
                self.out.line(
                    f"delete_named({self.value(owner)}, {self.out.tables.constant(name)});"
                )
            case ast.Subscript(owner, index):
                self.out.line(f"delete_item({self.value(owner)}, {self.value(index)});")
            case ast.Tuple(targets) | ast.List(targets):
                for inner in targets:
                    self._delete(inner)

    def _loop(self, node: ast.While | ast.For) -> None:
        loop = Loop(self.out.name("again"), self.out.name("end"))
        advance = self._iterator(node.iter) if isinstance(node, ast.For) else None
        with self._inside(loop), self.out.block("for (;;)"):
            self.out.line(f"{loop.again}: burn_fuel();")
            if isinstance(node, ast.While):
                self.out.line(f"if (!({self.test(node.test)})) break;")
            elif advance:
                self._assign(node.target, advance())
            self.run(node.body, is_branch=self._mark is not None)
        if node.orelse:
            self._branch("", node.orelse)
        self.out.line(f"{loop.end}:;")

    def _iterator(self, node: ast.expr) -> Callable[[], Item]:
        """Starts a loop. The result writes the code that gives the next item, or breaks."""
        match node:
            case Inlined(name="range"):
                return self._counter(node.args)
            case Inlined(name="zip"):
                parts = [self._iterator(argument) for argument in node.args]
                return lambda: [self._whole(advance()) for advance in parts]
            case Inlined(name="enumerate"):
                inner, count = self._iterator(node.args[0]), self.out.variable("INT(0)")
                return lambda: [self._whole(inner()), self._count_on(count, "INT(1)")][::-1]
        source = self.out.variable(f"iterable_of({self.value(node)})")
        position = self.out.variable(f"first_position({source})")

        def advance() -> Item:
            moved = self.out.keep(position)
            item = self.out.keep(f"next_item({source}, &{moved})")
            self.out.line(f"if (!{item}) break;")
            self.out.write(position, moved)
            return item

        return advance

    def _counter(self, arguments: list[ast.expr]) -> Callable[[], Item]:
        given = self.values(arguments)
        bounds = [*["INT(0)"] * (len(given) == 1), *given, "INT(1)"][:3]
        count, stop, step = [self.out.variable(f"index_value({bound})") for bound in bounds]
        self.out.line(f"if ({step} == INT(0)) raise_error(CLASS_VALUE_ERROR);")

        def advance() -> Item:
            self.out.line(f"if ({step} > 0 ? {count} >= {stop} : {count} <= {stop}) break;")
            return self._count_on(count, step)

        return advance

    def _count_on(self, count: str, step: str) -> str:
        item = self.out.keep(f"{count} | 1")  # Tells the C compiler that it is an int.
        self.out.write(count, f"{count} + {step} - 1")
        return item

    def _jump(self, node: ast.Break | ast.Continue | Leave | ast.Return) -> None:
        if isinstance(node, ast.Return):
            value = self.out.keep(self.value(node.value))
            self._unwind(0)
            self.out.line(f"return {'0' if self.out.scope.is_generator else value};")
            return
        wanted = Label if isinstance(node, Leave) else Loop
        depth = max(index for index, each in enumerate(self._around) if isinstance(each, wanted))
        target = self._around[depth]
        assert not isinstance(target, Guard)
        self._unwind(depth)
        is_again = isinstance(node, ast.Continue) and isinstance(target, Loop)
        self.out.line(f"goto {target.again if is_again else target.end};")  # type: ignore[union-attr]

    def _unwind(self, depth: int) -> None:
        around = self._around
        for index in reversed(range(depth, len(around))):
            if isinstance(guard := around[index], Guard):
                self.out.line(f"leave_handler(&{guard.handler});")
                self._around = around[:index]
                self._branch("", guard.finally_body)
        self._around = around

    def _try(self, node: ast.Try) -> None:
        guard = Guard(self.out.name("handler"), node.finalbody)
        has_both = node.finalbody and node.handlers
        self.out.line(f"Handler {guard.handler};")
        self.out.line(f"enter_handler(&{guard.handler}, false);")
        with self.out.block(f"if (!CAUGHT({guard.handler}))"):
            with self._inside(guard):
                self.run(
                    [ast.Try(node.body, node.handlers, node.orelse, [])] if has_both else node.body
                )
            self.out.line(f"leave_handler(&{guard.handler});")
            self.run(node.finalbody or node.orelse)
        with self.out.block("else"):
            self._handling.append(self.out.keep("failure.exception", "volatile Value"))
            self.run(node.finalbody)
            self._catch([] if node.finalbody else node.handlers)
            self._handling.pop()

    def _catch(self, handlers: list[ast.ExceptHandler]) -> None:
        error = self._handling[-1]
        if not handlers:
            self.out.line(f"raise_exception({error});")
            return
        first = handlers[0]
        test = f"is_instance({error}, {self.value(first.type)}) == TRUE" if first.type else "true"
        with self.out.block(f"if ({test})"):
            if first.name:
                self.out.store(first.name, error)
            self.run(first.body, is_branch=True)
        with self.out.block("else"):
            self._catch(handlers[1:])

    def _yield(self, value: ast.expr | None) -> None:
        if self._handling or any(isinstance(each, Guard) for each in self._around):
            self.value(refusal("yield inside try or with"))
            return
        item = self.value(value)
        self.yields += 1
        self.out.write("arguments[0]", f"INT({self.yields})")
        self.out.line(f"return {item};")
        self.out.line(f"resume{self.yields}:;")

    @contextmanager
    def _inside(self, construct: Loop | Guard | Label) -> Iterator[None]:
        self._around.append(construct)
        yield
        self._around.pop()


def _is_cell(*indices: ast.expr) -> bool:
    return not any(isinstance(index, ast.Slice | ast.Starred) for index in indices)
